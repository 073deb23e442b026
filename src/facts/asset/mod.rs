//! Uncooked assets.
