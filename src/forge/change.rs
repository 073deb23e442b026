//! The commits of a pull request, in the local clone. Nothing is read from the work tree.

use std::path::{Path, PathBuf};

use super::diff::FileDiff;
use crate::error::{Error, Result};
use crate::snapshot::{git, git_text};

pub(super) struct Change {
    root: PathBuf,
    pub base: String,
    /// Where the head left the base. What differs from it is the pull request's doing.
    pub merge_base: String,
    pub head: String,
}

impl Change {
    pub fn resolve(folder: &Path, base: &str, head: &str) -> Result<Self> {
        let root = git_text(folder, &["rev-parse", "--show-toplevel"])
            .map_err(|error| error.help("run `uelint review` in a clone of the repository"))?;
        let root = PathBuf::from(root);
        let is_shallow = git_text(&root, &["rev-parse", "--is-shallow-repository"])? == "true";
        let fetch = |revision: &str| {
            let depth = if is_shallow { " --unshallow" } else { "" };
            let wanted = match revision.strip_prefix("origin/") {
                Some(branch) => format!("{branch}:refs/remotes/origin/{branch}"),
                None => revision.to_owned(),
            };
            format!("run `git fetch{depth} origin {wanted}`, or clone in full (`fetch-depth: 0`, `GIT_DEPTH: 0`)")
        };
        let commit = |role: &str, revision: &str| {
            let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")];
            git_text(&root, &arguments)
                .map_err(|_| Error::new(format!("the {role}, {revision}, is not in this clone")).help(fetch(revision)))
        };
        let (base_id, head_id) = (commit("base", base)?, commit("head", head)?);
        let merge_base = git_text(&root, &["merge-base", &base_id, &head_id])
            .map_err(|_| Error::new(format!("{base} and {head} share no commit in this clone")).help(fetch(base)))?;
        Ok(Self { root, base: base_id, merge_base, head: head_id })
    }

    pub fn changed_paths(&self) -> Result<Vec<String>> {
        let paths = git_text(&self.root, &["diff-tree", "-r", "-z", "--name-only", &self.merge_base, &self.head])?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    /// `None` where `commit` has no such file.
    pub fn file(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let entry = git_text(&self.root, &["ls-tree", commit, "--", &format!(":(literal){path}")])?;
        match entry.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "blob", id, ..] => git(&self.root, &["cat-file", "blob", id]).map(Some),
            _ => Ok(None),
        }
    }

    /// The hunks of one file, where no server can be asked for its own.
    pub fn diff(&self, path: &str) -> Result<FileDiff> {
        let arguments = ["diff-tree", "-p", &self.merge_base, &self.head, "--", &format!(":(literal){path}")];
        Ok(FileDiff::parse(path.to_owned(), &git_text(&self.root, &arguments)?))
    }
}
