//! Reading the rows below a table's header.

use csv::StringRecord;

use super::header::{self, Header};
use super::number::Notation;
use super::{Cells, Row};
use crate::{Error, List, Result};

/// What every row of a table shares.
pub(super) struct Table<'a> {
    path: &'a str,
    text: &'a str,
    pub header: Header,
    pub notation: Notation,
}

pub(super) fn read<R: Row>(path: &str, text: &str) -> Result<List<R>> {
    let header = header::find(path, text, R::NAME, R::FIELDS)?;
    let notation = Notation::new(header.separator == b';');
    let mut table = Table { path, text, header, notation };
    // What `1,234` means may show only further down, so the first reading goes on past faults.
    let mut is_faultless = true;
    let records = table.records::<R>(|_| {
        is_faultless = false;
        Ok(())
    })?;
    let guessed_wrong = table.notation.settle();
    if is_faultless && !guessed_wrong { Ok(records) } else { table.records(Err) }
}

impl Table<'_> {
    fn records<R: Row>(&self, mut on_bad_cell: impl FnMut(Error) -> Result) -> Result<List<R>> {
        let Header { separator, end: data_start, ref names, .. } = self.header;
        let mut reader = header::reader(&self.text[data_start..], separator);
        let mut row = StringRecord::new();
        let mut records = List::new();
        let mut start = data_start;
        while reader.read_record(&mut row).map_err(|error| self.error(start, None, error))? {
            let end = data_start + reader.position().byte() as usize;
            // Files that were joined end to end repeat their header.
            let repeats_header = names.len() > 1 && row == *names;
            if !repeats_header && !row.as_slice().trim().is_empty() {
                self.check_shape(&row, start, end)?;
                match R::read(&Cells { table: self, row: &row, start }) {
                    Ok(record) => records.add(record)?,
                    Err(error) => on_bad_cell(error)?,
                }
            }
            start = end;
        }
        Ok(records)
    }

    /// Refuses a row whose cells may have slipped out of their columns.
    fn check_shape(&self, row: &StringRecord, start: usize, end: usize) -> Result {
        // The CSV reader lets a stray quote swallow the rows after it.
        let mut as_written = &self.text[start..end];
        for (column, cell) in row.iter().enumerate().filter(|(_, cell)| cell.contains('\n')) {
            let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
            let unclosed = || self.error(start, Some(column), "a quote is opened and not closed");
            as_written = as_written.split_once(&quoted).ok_or_else(unclosed)?.1;
        }

        let (found, width) = (row.len(), self.header.names.len());
        let mismatch = || {
            self.error(
                start,
                None,
                format!("the header has {width} cells, but this row has {found}"),
            )
        };
        if row.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            Err(mismatch().with_help("put quotes around a value that contains the separator"))
        } else if self.header.columns.iter().any(|&column| column >= found) {
            Err(mismatch())
        } else {
            Ok(())
        }
    }

    /// An error in the row at byte `start`.
    #[cold]
    pub fn error(&self, start: usize, column: Option<usize>, cause: impl ToString) -> Error {
        let row = header::row_number(self.text, start);
        let name = column.and_then(|column| self.header.names.get(column));
        let column = name.map(|name| format!(", column `{}`", name.trim())).unwrap_or_default();
        Error::new(format!("{}, row {row}{column}: {}", self.path, cause.to_string()))
    }
}
