//! `baseline`.

use super::report::{ProjectArgs, warn_of_unread};
use super::{Exit, terminal};
use crate::baseline::{Baseline, FILE_NAME, Revision};
use crate::error::{Error, Result};
use crate::fix::Transaction;
use crate::output::counted;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only drop what was mended; never add
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    project: ProjectArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let outcome = args.project.audit()?;
    let Revision { bytes, entries, added, dropped } = match (Baseline::load(&outcome.root)?, args.prune) {
        (Some(baseline), true) => baseline.pruned(&outcome),
        (None, true) => {
            return Err(Error::new(format!("there is no {FILE_NAME} to prune")).help("run `uelint baseline` first"));
        }
        (baseline, false) => baseline.unwrap_or_else(Baseline::empty).recorded_anew(&outcome),
    };
    let path = outcome.root.join(FILE_NAME);
    // An unchanged file may be read-only, as under Perforce.
    if std::fs::read(&path).ok().as_ref() != Some(&bytes) {
        let mut transaction = Transaction::default();
        transaction.write(path, bytes);
        transaction.commit()?;
    }
    warn_of_unread(&outcome);
    terminal::print(format!(
        "{FILE_NAME} records {}: {added} added, {dropped} dropped\n",
        counted(entries, "finding")
    ))?;
    Ok(Exit::Passed)
}
