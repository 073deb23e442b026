//! The pre-build step in a `.uproject`.

mod json;
mod steps;

use std::path::{Path, PathBuf};

use super::{Plan, read_if_present};
use crate::error::{Error, Result};
use crate::source::is_ignored_folder;

const SEARCH_DEPTH: usize = 4;

/// `place` is a `.uproject`, or a folder in or above one project.
pub(crate) fn plan_install(place: &Path) -> Result<Plan> {
    plan_edit(place, steps::add)
}

pub(crate) fn plan_uninstall(place: &Path) -> Result<Plan> {
    plan_edit(place, steps::remove)
}

fn plan_edit(place: &Path, edit: fn(Vec<u8>) -> Result<Vec<u8>, String>) -> Result<Plan> {
    let path = if place.is_dir() { find_project(place)? } else { place.to_owned() };
    let Some(before) = read_if_present(&path)?.filter(|_| is_project(&path)) else {
        return Err(Error::new(format!("{} is not a .uproject file or a folder", path.display()))
            .help("name the project's .uproject, or run this in its folder"));
    };
    let after = edit(before.clone()).map_err(|reason| {
        Error::new(format!("cannot edit {}: {reason}", path.display())).help("mend the file, then try again")
    })?;
    let mut plan = Plan::default();
    if after != before {
        plan.write(path, after);
    }
    Ok(plan)
}

fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("uproject"))
}

/// The project that `folder` is part of, or else the only one below it.
fn find_project(folder: &Path) -> Result<PathBuf> {
    let around = folder.ancestors().map(|ancestor| projects_under(ancestor, 1)).find(|found| !found.is_empty());
    match &around.unwrap_or_else(|| projects_under(folder, SEARCH_DEPTH))[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(format!("there is no .uproject in or around {}", folder.display()))
            .help("name the project's .uproject, or run this in its folder")),
        several => {
            let names: Vec<_> = several.iter().map(|path| path.display().to_string()).collect();
            Err(Error::new(format!("there are several projects: {}", names.join(", "))).help("name the one to change"))
        }
    }
}

fn projects_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).max_depth(Some(depth)).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| !is_ignored_folder(&entry.file_name().to_string_lossy()));
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| is_project(path) && path.is_file()).collect()
}
