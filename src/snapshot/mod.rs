//! One side of a change.

pub(crate) mod patch;
