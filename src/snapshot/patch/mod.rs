//! Diffs as input.
