//! What a model prints.

use crate::{Error, ErrorKind, Result};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

pub(crate) const FLUSH_FROM: usize = 1 << 16;

/// Where `print` writes.
#[derive(Clone, Default)]
pub enum Output {
    /// Standard output.
    #[default]
    Stdout,
    /// Memory, for [`Simulation::take_output`](crate::Simulation::take_output).
    Capture,
    /// Nowhere.
    Discard,
    /// To a function, some whole lines at a time. Its error ends the run.
    Custom(Arc<Reader>),
}

type Reader = dyn Fn(&str) -> io::Result<()> + Send + Sync;

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "Stdout",
            Self::Capture => "Capture",
            Self::Discard => "Discard",
            Self::Custom(_) => "Custom",
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct Printer {
    pub output: Output,
    pub buffer: String,
    /// Whether each line goes out at once, to keep its place among those of a trace.
    pub is_eager: bool,
}

impl Printer {
    pub fn new(output: Output) -> Self {
        Self { output, ..Self::default() }
    }

    /// Discards all from now on, and gives the printer as it was.
    pub fn silence(&mut self) -> Self {
        std::mem::replace(self, Self::new(Output::Discard))
    }

    pub fn end_line(&mut self) -> Result {
        self.buffer.push('\n');
        if self.buffer.len() < FLUSH_FROM && !self.is_eager { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result {
        let written = match &self.output {
            Output::Capture => return Ok(()),
            _ if self.buffer.is_empty() => Ok(()),
            Output::Stdout => io::stdout().write_all(self.buffer.as_bytes()),
            Output::Custom(read) => read(&self.buffer),
            Output::Discard => Ok(()),
        };
        self.buffer.clear();
        written.map_err(unwritten)
    }
}

pub(crate) fn unwritten(cause: io::Error) -> Error {
    let error = Error::new(format!("cannot write the output: {cause}"));
    if cause.kind() == io::ErrorKind::BrokenPipe {
        error.with_kind(ErrorKind::OutputClosed)
    } else {
        error
    }
}
