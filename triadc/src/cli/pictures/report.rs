//! `triadc report`.

use super::Destination;
use crate::cli::failure::{Failure, Result};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

const MAX_RESULTS_MIB: u64 = 1024;

/// Writes the page for a results file.
pub fn report(results: &Path, output: &Path) -> Result<()> {
    let destination = Destination::check(output)?;
    let name = results.display();
    if fs::canonicalize(results).is_ok_and(|it| it == destination.0) {
        let message = format!("`{}` is the results file", output.display());
        return Err(Failure::usage(message).help("choose another place with `-o`"));
    }
    let bytes = read(results).map_err(|error| {
        let message = format!("cannot read `{name}`: {error}");
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::IsADirectory => Failure::usage(message),
            _ => Failure::new(message),
        }
    })?;
    let page = triadc::pictures::report(&bytes).map_err(|fault| {
        Failure::new(format!("`{name}` is not a Triad results file: {fault}"))
            .help("write one with `triadc run MODEL --json FILE`")
    })?;
    destination.write(&page)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit, mut bytes) = (File::open(path)?, MAX_RESULTS_MIB << 20, Vec::new());
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        return Err(io::Error::other(format!("it is over the limit of {MAX_RESULTS_MIB} MiB")));
    }
    Ok(bytes)
}
