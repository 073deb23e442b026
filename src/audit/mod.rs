//! The library's front door: audit both sides of a change, and subtract.

mod options;

pub use options::{Mode, Options, Patch, Scope};

use crate::error::{Error, Result};
use crate::outcome::Outcome;
use crate::survey::Survey;

/// Runs one audit.
pub fn audit(_options: &Options) -> Result<Outcome> {
    Err(Error::new("not built yet"))
}

/// An audit of the files on disk, whatever the mode, with all else that is known about them.
pub(crate) fn survey(_options: &Options) -> Result<(Outcome, Survey)> {
    Err(Error::new("not built yet"))
}
