//! A file, and a place in one.

use std::sync::{Arc, OnceLock};

use super::{Class, FileId, FileMemo, Func, Module, Project};
use crate::facts::asset::AssetFacts;
use crate::facts::{CppFacts, FileFacts, IniFacts};
use crate::finding::Location;
use crate::source::{SourceText, Span, name_hash};
use crate::syntax::declarations::{Allow, Declarations};

#[derive(Clone, Copy)]
pub(crate) struct File<'p> {
    pub project: &'p Project<'p>,
    pub id: FileId,
}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'p> File<'p> {
    pub fn path(self) -> &'p str {
        self.project.store.path(self.id)
    }

    pub fn is_header(self) -> bool {
        [".h", ".hpp", ".inl"].iter().any(|extension| self.path().to_ascii_lowercase().ends_with(extension))
    }

    pub fn module(self) -> Option<&'p Module> {
        self.project.layout.module_of(self.path())
    }

    /// For locations and patches. Rules do not read it.
    pub fn text(self) -> Option<&'p Arc<SourceText>> {
        self.project.store.text(self.id)
    }

    pub(super) fn facts(self) -> &'p FileFacts {
        self.project.store.facts(self.id)
    }

    pub(super) fn cpp(self) -> Option<&'p CppFacts> {
        if let FileFacts::Cpp(facts) = self.facts() { Some(facts) } else { None }
    }

    pub fn declared(self) -> &'p Declarations {
        static NOTHING: OnceLock<Declarations> = OnceLock::new();
        self.cpp().map_or_else(|| NOTHING.get_or_init(Declarations::default), |facts| &facts.declared)
    }

    pub fn ini(self) -> Option<&'p IniFacts> {
        if let FileFacts::Ini(facts) = self.facts() { Some(facts) } else { None }
    }

    pub fn asset(self) -> Option<&'p AssetFacts> {
        if let FileFacts::Asset(facts) = self.facts() { Some(facts) } else { None }
    }

    pub fn asset_mentions(self, name: &str) -> bool {
        self.asset().is_some_and(|asset| asset.names.binary_search(&name_hash(name)).is_ok())
    }

    pub fn unreadable_because(self) -> Option<&'p str> {
        if let FileFacts::Unreadable { reason, .. } = self.facts() { Some(reason) } else { None }
    }

    pub fn allows(self) -> &'p [Allow] {
        self.facts().allows()
    }

    pub fn functions(self) -> impl Iterator<Item = Func<'p>> {
        let definitions = self.declared().functions.iter().enumerate();
        definitions.map(move |(index, definition)| Func { file: self, index: index as u32, definition })
    }

    pub fn classes(self) -> impl Iterator<Item = Class<'p>> {
        self.declared().classes.iter().enumerate().map(move |(index, declaration)| Class {
            file: self,
            index: index as u32,
            declaration,
        })
    }

    pub fn at(self, span: Span) -> Place<'p> {
        Place { file: self, span: Some(span) }
    }

    pub(super) fn memo(self) -> &'p FileMemo {
        self.project.memos[self.id as usize].get_or_init(|| FileMemo {
            functions: self.declared().functions.iter().map(|_| OnceLock::new()).collect(),
            classes: self.declared().classes.iter().map(|_| Default::default()).collect(),
        })
    }
}

impl<'p> Project<'p> {
    /// By exact path. Only for patches: the trail does not see it.
    pub fn file_at(&'p self, path: &str) -> Option<File<'p>> {
        let ids: Vec<FileId> = (0..self.store.file_count() as FileId).collect();
        ids.binary_search_by(|&id| self.store.path(id).cmp(path)).ok().map(|index| self.file(ids[index]))
    }

    /// The folder of the `.uproject`; `None` in a repository of plugins.
    pub fn folder(&self) -> Option<&'p str> {
        self.layout.game_folder(self.game)
    }
}

/// A span of a file, or a whole asset.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place<'p> {
    pub file: File<'p>,
    pub span: Option<Span>,
}

impl Place<'_> {
    /// The source as written, on one line, to quote in a message or a patch.
    pub fn spelling(self) -> String {
        let text = self.span.zip(self.file.text()).map(|(span, text)| text.slice(span)).unwrap_or_default();
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    pub fn location(self) -> Location {
        match self.span.and_then(|span| Some((span, self.file.text()?))) {
            Some((span, text)) => Location::in_text(self.file.path(), text, span),
            None => Location::file(self.file.path()),
        }
    }

    /// Path order, then position.
    pub fn order(self) -> (FileId, Option<Span>) {
        (self.file.id, self.span)
    }
}

/// Something that a finding can point at.
pub(crate) trait Placed<'p>: Copy {
    fn place(self) -> Place<'p>;

    fn spelling(self) -> String {
        self.place().spelling()
    }
}

impl<'p> Placed<'p> for Place<'p> {
    fn place(self) -> Place<'p> {
        self
    }
}

impl<'p> Placed<'p> for File<'p> {
    fn place(self) -> Place<'p> {
        Place { file: self, span: None }
    }
}
