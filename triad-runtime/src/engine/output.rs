//! What a model prints.

use crate::{Error, ErrorKind, Result};
use std::io::{self, Write};

const FLUSH_FROM: usize = 1 << 16;

/// Where `print` writes.
#[derive(Clone, Debug, Default)]
pub enum Output {
    /// Standard output.
    #[default]
    Stdout,
    /// Memory, for [`Simulation::take_output`](crate::Simulation::take_output).
    Capture,
    /// Nowhere.
    Discard,
}

#[derive(Clone, Default)]
pub(crate) struct Printer {
    pub output: Output,
    pub buffer: String,
}

impl Printer {
    pub fn end_line(&mut self) -> Result {
        self.buffer.push('\n');
        if self.buffer.len() < FLUSH_FROM { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result {
        let written = match self.output {
            Output::Capture => return Ok(()),
            Output::Stdout if !self.buffer.is_empty() => {
                io::stdout().write_all(self.buffer.as_bytes())
            }
            Output::Stdout | Output::Discard => Ok(()),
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
