//! Standard output and standard error.

use std::io::{ErrorKind, Write};

use clap::ColorChoice;

use crate::error::{Context, Error, Result};

pub(super) fn set_colour(choice: ColorChoice) {
    let forced = match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => false,
        ColorChoice::Auto => return,
    };
    console::set_colors_enabled(forced);
    console::set_colors_enabled_stderr(forced);
}

/// A reader that has gone away is no error: the exit code must still tell what was found.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context(|| "cannot write to standard output".to_owned()),
    }
}

/// A line on standard error, which has nowhere to report its own failure.
pub(super) fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub(super) fn print_error(error: &Error) {
    say(format_args!("{} {error}", console::style("error:").for_stderr().red().bold()));
}
