//! Finds the files that describe rules, and reports all that fails at once.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

/// A page or a fixture file, named after its rule.
pub struct RuleFile {
    pub code: String,
    /// Relative to the package.
    pub path: String,
    pub text: String,
}

pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Sorted by code.
pub fn all_files(folder: &str) -> Vec<RuleFile> {
    let read = |path: PathBuf| RuleFile {
        code: path.file_stem().unwrap().to_string_lossy().into_owned(),
        path: format!("{folder}/{}", path.file_name().unwrap().to_string_lossy()),
        text: std::fs::read_to_string(&path).unwrap(),
    };
    let mut files: Vec<_> = in_package(folder).read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect();
    files.sort_by(|left, right| left.code.cmp(&right.code));
    files
}

/// The files of the rules that `UELINT_RULE` names: codes or prefixes, separated by commas.
pub fn selected_files(folder: &str) -> Vec<RuleFile> {
    let filter = std::env::var("UELINT_RULE").unwrap_or_default().to_uppercase();
    let is_selected = |file: &RuleFile| filter.split(',').any(|prefix| file.code.starts_with(prefix));
    assert!(all_files(crate::page::FOLDER).iter().any(is_selected), "UELINT_RULE={filter} names no rule");
    all_files(folder).into_iter().filter(is_selected).collect()
}

/// Runs `problems` on every item in parallel, and fails with all that it returned.
#[track_caller]
pub fn expect_no_problems<T: Sync>(items: &[T], problems: impl Fn(&T) -> Vec<String> + Sync + Send) {
    let found: Vec<String> = items.par_iter().flat_map_iter(problems).collect();
    assert!(found.is_empty(), "{} problems:\n\n{}\n", found.len(), found.join("\n"));
}
