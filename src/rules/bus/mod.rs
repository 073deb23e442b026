//! MB: the message bus.

pub(super) mod asserting_accessor_in_teardown;
pub(super) mod broadcast_not_replicated;
pub(super) mod channel_cycle;
pub(super) mod channel_tense;
pub(super) mod cleanup_on_next_message;
pub(super) mod dead_field;
mod english;
pub(super) mod event_used_as_state;
pub(super) mod listener_copy_per_broadcast;
pub(super) mod listener_order;
pub(super) mod listeners_survive_travel;
pub(super) mod overload_drops_option;
pub(super) mod payload_escapes;
pub(super) mod payload_gate_mismatch;
mod routers;
pub(super) mod share_channel;
pub(super) mod shared_channel_header;
pub(super) mod silent_registration_failure;
pub(super) mod untyped_listener;
pub(super) mod wrong_removal_key;
