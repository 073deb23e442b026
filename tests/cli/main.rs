//! The commands, through the real binaries.

mod check;
mod demo;
mod fix;
mod lookup;
#[path = "../support/mod.rs"]
mod support;

const FEED: &str = "Source/Game/Feed.cpp";
const OLD: &str = "Source/Game/Old.cpp";

/// A repository in which `Feed` has a new defect, staged, and `Old` an inherited one.
fn with_staged_defect() -> support::Sandbox {
    let sandbox = support::Sandbox::repository();
    sandbox.component("Feed", support::BAD);
    sandbox.git(&["add", "-A"]);
    sandbox
}

/// Runs uelint with a standard output that nobody reads.
fn with_closed_pipe(sandbox: &support::Sandbox, arguments: &[&str]) -> support::Run {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    sandbox.command(support::UELINT).args(arguments).stdout(writer).output().unwrap().into()
}
