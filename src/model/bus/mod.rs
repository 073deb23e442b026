//! Message buses: which calls are on one, which channel they use, and who hears whom.

mod calls;
mod endpoints;
mod graph;
mod routers;
mod spellings;
mod tags;

pub(crate) use endpoints::{Endpoint, Handler, Payload};
pub(crate) use graph::{Channel, Graph, Relay};
pub(super) use routers::recognise_routers;
pub(crate) use spellings::{Spelling, Tag};
