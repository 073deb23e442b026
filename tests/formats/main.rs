//! The formats on a real audit. `src/output/tests` compares them with `snapshots/` on outcomes made by hand.

#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{BAD, GOOD, Run, Sandbox};

const FORMATS: [&str; 10] =
    ["text", "short", "json", "sarif", "github", "gitlab", "rdjson", "msvc", "junit", "markdown"];
const COMMENT: &str = "/* é😀 ##[error] \x1b[2J <b> @all ``` */ ";
const PATH: &str = "Source/Game/A & ##[error] é.cpp";

/// One defect on line 5 of `PATH`, after `COMMENT`, and one file that cannot be read.
fn project() -> Sandbox {
    let sandbox = Sandbox::project();
    sandbox.component("Feed", &format!("{COMMENT}{BAD}"));
    std::fs::rename(sandbox.root.join("Source/Game/Feed.cpp"), sandbox.root.join(PATH)).unwrap();
    sandbox.write("Source/Game/Broken.cpp", b"ab\0\0cd");
    sandbox
}

fn check(sandbox: &Sandbox, format: &str) -> Run {
    sandbox.uelint(&["check", "--all", "--format", format]).exits(1)
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

#[test]
fn every_format_has_the_finding_and_the_skipped_file_and_no_command() {
    let sandbox = project();
    for format in FORMATS {
        let run = check(&sandbox, format);
        assert!(run.stdout.contains("MB-09") && run.stdout.contains("Broken.cpp"), "{format}: {run:?}");
        assert!(!(run.stdout + &run.stderr).contains("##["), "{format}");
    }
}

#[test]
fn columns_follow_each_format() {
    let sandbox = project();
    let characters = number(&check(&sandbox, "json").json()["findings"][0]["location"]["column"]);
    let before: String = format!("\t{COMMENT}{BAD}").chars().take(characters - 1).collect();
    assert!(before.contains(COMMENT));
    let place = &check(&sandbox, "sarif").json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(number(&place["region"]["startColumn"]), before.encode_utf16().count() + 1);
    assert_eq!(place["artifactLocation"]["uri"], "Source/Game/A%20%26%20%23%23%5Berror%5D%20%C3%A9.cpp");
    let range = &check(&sandbox, "rdjson").json()["diagnostics"][0]["location"]["range"];
    assert_eq!(number(&range["start"]["column"]), before.len() + 1);
}

#[test]
fn a_reviewdog_suggestion_gives_the_patched_file() {
    let sandbox = project();
    let suggestion = &check(&sandbox, "rdjson").json()["diagnostics"][0]["suggestions"][0];
    let mut text = sandbox.read(PATH);
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(number(&position["line"]) - 1);
        lines.map(str::len).sum::<usize>() + number(&position["column"]) - 1
    };
    let range = offset(&suggestion["range"]["start"])..offset(&suggestion["range"]["end"]);
    text.replace_range(range, suggestion["text"].as_str().unwrap());
    assert_eq!(text, sandbox.read(PATH).replace(BAD, GOOD));
}

#[test]
fn msvc_cannot_fail_a_build_that_must_not_fail() {
    let sandbox = Sandbox::repository();
    let arguments = ["check", "--all", "--format", "msvc", "--fail-on", "never"];
    let findings = sandbox.uelint(&arguments).exits(0).says("): warning MB-09: ");
    let origin = findings.stdout.split("(5,").next().unwrap();
    assert!(std::path::Path::new(origin).is_absolute() && std::path::Path::new(origin).is_file(), "{origin}");
    sandbox.write("uelint.toml", "fail-on = 'eror'");
    let failure = sandbox.uelint(&arguments).exits(2).says("uelint: warning failed: ").says("eror");
    for text in [findings.stdout, failure.stderr] {
        assert!(!text.contains("error:") && !text.contains(": error "), "{text}");
    }
}
