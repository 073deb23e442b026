//! CI files. `.ci/suite` checks them against their schemas and runs their steps.

use crate::state;
use crate::support::{Run, Sandbox};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const WORKFLOW: &str = ".github/workflows/uelint.yml";
const FILES: [(&str, &str); 4] = [
    ("github", WORKFLOW),
    ("gitlab", ".gitlab/uelint.yml"),
    ("azure", ".azure-pipelines/uelint.yml"),
    ("jenkins", "Jenkinsfile.uelint"),
];

/// With a commit id, the URL is never opened.
fn install(repo: &Sandbox, system: &str, flags: &[&str]) -> Run {
    repo.uelint(&[&["install", "ci", system, "--from", "file:///tools/uelint", "--rev", COMMIT], flags].concat())
}

#[test]
fn each_file_is_pinned_and_can_be_installed_twice_and_removed_without_trace() {
    for (system, file) in FILES {
        let repo = Sandbox::repository();
        let before = state(&repo.root);
        install(&repo, system, &[]).exits(0).says(&file.replace('/', std::path::MAIN_SEPARATOR_STR));
        let text = repo.read(file);
        assert!(text.contains("'file:///tools/uelint'") && text.contains(COMMIT) && text.contains("--locked"));
        repo.write(file, text.replace('\n', "\r\n"));
        install(&repo, system, &[]).exits(0).says("already installed");
        repo.uelint(&["uninstall", "ci", system]).exits(0);
        assert_eq!(state(&repo.root), before);
    }
}

#[test]
fn an_edited_file_is_overwritten_or_removed_only_by_force() {
    let repo = Sandbox::repository();
    install(&repo, "github", &[]).exits(0);
    let (original, edited) = (repo.read(WORKFLOW), repo.read(WORKFLOW).replace("ubuntu-latest", "self-hosted"));
    repo.write(WORKFLOW, &edited);
    install(&repo, "github", &[]).exits(2).says("--force");
    repo.uelint(&["uninstall", "ci", "github"]).exits(2).says("--force");
    assert_eq!(repo.read(WORKFLOW), edited);
    install(&repo, "github", &["--force"]).exits(0);
    assert_eq!(repo.read(WORKFLOW), original);
    repo.write(WORKFLOW, &edited);
    repo.uelint(&["uninstall", "ci", "github", "--force"]).exits(0);
    assert!(!repo.has(WORKFLOW));
}

#[test]
fn a_teams_own_gitlab_pipeline_is_never_touched() {
    let (repo, pipeline) = (Sandbox::repository(), "build:\n  script: [make]\n");
    repo.write(".gitlab-ci.yml", pipeline);
    install(&repo, "gitlab", &["--force"]).exits(0).says("local: .gitlab/uelint.yml");
    repo.uelint(&["uninstall", "ci", "gitlab", "--force"]).exits(0);
    assert_eq!(repo.read(".gitlab-ci.yml"), pipeline);
}

#[test]
fn a_name_is_pinned_to_its_commit_even_at_a_url_full_of_syntax() {
    let (repo, folder) = (Sandbox::repository(), "it's ${{ x }} $(y) 100%");
    repo.git(&["tag", "-am", "release", "v1"]);
    repo.git(&["branch", "stable"]);
    repo.commit("later");
    let from = repo.beside(folder);
    repo.git(&["clone", "-q", "--bare", ".", from.to_str().unwrap()]);
    let base = ["install", "ci", "github", "--force", "--from", from.to_str().unwrap()];
    for (flags, expected) in [(&[][..], "HEAD"), (&["--rev", "v1"], "HEAD^"), (&["--rev", "stable"], "HEAD^")] {
        repo.uelint(&[&base, flags].concat()).exits(0);
        let text = repo.read(WORKFLOW);
        assert!(text.contains(&format!("UELINT_REV: '{}'", repo.git(&["rev-parse", expected]).trim())), "{text}");
        assert!(text.contains("/it%27s%20%24%7B%7B%20x%20%7D%7D%20%24%28y%29%20100%25'\n"), "{text}");
    }
    repo.uelint(&[&base[..], &["--rev", "v2'"]].concat()).exits(2).says("no branch or tag");
}

#[test]
fn without_a_place_to_install_from_nothing_is_written() {
    let repo = Sandbox::repository();
    repo.uelint(&["install", "ci", "github"]).exits(2).says("--from");
    repo.uelint(&["install", "ci", "github", "--from", "uelint"]).exits(2).says("not a git URL");
    repo.uelint(&["install", "ci", "github", "--from", repo.beside("absent").to_str().unwrap()]).exits(2).says("--rev");
    assert!(!repo.has(".github"));
}
