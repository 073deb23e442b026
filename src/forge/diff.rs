//! Which lines of a file can take a comment.

use std::collections::BTreeMap;

use crate::snapshot::patch::HunkHeader;

/// The lines of one file that a pull request's diff shows on its new side.
pub(super) struct FileDiff {
    old_path: String,
    lines: BTreeMap<u32, ShownLine>,
}

struct ShownLine {
    hunk: usize,
    /// `None` for an added line.
    old_line: Option<u32>,
}

/// Lines of the new file that lie in one hunk.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Anchor {
    pub path: String,
    pub old_path: String,
    pub first: u32,
    pub last: u32,
    /// Where `last` was before, if it is unchanged.
    pub old_line: Option<u32>,
}

impl FileDiff {
    pub fn parse(old_path: String, patch: &str) -> Self {
        let (mut lines, mut hunk, mut old, mut new) = (BTreeMap::new(), 0, 0u32, 0u32);
        for line in patch.lines() {
            if let Some(header) = HunkHeader::parse(line.as_bytes()) {
                (hunk, old, new) = (hunk + 1, header.old_start, header.new_start);
            } else if hunk > 0 && !line.starts_with('\\') {
                let (in_old, in_new) = (!line.starts_with('+'), !line.starts_with('-'));
                if in_new {
                    lines.insert(new, ShownLine { hunk, old_line: in_old.then_some(old) });
                }
                (old, new) = (old.saturating_add(in_old.into()), new.saturating_add(in_new.into()));
            }
        }
        Self { old_path, lines }
    }

    pub fn anchor(&self, path: &str, first: u32, last: u32) -> Option<Anchor> {
        let (start, end) = (self.lines.get(&first)?, self.lines.get(&last)?);
        let (path, old_path) = (path.to_owned(), self.old_path.clone());
        (start.hunk == end.hunk).then_some(Anchor { path, old_path, first, last, old_line: end.old_line })
    }
}
