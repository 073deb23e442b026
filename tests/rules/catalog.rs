//! The rules, their pages, the index and the fixtures agree.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::case;
use crate::fixtures::{COMPILED_FOLDER, FOLDER};
use crate::page::{self, Page};
use crate::suite::{all_files, expect_no_problems, in_package};
use crate::support::Sandbox;

#[derive(Deserialize)]
struct Rule {
    code: String,
    #[serde(rename = "rule")]
    name: String,
    level: String,
    summary: String,
}

fn rules() -> Vec<Rule> {
    let mut listing = Sandbox::empty().uelint(&["rules", "--format", "json"]).exits(0).json();
    serde_json::from_value(listing["rules"].take()).unwrap()
}

fn codes_in(folder: &str) -> BTreeSet<String> {
    all_files(folder).into_iter().map(|file| file.code).collect()
}

#[track_caller]
fn expect_files_for(codes: &BTreeSet<String>, folder: &str) {
    let present = codes_in(folder);
    let (missing, surplus) = (codes - &present, &present - codes);
    assert!(missing.is_empty() && surplus.is_empty(), "{folder} lacks {missing:?}, and has no use for {surplus:?}");
}

#[test]
fn each_rule_has_a_page_and_each_page_a_rule() {
    let rules = rules();
    expect_files_for(&rules.iter().map(|rule| rule.code.clone()).collect(), page::FOLDER);
    for rule in rules {
        assert_eq!(Page::of(&rule.code).title(), format!("# {} {}", rule.code, rule.name));
    }
}

#[test]
fn each_page_has_a_fixture_and_each_patch_a_compiled_one() {
    let mut codes = codes_in(page::FOLDER);
    expect_files_for(&codes, FOLDER);
    codes.retain(|code| Page::of(code).patch_safety().is_some());
    expect_files_for(&codes, COMPILED_FOLDER);
}

#[test]
fn each_fixture_shows_a_finding_and_a_silence() {
    expect_no_problems(&all_files(FOLDER), |file| {
        let cases = case::parse(file);
        let titles: BTreeSet<_> = cases.iter().map(|case| &case.title).collect();
        let needs = [
            (cases.iter().any(|case| !case.marks.is_empty()), "a case with a finding"),
            (cases.iter().any(|case| case.marks.is_empty()), "a clean case"),
            (titles.len() == cases.len(), "a different title for each case"),
        ];
        needs.iter().filter(|(met, _)| !met).map(|(_, need)| format!("{} needs {need}", file.path)).collect()
    });
}

#[test]
fn the_index_lists_the_rules_as_the_binary_does() {
    let row =
        |Rule { code, name, level, summary }| format!("| [{code}](rules/{code}.md) | `{name}` | {level} | {summary} |");
    let expected: Vec<String> = rules().into_iter().map(row).collect();
    let index = std::fs::read_to_string(in_package("docs/rules.md")).unwrap();
    let listed: Vec<&str> = index.lines().filter(|line| line.starts_with("| [")).collect();
    let missing: Vec<&str> = expected.iter().map(String::as_str).filter(|row| !listed.contains(row)).collect();
    assert!(missing.is_empty(), "docs/rules.md lacks these rows:\n{}", missing.join("\n"));
    assert!(listed == expected, "docs/rules.md has rows for no rule, or in another order than `uelint rules`");
}
