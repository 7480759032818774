//! All that `triadc` prints. A closed pipe is no error: it leaves nobody to tell.

use super::failure::{Failure, Result};
use annotate_snippets::{Group, Level, Renderer};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use triadc::{diagnostic::Diagnostic, render, source::Sources};

/// Writes a line to standard output.
pub fn print(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Writes what the user may be saving to a file, and so must know to be whole.
pub fn deliver(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// A path as it is typed in a command.
pub fn shell_word(path: &Path) -> String {
    // A leading dash would be taken for an option.
    let prefix = if path.to_string_lossy().starts_with('-') { "./" } else { "" };
    let word = format!("{prefix}{}", path.display());
    shlex::try_quote(&word).expect("an argument holds no NUL").into_owned()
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
