//! The project as a whole: classes, calls, channels and where code runs.
//!
//! Everything is worked out on demand and remembered. A query reaches other files only through [`Project::files_with`],
//! which lets [`Trail`] record what each result depends on.

mod accessors;
mod build_conditions;
pub(crate) mod bus;
mod calls;
mod class;
mod deferral;
mod expr;
mod file;
mod function;
pub(crate) mod gate_flows;
pub(crate) mod gates;
mod guards;
mod layout;
mod origins;
mod overview;
pub(crate) mod player_data;
mod replication;
mod sides;
pub(crate) mod summary;
pub(crate) mod taint;
mod trail;
mod typing;
mod writes;

use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use calls::{CallPath, Use, can_happen};
pub(crate) use class::{Class, Member, Method};
pub(crate) use deferral::Deferral;
pub(crate) use expr::Expr;
pub(crate) use file::{File, Place, Placed};
pub(crate) use function::Func;
pub(crate) use guards::Guard;
pub(crate) use layout::{Layout, Module};
pub(crate) use origins::{Origin, Seat};
pub(crate) use overview::Overview;
use rustc_hash::FxHashMap;
pub(crate) use sides::Side;
pub(crate) use trail::Trail;
pub(crate) use writes::Write;

use crate::config::{Config, Policy};
use crate::facts::{FileFacts, Key, Marker};
use crate::source::{SourceText, name_hash};

pub(crate) type FileId = u32;

/// The files of one snapshot, in path order. An implementation may load them lazily.
pub(crate) trait Store: Sync {
    fn file_count(&self) -> usize;
    fn path(&self, file: FileId) -> &str;
    fn facts(&self, file: FileId) -> &FileFacts;
    /// `None` for an asset, and for a file that could not be read.
    fn text(&self, file: FileId) -> Option<&Arc<SourceText>>;
    /// In order, and perhaps with files that only collide with the key.
    fn files_with(&self, key: u32) -> Vec<FileId>;
}

/// One game: a `.uproject` with its plugins, or all the files where there is at most one.
pub(crate) struct Project<'s> {
    store: &'s dyn Store,
    pub policy: &'s Policy,
    pub layout: &'s Layout,
    /// Which of the layout's games this is.
    game: usize,
    trail: Option<&'s Trail>,
    overview: OnceLock<Overview>,
    memos: Vec<OnceLock<FileMemo>>,
    uses: Mutex<FxHashMap<String, Arc<OnceLock<calls::UsesByOwner>>>>,
}

struct FileMemo {
    functions: Box<[OnceLock<Box<function::FuncMemo>>]>,
    classes: Box<[class::ClassMemo]>,
}

impl<'s> Project<'s> {
    pub fn new(
        store: &'s dyn Store,
        policy: &'s Policy,
        layout: &'s Layout,
        game: usize,
        trail: Option<&'s Trail>,
    ) -> Self {
        let memos = (0..store.file_count()).map(|_| OnceLock::new()).collect();
        Self { store, policy, layout, game, trail, overview: OnceLock::new(), memos, uses: Mutex::default() }
    }

    pub fn config(&self) -> &'s Config {
        &self.policy.config
    }

    pub fn file(&self, id: FileId) -> File<'_> {
        File { project: self, id }
    }

    /// The files that this game answers for.
    pub fn own_files(&self) -> impl Iterator<Item = File<'_>> {
        (0..self.store.file_count() as FileId).map(|id| self.file(id)).filter(|file| self.owns(file.id))
    }

    /// Files outside every game are seen by all, and reported by the first.
    pub fn owns(&self, file: FileId) -> bool {
        self.layout.game_of(self.store.path(file)).unwrap_or(0) == self.game
    }

    fn files_with(&self, key: Key<'_>) -> impl Iterator<Item = File<'_>> + use<'_, 's> {
        let id = key.id();
        self.trail.inspect(|_| Trail::note(id));
        let is_visible =
            |&file: &FileId| self.layout.game_of(self.store.path(file)).is_none_or(|game| game == self.game);
        self.store.files_with(id).into_iter().filter(is_visible).map(|file| self.file(file))
    }

    /// [`Self::files_with`], starting with the files closest to `from`: of two things with one name, the nearer is meant.
    fn files_near(&self, key: Key<'_>, from: FileId) -> Vec<File<'_>> {
        let mut files: Vec<_> = self.files_with(key).collect();
        let origin = self.store.path(from).as_bytes();
        files.sort_by_cached_key(|file| {
            std::cmp::Reverse(file.path().bytes().zip(origin).take_while(|(ours, theirs)| ours == *theirs).count())
        });
        files
    }

    pub fn files_marked(&self, marker: Marker) -> impl Iterator<Item = File<'_>> {
        self.files_with(Key::Marker(marker))
    }

    pub fn functions_mentioning(&self, word: &str) -> impl Iterator<Item = Func<'_>> + use<'_, 's> {
        self.functions_with_word(name_hash(word))
    }

    fn functions_with_word(&self, hash: u32) -> impl Iterator<Item = Func<'_>> {
        self.files_with(Key::Word(hash))
            .flat_map(File::functions)
            .filter(move |function| function.definition.words.has(hash))
    }

    /// Whether any code mentions `word`, outside declarations.
    pub fn code_mentions(&self, word: &str) -> bool {
        self.files_with(Key::Word(name_hash(word))).next().is_some()
    }

    /// Whether a macro's body, or other code outside any function, mentions `word`.
    pub fn macros_mention(&self, word: &str) -> bool {
        let hash = name_hash(word);
        self.files_with(Key::Word(hash)).any(|file| file.declared().loose_words.has(hash))
    }

    pub fn assets_mentioning(&self, name: &str) -> impl Iterator<Item = File<'_>> + use<'_, 's> {
        self.files_with(Key::AssetName(name_hash(name)))
    }

    /// Whether some file went unread, so that "nothing does X" cannot be proven.
    pub fn has_blind_spots(&self) -> bool {
        let mut markers =
            crate::facts::asset::Unread::ALL.into_iter().map(Marker::UnreadAsset).chain([Marker::Unreadable]);
        markers.any(|marker| self.files_marked(marker).next().is_some())
    }

    /// Computes a result once. `identity` tells it from other results, for the trail.
    fn remember<'c, T>(
        &self,
        cell: &'c OnceLock<T>,
        identity: impl std::hash::Hash,
        compute: impl FnOnce() -> T,
    ) -> &'c T {
        let node = self.trail.map(|trail| (trail, Trail::result_id(identity)));
        node.inspect(|(_, node)| Trail::note(*node));
        if let Some(known) = cell.get() {
            return known;
        }
        // Not `get_or_init`: two threads that each wait for the other's result would deadlock.
        let value = match node {
            Some((trail, node)) => trail.within(node, compute),
            None => compute(),
        };
        cell.get_or_init(|| value)
    }
}
