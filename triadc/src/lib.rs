//! The Triad compiler: text, to syntax, to a checked program, to Rust.
//!
//! [`compile`] checks a program that stands alone, and [`Program::library`] writes it as a crate.
//! [`embed`] writes one as items for a Rust crate, which is what the macros of `triad-macros` do.
//! With the feature `build`, `build::model` does that from a build script.
//!
//! ```
//! use triadc::source::{Origin, Source};
//!
//! let text = "routine Clock initial print SystemTime endi endrout".to_owned();
//! let main = Source { path: "clock.tri".into(), text, origin: Origin::File };
//! let compilation = triadc::compile(main, &mut Source::read);
//! assert!(compilation.diagnostics.is_empty());
//! assert!(compilation.program.unwrap().library().contains("pub struct Clock;"));
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analyse;
#[cfg(feature = "build")]
pub mod build;
mod builtins;
mod check;
pub mod diagnostic;
pub mod events;
mod generate;
mod ir;
mod load;
mod lookahead;
#[doc(hidden)]
pub mod parse;
#[cfg(feature = "cli")]
pub mod pictures;
#[cfg(feature = "build")]
pub mod render;
mod resolve;
pub mod source;
#[doc(hidden)]
pub mod syntax;

use diagnostic::{Diagnostic, Severity};
use source::{Source, Sources, Span};
use std::{io, path::Path, thread};

/// Enough for the deepest nesting that the parser lets through. Only what is used is touched.
const STACK_BYTES: usize = 256 << 20;

/// Reads an included file. The passes do no I/O of their own.
pub type Loader<'a> = dyn FnMut(&Path) -> io::Result<Source> + Send + 'a;

/// All that compiling found.
pub struct Compilation<P = Program> {
    /// The main file, then those that it includes.
    pub sources: Sources,
    /// Errors and warnings, in text order.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if there was an error.
    pub program: Option<P>,
}

/// A checked program. Generating Rust from it cannot fail.
pub struct Program {
    checked: ir::Program,
    scheduler: Scheduler,
}

/// The event queue that generated code runs on. Both give the same order of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheduler {
    /// The fast one.
    #[default]
    Tuned,
    /// A plain binary heap, with no shortcuts in sending or assigning, to test the other against.
    Reference,
}

/// A program as Rust items that can stand in any module or function body.
#[derive(Clone, Debug)]
pub struct Embedded {
    /// A private module, and imports of the program's models, routines, messages and constants.
    pub items: String,
    /// For each `extern function`, the place of its name, and the item that calls the Rust function.
    pub externs: Vec<(Span, String)>,
}

/// Checks a program that has no Rust around it, and so no `extern function`.
pub fn compile(main: Source, load: &mut Loader<'_>) -> Compilation {
    compile_to(main, load, |checked, diagnostics| {
        diagnostics.extend(checked.externs.iter().map(|&(_, span)| {
            Diagnostic::error(span, "an `extern function` needs Rust around the model")
                .help("use it with `triad!` or `include_triad!`, or give the function a body")
        }));
        is_sound(diagnostics).then_some(Program { checked, scheduler: Scheduler::default() })
    })
}

/// Checks a program, and writes it as items for a crate that depends on `triad-runtime`.
///
/// Tokens are made only on a thread of its own. A procedural macro can therefore call this, as long
/// as the macro itself leaves `proc-macro2` alone, which would tie it to the compiler's thread.
pub fn embed(main: Source, load: &mut Loader<'_>) -> Compilation<Embedded> {
    compile_to(main, load, |checked, diagnostics| {
        is_sound(diagnostics).then(|| generate::embedded(&checked))
    })
}

fn compile_to<P: Send>(
    main: Source,
    load: &mut Loader<'_>,
    finish: fn(ir::Program, &mut Vec<Diagnostic>) -> Option<P>,
) -> Compilation<P> {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let program = on_large_stack(|| {
        finish(run_passes(main, load, &mut sources, &mut diagnostics)?, &mut diagnostics)
    });
    // Each version of a routine is checked, so a mistake that they share is found several times.
    diagnostics.sort_by_key(|it| it.span);
    diagnostics.dedup_by(|a, b| a.span == b.span);
    Compilation { sources, diagnostics, program }
}

fn is_sound(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().all(|it| it.severity != Severity::Error)
}

fn run_passes(
    main: Source,
    load: &mut Loader<'_>,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ir::Program> {
    let loaded = load::load(main, load, sources, diagnostics);
    // What the parser has skipped would draw errors that are not the modeller's.
    if !is_sound(diagnostics) {
        return None;
    }
    let resolved = resolve::resolve(&loaded, diagnostics);
    let mut program = check::check(&resolved, sources, diagnostics);
    analyse::analyse(&mut program, diagnostics);
    Some(program)
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker
            .expect("a thread can be started")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Program {
    /// Chooses the event queue.
    #[must_use]
    pub fn with_scheduler(self, scheduler: Scheduler) -> Self {
        Self { scheduler, ..self }
    }

    /// The text of a library crate's `lib.rs`, which also serves as a module.
    pub fn library(&self) -> String {
        on_large_stack(|| generate::library(&self.checked, self.scheduler))
    }

    /// The library's struct for what runs, or the reason why a file of declarations has none.
    pub fn entry(&self) -> Result<proc_macro2::Ident, Diagnostic> {
        generate::entry(&self.checked).ok_or_else(ir::Program::nothing_to_run)
    }

    /// The features of `triad-runtime` that the library needs.
    pub fn runtime_features(&self) -> Vec<&'static str> {
        use builtins::{QUERY, RECURSION, TABLE, has};
        let features = [("queries", QUERY), ("recursion", RECURSION), ("tables", TABLE)];
        features.into_iter().filter(|it| has(self.checked.uses, it.1)).map(|it| it.0).collect()
    }
}

/// Each built-in function's signature, with a line about it.
pub fn builtin_functions() -> impl Iterator<Item = (String, &'static str)> {
    builtins::FUNCTIONS.iter().map(|row| (row.describe(), row.doc))
}
