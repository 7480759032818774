//! Single tokens of the plain text, for looking ahead and for skipping.

use super::reader::Reader;
use super::words::{BLOCK_CLOSERS, DECLARATION_CLOSERS};
use crate::source::Span;
use std::iter::successors;

/// How the plain text writes a full stop. It has no line breaks of its own.
pub const FULL_STOP: &str = "\n";

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// As in the plain text, and empty at its end.
    pub text: &'a str,
    pub start: usize,
    pub span: Span,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_name(self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_lowercase() || first == '_')
    }

    pub fn is_reserved(self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_uppercase())
    }

    /// Whether the text of a body cannot go on here.
    pub fn ends_body(self) -> bool {
        matches!(self.text, "" | "DEF") || DECLARATION_CLOSERS.contains(&self.text)
    }

    pub fn ends_statement(self) -> bool {
        matches!(self.text, ";" | FULL_STOP | "end" | "ELSE" | "ELSIF" | "BREAK")
            || BLOCK_CLOSERS.contains(&self.text)
            || self.ends_body()
    }

    /// What the token adds to the number of open brackets.
    pub fn nesting(self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

impl<'a> Reader<'a> {
    /// The first token at or after `position`. Once reading has halted, that is always the end.
    pub fn token_at(&self, position: usize) -> Token<'a> {
        let from = if self.halted { self.plain.len() } else { position };
        let rest = self.plain[from..].trim_start_matches(' ');
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let length = match rest.as_bytes() {
            [first, ..] if in_word(first) => rest.bytes().take_while(in_word).count(),
            [b'"' | b'\'', ..] => 2 + rest[1..].bytes().take_while(|byte| *byte == b'_').count(),
            [b':' | b'<' | b'>' | b'!', b'=', ..] | [b'.', b'.', ..] => 2,
            _ => rest.chars().next().map_or(0, char::len_utf8),
        };
        let start = self.plain.len() - rest.len();
        Token { text: &rest[..length], start, span: self.span(start, start + length) }
    }

    pub fn peek(&self) -> Token<'a> {
        self.token_at(self.position)
    }

    pub fn after(&self, token: Token<'a>) -> Token<'a> {
        self.token_at(token.end())
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position = token.end();
        token
    }

    /// The first token from `start` that `wanted` accepts, or the end.
    pub fn find(&self, start: Token<'a>, mut wanted: impl FnMut(Token<'a>) -> bool) -> Token<'a> {
        let mut token = start;
        while !token.text.is_empty() && !wanted(token) {
            token = self.after(token);
        }
        token
    }

    /// Every token from `position` on.
    pub fn tokens(&self, position: usize) -> impl Iterator<Item = Token<'a>> {
        successors(Some(self.token_at(position)), |token| Some(self.after(*token)))
            .take_while(|token| !token.text.is_empty())
    }

    /// The brackets that open from `start` on and are not closed before `end`.
    pub fn open_brackets(&self, start: usize, end: usize) -> Vec<Span> {
        let mut open = Vec::new();
        for token in self.tokens(start).take_while(|token| token.start < end) {
            match token.nesting() {
                1 => open.push(token.span),
                -1 => _ = open.pop(),
                _ => {}
            }
        }
        open
    }

    /// The token after a name and its indices, arguments and fields.
    pub fn after_place(&self, name: Token<'a>) -> Token<'a> {
        let mut depth = 0;
        let mut is_field = false;
        self.find(self.after(name), |token| {
            let selects = depth > 0 || is_field || matches!(token.text, "(" | "[" | ".");
            depth += token.nesting();
            is_field = token.text == ".";
            !selects || token.text == ";" || token.is_reserved()
        })
    }

    /// The token as a message shows it.
    pub fn describe(&self, token: Token<'a>) -> String {
        let typed = self.typed(token.span);
        match token.text.chars().next() {
            None => "the end of the text".to_owned(),
            Some('\n') => "a full stop".to_owned(),
            Some('"') => "a string".to_owned(),
            Some('\'') => "a character".to_owned(),
            Some(first) if first.is_control() => format!("the character U+{:04X}", first as u32),
            _ => match typed.char_indices().nth(40) {
                Some((cut, _)) => format!("`{}…`", &typed[..cut]),
                None => format!("`{typed}`"),
            },
        }
    }
}
