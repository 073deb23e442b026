//! MB: the message bus.

pub(super) mod asserting_accessor_in_teardown;
pub(super) mod channel_tense;
mod english;
mod share_channel;
pub(super) mod shared_channel_header;
