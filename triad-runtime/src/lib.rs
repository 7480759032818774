//! What compiled Triad models link against.
#![forbid(unsafe_code)]

mod error;
#[cfg(feature = "source")]
pub mod source;
#[cfg(feature = "tables")]
mod files;
pub mod math;
pub mod random;
pub mod text;
mod value;
pub mod graph;
pub mod network;
pub mod queue;

pub use error::{AtLine, Error, Line, Place, Result};
#[cfg(feature = "tables")]
pub use files::{Cells, Files, FromCell, Row};
pub use math::Integer;
pub use random::Stream;
pub use value::{Array, Key, List, Map, NoType, Piece, Set, TextBuilder, TextSink, Value};

/// Triad's `string`: 16 bytes, cheap to copy, and held inline when short.
pub type Text = ecow::EcoString;
