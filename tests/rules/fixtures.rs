//! Every case gives the findings that it marks and no others, and its patches converge.

use std::sync::Mutex;

use crate::case::{self, Case, Files, Mark};
use crate::page::Page;
use crate::suite::{expect_no_problems, in_package, selected_files};
use crate::trial::{Finding, Trial};

pub const FOLDER: &str = "tests/rules/fixtures";
pub const COMPILED_FOLDER: &str = "tests/rules/compiled";

pub fn selected_cases(folder: &str) -> Vec<Case> {
    selected_files(folder).iter().flat_map(case::parse).collect()
}

#[test]
fn findings_and_patches_are_as_marked() {
    let cases = [selected_cases(FOLDER), selected_cases(COMPILED_FOLDER)].concat();
    expect_no_problems(&cases, |case| run(case).unwrap_or_else(|failure| vec![case.problem(&failure)]));
}

fn run(case: &Case) -> Result<Vec<String>, String> {
    let trial = Trial::new(&case.files);
    let findings = trial.check()?;
    let (own, others): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.code == case.code);
    let mut problems = compare_marks(case, &own);
    if case.marks.is_empty() {
        let errors = others.iter().filter(|finding| finding.level == "error");
        problems.extend(errors.map(|finding| about(case, finding, "an error in a clean case:")));
    }
    let is_said = |words: &&String| own.iter().any(|it| it.message.contains(*words) || it.help.contains(*words));
    let unsaid = case.says.iter().filter(|words| !is_said(words));
    problems.extend(unsaid.map(|words| case.problem(&format!("no finding says \"{words}\""))));
    let page = Page::of(&case.code);
    let misdescribed = own.iter().filter(|it| it.fix.as_ref().is_some_and(|fix| !page.admits(&fix.safety)));
    problems.extend(misdescribed.map(|finding| about(case, finding, "the page gives another patch safety for")));
    if !problems.is_empty() {
        return Ok(problems);
    }
    let changed = trial.converge(&case.code, &findings)?;
    if std::env::var_os("UELINT_BLESS").is_some() {
        bless(case, &changed);
        return Ok(Vec::new());
    }
    Ok(compare_fixed(case, &changed))
}

fn about(case: &Case, finding: &Finding, what: &str) -> String {
    case.problem_at(&finding.location.path, finding.location.line, &format!("{what} {finding}"))
}

fn compare_marks(case: &Case, findings: &[&Finding]) -> Vec<String> {
    let (mut unmarked, mut problems) = (findings.to_vec(), Vec::new());
    for mark in &case.marks {
        if let Some(index) = unmarked.iter().position(|finding| fits(mark, finding)) {
            unmarked.remove(index);
        } else {
            let level = mark.level.as_ref().map(|level| format!(":{level}")).unwrap_or_default();
            let patch = mark.has_patch.map_or("", |has_patch| if has_patch { ":patch" } else { ":nopatch" });
            problems.push(case.problem_at(&mark.path, mark.line, &format!("missing {}{level}{patch}", case.code)));
        }
    }
    problems.extend(unmarked.iter().map(|finding| about(case, finding, "unexpected")));
    problems
}

fn fits(mark: &Mark, finding: &Finding) -> bool {
    (&mark.path, mark.line) == (&finding.location.path, finding.location.line)
        && mark.level.as_ref().is_none_or(|level| *level == finding.level)
        && mark.has_patch.is_none_or(|has_patch| has_patch == finding.fix.is_some())
}

fn compare_fixed(case: &Case, changed: &Files) -> Vec<String> {
    if case.fixed.is_empty() {
        return Vec::new();
    }
    let paths: std::collections::BTreeSet<_> = case.fixed.keys().chain(changed.keys()).collect();
    let compare = |path: &String| {
        let text = |files: &Files| files.get(path).or(case.files.get(path)).map(|it| case::without_blank_end(it));
        let (expected, actual) = (text(&case.fixed).unwrap_or_default(), text(changed).unwrap_or_default());
        let diff = similar::TextDiff::from_lines(&expected, &actual);
        let diff = diff.unified_diff().header("expected", "actual").to_string();
        (expected != actual).then(|| case.problem(&format!("{path} is not as expected after the fix:\n{diff}")))
    };
    paths.into_iter().filter_map(compare).collect()
}

fn bless(case: &Case, changed: &Files) {
    // The cases of one fixture run side by side, and each moves the lines of those below it.
    static WRITING: Mutex<()> = Mutex::new(());
    let _alone = WRITING.lock().unwrap();
    let path = in_package(&case.fixture);
    let text = std::fs::read_to_string(&path).unwrap();
    let title = text.lines().position(|line| line.strip_prefix("=== ") == Some(&case.title)).unwrap();
    let blessed = case::with_fixed(&text, title + 1, changed);
    if blessed != text {
        std::fs::write(path, blessed).unwrap();
    }
}
