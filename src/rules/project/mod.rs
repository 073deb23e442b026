//! GR: the project's own guardrails.

pub(super) mod bad_suppression;
pub(super) mod forbidden_call;
