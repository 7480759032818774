//! Compiles a file, and shows its diagnostics.

use super::failure::{Failure, Result};
use super::terminal;
use proc_macro2::Ident;
use std::{fs, io::ErrorKind, path::Path};
use triadc::source::{Source, Sources};
use triadc::{Compilation, Program};

/// A file that compiled without errors.
pub struct Model {
    /// The file, then those that it includes.
    pub sources: Sources,
    /// What it compiled to.
    pub program: Program,
}

impl Model {
    /// Reads and compiles a file.
    pub fn compile(path: &Path) -> Result<Model> {
        let main = Source::read(path).map_err(|error| {
            let message = format!("cannot read `{}`: {error}", path.display());
            match error.kind() {
                ErrorKind::NotFound | ErrorKind::IsADirectory => Failure::usage(message),
                _ => Failure::new(message),
            }
        })?;
        let Compilation { sources, diagnostics, program } =
            triadc::compile(main, &mut Source::read);
        terminal::diagnostics(&sources, &diagnostics);
        Ok(Model { sources, program: program.ok_or(Failure::DIAGNOSED)? })
    }

    /// The main file, as the user named it.
    pub fn path(&self) -> &Path {
        &self.sources.get(0).path
    }

    /// The struct for what runs. It is an error if there is none.
    pub fn entry(&self) -> Result<Ident> {
        self.program.entry().map_err(|diagnostic| {
            terminal::diagnostics(&self.sources, &[diagnostic]);
            Failure::DIAGNOSED
        })
    }

    /// Fails if `output` is one of the model's sources, under any name.
    pub fn protect(&self, output: &Path) -> Result<()> {
        let Ok(real) = fs::canonicalize(output) else { return Ok(()) };
        let is_output = |source: &Source| fs::canonicalize(&source.path).is_ok_and(|it| it == real);
        if self.sources.iter().any(is_output) {
            let message = format!("`{}` is a source of the model", output.display());
            return Err(Failure::usage(message).help("choose another place with `-o`"));
        }
        Ok(())
    }
}
