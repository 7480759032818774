//! What compiled Triad models link against.
//!
//! A Rust program that embeds a model needs [`Model`], [`Simulation`] and the value types, and
//! `Experiment` for replications and sweeps. The rest is called by generated code.
#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
pub mod cli;
mod engine;
mod error;
#[cfg(feature = "experiments")]
pub mod experiment;
#[cfg(feature = "tables")]
mod files;
pub mod graph;
pub mod math;
pub mod network;
mod observe;
pub mod parallel;
pub mod queue;
pub mod random;
mod scenario;
mod settings;
#[cfg(feature = "source")]
pub mod source;
pub mod text;
mod value;

pub use engine::*;
pub use error::{AtLine, Error, ErrorKind, Line, Place, Result, fail};
#[cfg(feature = "experiments")]
pub use experiment::Experiment;
#[cfg(feature = "tables")]
pub use files::{Cells, Files, FromCell, Row};
pub use graph::{End, Index, Names, Nodes};
pub use math::Integer;
pub use observe::*;
pub use parallel::Workers;
pub use random::Stream;
pub use scenario::{Entry, Model, Parameter, Scenario};
pub use settings::{Setting, Settings};
pub use value::{
    Array, Key, List, Map, NoType, Piece, Set, TextBuilder, TextSink, Value, constant, or_else,
};

/// Triad's `string`: 16 bytes, cheap to copy, and held inline when short.
pub type Text = ecow::EcoString;

/// The traits whose methods generated code calls.
pub mod prelude {
    pub use crate::{AtLine as _, Integer as _, Message as _, Model as _};
}
