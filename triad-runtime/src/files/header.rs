//! Finding a table's separator, its header row and the column of each field.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::value::shown;
use crate::{Error, Result};

/// Text never holds a NUL, so that one reads a table of one column, with any commas left whole.
const SEPARATORS: [u8; 5] = [0, b',', b';', b'\t', b'|'];
/// How far down the header may stand.
const MAX_TITLE_ROWS: usize = 100;

pub(super) struct Header {
    pub separator: u8,
    /// The row as written.
    pub names: StringRecord,
    /// The column of each field.
    pub columns: Vec<usize>,
    /// The byte at which the data starts.
    pub end: usize,
}

/// A row that might be the header.
struct Candidate {
    separator: u8,
    names: StringRecord,
    /// The columns that could be meant by each field.
    matches: Vec<Vec<usize>>,
    start: usize,
    end: usize,
}

pub(super) fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The line number of the row that the reader began to look for at byte `start`.
pub(super) fn row_number(text: &str, start: usize) -> usize {
    let from_row = text[start..].trim_start_matches('\n');
    text[..text.len() - from_row.len()].matches('\n').count() + 1
}

/// The separator that a first line such as `sep=;` names.
fn stated_separator(text: &str) -> Option<u8> {
    let line = text.lines().next()?.trim_start_matches('"');
    let (key, value) = line.split_once('=')?;
    value.bytes().next().filter(|byte| byte.is_ascii() && key.eq_ignore_ascii_case("sep"))
}

/// Makes `Arrival Time`, `arrival_time` and `arrivalTime` equal.
fn loose(name: &str) -> impl Iterator<Item = char> {
    let is_layout = |c: char| c.is_whitespace() || matches!(c, '_' | '-' | '"' | '\u{feff}');
    name.chars().filter(move |&c| !is_layout(c)).flat_map(char::to_lowercase)
}

/// An exact name wins, so that fields `m` and `M` can both be read.
fn columns_named(field: &str, fields: &[&str], names: &StringRecord) -> Vec<usize> {
    let select = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|&column| is_match(names[column].trim())).collect()
    };
    let has_twin = fields.iter().any(|other| *other != field && loose(other).eq(loose(field)));
    let exact = select(&|name| name == field);
    if has_twin || !exact.is_empty() { exact } else { select(&|name| loose(name).eq(loose(field))) }
}

/// The row that names the most fields; among those, the first, split into the most cells.
fn best_candidate(text: &str, fields: &[&str]) -> Option<Candidate> {
    let stated = stated_separator(text).map(|separator| [separator]);
    let separators = stated.as_ref().map_or(&SEPARATORS[..], |stated| stated);
    let candidates = separators.iter().flat_map(|&separator| {
        let mut reader = reader(text, separator);
        let rows = std::iter::from_fn(move || {
            let mut names = StringRecord::new();
            let start = reader.position().byte() as usize;
            reader.read_record(&mut names).ok()?.then(|| {
                let matches = fields.iter().map(|f| columns_named(f, fields, &names)).collect();
                Candidate {
                    separator,
                    names,
                    matches,
                    start,
                    end: reader.position().byte() as usize,
                }
            })
        });
        rows.take(MAX_TITLE_ROWS + 1).skip(usize::from(stated.is_some()))
    });
    candidates.min_by_key(|row| {
        let missing = row.matches.iter().filter(|columns| columns.is_empty()).count();
        (missing, row.start, std::cmp::Reverse(row.names.len()))
    })
}

/// Finds the header for the type `type_name`, which has these fields.
pub(super) fn find(path: &str, text: &str, type_name: &str, fields: &[&str]) -> Result<Header> {
    let help =
        || format!("a header row must name the fields of {type_name}: {}", fields.join(", "));
    let Some(row) = best_candidate(text, fields) else {
        return Err(Error::new(format!("{path} is empty")).with_help(help()));
    };
    let columns = fields.iter().zip(&row.matches).map(|(field, columns)| match columns[..] {
        [column] => Ok(column),
        _ => {
            let count = if columns.is_empty() { "no" } else { "more than one" };
            let number = row_number(text, row.start);
            let written = shown(text[row.start..row.end].trim());
            let cause = format!("the header has {count} column `{field}`; it reads \"{written}\"");
            Err(Error::new(format!("{path}, row {number}: {cause}")).with_help(help()))
        }
    });
    let columns = columns.collect::<Result<_>>()?;
    Ok(Header { separator: row.separator, names: row.names, columns, end: row.end })
}
