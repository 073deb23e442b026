//! `uelint review`, over real HTTP.

mod comments;
mod http;
mod job;
mod server;
#[path = "../support/mod.rs"]
mod support;
mod transport;
mod trust;
