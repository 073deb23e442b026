//! `check --patch`, on diffs that git wrote and on Perforce's shapes, with no repository.

#[path = "../support/mod.rs"]
mod support;

use std::fs::File;

use support::{BAD, GOOD, Run, Sandbox, UELINT};

const FEED: &str = "Source/Game/Feed.cpp";

/// Leaves `change.diff` and no repository.
fn export(sandbox: &Sandbox, diff: impl AsRef<[u8]>) {
    sandbox.write("change.diff", diff);
    std::fs::rename(sandbox.root.join(".git"), sandbox.beside("git")).unwrap();
}

fn staged_diff(sandbox: &Sandbox, flags: &[&str]) -> String {
    sandbox.git(&["add", "-A"]);
    sandbox.git(&[&["diff", "--cached"], flags].concat())
}

/// The file of each finding.
#[track_caller]
fn flagged(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let findings = sandbox.findings(&[&["--patch", "change.diff"], flags].concat());
    findings.iter().map(|finding| finding["location"]["path"].as_str().unwrap().to_owned()).collect()
}

fn feed_hunk() -> String {
    format!("@@ -2,4 +2,4 @@\n\n void UFeed::EndPlay(const EEndPlayReason::Type Reason)\n {{\n-\t{GOOD}\n+\t{BAD}\n")
}

fn as_powershell_saves(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_style_of_git_diff_reports_only_what_is_new() {
    let styles: [&[&str]; 5] = [&[], &["--no-prefix"], &["-U0"], &["--binary", "--stat", "-p"], &["--no-renames"]];
    for flags in styles {
        let sandbox = Sandbox::repository();
        sandbox.component("Feed", BAD);
        sandbox.git(&["mv", "Source/Game/Old.cpp", "Source/Game/Très vieux.cpp"]);
        sandbox.write("Content/Arena.umap", b"\0\x01\x02");
        export(&sandbox, staged_diff(&sandbox, flags));
        assert_eq!(flagged(&sandbox, &[]), [FEED], "{flags:?}");
    }
}

#[test]
fn a_series_of_mails_is_undone_from_the_last() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", BAD);
    sandbox.component("Brief", BAD);
    sandbox.commit("Break it\n\n--- not a file\n+++ nor this");
    sandbox.git(&["mv", FEED, "Source/Game/Moved.cpp"]);
    sandbox.git(&["rm", "-q", "Source/Game/Brief.cpp", "Source/Game/Old.cpp"]);
    sandbox.commit("Move it");
    sandbox.write("Source/Game/Moved.cpp", format!("// top\n{}", sandbox.read("Source/Game/Moved.cpp")));
    sandbox.component("Old", BAD);
    sandbox.commit("Bring the old one back");
    export(&sandbox, sandbox.git(&["format-patch", "--stdout", "-3"]));
    assert_eq!(flagged(&sandbox, &[]), ["Source/Game/Moved.cpp"]);
}

#[test]
fn a_diff_saved_by_powershell_matches_files_with_crlf() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", BAD);
    export(&sandbox, as_powershell_saves(&staged_diff(&sandbox, &[])));
    sandbox.write(FEED, format!("\u{feff}{}", sandbox.read(FEED).replace('\n', "\r\n")));
    assert_eq!(flagged(&sandbox, &[]), [FEED]);
}

#[test]
fn peer_bug_15_a_piped_diff_names_a_path_with_spaces() {
    let sandbox = Sandbox::repository();
    std::fs::create_dir(sandbox.root.join("My Game")).unwrap();
    sandbox.git(&["mv", "Source", "Game.uproject", "My Game"]);
    sandbox.commit("move");
    let path = format!("My Game/{FEED}");
    sandbox.write(&path, sandbox.read(&path).replace(GOOD, BAD));
    export(&sandbox, staged_diff(&sandbox, &[]));
    let diff = File::open(sandbox.root.join("change.diff")).unwrap();
    let output = sandbox.command(UELINT).args(["check", "--patch", "-", "--format", "short"]).stdin(diff).output();
    Run::from(output.unwrap()).exits(1).says("My Game/Source/Game/Feed.cpp:5");
}

#[test]
fn p4_diff_with_the_opened_files_covers_new_classes() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", BAD);
    sandbox.component("New", BAD);
    let names =
        "--- //depot/Main/Source/Game/Feed.cpp\t2025-01-02 10:00:00\n+++ E:\\ws\\Source\\Game\\Feed.cpp\t2025-01-02";
    export(&sandbox, format!("{names}\n{}", feed_hunk()));
    let opened = ["Feed.cpp#2 - edit", "New.cpp#1 - add", "New.h#1 - add", "Old.cpp#1 - edit"];
    let opened = opened.map(|file| format!("//depot/Main/Source/Game/{file} default change (text)\n")).concat();
    sandbox.write("opened.txt", as_powershell_saves(&opened));
    assert_eq!(flagged(&sandbox, &[]), [FEED]);
    assert_eq!(flagged(&sandbox, &["--added", "opened.txt"]), [FEED, "Source/Game/New.cpp"]);
}

#[test]
fn p4_describe_needs_a_map_only_for_what_lies_elsewhere() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", BAD);
    sandbox.component("New", BAD);
    let describe = format!(
        "Change 7 by ann@ws on 2025/01/02 10:00:00\n\n\tAdd New\n\nAffected files ...\n\n\
         ... //depot/Game/{FEED}#2 edit\n... //depot/Game/Source/Game/New.cpp#1 add\n\
         ... //depot/Game/Source/Game/New.h#1 add\n... //depot/Engine/Source/Core.h#1 add\n\n\
         Differences ...\n\n==== //depot/Game/{FEED}#2 (text) ====\n\n{}",
        feed_hunk()
    );
    export(&sandbox, describe);
    sandbox
        .uelint(&["check", "--patch", "change.diff"])
        .exits(2)
        .says("//depot/Engine/Source/Core.h")
        .says("--depot-map");
    assert_eq!(flagged(&sandbox, &["--depot-map", "//depot/Engine=../Engine"]), [FEED, "Source/Game/New.cpp"]);
}

#[test]
fn a_patch_that_is_not_what_the_disk_holds_is_exit_2() {
    let sandbox = Sandbox::repository();
    export(&sandbox, format!("--- {FEED}\n+++ {FEED}\n{}", feed_hunk()));
    sandbox.uelint(&["check", "--patch", "change.diff"]).exits(2).says("Feed.cpp:5").says("apply it first");
    sandbox.write("change.diff", "Perforce password (P4PASSWD) invalid or unset.\n");
    sandbox.uelint(&["check", "--patch", "change.diff"]).exits(2).says("holds no diff");
    sandbox.write("change.diff", "");
    sandbox.uelint(&["check", "--patch", "change.diff"]).exits(0);
}

#[test]
fn paths_may_start_at_the_current_folder() {
    let sandbox = Sandbox::repository();
    sandbox.component("Feed", BAD);
    sandbox.write("change.diff", sandbox.git(&["diff", "--relative=Source"]));
    let mut check = sandbox.command(UELINT);
    check.current_dir(sandbox.root.join("Source")).args(["check", "--patch", "../change.diff"]);
    Run::from(check.output().unwrap()).exits(1).says(FEED);
}
