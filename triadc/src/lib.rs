//! The Triad compiler: text, to syntax, to a checked program, to Rust.

mod analyse;
mod builtins;
mod check;
pub mod diagnostic;
pub mod events;
mod generate;
mod ir;
mod load;
pub mod parse;
#[cfg(feature = "cli")]
pub mod pictures;
#[cfg(feature = "cli")]
pub mod render;
mod resolve;
pub mod source;
pub mod syntax;

use diagnostic::{Diagnostic, Severity};
use source::{Source, Sources};
use std::{io, path::Path, thread};

/// Enough for the deepest nesting that the parser lets through. Only what is used is touched.
const STACK_BYTES: usize = 256 << 20;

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

/// Checks a program.
pub fn compile(main: Source, load: &mut Loader<'_>) -> Compilation {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let checked = on_large_stack(|| run_passes(main, load, &mut sources, &mut diagnostics));
    // Each version of a routine is checked, so a mistake that they share is found several times.
    diagnostics.sort_by_key(|it| it.span);
    diagnostics.dedup_by(|a, b| a.span == b.span);
    let program = checked.map(|checked| Program { checked, scheduler: Scheduler::default() });
    Compilation { sources, diagnostics, program }
}

fn run_passes(
    main: Source,
    load: &mut Loader<'_>,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ir::Program> {
    let is_sound =
        |diagnostics: &[Diagnostic]| diagnostics.iter().all(|it| it.severity != Severity::Error);
    let loaded = load::load(main, load, sources, diagnostics);
    // What the parser has skipped would draw errors that are not the modeller's.
    if !is_sound(diagnostics) {
        return None;
    }
    let resolved = resolve::resolve(&loaded, diagnostics);
    let mut program = check::check(&resolved, sources, diagnostics);
    analyse::analyse(&mut program, diagnostics);
    is_sound(diagnostics).then_some(program)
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
