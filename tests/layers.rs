//! The shape of `src/`: imports point down, the analysis does no I/O, and rules query the model.

use std::path::Path;

const LAYERS: [&[&str]; 7] = [
    &["source", "finding", "outcome", "survey", "config", "error", "engine"],
    &["syntax", "facts"],
    &["model"],
    &["rules"],
    &["snapshot", "cache", "output", "fix", "report", "baseline"],
    &["audit", "install", "forge", "onboard"],
    &["bin", "cli", "lib"],
];
const HIGHEST_WITHOUT_IO: usize = 3;

struct Source {
    /// Below `src/`, with `/`.
    path: String,
    layer: usize,
    /// Without comment lines.
    code: String,
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|modules| modules.contains(&module))
}

fn leading_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// Every file of `src/` that is no test.
fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(entry) = pending.pop() {
        if entry.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if entry.is_dir() {
            pending.extend(entry.read_dir().unwrap().map(|child| child.unwrap().path()));
        } else if entry.extension().is_some_and(|extension| extension == "rs") {
            let path = entry.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            let layer = layer_of(leading_word(&path)).unwrap_or_else(|| panic!("give src/{path} a place in LAYERS"));
            let text = std::fs::read_to_string(&entry).unwrap();
            let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push(Source { path, layer, code: lines.join("\n") });
        }
    }
    assert!(sources.iter().any(|source| source.path == "rules/patch.rs"));
    sources
}

/// The first segment of each path that follows `prefix`: `a` and `c` for `crate::{a::b, c}`.
fn segments_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut segments = Vec::new();
    for rest in code.split(prefix).skip(1) {
        segments.push(leading_word(rest));
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (..=0, _) => break,
                (1, '{' | ',') => segments.push(leading_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    segments.retain(|segment| !segment.is_empty());
    segments
}

#[test]
fn grouped_imports_are_seen() {
    let code = "use crate::{a::{b, c}, d};\nfn f() { crate::e::g(h, i) }";
    assert_eq!(segments_after(code, "crate::"), ["a", "d", "e"]);
}

#[test]
fn imports_point_down_or_sideways() {
    for Source { path, layer, code } in sources() {
        let to_root = "super::".repeat(path.trim_end_matches("/mod.rs").split('/').count());
        for name in [segments_after(&code, "crate::"), segments_after(&code, &to_root)].concat() {
            // A name that is no module is one of the library's exports, which reach as high as `audit`.
            let used = layer_of(name).or(layer_of("audit").filter(|_| code.contains(&format!("crate::{name}"))));
            assert!(used.is_none_or(|used| used <= layer), "src/{path} imports `{name}` from a higher layer");
        }
    }
}

#[test]
fn the_analysis_does_no_input_or_output() {
    for Source { path, code, .. } in sources().into_iter().filter(|source| source.layer <= HIGHEST_WITHOUT_IO) {
        for name in segments_after(&code, "std::") {
            assert!(!["fs", "process", "net", "env"].contains(&name), "src/{path} uses std::{name}");
        }
        assert!(!code.contains("println!"), "src/{path} prints");
    }
}

#[test]
fn only_patches_read_source_text() {
    let is_rule = |source: &Source| source.path.starts_with("rules/") && source.path != "rules/patch.rs";
    for Source { path, code, .. } in sources().into_iter().filter(is_rule) {
        // A tag's text is its name, which is a fact.
        assert!(!code.replace("tag.text()", "").contains(".text()"), "src/{path} reads source text; ask the model");
        assert!(!code.contains("tree_sitter"), "src/{path} reads a syntax tree; ask the model");
    }
}
