//! This crate's own source, which `triadc` writes beside a model.

use include_dir::{Dir, DirEntry, include_dir};
use std::path::Path;

/// The text of `Cargo.toml`.
pub const MANIFEST: &str = include_str!("../Cargo.toml");

static SRC: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src");

/// Every file under `src`, with its path from there, in the order of their paths.
pub fn files() -> Vec<(&'static Path, &'static [u8])> {
    let mut files = Vec::new();
    let mut entries: Vec<_> = SRC.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => files.push((file.path(), file.contents())),
        }
    }
    files.sort_unstable();
    files
}
