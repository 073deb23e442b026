//! Finds the folder that an audit covers.

use std::path::{Component, Path, PathBuf};

use super::git_text;
use crate::error::{Error, Result};
use crate::source::FileKind;

pub(crate) struct Workspace {
    /// The repository's root or, outside git, the project's folder.
    pub root: PathBuf,
    pub is_git: bool,
    /// Whether the `GIT_*` variables of this process are about this repository.
    pub(super) owns_environment: bool,
    /// Where the audit was asked for, relative to the root.
    pub start: String,
    /// What to report on, relative to the root. Empty means everything.
    pub paths: Vec<String>,
}

impl Workspace {
    pub fn locate(folder: &Path, paths: &[PathBuf]) -> Result<Self> {
        let folder = resolved(folder);
        if !folder.is_dir() {
            return Err(Error::new(format!("{} is not a folder", folder.display())).help("check the path"));
        }
        let paths: Vec<PathBuf> = paths.iter().map(|path| resolved(&folder.join(path))).collect();
        let existing = paths.first().and_then(|first| first.ancestors().find(|ancestor| ancestor.is_dir()));
        let is_within = |root: &PathBuf| paths.iter().all(|path| path.starts_with(root));
        let start = existing.unwrap_or(&folder);
        let repository = repository_of(&folder).filter(is_within).or_else(|| repository_of(start));
        let fallback = || {
            Some(folder.clone())
                .filter(|folder| paths.len() > 1 && is_within(folder))
                .unwrap_or_else(|| start.to_owned())
        };
        let root = repository.clone().or_else(|| project_of(start).filter(is_within)).unwrap_or_else(fallback);
        let relative = |path: &Path| {
            let outside = || {
                Error::new(format!("{} is outside {}", path.display(), root.display()))
                    .help("audit one project at a time")
            };
            path.strip_prefix(&root).map(slashed).map_err(|_| outside())
        };
        Ok(Self {
            owns_environment: repository.is_some()
                && std::env::current_dir().is_ok_and(|current| repository_of(&resolved(&current)) == repository),
            is_git: repository.is_some(),
            start: relative(start)?,
            paths: paths.iter().map(|path| relative(path)).collect::<Result<_>>()?,
            root,
        })
    }

    /// The repository's own folder: that of this work tree, if it is a linked one.
    pub fn git_folder(&self) -> Option<PathBuf> {
        let dot_git = self.root.join(".git");
        let linked = || Some(self.root.join(std::fs::read_to_string(&dot_git).ok()?.strip_prefix("gitdir:")?.trim()));
        self.is_git.then(|| if dot_git.is_dir() { Some(dot_git.clone()) } else { linked() }).flatten()
    }
}

pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Absolute, with links resolved as far as the path exists, and without the `\\?\` that git cannot take.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(if path.as_os_str().is_empty() { Path::new(".") } else { path })
        .unwrap_or_else(|_| path.to_owned());
    let real =
        path.ancestors().find_map(|ancestor| Some((ancestor.canonicalize().ok()?, path.strip_prefix(ancestor).ok()?)));
    let Some((real, rest)) = real else { return path };
    let plain = real
        .to_str()
        .and_then(|text| text.strip_prefix(r"\\?\"))
        .map(|text| text.strip_prefix(r"UNC\").map_or_else(|| text.to_owned(), |share| format!(r"\\{share}")));
    rest.components()
        .filter(|part| *part != Component::CurDir)
        .fold(plain.map_or(real, PathBuf::from), |path, part| path.join(part))
}

fn repository_of(folder: &Path) -> Option<PathBuf> {
    let holds_git = |ancestor: &&Path| ancestor.join(".git").is_file() || ancestor.join(".git/HEAD").exists();
    let set_by_environment = || {
        let is_current = std::env::var_os("GIT_DIR").is_some()
            && std::env::current_dir().is_ok_and(|current| resolved(&current) == folder);
        is_current
            .then(|| git_text(folder, &["rev-parse", "--show-toplevel"]).ok())
            .flatten()
            .map(|root| resolved(Path::new(&root)))
    };
    folder.ancestors().find(holds_git).map(Path::to_owned).or_else(set_by_environment)
}

/// The nearest folder with a `.uproject`, else with a `.uplugin`.
fn project_of(folder: &Path) -> Option<PathBuf> {
    let holds = |folder: &Path, kind: FileKind| {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| FileKind::of(&entry.file_name().to_string_lossy()) == Some(kind))
    };
    [FileKind::Project, FileKind::Plugin]
        .into_iter()
        .find_map(|kind| folder.ancestors().find(|ancestor| holds(ancestor, kind)))
        .map(Path::to_owned)
}
