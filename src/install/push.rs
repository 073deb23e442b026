//! What a push adds to a remote.

use std::path::Path;

use crate::audit::Mode;
use crate::error::{Error, Result};
use crate::snapshot::git_text;

/// One line of a pre-push hook's input.
pub(crate) struct Update<'a> {
    /// The name of the ref on the remote.
    pub name: &'a str,
    pub local: &'a str,
    /// What the remote has for that ref. It may be zeros, or unknown here.
    pub remote: &'a str,
}

/// Leaves out deletions, and refs that push the same object as an earlier one.
pub(crate) fn parse_updates(input: &str) -> Result<Vec<Update<'_>>> {
    let mut updates: Vec<Update> = Vec::new();
    for line in input.lines().filter(|line| !line.trim().is_empty()) {
        // From the right: the local ref is whatever was typed, spaces and all.
        let [remote, name, local, _] = line.rsplitn(4, ' ').collect::<Vec<_>>()[..] else {
            return Err(Error::new(format!("{line:?} is not a line that git gives a pre-push hook"))
                .help("pass the hook's standard input on to `uelint hook pre-push` unchanged"));
        };
        if local.bytes().any(|digit| digit != b'0') && updates.iter().all(|earlier| earlier.local != local) {
            updates.push(Update { name, local, remote });
        }
    }
    Ok(updates)
}

/// Compares `tip` with the newest commits under it that a remote has, so that upstream work which was merged in is
/// not blamed. `known` are more commits that the remote has. `None` where the push adds no commit.
pub(crate) fn pushed_change(folder: &Path, tip: &str, known: &[&str]) -> Result<Option<Mode>> {
    // A tag can point at a blob or a tree.
    let peeled = git_text(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{tip}^{{}}")])?;
    if git_text(folder, &["cat-file", "-t", &peeled])? != "commit" {
        return Ok(None);
    }
    let walk = ["rev-list", "--ignore-missing", "--boundary", &peeled, "--not", "--remotes"];
    let commits = git_text(folder, &[&walk, known, &["--"]].concat())?;
    if commits.is_empty() {
        return Ok(None);
    }
    let boundary: Vec<&str> = commits.lines().filter_map(|line| line.strip_prefix('-')).collect();
    // A defect that upstream has mended since an older boundary commit is new if the tip brings it back.
    let newest = match boundary.len() {
        0 | 1 => boundary.concat(),
        _ => git_text(folder, &[&["merge-base", "--independent"], &boundary[..]].concat())?,
    };
    Ok(Some(Mode::Commit { head: peeled, parents: newest.lines().map(str::to_owned).collect() }))
}
