//! Every rule: its code and name, its usual and highest level, the games that it applies to, and its query.

use super::Check::{Class, File, Function, Project, Suppressions};
use super::{Rule, authority, bus, init, project, replication};
use crate::finding::{Level, RuleInfo};

const NETWORKED: bool = true;
const ANY_GAME: bool = false;

macro_rules! rule {
    ($code:literal, $name:literal, $usual:ident..=$highest:ident, $games:expr, $check:expr) => {
        Rule {
            info: RuleInfo {
                code: $code,
                name: $name,
                level: Level::$usual,
                page: include_str!(concat!("../../docs/rules/", $code, ".md")),
            },
            highest: Level::$highest,
            is_about_networking: $games,
            check: $check,
        }
    };
}

/// GR-02 comes last, since it judges what the others left.
#[rustfmt::skip]
pub(super) static RULES: &[Rule] = &[
    rule!("MB-09", "asserting-accessor-in-teardown", Error..=Error, ANY_GAME, Function(bus::asserting_accessor_in_teardown::check)),
    rule!("MB-10", "shared-channel-header", Error..=Error, ANY_GAME, Project(bus::shared_channel_header::check)),
    rule!("MB-14", "channel-tense", Error..=Error, ANY_GAME, Project(bus::channel_tense::check)),
    rule!("GR-02", "bad-suppression", Warning..=Warning, ANY_GAME, Suppressions),
];
