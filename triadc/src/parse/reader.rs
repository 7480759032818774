//! The state that all parts of the parser share: the text, the position and the errors.

use super::grammar::Pair;
use super::token::Token;
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Origin, Source, Span};
use crate::syntax::Name;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

/// How deep expressions, types, blocks and declarations may each nest. The grammar has it too.
pub const MAX_DEPTH: usize = 100;
const MAX_ERRORS: usize = 50;

/// An error that is not reported yet, because the text may have another reading.
pub type Fallible<T> = Result<T, Box<Diagnostic>>;

pub struct Reader<'a> {
    pub original: &'a str,
    pub plain: &'a str,
    pub origin: Origin,
    file: FileId,
    /// The end of what has been read.
    pub position: usize,
    /// The keywords of the declarations and sections that are open.
    pub enclosing: Vec<&'static str>,
    pub errors: Vec<Diagnostic>,
    /// Whether the plain text stops early, at a string or comment with no end.
    pub cut_short: bool,
    pub halted: bool,
    declared: OnceCell<Declared<'a>>,
}

/// What a statement's first word may name, other than a variable.
#[derive(Default)]
struct Declared<'a> {
    names: BTreeSet<&'a str>,
    has_includes: bool,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, plain: &'a str, file: FileId) -> Self {
        Self {
            original: &source.text,
            plain,
            origin: source.origin,
            file,
            position: 0,
            enclosing: Vec::new(),
            errors: Vec::new(),
            cut_short: false,
            halted: false,
            declared: OnceCell::new(),
        }
    }

    /// Widened to whole characters, since a pasted symbol is longer than its plain form.
    pub fn span(&self, mut start: usize, mut end: usize) -> Span {
        while !self.original.is_char_boundary(start) {
            start -= 1;
        }
        while !self.original.is_char_boundary(end) {
            end += 1;
        }
        Span { file: self.file, start: start as u32, end: end as u32 }
    }

    /// From `first` to the end of what has been read.
    pub fn span_from(&self, first: Token<'a>) -> Span {
        self.span(first.start, self.position.max(first.start))
    }

    pub fn offset(&self, pair: &Pair<'a>) -> usize {
        pair.as_str().as_ptr().addr() - self.plain.as_ptr().addr()
    }

    pub fn span_of(&self, pair: &Pair<'a>) -> Span {
        let start = self.offset(pair);
        self.span(start, start + pair.as_str().trim_end_matches(' ').len())
    }

    pub fn typed(&self, span: Span) -> &'a str {
        &self.original[span.start as usize..span.end as usize]
    }

    /// Composed, so that names which look the same are the same.
    pub fn name(&self, pair: &Pair<'a>) -> Name {
        let span = self.span_of(pair);
        let typed = self.typed(span);
        Name { text: if typed.is_ascii() { typed.to_owned() } else { typed.nfc().collect() }, span }
    }

    pub fn report(&mut self, error: Diagnostic) {
        let follows_the_cut = self.cut_short && error.span.start as usize >= self.plain.len();
        let repeats = self.errors.iter().any(|earlier| earlier.span.start == error.span.start);
        if !(self.halted || follows_the_cut || repeats) {
            self.errors.push(error);
            self.halted = self.errors.len() >= MAX_ERRORS;
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports the limit on nesting, and gives up on the file.
    pub fn too_deep(&mut self, span: Span) -> Diagnostic {
        let error =
            Diagnostic::error(span, format!("this nests more than {MAX_DEPTH} levels deep"))
                .help("move the inner part to a variable, function or declaration of its own");
        self.report(error.clone());
        self.halted = true;
        error
    }

    fn declared(&self) -> &Declared<'a> {
        self.declared.get_or_init(|| {
            let mut declared = Declared::default();
            for token in self.tokens(0) {
                declared.has_includes |= token.text == "include";
                if matches!(token.text, "function" | "message" | "infprocedure") {
                    declared.names.insert(self.typed(self.after(token).span));
                }
            }
            declared
        })
    }

    /// Whether this file declares a function, message or procedure of that spelling.
    pub fn is_declared(&self, word: Token<'a>) -> bool {
        self.declared().names.contains(self.typed(word.span))
    }

    pub fn is_surely_undeclared(&self, word: Token<'a>) -> bool {
        !self.declared().has_includes && !self.is_declared(word)
    }

    /// Whether a keyword is likely to be meant as a name: `Event e` is, `event e` is not.
    pub fn may_be_name(&self, keyword: Token<'a>) -> bool {
        self.typed(keyword.span) != keyword.text || self.is_declared(keyword)
    }
}
