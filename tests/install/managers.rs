//! Hook managers: the advice for each, and the calls that pre-commit makes. `.ci/suite` runs the real ones.

use crate::state;
use crate::support::{BAD, GOOD, Run, Sandbox, UELINT};

const FEED: &str = "Source/Game/Feed.cpp";
const OLD: &str = "Source/Game/Old.cpp";
const IN_A_COMMIT: &[(&str, &str)] = &[("GIT_INDEX_FILE", ".git/index")];

fn hook_files(repo: &Sandbox, environment: &[(&str, &str)], arguments: &[&str]) -> Run {
    let mut command = repo.command(UELINT);
    command.args(["hook", "files"]).args(arguments).envs(environment.iter().copied()).output().unwrap().into()
}

#[test]
fn a_manager_gets_a_snippet_and_keeps_its_hooks() {
    let cases = [
        (".pre-commit-config.yaml", "pre-commit owns", "stages: [\"pre-commit\", \"pre-push\"]"),
        ("prek.toml", "prek owns", "[[repos.hooks]]"),
        ("lefthook.yml", "lefthook owns", "use_stdin: true"),
        (".husky/pre-commit", "husky owns", ".husky/pre-push"),
    ];
    for (config, owner, snippet) in cases {
        let repo = Sandbox::repository();
        repo.write(config, "\n");
        let before = state(&repo.root);
        repo.uelint(&["install", "hooks", "--pre-push"]).exits(0).says(owner).says(config).says(snippet);
        assert_eq!(state(&repo.root), before);
    }
}

#[test]
fn a_manager_that_runs_uelint_needs_no_snippet() {
    let repo = Sandbox::repository();
    repo.write("lefthook.yml", include_str!("../../hooks/managers/lefthook-pre-commit.yml"));
    repo.uelint(&["install", "hooks"]).exits(0).says("already runs uelint");
    repo.uelint(&["install", "hooks", "--pre-push"]).exits(0).says("uelint hook pre-push");
    repo.uelint(&["uninstall", "hooks"]).exits(0).says("lefthook.yml still runs uelint");
}

#[cfg(unix)]
#[test]
fn the_pre_push_lines_for_a_script_leave_the_refs_for_later_lines() {
    let repo = Sandbox::repository();
    let lines = include_str!("../../hooks/managers/script-pre-push.sh");
    let refs = format!("(delete) {0} refs/heads/gone {0}", "0".repeat(40));
    let script = format!("uelint() {{ \"$0\" \"$@\"; }}\necho '{refs}' | {{\n{lines}cat\n}}");
    assert_eq!(repo.run("sh", &["-ec", &script, UELINT]).exits(0).stdout.trim_end(), refs);
}

#[test]
fn peer_bug_10_a_range_is_used_only_when_it_is_given() {
    let repo = Sandbox::repository();
    repo.stage("Feed", BAD);
    repo.component("Feed", GOOD);
    hook_files(&repo, IN_A_COMMIT, &[FEED]).exits(1).says("MB-09");
    hook_files(&repo, &[], &[FEED]).exits(1).says("staged");
    repo.git(&["commit", "-qm", "defect"]);
    let range = |from, to| [("PRE_COMMIT_FROM_REF", from), ("PRE_COMMIT_TO_REF", to)];
    hook_files(&repo, &range("HEAD^", "HEAD"), &[FEED]).exits(1).says("MB-09").says("HEAD^...HEAD");
    hook_files(&repo, &range("HEAD", "HEAD"), &[]).exits(0);
    hook_files(&repo, &range("absent", "HEAD"), &[FEED]).exits(2).says("absent");
}

#[test]
fn files_with_no_staged_change_are_audited_whole() {
    let repo = Sandbox::repository();
    hook_files(&repo, &[], &[FEED, OLD]).exits(1).says("Old.cpp").says("whole");
    hook_files(&repo, &[], &[FEED]).exits(0);
    repo.stage("Old", &format!("// touched\n\t{BAD}"));
    hook_files(&repo, &[], &[OLD]).exits(0);
    hook_files(&repo, &[], &[FEED, OLD]).exits(1).says("Old.cpp");
}

#[test]
fn all_files_does_not_pass_where_there_is_nothing_to_check() {
    let repo = Sandbox::empty();
    repo.git(&["init", "-q"]);
    repo.commit("empty");
    hook_files(&repo, &[], &[]).exits(2).says("Unreal");
}

#[test]
fn each_call_for_a_split_list_reports_its_own_share() {
    let repo = Sandbox::repository();
    repo.stage("Feed", BAD);
    repo.stage("Other", BAD);
    assert!(!hook_files(&repo, IN_A_COMMIT, &[FEED]).exits(1).says("Feed.cpp").stdout.contains("Other.cpp"));
    hook_files(&repo, IN_A_COMMIT, &["Source/Game/Other.h"]).exits(0);
    hook_files(&repo, IN_A_COMMIT, &[]).exits(1).says("Feed.cpp").says("Other.cpp");
}

#[test]
fn a_finding_in_a_file_that_the_change_did_not_touch_is_reported() {
    let repo = Sandbox::repository();
    let helper =
        |body| format!("void Leave(UObject* Context, FGameplayMessageListenerHandle Handle)\n{{\n\t{body}\n}}\n");
    repo.write("Source/Game/Leave.cpp", helper(GOOD));
    repo.component("Feed", "Leave(this, Handle);");
    repo.commit("helper");
    repo.write("Source/Game/Leave.cpp", helper(&BAD.replace("this", "Context")));
    repo.git(&["add", "-A"]);
    hook_files(&repo, IN_A_COMMIT, &["Source/Game/Leave.cpp"]).exits(1).says("MB-09");
}

#[test]
fn fix_patches_the_disk_stages_nothing_and_stops_the_commit() {
    let repo = Sandbox::repository();
    repo.stage("Feed", BAD);
    hook_files(&repo, IN_A_COMMIT, &["--fix", FEED]).exits(1);
    assert!(repo.read(FEED).contains(GOOD) && repo.read(OLD).contains(BAD));
    assert_eq!(repo.git(&["status", "--porcelain"]), format!("MM {FEED}\n"));
}
