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
    /// Which of an experiment's runs, as in "replication 3 with rate=0.9".
    pub run: Option<String>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The model did something that has no meaning.
    Model,
    /// The model was given a bad option or parameter.
    Usage,
    /// Whoever read the model's output has stopped reading.
    OutputClosed,
    /// A `simulate` was interrupted, so the design around it must not go on.
    Interrupted,
}

#[derive(Clone, PartialEq)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Place,
}

/// A fault in a model that depends on a value, or in how the model is run.
///
/// `Display` gives one line: the file and line, the message, the node, the event and the time.
/// `Debug`, which `unwrap` and `main` show, adds the advice.
// One pointer wide, so that the `Result`s of the event loop travel in registers.
#[derive(Clone, PartialEq)]
pub struct Error(Box<Details>);

impl Error {
    /// An error with no place yet. The message starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        let (kind, message) = (ErrorKind::Model, message.into());
        Self(Box::new(Details { kind, message, help: None, place: Place::default() }))
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(message).with_kind(ErrorKind::Usage)
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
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
        self.0.place.line = self.0.place.line.or((line.0 > 0).then_some(line.0));
        self
    }

    #[cold]
    pub(crate) fn in_event(mut self, event: &'static str) -> Self {
        self.0.place.event.get_or_insert(event);
        self
    }

    pub(crate) fn at(mut self, node: Option<&str>, time: f64) -> Self {
        let place = &mut self.0.place;
        if place.time.is_none() {
            (place.node, place.time) = (node.map(String::from), Some(time));
        }
        self
    }

    #[cfg(feature = "experiments")]
    pub(crate) fn in_run(mut self, run: Option<String>) -> Self {
        self.0.place.run = run;
        self
    }

    /// Turns the line among all files into a file and a line of it.
    pub(crate) fn in_files(mut self, files: &[(&'static str, u32)]) -> Self {
        let place = &mut self.0.place;
        if let (None, Some(line)) = (place.file, place.line)
            && let Some(&(name, before)) = files.iter().rfind(|file| file.1 < line)
        {
            (place.file, place.line) = (Some(name), Some(line - before));
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Place { file: Some(file), line: Some(line), .. } = self.place() {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(self.message())?;
        self.place().notes().try_for_each(|note| write!(f, " ({note})"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")?;
        self.help().map_or(Ok(()), |help| write!(f, "\nhelp: {help}"))
    }
}

impl Place {
    /// The moment and the run, as far as they are known.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        self.moment().into_iter().chain(self.run.as_ref().map(|run| format!("in {run}")))
    }

    /// As in "in event `Tick` of node `A` at time 2.5", if the error happened during a run.
    pub fn moment(&self) -> Option<String> {
        let event = match self.event {
            None => "on".to_owned(),
            Some("initial") => "in `initial` of".to_owned(),
            Some("input") => "in the input event of".to_owned(),
            Some(name) => format!("in event `{name}` of"),
        };
        let node = self.node.as_ref().map(|node| format!("{event} node `{node}` "));
        Some(format!("{}at time {}", node.unwrap_or_default(), crate::text::to_str(&self.time?)))
    }
}

/// A failed `assert`, or a function that reached its end without a result.
#[cold]
pub fn fail<T>(message: &str, line: Line) -> Result<T> {
    Err(Error::new(message).on_line(line))
}

impl std::error::Error for Error {}

/// Ties a failure to the line of the model that caused it.
pub trait AtLine {
    /// Names `line` in the error, unless it already has one.
    #[must_use]
    fn line(self, line: u32) -> Self;

    /// Names the event that was running.
    #[must_use]
    fn during(self, event: &'static str) -> Self;
}

impl<T> AtLine for Result<T> {
    #[inline(always)]
    fn line(self, line: u32) -> Self {
        self.map_err(|error| error.on_line(Line(line)))
    }

    #[inline(always)]
    fn during(self, event: &'static str) -> Self {
        self.map_err(|error| error.in_event(event))
    }
}

crate::packed!(Error: 0);
crate::packed!(Details: kind, message, help, place);
crate::packed!(Place: file, line, node, event, time, run);
crate::packed!(enum ErrorKind: Model(), Usage(), OutputClosed(), Interrupted());
