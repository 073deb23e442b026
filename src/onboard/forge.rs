//! Which forge or build server a repository uses.

use std::path::Path;

use crate::install::CiSystem;
use crate::snapshot::git_text;

const HOST_WORDS: [(&str, CiSystem); 4] = [
    ("github", CiSystem::Github),
    ("gitlab", CiSystem::Gitlab),
    ("dev.azure.com", CiSystem::Azure),
    ("visualstudio.com", CiSystem::Azure),
];
const PIPELINE_FILES: [(&str, CiSystem); 4] = [
    (".gitlab-ci.yml", CiSystem::Gitlab),
    (".github/workflows", CiSystem::Github),
    ("azure-pipelines.yml", CiSystem::Azure),
    ("Jenkinsfile", CiSystem::Jenkins),
];

/// By the host of `origin` and, as a self-hosted server can have any name, then by the pipeline that is there.
pub(super) fn detect(root: &Path) -> Option<CiSystem> {
    let url = git_text(root, &["remote", "get-url", "origin"]).unwrap_or_default().to_lowercase();
    let by_host = HOST_WORDS.iter().find(|(word, _)| host(&url).contains(word));
    by_host.or_else(|| PIPELINE_FILES.iter().find(|(path, _)| root.join(path).exists())).map(|(_, system)| *system)
}

/// Empty for a local path.
fn host(url: &str) -> &str {
    let authority = match url.split_once("://") {
        Some((_, rest)) => rest.split('/').next(),
        None => url.split_once(':').map(|(authority, _)| authority),
    };
    authority.and_then(|authority| authority.rsplit('@').next()).unwrap_or_default()
}
