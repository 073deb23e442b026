//! Reads a config, and explains a bad one with its line and the nearest valid name.

use serde::Deserialize;

use super::{Config, EngineVersion, glob_set};
use crate::error::{Error, Result};
use crate::finding::RuleInfo;
use crate::source::nearest;

pub(crate) fn parse_toml(path: &str, text: &str, rules: &[&RuleInfo]) -> Result<Config> {
    let config = toml::from_str(text).map_err(|error| explain_toml(path, text, &error))?;
    validated(config, path, text, rules)
}

/// The table that `cargo metadata` reported. `manifest` only serves to find a line for errors.
pub(crate) fn parse_metadata(
    path: &str,
    manifest: &str,
    table: &serde_json::Value,
    rules: &[&RuleInfo],
) -> Result<Config> {
    let config = Config::deserialize(table).map_err(|error| {
        let message = error.to_string();
        let offset = message.split('`').nth(1).and_then(|word| offset_of(manifest, word));
        explain(path, manifest, offset, &message)
    })?;
    validated(config, path, manifest, rules)
}

/// `[package.metadata.uelint]`, else `[workspace.metadata.uelint]`, read without running cargo.
pub(crate) fn parse_cargo_manifest(path: &str, text: &str, rules: &[&RuleInfo]) -> Result<Option<Config>> {
    #[derive(Deserialize)]
    struct Manifest {
        package: Option<Section>,
        workspace: Option<Section>,
    }
    #[derive(Deserialize)]
    struct Section {
        metadata: Option<Metadata>,
    }
    #[derive(Deserialize)]
    struct Metadata {
        uelint: Option<Config>,
    }
    let manifest: Manifest = toml::from_str(text).map_err(|error| explain_toml(path, text, &error))?;
    let config = [manifest.package, manifest.workspace].into_iter().find_map(|section| section?.metadata?.uelint);
    config.map(|config| validated(config, path, text, rules)).transpose()
}

fn explain_toml(path: &str, text: &str, error: &toml::de::Error) -> Error {
    explain(path, text, error.span().map(|span| span.start), error.message())
}

/// serde words these as "unknown field `a`, expected one of `b`, `c`".
fn explain(path: &str, text: &str, offset: Option<usize>, message: &str) -> Error {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(lead, _)| message.starts_with(lead));
    let (Some((_, noun)), Some(word)) = (unknown, quoted.next()) else {
        return located(path, text, offset, message.trim())
            .help("mend that line; `uelint schema` prints every key and its type");
    };
    let valid: Vec<&str> = quoted.collect();
    let guess = nearest(word, valid.iter().copied()).unwrap_or_default();
    located(path, text, offset, &format!("unknown {noun} `{word}`"))
        .help(format!("did you mean `{guess}`? Valid here: {}", valid.join(", ")))
}

fn located(path: &str, text: &str, offset: Option<usize>, message: &str) -> Error {
    let line = offset.map(|offset| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1);
    Error::new(format!("{path}{}: {message}", line.map(|line| format!(":{line}")).unwrap_or_default()))
}

/// Where `word` first stands on its own, outside comments.
fn offset_of(text: &str, word: &str) -> Option<usize> {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '-' || letter == '_';
    text.match_indices(word).map(|(at, _)| at).find(|&at| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        !line.contains('#') && !line.ends_with(is_part) && !text[at + word.len()..].starts_with(is_part)
    })
}

fn validated(config: Config, path: &str, text: &str, rules: &[&RuleInfo]) -> Result<Config> {
    let at = |word: &str, message: String| located(path, text, offset_of(text, word), &message);
    for word in config.rules.keys().chain(config.overrides.iter().flat_map(|entry| entry.rules.keys())) {
        if !rules.iter().any(|rule| rule.is_selected_by(word)) {
            return Err(at(word, format!("unknown rule `{word}`")).help(RuleInfo::suggest(word, rules)));
        }
    }
    for pattern in config.exclude.iter().chain(config.overrides.iter().flat_map(|entry| &entry.paths)) {
        glob_set(std::slice::from_ref(pattern)).map_err(|error| at(pattern, error.to_string()))?;
    }
    if let Some(engine) = config.engine.as_deref().filter(|engine| EngineVersion::parse(engine).is_none()) {
        return Err(at(engine, format!("`{engine}` is no engine version")).help("write it like \"5.6\""));
    }
    if let Some(header) = config.channels.header.as_deref()
        && (header.starts_with(['/', '\\'])
            || header.contains(':')
            || header.split(['/', '\\']).any(|part| part == ".."))
    {
        return Err(at(header, format!("`{header}` leaves the project")).help("give a path below this file's folder"));
    }
    if let Some(header) =
        config.channels.header.as_deref().filter(|header| header.replace("{module}", "").contains(['{', '}']))
    {
        return Err(at(header, format!("`{header}` has an unknown placeholder")).help("the only one is `{module}`"));
    }
    if config.authority.max_cull_metres < 0.0 {
        return Err(at("max-cull-metres", "a radius cannot be negative".to_owned()).help("give it in metres, like 150"));
    }
    if config.forbid.iter().any(|ban| ban.call.trim().is_empty()) {
        return Err(
            at("call", "a `[[forbid]]` entry names no call".to_owned()).help("write it like \"UWorld::SpawnActor\"")
        );
    }
    Ok(config)
}

impl RuleInfo {
    /// The way out after an unknown rule name.
    pub fn suggest(word: &str, rules: &[&RuleInfo]) -> String {
        let guess = nearest(word, rules.iter().flat_map(|rule| [rule.code, rule.name])).unwrap_or_default();
        format!("did you mean `{guess}`? `uelint rules` lists them all")
    }
}
