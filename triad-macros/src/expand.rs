//! Calls the compiler, and ties what it gives to places in the Rust file.

use crate::report::{self, Places, Range, placed};
use crate::text::Token;
use proc_macro::{Literal, Span, TokenStream};
use std::path::{Path, PathBuf};
use std::{io, path};
use triadc::Compilation;
use triadc::source::Source;

/// What a macro was given. Paths are read from `folder`.
pub enum Input {
    Text { main: Source, tokens: Vec<Token>, folder: PathBuf },
    File { path: PathBuf, span: Span, folder: PathBuf },
}

/// Reads files by the names that errors show, which are short and the same on every machine.
struct Files {
    /// How those names write `folder`.
    shown: PathBuf,
    folder: PathBuf,
    read: Vec<PathBuf>,
}

impl Files {
    fn read(&mut self, name: &Path) -> io::Result<Source> {
        let path =
            path::absolute(self.folder.join(name.strip_prefix(&self.shown).unwrap_or(name)))?;
        let source = Source::read(&path)?;
        self.read.push(path);
        Ok(Source { path: name.to_owned(), ..source })
    }

    /// Cargo watches the files that rustc has read.
    fn watches(&self) -> impl Iterator<Item = TokenStream> {
        self.read.iter().map(|path| {
            let path = Literal::string(&path.to_string_lossy());
            parse(&format!("const _: &[u8] = ::core::include_bytes!({path});"))
        })
    }
}

pub fn expand(input: Input) -> TokenStream {
    match input {
        Input::Text { main, tokens, folder } => {
            let shown = main.path.parent().unwrap_or(Path::new("")).to_owned();
            compile(main, Files { shown, folder, read: Vec::new() }, &tokens, Span::call_site())
        }
        Input::File { path, span, folder } => {
            let mut files = Files { shown: PathBuf::new(), folder, read: Vec::new() };
            match files.read(&path) {
                Ok(main) => compile(main, files, &[], span),
                Err(cause) => {
                    let help = "the path is relative to the crate's Cargo.toml";
                    let message =
                        format!("cannot read `{}`: {cause}\nhelp: {help}", path.display());
                    report::error(&message, Range::of(span))
                }
            }
        }
    }
}

fn compile(main: Source, mut files: Files, tokens: &[Token], elsewhere: Span) -> TokenStream {
    let Compilation { sources, diagnostics, program } =
        triadc::embed(main, &mut |name| files.read(name));
    let places = Places { sources: &sources, tokens, elsewhere };
    let mut output: TokenStream = files.watches().chain(places.report(&diagnostics)).collect();
    if let Some(program) = program {
        output.extend(parse(&program.items));
        // Rust's own complaints about a function, missing or of other types, go to its declaration.
        for (name, item) in program.externs {
            output.extend(placed(
                parse(&item),
                Span::call_site().located_at(places.range(name).first),
            ));
        }
    }
    output
}

pub fn parse(code: &str) -> TokenStream {
    code.parse().expect("the generated code is Rust")
}
