//! The compiler's diagnostics as rustc's.

use crate::expand::parse;
use crate::text::Token;
use proc_macro::{Group, Literal, Span, TokenStream, TokenTree};
use triadc::diagnostic::{Diagnostic, Severity};
use triadc::source::{self, Sources};

/// A run of tokens in the Rust file. Stable Rust cannot join two spans into one.
#[derive(Clone, Copy)]
pub struct Range {
    pub first: Span,
    last: Span,
}

impl Range {
    pub fn of(span: Span) -> Self {
        Self { first: span, last: span }
    }
}

/// Finds places of the Triad text in the Rust file.
pub struct Places<'a> {
    pub sources: &'a Sources,
    /// Of the main text, unless that is a file.
    pub tokens: &'a [Token],
    /// Stands for all that is in a Triad file.
    pub elsewhere: Span,
}

impl Places<'_> {
    fn is_in_rust(&self, span: source::Span) -> bool {
        span.file == 0 && !self.tokens.is_empty()
    }

    pub fn range(&self, span: source::Span) -> Range {
        if !self.is_in_rust(span) {
            return Range::of(self.elsewhere);
        }
        let tokens = self.tokens;
        let first = tokens.partition_point(|it| it.end <= span.start).min(tokens.len() - 1);
        let last = tokens.partition_point(|it| it.start < span.end).max(first + 1) - 1;
        Range { first: tokens[first].span, last: tokens[last].span }
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) -> impl Iterator<Item = TokenStream> {
        diagnostics.iter().map(|diagnostic| {
            let (text, range) = (self.describe(diagnostic), self.range(diagnostic.span));
            match diagnostic.severity {
                Severity::Error => error(&text, range),
                Severity::Warning => warning(&text, range.first),
            }
        })
    }

    fn describe(&self, Diagnostic { message, span, notes, help, .. }: &Diagnostic) -> String {
        let mut lines = vec![match self.is_in_rust(*span) {
            true => message.clone(),
            false => format!("{}: {message}", self.name(*span)),
        }];
        lines
            .extend(notes.iter().map(|(span, note)| format!("note: {}: {note}", self.name(*span))));
        lines.extend(help.iter().map(|help| format!("help: {help}")));
        lines.join("\n")
    }

    /// `file:line:column`.
    fn name(&self, span: source::Span) -> String {
        let (line, column) = if self.is_in_rust(span) {
            let token = self.range(span).first;
            (token.line(), token.column())
        } else {
            self.sources.position(span)
        };
        format!("{}:{line}:{column}", self.sources.get(span.file).path.display())
    }
}

/// Rustc underlines from the start of the macro's name to the end of its argument.
pub fn error(message: &str, range: Range) -> TokenStream {
    let argument = parse(&format!("{{ {} }}", Literal::string(message)));
    let name = placed(parse("::core::compile_error!"), range.first);
    name.into_iter().chain(placed(argument, range.last)).collect()
}

/// Using something deprecated is the only warning that a macro can cause on stable Rust. It stays
/// a warning where warnings are denied, since the model is legal.
fn warning(message: &str, span: Span) -> TokenStream {
    let message = Literal::string(message);
    let code = format!(
        "#[warn(warnings)] const _: () = {{ #[deprecated = {message}] const TRIAD: () = (); TRIAD }};"
    );
    placed(parse(&code), span)
}

/// The same tokens, all at `span`.
pub fn placed(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |tree| {
        let mut tree = match tree {
            TokenTree::Group(it) => Group::new(it.delimiter(), placed(it.stream(), span)).into(),
            other => other,
        };
        tree.set_span(span);
        tree
    };
    tokens.into_iter().map(place).collect()
}
