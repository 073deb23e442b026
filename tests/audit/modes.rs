//! What each mode compares, and what each scope keeps.

use crate::support::{BAD, GOOD, Sandbox};
use crate::{FEED, IN_FEED, IN_OLD, OLD};

#[test]
fn the_default_is_all_uncommitted_work() {
    let sandbox = Sandbox::repository();
    sandbox.uelint(&["check"]).exits(0);
    sandbox.component("Staged", BAD);
    sandbox.git(&["add", "-A"]);
    sandbox.component("Feed", BAD);
    sandbox.component("Untracked", BAD);
    sandbox.component("Ignored", BAD);
    sandbox.write(".gitignore", "Ignored.*\n");
    sandbox.reports(&[], &[IN_FEED, "MB-09 Source/Game/Staged.cpp:5", "MB-09 Source/Game/Untracked.cpp:5"]);
    sandbox.reports(&["--staged"], &["MB-09 Source/Game/Staged.cpp:5"]);
    sandbox.uelint(&["check"]).exits(1);
}

#[test]
fn outside_git_the_default_is_the_whole_project() {
    let sandbox = Sandbox::project();
    sandbox.component("Old", BAD);
    sandbox.reports(&[], &[IN_OLD]);
    sandbox.uelint(&["check", "--staged"]).exits(2).says("not in a git repository").says("--all");
}

#[test]
fn all_reads_the_disk_and_leaves_generated_folders_out() {
    let sandbox = Sandbox::with_staged_defect();
    sandbox.reports(&["--all"], &[IN_FEED, IN_OLD]);
    sandbox.write("Intermediate/Feed.cpp", sandbox.read(FEED));
    sandbox.component("Feed", GOOD);
    sandbox.reports(&["--all"], &[IN_OLD]);
}

#[test]
fn base_compares_with_the_merge_base() {
    let sandbox = Sandbox::repository();
    sandbox.git(&["branch", "topic"]);
    sandbox.component("Old", GOOD);
    sandbox.commit("mend the old defect on main only");
    sandbox.git(&["checkout", "-q", "topic"]);
    sandbox.component("Feed", BAD);
    sandbox.commit("break the feed");
    sandbox.reports(&["--base", "main"], &[IN_FEED]);

    sandbox.component("Feed", GOOD);
    sandbox.reports(&["--base", "main"], &[]);
    sandbox.reports(&["--base", "main", "--head", "HEAD"], &[IN_FEED]);
    sandbox.git(&["checkout", "-qf", "main"]);
    sandbox.reports(&["--base", "topic^", "--head", "topic"], &[IN_FEED]);
}

#[test]
fn each_scope_keeps_more_of_what_was_already_there() {
    let sandbox = Sandbox::repository();
    let in_scopes = |expected: [&[&str]; 3]| {
        for (scope, expected) in ["introduced", "hunks", "files"].into_iter().zip(expected) {
            sandbox.reports(&["--scope", scope], expected);
        }
    };
    sandbox.write(OLD, sandbox.read(OLD) + "// The end.\n");
    in_scopes([&[], &[], &[IN_OLD]]);
    sandbox.replace(OLD, BAD, &format!("{BAD} // Touched."));
    in_scopes([&[], &[IN_OLD], &[IN_OLD]]);
    sandbox.component("Feed", BAD);
    in_scopes([&[IN_FEED], &[IN_FEED, IN_OLD], &[IN_FEED, IN_OLD]]);
}

#[test]
fn a_path_narrows_the_report() {
    let sandbox = Sandbox::with_staged_defect();
    sandbox.reports(&["--all", OLD], &[IN_OLD]);
    sandbox.reports(&["--staged", OLD], &[]);
    sandbox.reports(&["--staged", "Source"], &[IN_FEED]);
}
