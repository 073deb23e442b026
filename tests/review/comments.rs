//! What is posted, and where.

use serde_json::{Value, json};

use crate::job::{FORGES, Job, assert_holds, finish};
use crate::server::comment;
use crate::support::{BAD, GOOD, Sandbox};

const FEED: &str = "Source/Game/Feed.cpp";

#[test]
fn a_finding_is_posted_once_and_leaves_the_summary_when_mended() {
    for (forge, fence) in FORGES.into_iter().zip(["suggestion", "suggestion:-0+0"]) {
        let job = Job::with_defect(forge);
        job.run(&[]).exits(1).says("MB-09").says("posted 1 inline comment, posted the summary");
        let [(path, line, body)] = &job.inline()[..] else { panic!("{:?}", job.inline()) };
        assert_eq!((path.as_str(), *line), (FEED, 5));
        assert_holds(body, &["error MB-09", &format!("```{fence}\n\t{GOOD}\n```")]);
        assert_holds(&job.summary(), &["1 error", "Feed.cpp:5"]);
        assert!(!job.summary().contains("Old.cpp"));

        let writes = job.server().writes();
        job.run(&[]).exits(1).says("nothing new to post");
        assert_eq!(job.server().writes(), writes);

        job.repo.write(FEED, format!("// moved down\n{}", job.repo.read(FEED)));
        job.push();
        job.run(&[]).exits(1).says("updated the summary");
        assert_holds(&job.summary(), &["Feed.cpp:6"]);

        job.repo.component("Feed", &format!("{GOOD} // mended"));
        job.push();
        job.run(&[]).exits(0).says("updated the summary");
        assert!(!job.summary().contains("MB-09"));
        assert_eq!(job.inline().len(), 1);
    }
}

#[test]
fn a_clean_change_gets_no_comment() {
    for forge in FORGES {
        let job = Job::on(forge, Sandbox::repository());
        job.repo.component("New", GOOD);
        job.push();
        job.run(&[]).exits(0).says("clean");
        assert_eq!(job.server().writes(), 0);
    }
}

#[test]
fn a_finding_on_an_unchanged_line_of_a_renamed_file_is_placed() {
    for forge in FORGES {
        let repo = Sandbox::repository();
        let source = repo.read("Source/Game/Old.cpp");
        repo.write("Source/Game/Old.cpp", source.replacen("::EndPlay", "::Stop", 1));
        let job = Job::on(forge, repo);
        job.repo.git(&["rm", "-q", "Source/Game/Old.cpp"]);
        job.repo.write("Source/Game/Renamed.cpp", format!("\n{source}"));
        job.push();
        job.run(&[]).exits(1);
        assert_eq!(job.server().files[0].old_path, "Source/Game/Old.cpp");
        assert!(matches!(&job.inline()[..], [(path, 6, _)] if path == "Source/Game/Renamed.cpp"), "{:?}", job.inline());
    }
}

#[test]
fn a_finding_outside_the_diff_goes_into_the_summary_with_its_patch() {
    for forge in FORGES {
        let repo = Sandbox::repository();
        let source = repo.read("Source/Game/Old.cpp").replace("{\n", &format!("{{{}", "\n".repeat(20)));
        repo.write("Source/Game/Old.cpp", source.replacen("::EndPlay", "::Stop", 1));
        let job = Job::on(forge, repo);
        job.repo.write("Source/Game/Old.cpp", source);
        job.push();
        job.run(&[]).exits(1);
        assert_eq!(job.inline(), []);
        assert_holds(&job.summary(), &["Old.cpp:24", "```diff\n", &format!("+\t{GOOD}")]);
    }
}

#[test]
fn peer_bug_7_a_change_of_301_assets_and_one_source_is_reviewed() {
    for forge in FORGES {
        let job = Job::on(forge, Sandbox::repository());
        (0..301).for_each(|number| job.repo.write(&format!("Content/A{number}.uasset"), format!("\0{number}")));
        job.repo.component("Feed", BAD);
        job.push();
        job.run(&[]).exits(1);
        assert_eq!(job.inline().len(), 1);
        assert!(job.server().log.iter().any(|request| request.query.get("page").is_some_and(|page| page == "4")));
    }
}

#[test]
fn peer_bug_8_a_patch_that_reaches_outside_the_hunk_is_no_suggestion() {
    let source = |name: &str, last_lines: &str| {
        format!(
            "#include \"NativeGameplayTags.h\"\n#include \"Ended.h\"\n\nvoid {name}Idle() {{}}\n{}{last_lines}",
            "\n".repeat(75)
        )
    };
    let tag = "UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Ended, \"Match.Round.Ended\");\n";
    let bus = "UGameplayMessageSubsystem::Get(World)";
    for forge in FORGES {
        let repo = Sandbox::repository();
        repo.write("Source/Game/Ended.h", "#pragma once\nUSTRUCT()\nstruct FEnded\n{\n\tGENERATED_BODY()\n};\n");
        let send = format!(
            "{tag}void Send(UWorld* World) {{ FEnded Message; {bus}.BroadcastMessage(TAG_Ended, Message); }}\n"
        );
        repo.write("Source/Game/Send.h", "#pragma once\n");
        repo.write("Source/Game/Send.cpp", source("Send", &send));
        repo.write("Source/Game/Hear.cpp", source("Hear", ""));
        let job = Job::on(forge, repo);
        let listen = format!("{bus}.RegisterListener<FEnded>(TAG_Ended, [](FGameplayTag, const FEnded&) {{}})");
        let hear = format!("{tag}auto Hear(UWorld* World) {{ return {listen}; }}\n");
        job.repo.write("Source/Game/Hear.cpp", source("Hear", &hear));
        job.push();
        let run = job.run(&[]).exits(1).says("MB-10");
        assert!(!run.stderr.contains("refused"), "{run:?}");
        assert!(matches!(&job.inline()[..], [(_, 80, body)] if !body.contains("```suggestion")), "{:?}", job.inline());
        assert_holds(
            &job.summary(),
            &["MB-10", "+#include", "+++ b/Source/Game/Hear.cpp", "+++ b/Source/Game/Send.cpp"],
        );
    }
}

#[test]
fn peer_bug_15_a_path_with_spaces_takes_its_comment() {
    for forge in FORGES {
        let job = Job::on(forge, Sandbox::repository());
        let source = job.repo.read("Source/Game/Old.cpp").replace("UOld", "UFeed");
        job.repo.git(&["rm", "-q", FEED]);
        job.repo.write("Source/Game/My Feed/A b.cpp", source);
        job.push();
        job.run(&[]).exits(1);
        assert_eq!(job.inline()[0].0, "Source/Game/My Feed/A b.cpp");
    }
}

#[test]
fn a_flood_of_findings_stays_within_the_limits() {
    let job = Job::on("github", Sandbox::repository());
    (0..400).for_each(|number| job.repo.component(&format!("Part{number}"), BAD));
    job.repo.write("uelint.toml", "fail-on = \"never\"\n");
    job.push();
    for _ in 0..2 {
        job.run(&[]).exits(1);
        assert_eq!((job.inline().len(), job.server().reviews), (30, 1));
    }
    assert_holds(&job.summary(), &["400 errors", "more did not fit", "fail-on goes from error to never"]);
    let page = std::fs::read_to_string(job.repo.beside("step.md")).unwrap();
    assert!((0..400).all(|number| page.contains(&format!("Part{number}.cpp:5"))));
}

#[test]
fn earlier_comments_are_found_on_any_page() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        job.server().is_personal_token = true;
        job.server().comments.extend((0..230).map(|id| comment(id, (9, "ann"), json!({"body": "Looks good"}))));
        job.run(&[]).exits(1).says("posted the summary");
        job.run(&[]).exits(1).says("nothing new to post");
    }
}

#[test]
fn a_job_for_an_older_push_posts_nothing() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        let mut slow_job = job.command();
        job.repo.component("Feed", GOOD);
        job.push();
        finish(&mut slow_job).exits(1).says("the head is now");
        assert_eq!(job.server().writes(), 0);
    }
}

#[test]
fn the_head_is_audited_and_not_the_merge_that_is_checked_out() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        let head = job.server().head.clone();
        job.repo.git(&["checkout", "-q", "main"]);
        job.repo.write(FEED, format!("// one\n// two\n{}", job.repo.read(FEED)));
        job.repo.commit("meanwhile");
        job.repo.git(&["merge", "-q", "--no-edit", "topic"]);
        let mut command = job.command();
        finish(command.env("CI_COMMIT_SHA", "main").env("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", head)).exits(1);
        assert_eq!(job.inline()[0].1, 5);
    }
}

#[test]
fn flags_stand_in_for_ci_and_the_server_names_the_commits() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        finish(&mut job.bare_command()).exits(2).says("--api-url");
        let flags = ["--api-url", &job.api_url(), "--repository", "studio/game", "--number", "7", "--fail-on", "never"];
        finish(job.bare_command().args(flags)).exits(0).says("posted 1 inline comment");
    }
}

#[test]
fn a_dry_run_shows_the_comments_and_writes_nothing() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        let offline = finish(job.bare_command().env_remove(job.token_variable()).args(["--dry-run", "--base", "main"]));
        assert!(job.server().log.is_empty());
        let online =
            job.run(&["--dry-run"]).exits(1).says("would comment on Source/Game/Feed.cpp:5").says("```suggestion");
        assert_eq!(offline.exits(1).stdout, online.stdout);
        assert_eq!(job.server().writes(), 0);
        assert!(!job.repo.beside("step.md").exists());
    }
}

#[test]
fn gitlab_writes_code_quality_with_or_without_a_token() {
    for has_token in [false, true] {
        let job = Job::with_defect("gitlab");
        let mut command = job.command();
        command.args(["--code-quality", "report.json"]).env_remove("UELINT_GITLAB_TOKEN");
        command.envs(has_token.then_some(("GITLAB_TOKEN", crate::server::TOKEN)));
        finish(&mut command).exits(1).says("MB-09");
        let report: Value = serde_json::from_str(&job.repo.read("report.json")).unwrap();
        assert_eq!(report[0]["location"]["path"], FEED);
        assert_eq!(job.server().log.is_empty(), !has_token);
    }
}

#[test]
fn peer_bug_3_a_shallow_clone_fails_with_the_fetch_that_mends_it() {
    for forge in FORGES {
        let job = Job::with_defect(forge);
        let (clone, root) = (job.repo.beside("clone"), job.repo.root.to_string_lossy().replace('\\', "/"));
        let url = format!("file:///{}", root.trim_start_matches('/'));
        job.repo.git(&["clone", "-q", "--depth", "1", &url, clone.to_str().unwrap()]);
        let run = finish(job.command().args(["--base", "origin/main"]).current_dir(&clone)).exits(2);
        assert_eq!(job.server().writes(), 0);

        let advice = run.stderr.split('`').find_map(|piece| piece.strip_prefix("git ")).unwrap();
        finish(job.repo.command("git").args(advice.split(' ')).current_dir(&clone)).exits(0);
        finish(job.command().args(["--base", "origin/main"]).current_dir(&clone)).exits(1);
    }
}
