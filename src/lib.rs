#![doc = include_str!("../docs/library.md")]

mod audit;
mod baseline;
#[doc(hidden)]
pub mod cli;
mod config;
mod error;
mod facts;
mod finding;
mod fix;
mod forge;
mod install;
mod onboard;
mod outcome;
mod output;
mod report;
mod rules;
mod snapshot;
mod source;
mod survey;

pub use audit::{Mode, Options, Patch, Scope, audit};
pub use error::Error;
pub use finding::{Finding, Fix, Level, Location, Related, Safety, Skipped};
pub use outcome::Outcome;
