//! Patches as diffs.

use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops, udiff::UnifiedHunkHeader};

use super::{View, escape};
use crate::finding::{FilePatch, Fix};
use crate::source::SourceText;

const UNIFIED_CONTEXT: usize = 3;

/// Two texts, cut into lines where git cuts them: at `\n` alone.
pub(super) struct LineDiff<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
}

pub(super) struct DiffLine<'a> {
    pub tag: ChangeTag,
    /// In the old text, so an added line has none.
    pub number: Option<usize>,
    /// With its line break.
    pub bytes: &'a [u8],
}

impl<'a> LineDiff<'a> {
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let lines = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n').collect();
        Self { old: lines(old), new: lines(new) }
    }

    pub fn hunks(&self, context: usize) -> Vec<Vec<DiffOp>> {
        group_diff_ops(capture_diff_slices(Algorithm::Myers, &self.old, &self.new), context)
    }

    pub fn lines(&self, hunk: &[DiffOp]) -> Vec<DiffLine<'a>> {
        let changes = hunk.iter().flat_map(|op| op.iter_changes(&self.old, &self.new));
        let line = |change: similar::Change<&'a [u8]>| DiffLine {
            tag: change.tag(),
            number: change.old_index().map(|index| index + 1),
            bytes: change.value(),
        };
        changes.map(line).collect()
    }
}

/// The canonical text before and after a patch.
pub(super) fn both_sides(patch: &FilePatch) -> (&[u8], Vec<u8>) {
    match &patch.before {
        Some(before) => (before.bytes(), before.edited(&patch.edits)),
        None => (&[], SourceText::empty().edited(&patch.edits)),
    }
}

/// A patch as a unified diff for reading: UTF-8 with `\n`, however the files are stored. It is not escaped.
pub(crate) fn unified_diff(fix: &Fix) -> String {
    let mut out = Vec::new();
    for patch in &fix.files {
        let (before, after) = both_sides(patch);
        write_file_diff(&mut out, &patch.path, patch.before.is_some().then_some(before), &after);
    }
    String::from_utf8_lossy(&out).into_owned()
}

/// One file's part of a diff that `git apply` accepts, byte for byte. `before` is `None` for a new file.
pub(crate) fn git_diff(path: &str, before: Option<&[u8]>, after: &[u8]) -> Vec<u8> {
    let mode = if before.is_none() { "new file mode 100644\n" } else { "" };
    let mut out = format!("diff --git {} {}\n{mode}", quoted("a/", path), quoted("b/", path)).into_bytes();
    write_file_diff(&mut out, path, before, after);
    out
}

/// A diff to look at, not to apply: in colour, and with no byte that a terminal would obey.
pub(crate) fn for_terminal(diff: &[u8], view: &View) -> String {
    let paint = |line: &str| {
        let style = match line.as_bytes() {
            _ if ["diff ", "new file", "--- ", "+++ "].iter().any(|lead| line.starts_with(lead)) => view.style().bold(),
            [b'@', ..] => view.style().cyan(),
            [b'-', ..] => view.style().red(),
            [b'+', ..] => view.style().green(),
            _ => view.style(),
        };
        format!("{}\n", style.apply_to(escape::log_line(line)))
    };
    // Without its NULs, most of a UTF-16 file is readable.
    String::from_utf8_lossy(diff).replace('\0', "").lines().map(paint).collect()
}

fn write_file_diff(out: &mut Vec<u8>, path: &str, before: Option<&[u8]>, after: &[u8]) {
    // The tab tells where a name with a space ends.
    let name = |side| quoted(side, path) + if path.contains(' ') { "\t" } else { "" };
    let old_name = if before.is_some() { name("a/") } else { "/dev/null".to_owned() };
    out.extend(format!("--- {old_name}\n+++ {}\n", name("b/")).bytes());
    let diff = LineDiff::new(before.unwrap_or_default(), after);
    for hunk in diff.hunks(UNIFIED_CONTEXT) {
        out.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for line in diff.lines(&hunk) {
            out.extend(line.tag.to_string().bytes());
            out.extend(line.bytes);
            if !line.bytes.ends_with(b"\n") {
                out.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
}

/// As git quotes a name.
fn quoted(prefix: &str, path: &str) -> String {
    let is_special = |letter: char| letter.is_ascii_control() || letter == '"' || letter == '\\';
    if !path.contains(is_special) {
        return format!("{prefix}{path}");
    }
    let escape = |letter: char| if is_special(letter) { format!("\\{:03o}", letter as u32) } else { letter.into() };
    format!("\"{prefix}{}\"", path.chars().map(escape).collect::<String>())
}
