//! Why a command stopped, and its exit status.

use super::terminal;
use std::{io, path::Path};

/// The outcome of a step of a command.
pub type Result<T> = std::result::Result<T, Failure>;

/// A reason to stop.
#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: Option<String>,
    help: Option<String>,
}

impl Failure {
    /// The model has errors, which are on the screen already.
    pub const DIAGNOSED: Self = Self { status: 1, message: None, help: None };

    /// The model's program has refused its options, and has said why.
    pub const MISUSED: Self = Self { status: 2, message: None, help: None };

    /// The command was right, but could not be carried out.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..Self::DIAGNOSED }
    }

    /// The command was wrong.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { status: 2, ..Self::new(message) }
    }

    /// Adds what to do next.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> u8 {
        if let Some(message) = &self.message {
            terminal::error(message, self.help.as_deref());
        }
        self.status
    }
}

/// Names the file in an I/O error.
pub trait At<T> {
    /// Fails with "cannot `verb` `path`" and the cause.
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Failure::new(format!("cannot {verb} `{}`: {error}", path.display())))
    }
}
