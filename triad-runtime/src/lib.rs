//! What compiled Triad models link against.
#![forbid(unsafe_code)]

mod error;
#[cfg(feature = "source")]
pub mod source;

pub use error::{AtLine, Error, Line, Place, Result};

/// Triad's `string`: 16 bytes, cheap to copy, and held inline when short.
pub type Text = ecow::EcoString;
