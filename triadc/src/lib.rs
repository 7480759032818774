//! The Triad compiler: text, to syntax, to a checked program, to Rust.

pub mod diagnostic;
pub mod parse;
#[cfg(feature = "cli")]
pub mod render;
pub mod source;
pub mod syntax;

use diagnostic::Diagnostic;
use source::{Source, Sources};
use std::{io, path::Path};

/// Reads an included file. The passes do no I/O of their own.
pub type Loader<'a> = dyn FnMut(&Path) -> io::Result<Source> + Send + 'a;

/// All that compiling found.
pub struct Compilation {
    /// The main file, then those that it includes.
    pub sources: Sources,
    /// Errors and warnings, in text order.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if there was an error.
    pub program: Option<Program>,
}

/// A checked program. Generating Rust from it cannot fail.
pub struct Program {}

/// Runs the passes.
pub fn compile(main: Source, _load: &mut Loader<'_>) -> Compilation {
    let mut sources = Sources::default();
    sources.add(main);
    Compilation { sources, diagnostics: Vec::new(), program: Some(Program {}) }
}

impl Program {
    /// The text of a library crate's `lib.rs`.
    pub fn library(&self) -> String {
        "pub struct Entry;\n".to_owned()
    }

    /// The library's struct for what runs, or the reason why a file of declarations has none.
    pub fn entry(&self) -> Result<proc_macro2::Ident, Diagnostic> {
        Ok(quote::format_ident!("Entry"))
    }

    /// The features of `triad-runtime` that the library needs.
    pub fn runtime_features(&self) -> Vec<&'static str> {
        Vec::new()
    }
}
