//! Text to syntax.
//!
//! `plain` evens out the spelling of the text. A `Reader` then walks it, choosing by context and by
//! the leading word which phrase of `grammar.pest` comes next. Bodies are read as flat pieces, which
//! `nest` turns into blocks once the style of their `if` is known.

mod body;
mod declaration;
mod expression;
mod grammar;
mod header;
mod item;
mod layout;
mod literal;
mod nest;
mod piece;
mod plain;
mod precedence;
mod reader;
mod recover;
mod statement;
mod token;
mod words;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Source};
use crate::syntax::Item;
use reader::Reader;
pub(crate) use words::statement_keywords;

/// Parses one file, going on after an error, up to the 50th.
///
/// If there are errors, the items lack the parts that have them and are not fit to be checked.
pub fn parse(source: &Source, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
    let plain = plain::simplify(&source.text, source.origin);
    let mut reader = Reader::new(source, &plain.text, file);
    if let Some(opening) = plain.unterminated {
        let span = reader.span(opening.start, opening.end);
        let is_string = reader.typed(span) == "\"";
        let (what, end) = if is_string { ("string", "\"") } else { ("comment", "*)") };
        reader.error(span, format!("this {what} has no closing `{end}`"));
        reader.cut_short = true;
    }
    let items = reader.file();
    reader.errors.sort_by_key(|error| error.span);
    diagnostics.append(&mut reader.errors);
    items
}
