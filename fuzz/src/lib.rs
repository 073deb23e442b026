//! uelint's own parsers, included by path so that they stay private and nothing else is built.
#![allow(dead_code, unused_imports, reason = "only the parsing half of each module is used")]

#[path = "../../src/facts/asset/mod.rs"]
mod asset;
mod config;
#[path = "../../src/engine/mod.rs"]
mod engine;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/finding.rs"]
mod finding;
#[path = "../../src/facts/ini.rs"]
mod ini;
#[path = "../../src/syntax/tests/invariants.rs"]
mod invariants;
#[path = "../../src/source/mod.rs"]
mod source;
#[path = "../../src/syntax/mod.rs"]
mod syntax;

/// The files of the patch reader that do no I/O.
#[path = "../../src/snapshot/patch"]
mod patch {
    mod hunk;
    mod names;
    mod parse;
    mod perforce;

    pub fn undo_all(diff: &[u8], file: &crate::SourceText) {
        String::from_utf8_lossy(diff).lines().for_each(|line| drop(perforce::added_entry(line)));
        for changed in parse::parse(diff).unwrap_or_default() {
            if let parse::Content::Hunks(hunks) = &changed.content {
                drop(hunk::undo(hunks, file));
            }
        }
    }
}

mod survey {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    pub enum Role {
        Publish,
        Listen,
    }
}

use asset::Progress;
use source::SourceText;

pub fn read_cpp(data: &[u8]) {
    if let Ok(text) = SourceText::decode(data.to_vec()) {
        invariants::check_cpp(text.bytes());
    }
}

pub fn read_ini(data: &[u8]) {
    if let Ok(text) = SourceText::decode(data.to_vec()) {
        invariants::check_spans(&ini::IniFacts::read(text.bytes()), text.bytes());
    }
}

/// The input is a diff, then a form feed, then the file that the diff left behind.
pub fn read_patch(data: &[u8]) {
    let (diff, file) = memchr::memrchr(b'\x0c', data).map_or((data, &[][..]), |at| (&data[..at], &data[at + 1..]));
    patch::undo_all(diff, &SourceText::decode(file.to_vec()).unwrap_or_else(|_| SourceText::empty()));
}

/// Starts from a short prefix, and gives the reader more each time that it asks.
pub fn read_asset(data: &[u8]) {
    let bus = config::message_router();
    let mut length = data.len().min(64);
    while let Progress::Needs(more) = asset::read(&data[..length], data.len(), &[&bus]) {
        assert!(length < more && more <= data.len(), "had {length} of {}, asked for {more}", data.len());
        length = more;
    }
}
