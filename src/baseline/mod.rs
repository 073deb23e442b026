//! The findings that a project inherited, which `check --all` leaves out.

mod file;

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;

use file::Entry;

use crate::error::{Context, Result};
use crate::outcome::Outcome;
use crate::source::{Edit, FileKind, SourceText, Span};

pub(crate) const FILE_NAME: &str = "uelint-baseline.txt";

/// Removes the findings that the baseline in `outcome.root` records, and counts them.
/// Call it before any filter by path, or a new copy can pass for the recorded one.
pub(crate) fn apply(outcome: &mut Outcome) -> Result<()> {
    if let Some(baseline) = Baseline::load(&outcome.root)? {
        let mut recorded = baseline.records(outcome).into_iter();
        let before = outcome.findings.len();
        outcome.findings.retain(|_| recorded.next() != Some(true));
        outcome.baselined = before - outcome.findings.len();
    }
    Ok(())
}

/// A baseline file as it is on disk.
pub(crate) struct Baseline {
    text: SourceText,
    /// The line of each of `entries`.
    lines: Vec<u32>,
    entries: Vec<Entry>,
}

/// A baseline's next content, in the encoding and line endings that it has now.
pub(crate) struct Revision {
    pub bytes: Vec<u8>,
    pub entries: usize,
    pub added: usize,
    pub dropped: usize,
}

impl Baseline {
    pub fn empty() -> Self {
        Self { text: SourceText::empty(), lines: Vec::new(), entries: Vec::new() }
    }

    /// `None` where `root` has no baseline.
    pub fn load(root: &Path) -> Result<Option<Self>> {
        match std::fs::read(root.join(FILE_NAME)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => Self::parse(result.context(|| format!("cannot read {FILE_NAME}"))?).map(Some),
        }
    }

    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let text = SourceText::decode(bytes).context(|| format!("cannot read {FILE_NAME}"))?;
        let (lines, entries) = file::parse(&text)?.into_iter().unzip();
        Ok(Self { text, lines, entries })
    }

    /// For each finding, whether it is recorded.
    pub fn records(&self, outcome: &Outcome) -> Vec<bool> {
        pair(&self.entries, &entries_of(outcome)).1
    }

    /// Every finding of `outcome`, and the entries that it could not check.
    pub fn recorded_anew(&self, outcome: &Outcome) -> Revision {
        let mut entries = entries_of(outcome);
        let (still_found, recorded) = pair(&self.entries, &entries);
        let unseen = self.entries.iter().zip(still_found).filter(|(_, found)| !found).map(|(entry, _)| entry);
        let (unchecked, mended): (Vec<_>, Vec<_>) = unseen.partition(|entry| is_unchecked(entry, outcome));
        entries.extend(unchecked.into_iter().cloned());
        let (count, added) = (entries.len(), recorded.iter().filter(|recorded| !**recorded).count());
        let whole = Edit { span: Span::new(0, self.text.bytes().len()), text: file::render(entries).into_bytes() };
        Revision { bytes: self.text.encode(&[whole]), entries: count, added, dropped: mended.len() }
    }

    /// The same file without the lines of what was mended.
    pub fn pruned(&self, outcome: &Outcome) -> Revision {
        let (still_found, _) = pair(&self.entries, &entries_of(outcome));
        let is_mended = |&index: &usize| !still_found[index] && !is_unchecked(&self.entries[index], outcome);
        let deletion = |index: usize| {
            let line = self.text.line_span(self.lines[index]);
            Edit { span: Span { start: line.start, end: line.end + 1 }, text: Vec::new() }
        };
        let edits: Vec<Edit> = (0..self.entries.len()).filter(is_mended).map(deletion).collect();
        let dropped = edits.len();
        Revision { bytes: self.text.encode(&edits), entries: self.entries.len() - dropped, added: 0, dropped }
    }
}

fn entries_of(outcome: &Outcome) -> Vec<Entry> {
    outcome.findings.iter().map(Entry::of).collect()
}

/// Whether the entry's file may have gone unread, so that not finding the defect proves nothing.
fn is_unchecked(entry: &Entry, outcome: &Outcome) -> bool {
    let may_be_unread_asset = || {
        !outcome.unread_assets.is_empty()
            && FileKind::of(&entry.path) == Some(FileKind::Asset)
            && outcome.root.join(&entry.path).exists()
    };
    outcome.skipped.iter().any(|skipped| file::field(&skipped.path) == entry.path) || may_be_unread_asset()
}

/// Pairs entries with findings one to one, first within a file and then across files, and says which of each
/// side have a partner.
fn pair(recorded: &[Entry], found: &[Entry]) -> (Vec<bool>, Vec<bool>) {
    let (mut recorded_paired, mut found_paired) = (vec![false; recorded.len()], vec![false; found.len()]);
    for with_path in [true, false] {
        let mut free: HashMap<[&str; 4], Vec<usize>> = HashMap::new();
        for (index, entry) in recorded.iter().enumerate().rev().filter(|(index, _)| !recorded_paired[*index]) {
            free.entry(entry.key(with_path)).or_default().push(index);
        }
        for (entry, paired) in found.iter().zip(&mut found_paired).filter(|(_, paired)| !**paired) {
            if let Some(partner) = free.get_mut(&entry.key(with_path)).and_then(Vec::pop) {
                (recorded_paired[partner], *paired) = (true, true);
            }
        }
    }
    (recorded_paired, found_paired)
}
