//! Turning a table's cells into a record's fields.

use csv::StringRecord;

use super::table::Table;
use crate::value::shown;
use crate::{Error, NoType, Result, Text, text};

/// One row of a table.
pub struct Cells<'a> {
    pub(super) table: &'a Table<'a>,
    pub(super) row: &'a StringRecord,
    /// The row's first byte in the file.
    pub(super) start: usize,
}

impl Cells<'_> {
    /// The value of the field at this position in [`Row::FIELDS`](super::Row::FIELDS). An error
    /// names the file, the row and the column.
    pub fn get<T: FromCell>(&self, field_index: usize) -> Result<T> {
        let column = self.table.header.columns[field_index];
        let cell = without_padding(&self.row[column]);
        T::from_cell(cell, self).map_err(|error| {
            // Counting rows takes a pass over the file, and the first reading reports nothing.
            if !self.table.notation.is_settled() {
                return error;
            }
            let cause = if cell.is_empty() { "the cell is empty" } else { error.message() };
            self.table.error(self.start, Some(column), cause)
        })
    }

    /// The cell as a number in Rust's notation, or unchanged if it is not a number.
    fn number<'c>(&self, cell: &'c str) -> Result<std::borrow::Cow<'c, str>> {
        self.table.notation.plain(cell)
    }
}

/// In `1, "a"` the space hides the quotes from the CSV reader.
fn without_padding(cell: &str) -> &str {
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|inner| cell.starts_with(' ') && !inner.contains('"')).unwrap_or(trimmed)
}

/// A type that a table's cell can hold: any scalar, or `notype`.
pub trait FromCell: Sized {
    /// Reads `cell`, which is one of `row`'s with its padding removed.
    fn from_cell(cell: &str, row: &Cells) -> Result<Self>;
}

fn refusal(cell: &str, cause: &str) -> Error {
    Error::new(format!("\"{}\" {cause}", shown(cell)))
}

impl FromCell for f64 {
    fn from_cell(cell: &str, row: &Cells) -> Result<Self> {
        // NaN in a table marks a missing value.
        let value = text::str_to_real(&row.number(cell)?).ok().filter(|value| !value.is_nan());
        value.ok_or_else(|| refusal(cell, "is not a number that a real can hold"))
    }
}

impl FromCell for i64 {
    fn from_cell(cell: &str, row: &Cells) -> Result<Self> {
        /// From here on a spreadsheet shows, and saves, only the first few digits.
        const ROUNDED_FROM: f64 = 1e11;
        let number = row.number(cell)?;
        let whole = match number.split_once('.') {
            Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
            _ => &number,
        };
        whole.parse().or_else(|_| match number.parse::<f64>() {
            Ok(value) if value.fract() == 0.0 && number.contains(['e', 'E']) => {
                let cause = "may have lost digits; write the integer in full";
                (value.abs() < ROUNDED_FROM)
                    .then_some(value as i64)
                    .ok_or_else(|| refusal(cell, cause))
            }
            _ => text::str_to_int(cell),
        })
    }
}

impl FromCell for bool {
    fn from_cell(cell: &str, _: &Cells) -> Result<Self> {
        // Spreadsheets save a boolean in their user's language.
        match cell.to_lowercase().as_str() {
            "1" | "yes" | "y" | "да" | "истина" | "істина" | "wahr" | "vrai" | "verdadero" => {
                Ok(true)
            }
            "0" | "no" | "n" | "нет" | "ложь" | "хибність" | "falsch" | "faux" | "falso" => {
                Ok(false)
            }
            _ => text::str_to_boolean(cell),
        }
    }
}

impl FromCell for char {
    fn from_cell(cell: &str, _: &Cells) -> Result<Self> {
        text::str_to_char(cell)
    }
}

impl FromCell for u64 {
    fn from_cell(cell: &str, _: &Cells) -> Result<Self> {
        text::str_to_bit(cell)
    }
}

impl FromCell for Text {
    fn from_cell(cell: &str, _: &Cells) -> Result<Self> {
        Ok(cell.into())
    }
}

/// An empty cell is `nil`, and one that is neither a boolean nor a number is a string.
impl FromCell for NoType {
    fn from_cell(cell: &str, row: &Cells) -> Result<Self> {
        if cell.is_empty() || cell == "nil" {
            return Ok(Self::Nil);
        }
        let number = row.number(cell)?;
        Ok(if let Ok(integer) = number.parse() {
            Self::Integer(integer)
        } else if let Some(real) = number.parse().ok().filter(|real: &f64| real.is_finite()) {
            Self::Real(real)
        } else {
            text::str_to_boolean(cell).map_or_else(|_| cell.into(), Self::Boolean)
        })
    }
}
