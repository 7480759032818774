//! Text to syntax.

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Source};
use crate::syntax::Item;

/// Parses one file, going on after an error.
pub fn parse(_source: &Source, _file: FileId, _diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
    Vec::new()
}
