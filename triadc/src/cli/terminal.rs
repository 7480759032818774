//! All that `triadc` prints. Write errors are dropped: a closed pipe leaves nobody to tell.

use annotate_snippets::{Group, Level, Renderer};
use std::io::{self, IsTerminal, Write};
use triadc::{diagnostic::Diagnostic, render, source::Sources};

/// Writes a line to standard output.
pub fn print(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Draws diagnostics on standard error.
pub fn diagnostics(sources: &Sources, diagnostics: &[Diagnostic]) {
    tell(&render::coloured(sources, diagnostics));
}

/// Reports an error that has no place in a model.
pub fn error(message: &str, help: Option<&str>) {
    headline(Level::ERROR, message, help);
}

/// Reports a warning that has no place in a model.
pub fn warning(message: &str) {
    headline(Level::WARNING, message, None);
}

/// Reports something that the user may not expect.
pub fn note(message: &str) {
    headline(Level::NOTE, message, None);
}

/// Explains a wait, if someone is watching.
pub fn progress(line: &str) {
    if io::stderr().is_terminal() {
        tell(&format!("{line}\n"));
    }
}

fn headline(level: Level<'_>, message: &str, help: Option<&str>) {
    let group = Group::with_title(level.secondary_title(message))
        .elements(help.map(|help| Level::HELP.message(help)));
    tell(&(Renderer::styled().render(&[group]) + "\n"));
}

/// The stream drops the colours unless it is a terminal that wants them.
fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
