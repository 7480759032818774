//! Compiling a model from a build script.
//!
//! This gives the same items as `include_triad!`, in a file that a debugger or a profiler can show.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), triadc::build::Error> {
//!     triadc::build::model("models/net.tri", "net.rs")
//! }
//! ```
//!
//! The crate then says `include!(concat!(env!("OUT_DIR"), "/net.rs"));`.

use crate::source::Source;
use crate::{Compilation, Embedded, render};
use std::path::Path;
use std::{env, fmt, fs};

/// Why a model was not compiled, as text for the terminal. `Debug` shows the same as `Display`, so
/// a build script can return it from `main`.
pub struct Error(String);

/// Compiles the file `source`, which is relative to the crate, to `output` in cargo's `OUT_DIR`.
///
/// Cargo is told to run the script again when that file, or one that it includes, changes. The
/// model's warnings become cargo's.
pub fn model(source: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<(), Error> {
    let folder = env::var_os("OUT_DIR")
        .ok_or_else(|| Error("`OUT_DIR` is not set: call this from a build script".into()))?;
    let (source, output) = (source.as_ref(), Path::new(&folder).join(output));
    let mut read = |path: &Path| {
        println!("cargo::rerun-if-changed={}", path.display());
        Source::read(path)
    };
    let main = read(source)
        .map_err(|error| Error(format!("cannot read `{}`: {error}", source.display())))?;
    let Compilation { sources, diagnostics, program } = crate::embed(main, &mut read);
    let findings = render::plain(&sources, &diagnostics);
    let Some(Embedded { mut items, externs }) = program else {
        return Err(Error(format!("`{}` does not compile\n\n{findings}", source.display())));
    };
    findings.trim_end().lines().for_each(|line| println!("cargo::warning={line}"));
    items.extend(externs.into_iter().map(|(_, item)| item));
    fs::write(&output, items)
        .map_err(|error| Error(format!("cannot write `{}`: {error}", output.display())))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
