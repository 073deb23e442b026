//! Which rules run, and which of their findings are shown.

use super::Options;
use super::settings::Settings;
use crate::config::RuleLevel;
use crate::error::{Error, Result};
use crate::finding::{Finding, Level, RuleInfo};
use crate::rules::{Rule, catalog};
use crate::source::is_under;

pub(super) struct Selection<'a> {
    options: &'a Options,
    settings: &'a Settings,
    paths: &'a [String],
    /// What fails a run is always shown.
    min_level: Level,
}

impl<'a> Selection<'a> {
    pub fn new(options: &'a Options, settings: &'a Settings, paths: &'a [String]) -> Result<Self> {
        match options
            .select
            .iter()
            .chain(&options.ignore)
            .find(|word| !catalog().iter().any(|rule| rule.is_selected_by(word)))
        {
            Some(word) => Err(Error::new(format!("unknown rule `{word}`")).help(RuleInfo::suggest(word, &catalog()))),
            None => Ok(Self {
                options,
                settings,
                paths,
                min_level: options.min_level.min(settings.fail_on(options).unwrap_or(Level::Error)),
            }),
        }
    }

    /// The more specific word wins, so `--select MB-09 --ignore MB` runs one rule.
    fn names(&self, rule: &RuleInfo) -> bool {
        let closest = |words: &[String]| {
            words.iter().filter(|word| rule.is_selected_by(word)).map(|word| word.len().min(rule.code.len())).max()
        };
        let selected = if self.options.select.is_empty() { Some(0) } else { closest(&self.options.select) };
        selected > closest(&self.options.ignore)
    }

    /// Whether any finding of `rule` could be shown.
    pub fn needs(&self, rule: &Rule) -> bool {
        let reaches = |level: Level| level >= self.min_level;
        let is_raised = self
            .settings
            .policies()
            .flat_map(|policy| policy.settings(&rule.info))
            .filter_map(RuleLevel::level)
            .any(reaches);
        self.names(&rule.info) && (reaches(rule.highest) || is_raised)
    }

    pub fn covers(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|folder| is_under(path, folder))
    }

    pub fn shows(&self, finding: &Finding) -> bool {
        finding.level >= self.min_level && self.names(finding.info)
    }
}
