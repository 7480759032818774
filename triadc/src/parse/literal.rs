//! The values of literals.

use super::grammar::Pair;
use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ExprKind;

impl<'a> Reader<'a> {
    pub fn number(&mut self, span: Span) -> ExprKind {
        let digits = self.typed(span);
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return ExprKind::Integer(digits.parse().unwrap_or_else(|_| {
                let help = format!("the largest is {}; add `.0` to make a real", i64::MAX);
                self.report(Diagnostic::error(span, "this integer is too large").help(help));
                0
            }));
        }
        let value = digits.parse().ok().filter(|value: &f64| value.is_finite());
        ExprKind::Real(value.unwrap_or_else(|| {
            let help = "the largest is about 1.8e308; there is also `Infinity`";
            self.report(Diagnostic::error(span, "this real is too large").help(help));
            0.0
        }))
    }

    pub fn bits(&mut self, literal: &Pair<'a>) -> u64 {
        let span = self.span_of(literal);
        let digits = literal.as_str().trim_matches(['#', ' ']);
        if digits.contains(|digit| digit != '0' && digit != '1') {
            self.error(span, "bits are written with `0` and `1` only");
        } else if digits.len() > 64 {
            self.error(
                span,
                format!("a `bit` holds at most 64 bits, but this has {}", digits.len()),
            );
        }
        digits.bytes().fold(0, |bits, digit| bits << 1 | u64::from(digit == b'1'))
    }

    pub fn character(&mut self, span: Span) -> char {
        let text = self.text(span);
        if text.chars().count() != 1 {
            let error = Diagnostic::error(span, "single quotes hold exactly one character");
            self.report(error.help("text goes between double quotes"));
        }
        text.chars().next().unwrap_or_default()
    }

    /// What stands between a literal's quotes.
    pub fn text(&mut self, span: Span) -> String {
        let start = span.start as usize + 1;
        let mut rest = self.original[start..span.end as usize - 1].char_indices().peekable();
        let mut text = String::new();
        while let Some((offset, next)) = rest.next() {
            text.push(match next {
                '\r' | '\n' => {
                    rest.next_if(|&(_, second)| (next, second) == ('\r', '\n'));
                    ' '
                }
                '\\' => match rest.next().map_or('\\', |(_, escaped)| escaped) {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    '0' => '\0',
                    itself @ ('\\' | '"' | '\'') => itself,
                    other => {
                        let span = self.span(start + offset, start + offset + 2);
                        let message = format!("unknown escape `\\{}`", other.escape_debug());
                        self.report(Diagnostic::error(span, message).help("a backslash is `\\\\`"));
                        other
                    }
                },
                _ => next,
            });
        }
        text
    }
}
