use super::Exit;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub(super) struct InstallArgs {}
#[derive(clap::Args)]
pub(super) struct UninstallArgs {}

pub(super) fn install(_args: InstallArgs) -> Result<Exit> {
    Err(Error::new("not built yet"))
}
pub(super) fn uninstall(_args: UninstallArgs) -> Result<Exit> {
    Err(Error::new("not built yet"))
}
