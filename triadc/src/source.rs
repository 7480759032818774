//! Source files and places in them.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// A file's position in [`Sources`].
pub type FileId = u32;

/// A range of bytes in one file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// Whether a text's layout is the author's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file: indentation and spaces are as typed.
    File,
    /// Rebuilt from a macro's tokens: indentation and spaces mean nothing.
    Tokens,
}

/// One Triad text.
#[derive(Clone, Debug)]
pub struct Source {
    /// The name that diagnostics show. Includes are relative to its folder.
    pub path: PathBuf,
    /// The decoded text.
    pub text: String,
    /// Where the text came from.
    pub origin: Origin,
}

impl Source {
    /// Reads and decodes a file.
    pub fn read(path: &Path) -> io::Result<Source> {
        let text = fs::read_to_string(path)?;
        Ok(Source { path: path.to_owned(), text, origin: Origin::File })
    }
}

/// The files of one program, the main one first.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Source>,
}

impl Sources {
    pub(crate) fn add(&mut self, source: Source) -> FileId {
        self.files.push(source);
        self.files.len() as FileId - 1
    }

    /// One file.
    pub fn get(&self, file: FileId) -> &Source {
        &self.files[file as usize]
    }

    /// Every file, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.files.iter()
    }
}
