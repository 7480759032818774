//! Source files and places in them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, WINDOWS_1251};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The size of the largest source file, in MiB.
const MAX_FILE_MIB: u64 = 16;

pub(crate) const LINE_ENDS: [char; 2] = ['\n', '\r'];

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
    /// Reads a file of at most 16 MiB in UTF-8, UTF-16 with a BOM, or Windows-1251.
    pub fn read(path: &Path) -> io::Result<Source> {
        let limit = MAX_FILE_MIB << 20;
        let mut bytes = Vec::new();
        File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            let message = format!("the file is larger than the limit of {MAX_FILE_MIB} MiB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        // A few letters are too little to tell one legacy encoding from another, and Triad has only one.
        let is_utf8 = detector.guess(None, Utf8Detection::Allow) == UTF_8;
        let (text, ..) = if is_utf8 { UTF_8 } else { WINDOWS_1251 }.decode(&bytes);
        Ok(Source { path: path.to_owned(), text: text.into_owned(), origin: Origin::File })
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

    /// The line and the column, both from 1, at which `span` starts.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let before = &self.get(span.file).text[..span.start as usize];
        let line = before.rsplit(LINE_ENDS).next().unwrap_or_default();
        (line_starts(before).len(), line.chars().count() + 1)
    }

    /// Every file, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.files.iter()
    }
}

fn line_starts(text: &str) -> Vec<u32> {
    let breaks = text.match_indices(LINE_ENDS).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter().chain(breaks.map(|(at, _)| at as u32 + 1)).collect()
}

/// Numbers the lines of all files in one run, each file going on from the one before.
pub(crate) struct Lines {
    /// For each file, the number of lines before it and where each of its own starts.
    files: Vec<(u32, Vec<u32>)>,
}

impl Lines {
    pub fn new(sources: &Sources) -> Self {
        let mut before = 0;
        let files = sources.iter().map(|Source { text, .. }| {
            let starts = line_starts(text);
            before += starts.len() as u32;
            (before - starts.len() as u32, starts)
        });
        Self { files: files.collect() }
    }

    pub fn line(&self, span: Span) -> u32 {
        self.files[span.file as usize].0 + self.line_in_file(span.file, span.start)
    }

    pub fn line_in_file(&self, file: FileId, byte: u32) -> u32 {
        self.files[file as usize].1.partition_point(|&start| start <= byte) as u32
    }

    /// Each file's name, and the number of lines before it.
    pub fn files(&self, sources: &Sources) -> Vec<(String, u32)> {
        sources
            .iter()
            .zip(&self.files)
            .map(|(source, file)| (source.path.display().to_string(), file.0))
            .collect()
    }
}
