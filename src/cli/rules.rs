//! `uelint rules`.

use serde_json::json;

use super::{Exit, terminal};
use crate::error::{Error, Result};
use crate::finding::RuleInfo;
use crate::output::{page, pretty_json};
use crate::rules::catalog;

#[derive(clap::Args)]
pub(super) struct Args {
    /// List only these: codes, code prefixes or names
    #[arg(value_name = "RULE", value_delimiter = ',')]
    names: Vec<String>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let rules = named(&args.names)?;
    let entry = |rule: &&RuleInfo| json!({"code": rule.code, "rule": rule.name, "level": rule.level, "summary": rule.summary()});
    terminal::print(match args.format {
        Format::Text => page::rule_table(&rules, &terminal::view()),
        Format::Json => pretty_json(&json!({"version": 1, "rules": rules.iter().map(entry).collect::<Vec<_>>()})),
    })?;
    Ok(Exit::Passed)
}

/// The rules that `names` select; with no names, all.
pub(super) fn named(names: &[String]) -> Result<Vec<&'static RuleInfo>> {
    let mut rules = catalog();
    if let Some(unknown) = names.iter().find(|name| !rules.iter().any(|rule| rule.is_selected_by(name))) {
        return Err(Error::new(format!("unknown rule `{unknown}`")).help(RuleInfo::suggest(unknown, &rules)));
    }
    rules.retain(|rule| names.is_empty() || names.iter().any(|name| rule.is_selected_by(name)));
    Ok(rules)
}
