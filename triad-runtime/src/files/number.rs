//! Numbers as spreadsheets write them: `1234.5`, `1234,5`, `1,234.5`, `1.234,5` or `1 234,5`.
//!
//! `1,234` and `1.234` can be read in two ways. They are accepted only when the table's other
//! numbers show which is meant.

use std::borrow::Cow;
use std::cell::Cell;

use crate::{Error, Result};

const MARKS: [char; 2] = ['.', ','];
const GROUP_MARKS: [char; 8] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a table's numbers show about one of the two marks.
#[derive(Default)]
struct Uses {
    as_decimal: Cell<bool>,
    between_thousands: Cell<bool>,
    in_doubt: Cell<bool>,
}

/// Learns how a table writes its numbers, as they are read.
#[derive(Default)]
pub(super) struct Notation {
    point: Uses,
    comma: Uses,
    /// Semicolons come from places where a point may separate thousands.
    has_semicolons: bool,
    /// Whether every number has been seen.
    settled: bool,
}

impl Notation {
    pub fn new(has_semicolons: bool) -> Self {
        Self { has_semicolons, ..Self::default() }
    }

    /// Ends the learning. Returns whether any doubtful number was not rightly taken as a decimal.
    pub fn settle(&mut self) -> bool {
        self.settled = true;
        MARKS.into_iter().any(|mark| self.uses(mark).in_doubt.get() && !self.is_decimal(mark))
    }

    pub fn is_settled(&self) -> bool {
        self.settled
    }

    fn uses(&self, mark: char) -> &Uses {
        if mark == '.' { &self.point } else { &self.comma }
    }

    fn is_decimal(&self, mark: char) -> bool {
        let (own, other) = (self.uses(mark), self.uses(other_mark(mark)));
        let by_default = mark == '.' && !self.has_semicolons;
        (own.as_decimal.get() || other.between_thousands.get() || by_default)
            && !own.between_thousands.get()
            && !other.as_decimal.get()
    }

    fn separates_thousands(&self, mark: char) -> bool {
        self.uses(mark).between_thousands.get() && !self.uses(mark).as_decimal.get()
    }

    /// Rewrites a number in Rust's notation. Other text comes back unchanged.
    pub fn plain<'a>(&self, cell: &'a str) -> Result<Cow<'a, str>> {
        let (sign, unsigned) = match cell.strip_prefix(['-', '−', '–']) {
            Some(rest) => ("-", rest),
            None => ("", cell.strip_prefix('+').unwrap_or(cell)),
        };
        let (digits, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));

        let mut decimal = digits.rfind(MARKS).map(|at| (at, char::from(digits.as_bytes()[at])));
        let mut is_doubtful = false;
        if let Some((at, mark)) = decimal
            && exponent.is_empty()
            && thousands_mark(digits) == Some(mark)
        {
            is_doubtful = digits.len() <= "999,999".len();
            if !is_doubtful || (self.settled && self.separates_thousands(mark)) {
                decimal = None;
            } else if self.settled && !self.is_decimal(mark) {
                return Err(ambiguous(cell, &digits[..at], &digits[at + 1..]));
            }
            if is_doubtful && !self.settled {
                self.uses(mark).in_doubt.set(true);
            }
        }

        let (whole, fraction) =
            decimal.map_or((digits, ""), |(at, _)| (&digits[..at], &digits[at + 1..]));
        let group =
            thousands_mark(whole).filter(|&group| decimal.is_none_or(|(_, mark)| mark != group));
        let is_number = (group.is_some() || is_digits(whole))
            && is_digits(fraction)
            && whole.len() + fraction.len() > 0
            && (exponent.is_empty() || exponent[1..].parse::<i32>().is_ok());
        if !is_number {
            return Ok(cell.into());
        }
        if !is_doubtful {
            decimal.inspect(|&(_, mark)| self.uses(mark).as_decimal.set(true));
            let group = group.filter(|group| MARKS.contains(group));
            group.inspect(|&mark| self.uses(mark).between_thousands.set(true));
        }

        if group.is_none() && cell.is_ascii() && !cell.contains(',') {
            return Ok(cell.into());
        }
        let point = if decimal.is_some() { "." } else { "" };
        Ok([sign, &whole.replace(GROUP_MARKS, ""), point, fraction, exponent].concat().into())
    }
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The mark that splits `digits` into thousands, if they are written that way.
fn thousands_mark(digits: &str) -> Option<char> {
    let mark = digits.chars().find(|c| !c.is_ascii_digit()).filter(|c| GROUP_MARKS.contains(c))?;
    let (first, rest) = digits.split_once(mark)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group));
    is_grouped.then_some(mark)
}

#[cold]
fn ambiguous(cell: &str, before: &str, after: &str) -> Error {
    let sign = cell.trim_end_matches(|c: char| c.is_ascii_digit() || MARKS.contains(&c));
    Error::new(format!(
        "\"{cell}\" is ambiguous; write {sign}{before}{after} if it counts thousands, \
         or {sign}{before}.{after}0 if it is a decimal"
    ))
}
