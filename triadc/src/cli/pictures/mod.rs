//! `triadc graph` and `triadc report`.

mod graph;
mod report;

pub use graph::{GraphRequest, graph};
pub use report::report;

use super::disk;
use super::failure::{Failure, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// A place where a picture may go.
struct Destination(PathBuf);

impl Destination {
    fn check(output: &Path) -> Result<Self> {
        let refuse = |reason: &str| {
            let message = format!("`{}` {reason}", output.display());
            Err(Failure::usage(message).help("give `-o` the name of the file to write"))
        };
        let names_a_folder = output.to_string_lossy().ends_with(std::path::is_separator);
        if names_a_folder || fs::metadata(output).is_ok_and(|found| !found.is_file()) {
            return refuse("is not an ordinary file");
        }
        // A link stays a link, and what it leads to is replaced.
        let file = fs::canonicalize(output).unwrap_or_else(|_| output.to_owned());
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tri")) {
            return refuse("is the source of a model");
        }
        Ok(Self(file))
    }

    fn write(&self, text: &str) -> Result<()> {
        disk::replace(&self.0, text.as_bytes(), disk::ORDINARY)
    }
}
