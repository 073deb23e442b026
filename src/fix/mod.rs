//! Applies patches.

pub(crate) mod transaction;

pub(crate) use transaction::Transaction;
