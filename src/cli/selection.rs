//! The flags that `check` and `fix` share.
