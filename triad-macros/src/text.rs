//! Rebuilds Triad text from Rust's tokens.
//!
//! The meaning rests on the tokens alone. Their positions only keep each one on the line that it
//! has in the Rust file, for run-time errors, and keep quoted source readable.

use proc_macro::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// A token's bytes in the text, and its place in the Rust file.
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub span: Span,
}

pub struct Text {
    pub text: String,
    /// In text order.
    pub tokens: Vec<Token>,
}

struct Writer {
    written: Text,
    /// The Rust file whose lines the text follows.
    file: String,
    line: usize,
    /// Whether the last token is punctuation that the next one continues.
    is_joint: bool,
}

impl Text {
    pub fn of(input: TokenStream, file: String) -> Self {
        let written = Text { text: String::new(), tokens: Vec::new() };
        let mut writer = Writer { written, file, line: 1, is_joint: false };
        writer.stream(input);
        writer.written
    }
}

impl Writer {
    fn stream(&mut self, stream: TokenStream) {
        let trees: Vec<_> = stream.into_iter().collect();
        let mut rest = &trees[..];
        while let [tree, others @ ..] = rest {
            if let Some(after) = after_doc_comment(rest) {
                (rest, self.is_joint) = (after, false);
                continue;
            }
            match tree {
                TokenTree::Group(group) => self.group(group),
                TokenTree::Ident(name) => {
                    self.token(name.to_string().trim_start_matches("r#"), name.span());
                }
                TokenTree::Literal(literal) => self.token(&literal.to_string(), literal.span()),
                TokenTree::Punct(mark) => {
                    self.token(&mark.to_string(), mark.span());
                    self.is_joint = mark.spacing() == Spacing::Joint;
                }
            }
            rest = others;
        }
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::None if group.stream().into_iter().count() < 2 => {
                return self.stream(group.stream());
            }
            // An `$x:expr` of `macro_rules!` stays one operand.
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
        };
        self.token(open, group.span_open());
        self.stream(group.stream());
        self.token(close, group.span_close());
    }

    fn token(&mut self, token: &str, span: Span) {
        let Text { text, tokens } = &mut self.written;
        if !std::mem::take(&mut self.is_joint) {
            if span.line() > self.line && span.file() == self.file {
                text.push_str(&"\n".repeat(span.line() - self.line));
                self.line = span.line();
            } else if !tokens.last().is_some_and(|last| touches(last.span, span)) {
                text.push(' ');
            }
        }
        let start = text.len() as u32;
        text.push_str(token);
        self.line += token.matches('\n').count();
        tokens.push(Token { start, end: text.len() as u32, span });
    }
}

fn touches(last: Span, next: Span) -> bool {
    let position = |span: Span| (span.line(), span.column());
    // A tool that does not know positions gives the same one everywhere.
    position(last.end()) == position(next) && position(last) != position(next)
}

/// `///` and `//!` start plain comments in Triad, but reach a macro as `#[doc = "…"]`.
fn after_doc_comment(trees: &[TokenTree]) -> Option<&[TokenTree]> {
    let is = |tree: &TokenTree, mark| matches!(tree, TokenTree::Punct(it) if *it == mark);
    let (attribute, after) = match trees {
        [hash, bang, attribute, after @ ..] if is(hash, '#') && is(bang, '!') => (attribute, after),
        [hash, attribute, after @ ..] if is(hash, '#') => (attribute, after),
        _ => return None,
    };
    let TokenTree::Group(attribute) = attribute else { return None };
    (attribute.stream().into_iter().next()?.to_string() == "doc").then_some(after)
}
