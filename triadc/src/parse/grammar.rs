//! The pest parser, and the errors that its marks stand for.

use super::reader::{Fallible, Reader};
use super::token::{FULL_STOP, Token};
use crate::diagnostic::Diagnostic;
use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "parse/grammar.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// A phrase's parts, taken in order.
pub struct Parts<'a>(pest::iterators::Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner())
    }

    /// A part that the grammar always gives a phrase without marks.
    pub fn required(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.peek().filter(|pair| pair.as_rule() == rule).and_then(|_| self.0.next())
    }

    pub fn all_of(&mut self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        std::iter::from_fn(move || self.optional(rule))
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

/// The only part of a phrase, or its first.
pub fn first(pair: Pair<'_>) -> Pair<'_> {
    Parts::of(pair).required()
}

fn expectation(mark: Rule) -> Option<&'static str> {
    Some(match mark {
        Rule::no_angle => "`,` or `>`",
        Rule::no_be => "`be`",
        Rule::no_becomes => "`:=`",
        Rule::no_bound => "`to` or `downto`",
        Rule::no_colon => "`:` after the arm's label",
        Rule::no_curly => "`,` or `}`",
        Rule::no_delay => "`,` and a delay",
        Rule::no_do => "`do`",
        Rule::no_end => "`end`",
        Rule::no_from => "`from`",
        Rule::no_hash => "`#` to end the bits",
        Rule::no_in => "`in`",
        Rule::no_label => "a pole or a type to start an arm",
        Rule::no_name => "a name",
        Rule::no_of => "`of`",
        Rule::no_on => "`on`",
        Rule::no_parenthesis => "`)`",
        Rule::no_path => "a file name in double quotes",
        Rule::no_quantiles => "`quantiles`",
        Rule::no_round => "`,` or `)`",
        Rule::no_square => "`,` or `]`",
        Rule::no_then => "`then`",
        Rule::no_time => "`in` and a delay, or `at` and a time",
        Rule::no_to => "`to`",
        Rule::no_type => "a type",
        Rule::no_value => "a value",
        Rule::no_word_time => "`time`",
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    /// Reads one phrase. After an error the position is unchanged.
    pub fn phrase(&mut self, rule: Rule) -> Fallible<Pair<'a>> {
        self.phrase_before(rule, self.plain.len())
    }

    /// Reads one phrase as if the text stopped at `limit`.
    pub fn phrase_before(&mut self, rule: Rule, limit: usize) -> Fallible<Pair<'a>> {
        let start = self.peek().start.min(limit);
        let parsed = Grammar::parse(rule, &self.plain[start..limit]);
        // Only pest's guard on the native stack can make a phrase fail.
        let Some(phrase) = parsed.as_ref().ok().and_then(|pairs| pairs.peek()) else {
            return Err(self.too_deep(self.peek().span).into());
        };
        for part in parsed.into_iter().flat_map(|pairs| pairs.flatten()) {
            let rule = part.as_rule();
            let found = || self.token_at(self.offset(&part));
            if rule == Rule::too_deep {
                return Err(self.too_deep(found().span).into());
            } else if rule == Rule::foreign_operator {
                return Err(self.foreign_operator(&part).into());
            } else if let Some(wanted) = expectation(rule) {
                return Err(self.missing(rule, wanted, start, found()).into());
            }
        }
        self.position = start + phrase.as_str().trim_end_matches(' ').len();
        Ok(phrase)
    }

    fn foreign_operator(&self, operator: &Pair<'a>) -> Diagnostic {
        let typed = operator.as_str();
        let meant = match typed {
            "==" => "=",
            "&&" => "and",
            _ => "or",
        };
        Diagnostic::error(self.span_of(operator), format!("Triad has no operator `{typed}`"))
            .help(format!("write `{meant}`"))
    }

    fn missing(&self, mark: Rule, wanted: &str, start: usize, found: Token<'a>) -> Diagnostic {
        let error = self.expected(wanted, found);
        match mark {
            Rule::no_name if found.is_reserved() => {
                error.help(format!("{} is reserved, so it cannot be a name", self.describe(found)))
            }
            Rule::no_parenthesis | Rule::no_round | Rule::no_square | Rule::no_curly => {
                match self.open_brackets(start, found.start).pop() {
                    Some(bracket) => error.note(bracket, "this bracket is still open"),
                    None => error,
                }
            }
            _ => error,
        }
    }

    /// "expected …, found …", with help for the usual slips.
    pub fn expected(&self, wanted: &str, found: Token<'a>) -> Diagnostic {
        let message = format!("expected {wanted}, found {}", self.describe(found));
        let error = Diagnostic::error(found.span, message);
        match found.text {
            "=" if wanted != "a value" => error.help("`=` compares; write `:=` to give a value"),
            ":=" if wanted.starts_with("`then") || wanted.starts_with("`do") => {
                error.help("`:=` gives a value; write `=` to compare")
            }
            FULL_STOP => error.help("a `.` that selects has no space after it"),
            "“" | "”" | "„" => error.help("text goes between straight quotes: \"…\""),
            _ if found.is_name() => {
                let quoted = wanted.split('`').skip(1).step_by(2);
                error.suggest(
                    found.text,
                    quoted.filter(|word| word.starts_with(char::is_alphabetic)),
                )
            }
            _ => error,
        }
    }
}
