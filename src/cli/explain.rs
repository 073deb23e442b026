//! `uelint explain`.

use super::{Exit, rules, terminal};
use crate::error::Result;
use crate::output::page;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A code, code prefix or name, such as MB-09
    rule: String,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let view = terminal::view();
    let pages: Vec<String> = rules::named(&[args.rule])?.iter().map(|rule| page::rule_page(rule, &view)).collect();
    terminal::print(pages.join("\n"))?;
    Ok(Exit::Passed)
}
