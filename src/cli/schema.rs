//! `uelint schema`.

use schemars::generate::SchemaSettings;

use super::{Exit, terminal};
use crate::config::Config;
use crate::error::Result;
use crate::output::pretty_json;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Result<Exit> {
    // Draft 7 is the newest that the TOML plug-ins of editors all read.
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>();
    terminal::print(pretty_json(schema.as_value()))?;
    Ok(Exit::Passed)
}
