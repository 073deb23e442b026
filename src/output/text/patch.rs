//! A patch as a coloured diff, with line numbers.

use similar::ChangeTag;

use super::clipped;
use crate::finding::{FilePatch, Fix};
use crate::output::diff::{DiffLine, LineDiff, both_sides};
use crate::output::escape::terminal;
use crate::output::{View, counted};

const CONTEXT: usize = 1;
const MAX_LINE_LENGTH: usize = 400;
const MAX_LINES: usize = 120;

pub(super) fn render(fix: &Fix, view: &View) -> String {
    let line_count = |patch: &FilePatch| patch.before.as_ref().map_or(1, |text| text.line_count());
    let gutter = fix.files.iter().map(line_count).max().unwrap_or(1).to_string().len().max(2);
    let mut lines: Vec<String> = fix.files.iter().flat_map(|patch| file_lines(patch, gutter, view)).collect();
    if lines.len() > MAX_LINES {
        let more = counted(lines.split_off(MAX_LINES).len(), "more line");
        lines.push(format!("... {more}; `uelint fix` prints all with `--dry-run`"));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn file_lines(patch: &FilePatch, gutter: usize, view: &View) -> Vec<String> {
    let frame = view.style().blue().bright().bold();
    let novelty = if patch.before.is_none() { " (new file)" } else { "" };
    let mut lines = vec![format!("{:gutter$}{} {}{novelty}", "", frame.apply_to("-->"), terminal(&patch.path))];
    let (before, after) = both_sides(patch);
    let diff = LineDiff::new(before, &after);
    for (index, hunk) in diff.hunks(CONTEXT).iter().enumerate() {
        if index > 0 {
            lines.push(frame.apply_to("...").to_string());
        }
        lines.extend(diff.lines(hunk).iter().map(|line| {
            let number = frame.apply_to(format!("{:>gutter$}", line.number));
            format!("{number} {}", signed(line, view))
        }));
    }
    lines
}

fn signed(line: &DiffLine, view: &View) -> String {
    let text = String::from_utf8_lossy(line.bytes);
    let text = format!(" {}", clipped(text.trim_end_matches('\n'), MAX_LINE_LENGTH).replace('\t', "    "));
    let text = text.trim_end();
    match line.tag {
        ChangeTag::Equal => format!("{}{text}", view.style().blue().bright().bold().apply_to("|")),
        ChangeTag::Delete => view.style().red().apply_to(format!("-{text}")).to_string(),
        ChangeTag::Insert => view.style().green().apply_to(format!("+{text}")).to_string(),
    }
}
