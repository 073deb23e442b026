//! The shell scripts that git runs.
//!
//! An installed shim outlives the release that wrote it. So what format 1 relies on is kept for good: its header,
//! the name of the chained hook, `uelint hook <name> --shim 1`, and the refs on standard input.

use std::path::Path;

use super::seal::{self, Seal};
use crate::error::{Context, Error, Result};

const FORMAT: u32 = 1;
const PRELUDE: &str = include_str!("../../hooks/prelude.sh");

/// In the git folder. Holds the program's location where the shim cannot, because it is shared through git.
pub(super) const LOCATION_FILE: &str = "uelint-path";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hook {
    PreCommit,
    PrePush,
}

impl Hook {
    pub const ALL: [Self; 2] = [Self::PreCommit, Self::PrePush];

    pub fn name(self) -> &'static str {
        match self {
            Self::PreCommit => "pre-commit",
            Self::PrePush => "pre-push",
        }
    }

    /// The name under which the hook that was there first goes on running.
    pub fn chained_name(self) -> String {
        format!("{}.before-uelint", self.name())
    }

    /// With no `program`, the shim looks in [`LOCATION_FILE`].
    pub fn shim(self, program: Option<&str>) -> String {
        let body = match self {
            Self::PreCommit => include_str!("../../hooks/pre-commit.sh"),
            Self::PrePush => include_str!("../../hooks/pre-push.sh"),
        };
        let installed = match program {
            Some(path) => format!("'{}'", path.replace('\'', r"'\''")),
            None => {
                let file = format!(r#""$(git rev-parse --git-common-dir)/{LOCATION_FILE}""#);
                format!(r#""$(read -r path 2>/dev/null <{file}; printf '%s' "$path")""#)
            }
        };
        seal::seal(&seal::fill(&[PRELUDE, body].concat(), &[("HOOK", self.name()), ("INSTALLED", &installed)]))
    }
}

pub(super) fn read_header(text: &str) -> Option<Seal> {
    seal::read_seal(text, "uelint-shim")
}

/// Refuses a shim from a later release, whose needs this one cannot know.
pub(crate) fn check_format(format: u32) -> Result<()> {
    if format <= FORMAT {
        return Ok(());
    }
    Err(Error::new(format!("the hook was installed by a newer uelint (shim format {format})")).help("upgrade uelint"))
}

/// The running program, as sh must spell it.
pub(super) fn program_location() -> Result<String> {
    let running = std::env::current_exe().context(|| "cannot tell where uelint is installed".to_owned())?;
    let sibling = running.with_file_name(format!("uelint{}", std::env::consts::EXE_SUFFIX));
    Ok(for_sh(if sibling.is_file() { &sibling } else { &running }, cfg!(windows)))
}

fn for_sh(path: &Path, is_windows: bool) -> String {
    let path = path.to_string_lossy();
    if !is_windows {
        return path.into_owned();
    }
    let plain = path.strip_prefix(r"\\?\UNC").map(|share| format!("/{share}"));
    plain.as_deref().or(path.strip_prefix(r"\\?\")).unwrap_or(&path).replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_spelled_for_sh() {
        let spelled = |path| for_sh(Path::new(path), true);
        assert_eq!(spelled(r"\\?\C:\Program Files\uelint.exe"), "C:/Program Files/uelint.exe");
        assert_eq!(spelled(r"\\?\UNC\tools\bin\uelint.exe"), "//tools/bin/uelint.exe");
        assert_eq!(spelled(r"D:\uelint.exe"), "D:/uelint.exe");
    }

    #[test]
    fn each_shim_states_the_current_format_in_its_header_and_its_call() {
        for hook in Hook::ALL {
            let shim = hook.shim(Some("/bin/uelint"));
            assert!(read_header(&shim).is_some_and(|seal| seal.format == FORMAT && seal.is_intact));
            assert!(shim.contains(&format!("hook {} --shim {FORMAT}", hook.name())));
        }
    }
}
