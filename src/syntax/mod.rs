//! Unreal C++ in two passes: our scanner finds declarations, and tree-sitter parses the bodies that a rule asks for.

pub(crate) mod body;
mod conditionals;
pub(crate) mod declarations;
mod lexer;
mod scan;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;
mod types;

pub(crate) use scan::{quoted_after, scan, words_of};
pub(crate) use types::Type;

/// Brackets nested deeper than this are not analysed. Compilers stop at 256 too.
pub(crate) const MAX_NESTING: usize = 256;
