//! What one file says.

pub(crate) mod asset;
