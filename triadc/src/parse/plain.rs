//! Rewrites a text into the plain form that the grammar reads, keeping every byte offset.
//!
//! Comments and all white space become spaces, pasted symbols become their ASCII forms, and `_`
//! fills literals and replaces letters outside ASCII. Reserved words go to capitals, and other words
//! to lower case. Names and literals are later read from the original.

use super::token::FULL_STOP;
use super::words;
use crate::source::Origin;
use std::iter::repeat_n;
use std::ops::Range;
use unicode_ident::{is_xid_continue, is_xid_start};

pub struct Plain {
    /// With no spaces at its end.
    pub text: String,
    /// What opens a string or comment that never ends. The text stops before it.
    pub unterminated: Option<Range<usize>>,
}

pub fn simplify(original: &str, origin: Origin) -> Plain {
    let mut text = String::with_capacity(original.len());
    let mut unterminated = None;
    let mut first_long_string = None;
    while let Some(next) = original[text.len()..].chars().next() {
        let start = text.len();
        let rest = &original[start..];
        match next {
            '/' if rest.starts_with("//") => {
                text.extend(repeat_n(' ', rest.find(['\n', '\r']).unwrap_or(rest.len())));
            }
            '(' if gap(&rest[1..], origin).starts_with('*') => {
                let inside = &gap(&rest[1..], origin)[1..];
                let Some(after) = after_comment(inside, origin) else {
                    unterminated = Some(start..original.len() - inside.len());
                    break;
                };
                text.extend(repeat_n(' ', rest.len() - after.len()));
            }
            '"' => {
                let Some(length) = string_length(rest) else {
                    // One lost quote pairs all the later ones wrongly, across lines.
                    let quote = first_long_string.unwrap_or(start);
                    text.truncate(quote);
                    unterminated = Some(quote..quote + 1);
                    break;
                };
                if rest[..length].contains(['\n', '\r']) {
                    first_long_string.get_or_insert(start);
                }
                push_literal(&mut text, '"', length);
            }
            '\'' => match character_length(rest) {
                Some(length) => push_literal(&mut text, '\'', length),
                None => text.push('`'),
            },
            '.' => {
                let after = rest.trim_start_matches('.');
                let dots = &rest[..rest.len() - after.len()];
                let stops = dots == "."
                    && match origin {
                        Origin::File => starts_blank(after),
                        Origin::Tokens => cannot_select(&text, after),
                    };
                text.push_str(if stops { FULL_STOP } else { dots });
            }
            _ if next == '_' || is_xid_start(next) => push_word(&mut text, rest),
            _ => {
                match ascii_form(next) {
                    Some(form) => text.push_str(form),
                    None => text.push(next),
                }
                text.extend(repeat_n(' ', start + next.len_utf8() - text.len()));
            }
        }
    }
    text.truncate(text.trim_end_matches(' ').len());
    if text.ends_with('.') && !text.ends_with("..") {
        text.replace_range(text.len() - 1.., FULL_STOP);
    }
    Plain { text, unterminated }
}

/// Skips the spaces that a macro puts between a comment's bracket and its star.
fn gap(text: &str, origin: Origin) -> &str {
    if origin == Origin::Tokens { text.trim_start() } else { text }
}

fn after_comment(inside: &str, origin: Origin) -> Option<&str> {
    inside
        .match_indices('*')
        .find_map(|(star, _)| gap(&inside[star + 1..], origin).strip_prefix(')'))
}

/// What a call gives has no field that can be assigned or called, so the `.` of `F(x). G := …` and
/// of `F(x). routine(…)` is a full stop whatever the layout. The lecture's listings have both.
fn cannot_select(before: &str, after: &str) -> bool {
    let after_name = after.trim_start().trim_start_matches(is_xid_continue).trim_start();
    let is_called =
        after_name.strip_prefix('(').is_some_and(|it| !it.trim_start().starts_with('*'));
    before.trim_end().ends_with(')') && (is_called || after_name.starts_with(":="))
}

fn starts_blank(text: &str) -> bool {
    text.starts_with(is_blank) || text.starts_with("//") || text.starts_with("(*")
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn ascii_form(character: char) -> Option<&'static str> {
    Some(match character {
        '–' | '—' | '−' => "-",
        '↔' => "<->",
        '®' | '→' => "->",
        '…' => "..",
        '≠' => "!=",
        '≤' => "<=",
        '≥' => ">=",
        _ if is_blank(character) => " ",
        _ => return None,
    })
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (index, b'"') => return Some(index + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn character_length(text: &str) -> Option<usize> {
    if let Some(quote) = ["'\\''", "'''"].iter().find(|quote| text.starts_with(**quote)) {
        return Some(quote.len());
    }
    let end = 1 + text[1..].find(['\'', '\n', '\r'])?;
    text[end..].starts_with('\'').then_some(end + 1)
}

fn push_literal(text: &mut String, quote: char, length: usize) {
    text.push(quote);
    text.extend(repeat_n('_', length - 2));
    text.push(quote);
}

fn push_word(text: &mut String, rest: &str) {
    let word = &rest[..rest.find(|next| !is_xid_continue(next)).unwrap_or(rest.len())];
    let reserved = words::is_reserved(word);
    text.extend(word.bytes().map(|byte| match byte {
        0x80.. => '_',
        _ if reserved => char::from(byte.to_ascii_uppercase()),
        _ => char::from(byte.to_ascii_lowercase()),
    }));
}
