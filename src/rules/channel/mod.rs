//! CH: contracts between publishers and listeners.

pub(super) mod channel_without_listener;
pub(super) mod handler_not_ufunction;
pub(super) mod listener_without_publisher;
mod orphans;
pub(super) mod payload_mismatch;
