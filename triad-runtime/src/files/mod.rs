//! `ReadLines` and `ReadTable`.

mod cells;
mod header;
mod number;
mod table;
#[cfg(test)]
mod tests;

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use cells::{Cells, FromCell};

use crate::{Error, List, Result, Text, Value};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// A message type that `ReadTable` can fill from a row.
pub trait Row: Value {
    /// The type's name in the model.
    const NAME: &str;
    /// Its fields, each of which needs a column.
    const FIELDS: &[&str];

    /// Builds a record. [`Cells::get`] takes a position in [`FIELDS`](Self::FIELDS).
    fn read(cells: &Cells) -> Result<Self>;
}

/// The files that a run has read, so that each is read and parsed once. A file may be up to 1 GiB.
#[derive(Clone, Debug, Default)]
pub struct Files {
    by_path: HashMap<String, Loaded>,
    destinations: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct Loaded {
    text: Arc<String>,
    /// A `List<T>` under the id of each `T` that the file was read as.
    lists: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl Files {
    pub(crate) fn avoiding(destinations: &[PathBuf]) -> Self {
        Self { by_path: HashMap::new(), destinations: destinations.to_vec() }
    }

    /// `ReadLines`: the file's lines, without their ends.
    pub fn read_lines(&mut self, path: &str) -> Result<List<Text>> {
        self.parsed(path, |text| {
            let mut lines = List::new();
            text.lines().try_for_each(|line| lines.add(line.into()))?;
            Ok(lines)
        })
    }

    /// `ReadTable`: a record for each row below the header that names `R`'s fields.
    pub fn read_table<R: Row>(&mut self, path: &str) -> Result<List<R>> {
        self.parsed(path, |text| table::read(path, text))
    }

    fn parsed<T: Value>(
        &mut self,
        path: &str,
        parse: impl FnOnce(&str) -> Result<List<T>>,
    ) -> Result<List<T>> {
        let file = match self.by_path.get_mut(path) {
            Some(file) => file,
            None if std::fs::canonicalize(path).is_ok_and(|it| self.destinations.contains(&it)) => {
                let error = Error::usage(format!(
                    "results would replace \"{path}\", which the model reads"
                ));
                return Err(error.with_help("write them to another file"));
            }
            None => {
                let text = load(path)
                    .map_err(|cause| Error::new(format!("cannot read \"{path}\": {cause}")))?;
                let file = Loaded { text: Arc::new(text), lists: HashMap::new() };
                self.by_path.entry(path.to_owned()).or_insert(file)
            }
        };
        let id = TypeId::of::<T>();
        if let Some(list) = file.lists.get(&id).and_then(|list| list.downcast_ref::<List<T>>()) {
            return Ok(list.clone());
        }
        let list = parse(&file.text)?;
        file.lists.insert(id, Arc::new(list.clone()));
        Ok(list)
    }
}

/// The file's text, with `\n` as every line's end.
fn load(path: &str) -> io::Result<String> {
    let bytes = read_bytes(path)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A few letters fit many legacy encodings. The hint settles such doubts for Windows-1251.
    let encoding = detector.guess(Some(b"ru"), Utf8Detection::Allow);
    let (text, _, is_malformed) = encoding.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(io::Error::other("it is not plain text; save it as CSV or text in UTF-8"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn read_bytes(path: &str) -> io::Result<Vec<u8>> {
    let check_size = |size: u64| match size {
        ..=MAX_FILE_BYTES => Ok(()),
        _ => Err(io::Error::other("it is larger than the limit of 1 GiB")),
    };
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    // A pipe has no size until it has been read.
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}
