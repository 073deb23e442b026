//! NA: network authority.
