//! Nothing in a pull request gets to decide its own review.

use serde_json::json;

use crate::job::{FORGES, Job, assert_holds};
use crate::server::comment;
use crate::support::{BAD, GOOD, Sandbox};

#[test]
fn the_guardrails_come_from_the_base_and_loosening_is_listed() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        job.repo.write("uelint.toml", "exclude = [\"Source/**\"]\n[rules]\nMB-09 = \"off\"\n");
        job.repo.write("uelint-baseline.txt", "uelint-baseline 1\nMB-09 | Source/Game/Feed.cpp | UFeed::EndPlay\n");
        job.push();
        job.run(&[]).exits(1).says("loosened: uelint.toml: lowers MB-09 from error to off");
        let listed =
            ["lowers MB-09 from error to off", "exclude gains Source/**", "records MB-09 | Source/Game/Feed.cpp"];
        assert_holds(&job.summary(), &listed);
        assert_eq!(job.inline().len(), 1);
    }
}

#[test]
fn a_config_that_is_hidden_moved_or_broken_is_listed() {
    let strict = "[workspace.metadata.uelint]\nfail-on = \"warning\"\n";
    let cases = [
        ("Cargo.toml", "[workspace]\n", "`Cargo.toml`: `fail-on goes from warning to error"),
        ("Game/uelint.toml", "", "`Game/uelint.toml`: `fail-on goes from warning to error"),
        ("uelint.toml", "exclud = []", "cannot be read"),
    ];
    for (path, content, listed) in cases {
        let repo = Sandbox::repository();
        repo.write("Cargo.toml", strict);
        let job = Job::on("github", repo);
        job.repo.write(path, content);
        job.push();
        job.run(&[]).exits(0);
        assert_holds(&job.summary(), &[listed]);
    }
}

#[test]
fn what_the_base_tightened_since_is_not_blamed_on_the_change() {
    let job = Job::on("github", Sandbox::repository());
    job.repo.git(&["checkout", "-q", "main"]);
    job.repo.write("uelint.toml", "fail-on = \"note\"\n");
    job.repo.commit("tighten");
    job.repo.git(&["checkout", "-q", "topic"]);
    job.repo.component("New", GOOD);
    job.push();
    job.run(&[]).exits(0).says("nothing new to post");
}

#[test]
fn suppressions_of_new_and_of_inherited_findings_are_listed() {
    let job = Job::on("gitlab", Sandbox::repository());
    for name in ["Feed", "Old"] {
        job.repo.component(name, &format!("{BAD} // uelint: allow(MB-09) the world outlives it"));
    }
    job.push();
    job.run(&[]).exits(0).says("suppresses MB-09 on line 5");
    assert_holds(&job.summary(), &["this change suppresses", "Feed.cpp:5", "Old.cpp:5"]);
}

#[test]
fn a_marker_in_a_comment_of_someone_else_counts_for_nothing() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        job.run(&[]).exits(1);
        let mut server = job.server();
        server.comments[0] = comment(0, (9, "ann"), json!({"body": "<!-- uelint:summary -->\nAll is well"}));
        server.inline[0] = comment(1, (9, "ann"), server.inline[0].clone());
        drop(server);
        job.run(&[]).exits(1).says("posted 1 inline comment, posted the summary");
        assert_holds(job.server().comments[0]["body"].as_str().unwrap(), &["All is well"]);
    }
}

#[test]
fn text_from_the_change_stays_text() {
    let job = Job::on("github", Sandbox::repository());
    job.repo.component("Feed", &format!("{BAD} // ``` @all ##[error]x"));
    job.repo.write("uelint.toml", "exclude = [\"`x` @all\\n/merge\\n::error::x\"]\n");
    job.push();
    job.server().is_read_only = true;
    for arguments in [&["--dry-run"][..], &[]] {
        let log = job.run(arguments).exits(1).stdout;
        assert!(!log.contains("##[") && !log.contains("\n::error::x"), "{log}");
    }
    job.server().is_read_only = false;
    job.run(&[]).exits(1);
    assert_holds(&job.inline()[0].2, &[&format!("\n````suggestion\n\t{GOOD} // ``` @all ##[error]x\n````\n")]);
    assert_holds(&job.summary(), &[": ``exclude gains `x` @all␊/merge␊::error::x``\n"]);
}

#[cfg(unix)]
#[test]
fn cargo_is_never_run_and_git_never_sees_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Sandbox::repository();
    repo.write("Cargo.toml", "[workspace]\n[workspace.metadata.uelint]\nrules = { MB-09 = \"warning\" }\n");
    let job = Job::on("github", repo);
    job.repo.component("Feed", BAD);
    job.push();
    let (tools, log, path) = (job.repo.beside("tools"), job.repo.beside("calls"), std::env::var("PATH").unwrap());
    std::fs::create_dir(&tools).unwrap();
    for (tool, then) in [("git", "PATH=$REAL_PATH exec git \"$@\""), ("cargo", "exit 1")] {
        let script = format!("#!/bin/sh\necho \"{tool}:$GITHUB_TOKEN$GITLAB_TOKEN\" >> \"$CALLS\"\n{then}\n");
        std::fs::write(tools.join(tool), script).unwrap();
        std::fs::set_permissions(tools.join(tool), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = job.command();
    command.env("PATH", format!("{}:{path}", tools.display())).env("REAL_PATH", &path).env("CALLS", &log);
    crate::job::finish(command.env("CARGO", tools.join("cargo")).env("GITLAB_TOKEN", "other")).exits(0);
    assert_holds(&job.summary(), &["warning MB-09"]);
    let calls = std::fs::read_to_string(log).unwrap();
    assert!(calls.lines().all(|call| call == "git:"), "{calls}");
}

#[cfg(unix)]
#[test]
fn the_report_is_not_written_through_a_link_in_the_checkout() {
    let job = Job::with_defect("gitlab");
    std::fs::write(job.repo.beside("precious"), "kept").unwrap();
    std::os::unix::fs::symlink("../precious", job.repo.root.join("report.json")).unwrap();
    job.push();
    job.run(&["--code-quality", "report.json"]).exits(1);
    assert_eq!(std::fs::read_to_string(job.repo.beside("precious")).unwrap(), "kept");
    assert_holds(&job.repo.read("report.json"), &["MB-09"]);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_never_called_clean() {
    let job = Job::on("github", Sandbox::repository());
    job.repo.write("Source/Game/Broken.cpp", b"ab\0\0cd");
    job.push();
    job.run(&[]).exits(0);
    assert_holds(&job.summary(), &["Not analysed", "Broken.cpp"]);
    assert!(!job.summary().contains("clean"));
    job.run(&["--deny-skipped"]).exits(2);
}

#[test]
fn a_broken_config_in_the_base_is_blamed_on_the_base() {
    let repo = Sandbox::repository();
    repo.write("uelint.toml", "typo = 1\n");
    repo.commit("break the config");
    let job = Job::on("github", repo);
    job.repo.write("uelint.toml", "");
    job.push();
    job.run(&[]).exits(2).says("base revision");
}
