//! The comments that sit on lines of the diff.

use std::collections::HashMap;

use super::Host;
use super::diff::{Anchor, FileDiff};
use super::remote::Comment;
use super::suggestion::Suggestion;
use super::wording::{self, COMMENT_BYTES};
use crate::finding::{Finding, Safety};
use crate::output::escape::code_fence;

/// More would bury the change, and run into GitHub's limit on new content.
const MAX_COMMENTS: usize = 30;
const MARKER_LEAD: &str = "<!-- uelint:finding ";

pub(super) struct Inline {
    pub anchor: Anchor,
    pub body: String,
}

/// The findings that have a comment, by fingerprint, and whether it holds their patch.
#[derive(Default)]
pub(super) struct Commented(HashMap<String, bool>);

impl Commented {
    pub fn of(comments: &[Comment]) -> Self {
        let mut commented = Self::default();
        comments.iter().filter(|comment| comment.is_inline).for_each(|comment| commented.note(&comment.body));
        commented
    }

    /// Only the very start counts: the rest of a body quotes the pull request.
    pub fn note(&mut self, body: &str) {
        if let Some((fingerprint, rest)) = body.strip_prefix(MARKER_LEAD).and_then(|rest| rest.split_once(' ')) {
            self.0.insert(fingerprint.to_owned(), rest.starts_with("suggested "));
        }
    }

    pub fn has(&self, finding: &Finding) -> bool {
        self.0.contains_key(&finding.fingerprint)
    }

    /// Whether the comment leaves nothing for the summary to add.
    pub fn covers(&self, finding: &Finding) -> bool {
        self.0.get(&finding.fingerprint).is_some_and(|suggested| *suggested || finding.fix.is_none())
    }
}

/// A comment for each finding that has none and lies in the diff, in the order of `findings`.
pub(super) fn plan(
    host: Host,
    findings: &[&Finding],
    commented: &Commented,
    diffs: &HashMap<String, FileDiff>,
) -> Vec<Inline> {
    let (old, new): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(|finding| commented.has(finding));
    let comments = new.into_iter().filter_map(|finding| {
        with_suggestion(host, finding, diffs).filter(fits).or_else(|| without_suggestion(finding, diffs).filter(fits))
    });
    comments.take(MAX_COMMENTS.saturating_sub(old.len())).collect()
}

fn fits(inline: &Inline) -> bool {
    inline.body.len() <= COMMENT_BYTES
}

/// Sits on the lines that the patch replaces, which need not be the finding's own.
fn with_suggestion(host: Host, finding: &Finding, diffs: &HashMap<String, FileDiff>) -> Option<Inline> {
    let fix = finding.fix.as_ref()?;
    let Suggestion { anchor, replacement } = Suggestion::of(fix, diffs)?;
    let language = match host {
        Host::GitHub => "suggestion".to_owned(),
        Host::GitLab => format!("suggestion:-{}+0", anchor.last - anchor.first),
    };
    let caution =
        if fix.safety == Safety::Unsafe { "This patch is unsafe: read it before you apply it.\n\n" } else { "" };
    let (text, fence) = (wording::explanation(finding), code_fence(&language, &replacement));
    let body = format!("{MARKER_LEAD}{} suggested -->\n\n{text}{caution}{fence}", finding.fingerprint);
    Some(Inline { anchor, body })
}

fn without_suggestion(finding: &Finding, diffs: &HashMap<String, FileDiff>) -> Option<Inline> {
    let (path, line) = (&finding.location.path, finding.location.line?);
    let anchor = diffs.get(path)?.anchor(path, line, line)?;
    let pointer =
        if finding.fix.is_some() { "Its patch cannot be applied in one click: see the summary.\n" } else { "" };
    let body = format!("{MARKER_LEAD}{} -->\n\n{}{pointer}", finding.fingerprint, wording::explanation(finding));
    Some(Inline { anchor, body })
}
