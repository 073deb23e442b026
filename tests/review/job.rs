//! A CI job: a repository with a branch under review, and a forge that serves git's own diff of it.

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::json;

use crate::http::serve;
use crate::server::{BOT, File, State, TOKEN};
use crate::support::{BAD, Run, Sandbox, UELINT};

pub const FORGES: [&str; 2] = ["github", "gitlab"];

pub struct Job {
    pub repo: Sandbox,
    pub origin: String,
    forge: &'static str,
    state: Arc<Mutex<State>>,
}

impl Job {
    /// Commits `repo` as the base, and starts the branch.
    pub fn on(forge: &'static str, repo: Sandbox) -> Self {
        repo.commit("before");
        repo.git(&["checkout", "-qb", "topic"]);
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::clone(&state);
        let origin = serve(move |request| shared.lock().unwrap().handle(request));
        state.lock().unwrap().link_origin = origin.clone();
        Self { repo, origin, forge, state }
    }

    /// A pull request that breaks MB-09 on line 5 of `Feed.cpp`.
    pub fn with_defect(forge: &'static str) -> Self {
        let job = Self::on(forge, Sandbox::repository());
        job.repo.component("Feed", BAD);
        job.push();
        job
    }

    pub fn server(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Commits the work tree, and lets the forge see it.
    pub fn push(&self) {
        self.repo.commit("work");
        let id = |name| self.repo.git(&["rev-parse", name]).trim().to_owned();
        let diff = self.repo.git(&["diff", "-M", "main...topic"]);
        let file = |section: &str| {
            let (old_path, path) = section.lines().next().unwrap().split_once(" b/").unwrap();
            let patch = section.find("\n@@ ").map(|start| section[start + 1..].trim_end_matches('\n').to_owned());
            File { old_path: old_path.to_owned(), path: path.to_owned(), patch }
        };
        let mut server = self.server();
        (server.base, server.head) = (id("main"), id("topic"));
        server.files = diff.split("diff --git a/").skip(1).map(file).collect();
    }

    pub fn api_url(&self) -> String {
        format!("{}/api/{}", self.origin, if self.forge == "github" { "v3" } else { "v4" })
    }

    pub fn token_variable(&self) -> &'static str {
        if self.forge == "github" { "GITHUB_TOKEN" } else { "UELINT_GITLAB_TOKEN" }
    }

    /// `uelint review` with a token, outside CI.
    pub fn bare_command(&self) -> Command {
        let mut command = self.repo.command(UELINT);
        command.args(["review", self.forge]).env(self.token_variable(), TOKEN);
        command
    }

    /// With the variables that the forge's CI sets.
    pub fn command(&self) -> Command {
        let (mut command, server) = (self.bare_command(), self.server());
        if self.forge == "github" {
            let event = self.repo.beside("event.json");
            std::fs::write(&event, json!({"pull_request": server.pull_request()}).to_string()).unwrap();
            command.env("GITHUB_API_URL", self.api_url()).env("GITHUB_REPOSITORY", "studio/game");
            command.env("GITHUB_EVENT_PATH", event).env("GITHUB_STEP_SUMMARY", self.repo.beside("step.md"));
        } else {
            command.env("CI_API_V4_URL", self.api_url()).env("CI_MERGE_REQUEST_IID", "7");
            command.env("CI_MERGE_REQUEST_PROJECT_ID", "42").env("CI_PROJECT_ID", "43");
            command.env("CI_MERGE_REQUEST_DIFF_BASE_SHA", &server.base).env("CI_COMMIT_SHA", &server.head);
            command.env("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "");
        }
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Run {
        finish(self.command().args(arguments))
    }

    /// The bot's one comment in the conversation.
    #[track_caller]
    pub fn summary(&self) -> String {
        let server = self.server();
        let own: Vec<_> = server.comments.iter().filter(|comment| comment["user"]["login"] == BOT.1).collect();
        assert_eq!(own.len(), 1, "{own:#?}");
        own[0]["body"].as_str().unwrap().to_owned()
    }

    /// The path, line and body of each comment on the diff.
    pub fn inline(&self) -> Vec<(String, u64, String)> {
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let server = self.server();
        server
            .inline
            .iter()
            .map(|one| (text(&one["path"]), one["line"].as_u64().unwrap(), text(&one["body"])))
            .collect()
    }
}

/// Whatever else a test looks for, no run may print the token.
#[track_caller]
pub fn finish(command: &mut Command) -> Run {
    let run = Run::from(command.output().unwrap());
    assert!(!run.stdout.contains(TOKEN) && !run.stderr.contains(TOKEN), "{run:?}");
    run
}

#[track_caller]
pub fn assert_holds(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece:?} in\n{text}");
    }
}
