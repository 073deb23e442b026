#![doc = include_str!("../docs/library.md")]

mod audit;
mod baseline;
mod cache;
#[doc(hidden)]
pub mod cli;
mod config;
mod engine;
mod error;
mod facts;
mod finding;
mod fix;
mod forge;
mod install;
mod model;
mod onboard;
mod outcome;
mod output;
mod report;
mod rules;
mod snapshot;
mod source;
mod survey;
mod syntax;

pub use audit::{Mode, Options, Patch, Scope, audit};
pub use error::Error;
pub use finding::{Finding, Fix, Level, Location, Related, Safety, Skipped};
pub use outcome::Outcome;
