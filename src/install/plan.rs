//! What an installation will change, worked out before anything is touched.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::fix::Transaction;

#[derive(Debug)]
enum Change {
    Write(Vec<u8>),
    WriteExecutable(Vec<u8>),
    Remove,
}

/// Files to write or remove. A file that is already right is not in it.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Made first. A rename keeps a hook's mode, and keeps a symlink a symlink.
    renames: Vec<(PathBuf, PathBuf)>,
    changes: Vec<(PathBuf, Change)>,
    /// What the user must know or do by hand. A note can span lines.
    pub notes: Vec<String>,
}

impl Plan {
    pub(super) fn of_note(note: String) -> Self {
        Self { notes: vec![note], ..Self::default() }
    }

    pub(super) fn write(&mut self, path: PathBuf, bytes: impl Into<Vec<u8>>) {
        self.changes.push((path, Change::Write(bytes.into())));
    }

    pub(super) fn write_executable(&mut self, path: PathBuf, bytes: impl Into<Vec<u8>>) {
        self.changes.push((path, Change::WriteExecutable(bytes.into())));
    }

    pub(super) fn remove(&mut self, path: PathBuf) {
        self.changes.push((path, Change::Remove));
    }

    pub(super) fn rename(&mut self, from: PathBuf, to: PathBuf) {
        self.renames.push((from, to));
    }

    /// Every file that is written or removed.
    pub fn paths(&self) -> Vec<&Path> {
        let renamed = self.renames.iter().map(|(_, to)| to);
        renamed.chain(self.changes.iter().map(|(path, _)| path)).map(PathBuf::as_path).collect()
    }

    /// A line for each change, in the past tense, with paths as `show` gives them.
    pub fn describe(&self, show: impl Fn(&Path) -> String) -> Vec<String> {
        let renamed = self.renames.iter().map(|(from, to)| format!("moved {} to {}", show(from), show(to)));
        let changed = self.changes.iter().map(|(path, change)| match change {
            Change::Remove => format!("removed {}", show(path)),
            Change::Write(_) | Change::WriteExecutable(_) => format!("wrote {}", show(path)),
        });
        renamed.chain(changed).collect()
    }

    /// The same plan in a form that [`Self::add_to`] can carry, if there is one: a transaction cannot rename.
    pub(super) fn with_copies_for_renames(mut self) -> Option<Self> {
        for (from, to) in std::mem::take(&mut self.renames) {
            let bytes = fs::read(&from).ok().filter(|_| !from.is_symlink())?;
            let copy = if is_executable(&from) { Change::WriteExecutable(bytes) } else { Change::Write(bytes) };
            self.changes.insert(0, (to, copy));
        }
        Some(self)
    }

    /// For the plans of [`super::plan_hooks`] and [`super::plan_ci`], as part of a larger change.
    pub fn add_to(&self, transaction: &mut Transaction) {
        for (path, change) in &self.changes {
            match change {
                Change::Write(bytes) => transaction.write(path.clone(), bytes.clone()),
                Change::WriteExecutable(bytes) => transaction.write_executable(path.clone(), bytes.clone()),
                Change::Remove => transaction.remove(path.clone()),
            }
        }
    }

    /// On an error, nothing of the user's has moved or changed.
    pub fn apply(&self) -> Result<()> {
        let mut transaction = Transaction::default();
        self.add_to(&mut transaction);
        let mut done = Vec::new();
        let renamed = self.renames.iter().try_for_each(|(from, to)| {
            fs::rename(from, to).context(|| format!("cannot rename {}", from.display()))?;
            done.push((from, to));
            Ok(())
        });
        renamed.and_then(|()| transaction.commit()).inspect_err(|_| {
            for (from, to) in done.into_iter().rev() {
                let _ = fs::rename(to, from);
            }
        })
    }
}

#[cfg(unix)]
pub(super) fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
pub(super) fn is_executable(path: &Path) -> bool {
    path.is_file()
}
