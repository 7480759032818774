//! Run-time errors, told in the model's terms.

use std::fmt;

/// The result of anything that a model can get wrong at run time.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// A line of the model. Included files are numbered on from the end of the main one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line(pub u32);

/// Where and when an [`Error`] happened, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The source file.
    pub file: Option<&'static str>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
    /// The node that was running.
    pub node: Option<String>,
    /// The event that was running: its name, `initial` or `input`.
    pub event: Option<&'static str>,
    /// The model time.
    pub time: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
struct Details {
    message: String,
    help: Option<String>,
    place: Place,
}

/// A fault in a model that depends on a value. One pointer wide, so that the `Result`s of the
/// event loop travel in registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

impl Error {
    /// An error with no place yet. The message starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), help: None, place: Place::default() }))
    }

    /// Adds advice on how to fix the model.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to fix it, if there is advice.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Where and when it went wrong.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// Keeps the first line given, which is the innermost.
    #[cold]
    pub(crate) fn on_line(mut self, line: Line) -> Self {
        self.0.place.line.get_or_insert(line.0);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Ties a failure to the line of the model that caused it.
pub trait AtLine {
    /// Names `line` in the error, unless it already has one.
    #[must_use]
    fn line(self, line: u32) -> Self;
}

impl<T> AtLine for Result<T> {
    #[inline(always)]
    fn line(self, line: u32) -> Self {
        self.map_err(|error| error.on_line(Line(line)))
    }
}
