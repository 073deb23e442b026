//! Runs the git executable.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};

/// A git command in `folder`. Paths that a hook inherits are relative to where it started, so they are pinned first.
pub(crate) fn git_command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null()).env("GIT_OPTIONAL_LOCKS", "0");
    if let Some(Ok(git_dir)) = std::env::var_os("GIT_DIR").map(std::path::absolute) {
        command.env("GIT_DIR", git_dir);
    }
    command
}

/// What `git <arguments>` printed, or an error with what it complained of.
pub(crate) fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    output_of(git_command(folder), arguments)
}

pub(super) fn output_of(mut command: Command, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = command.args(arguments).output();
    let output = output
        .map_err(|error| Error::new(format!("cannot run git: {error}")).help("install git and put it on PATH"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let verb = arguments.first().unwrap_or(&"");
    Err(Error::new(format!("`git {verb}` failed: {}", String::from_utf8_lossy(&output.stderr).trim())))
}

/// [`git`], for an answer that is text.
pub(crate) fn git_text(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?).trim_end_matches(['\r', '\n']).to_owned())
}
