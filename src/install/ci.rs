//! Writes the CI file of a forge or build server.

use std::path::Path;

use super::origin::{git_url, pinned_revision};
use super::seal::{fill, read_seal, seal};
use super::{Plan, read_text};
use crate::error::{Error, Result};

const GITLAB_PIPELINE: &str = ".gitlab-ci.yml";
const GITLAB_INCLUDE: &str = include_str!("../../templates/ci/gitlab-include.yml");

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum CiSystem {
    Github,
    Gitlab,
    Azure,
    Jenkins,
}

impl CiSystem {
    /// Never the team's main pipeline, so that the two can stand side by side.
    pub fn path(self) -> &'static str {
        match self {
            Self::Github => ".github/workflows/uelint.yml",
            Self::Gitlab => ".gitlab/uelint.yml",
            Self::Azure => ".azure-pipelines/uelint.yml",
            Self::Jenkins => "Jenkinsfile.uelint",
        }
    }

    fn template(self) -> &'static str {
        match self {
            Self::Github => include_str!("../../templates/ci/github.yml"),
            Self::Gitlab => include_str!("../../templates/ci/gitlab.yml"),
            Self::Azure => include_str!("../../templates/ci/azure.yml"),
            Self::Jenkins => include_str!("../../templates/ci/Jenkinsfile"),
        }
    }

    fn next_step(self) -> &'static str {
        match self {
            Self::Github => "Commit the workflow, then make its `uelint` job a required check.",
            Self::Gitlab => "For comments on merge requests, set UELINT_GITLAB_TOKEN to a token with the `api` scope.",
            Self::Azure => "Commit the file, create a pipeline from it, and make that a build validation policy.",
            Self::Jenkins => "Commit the file, and create a multibranch pipeline with it as the script path.",
        }
    }
}

/// CI installs uelint from the git URL `from`, at the commit that `rev` (by default `HEAD`) names today.
pub(crate) fn plan_ci(root: &Path, forge: CiSystem, from: &str, rev: Option<&str>, force: bool) -> Result<Plan> {
    let url = git_url(from)?;
    let revision = pinned_revision(root, &url, rev)?;
    let text = seal(&fill(forge.template(), &[("FROM", &url), ("REV", &revision)]));
    let (path, mut plan) = (root.join(forge.path()), Plan::default());
    match read_text(&path)? {
        Some(existing) if existing == text => {}
        Some(_) if !force => {
            return Err(Error::new(format!("{} exists, and differs from what uelint would write", forge.path()))
                .help("run `uelint install ci` with --force to overwrite it"));
        }
        _ => {
            plan.write(path, text);
            plan.notes.push(forge.next_step().to_owned());
        }
    }
    if forge == CiSystem::Gitlab {
        match read_text(&root.join(GITLAB_PIPELINE))? {
            None => plan.write(root.join(GITLAB_PIPELINE), GITLAB_INCLUDE),
            Some(pipeline) if pipeline.contains(forge.path()) => {}
            Some(_) => plan.notes.push(format!("Add this to {GITLAB_PIPELINE}:\n\n{GITLAB_INCLUDE}")),
        }
    }
    Ok(plan)
}

/// Without `force`, only a file that is still as we wrote it is removed.
pub(crate) fn plan_uninstall(root: &Path, forge: CiSystem, force: bool) -> Result<Plan> {
    let (path, mut plan) = (root.join(forge.path()), Plan::default());
    if let Some(text) = read_text(&path)? {
        if !force && !read_seal(&text, "uelint-ci").is_some_and(|seal| seal.is_intact) {
            return Err(Error::new(format!("{} holds edits that uelint did not make", forge.path()))
                .help("pass --force to remove it all the same"));
        }
        plan.remove(path);
    }
    if forge == CiSystem::Gitlab {
        match read_text(&root.join(GITLAB_PIPELINE))? {
            Some(pipeline) if pipeline == GITLAB_INCLUDE => plan.remove(root.join(GITLAB_PIPELINE)),
            Some(pipeline) if pipeline.contains(forge.path()) => {
                plan.notes.push(format!("{GITLAB_PIPELINE} still includes {}. Remove that line.", forge.path()));
            }
            _ => {}
        }
    }
    Ok(plan)
}
