//! Applies patches.
