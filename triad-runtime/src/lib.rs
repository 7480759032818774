//! What compiled Triad models link against.
#![forbid(unsafe_code)]

mod error;
pub mod queue;

pub use error::{AtLine, Error, Line, Place, Result};

/// Triad's `string`: 16 bytes, cheap to copy, and held inline when short.
pub type Text = ecow::EcoString;
