//! One side of a change.

mod git_command;
pub(crate) mod patch;

pub(crate) use git_command::{git, git_command, git_text};
