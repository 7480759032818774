//! What compiled Triad models link against.
//!
//! A model comes from the macros of `triad-macros`, or from `triadc`. It is a struct of its
//! parameters:
//!
//! | To | Use |
//! |---|---|
//! | drive a run, send it messages and look inside | [`Model::start`], [`Simulation`] |
//! | run a model or a design to its end | [`Scenario::run`] |
//! | make replications and sweeps | `Experiment` |
//! | capture output, trace events, set limits | [`Options`] |
//! | read and make values | [`Text`], [`Array`], [`List`], [`Set`], [`Map`], [`NoType`] |
//!
//! ```
//! use triad_runtime::Model;
//!
//! triad_macros::include_triad!("../bench/mm1.tri");
//!
//! let mut run = MM1 { rate: 0.5 }.start(1)?;
//! run.run_until(50_000.0)?;
//! let stay = run.statistic("Exit.stay")?.mean().unwrap();
//! assert!((stay - 2.0).abs() < 0.2);
//! # Ok::<(), triad_runtime::Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | For | Default |
//! |---|---|---|
//! | `experiments` | `Experiment` | yes |
//! | `queries` | models that ask about a graph, as with `GetGraphDiameter` | yes |
//! | `tables` | models that call `ReadLines` or `ReadTable` | yes |
//! | `recursion` | models whose functions call themselves | yes |
//! | `cli` | the run options of a generated program | no |
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
#[cfg(feature = "experiments")]
pub mod experiment;
#[cfg(feature = "tables")]
mod files;
#[doc(hidden)]
pub mod graph;
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod network;
mod observe;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod queue;
#[doc(hidden)]
pub mod random;
mod scenario;
mod settings;
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod text;
mod value;

pub use engine::{
    Monitor, Options, Output, Program, Routine, Run, Simulation, Stop, Trace, TraceFilter,
    TraceRecord, TracedMessage,
};
pub use error::{Error, ErrorKind, Place, Result};
#[cfg(feature = "experiments")]
pub use experiment::Experiment;
pub use observe::{Figures, Measure, Statistic, Window};
pub use parallel::Workers;
pub use scenario::{Model, Outcome, Scenario, SimulationOf};
pub use value::{Array, List, Map, NoType, Set, Value};

// Only generated code uses these.
#[cfg(feature = "tables")]
#[doc(hidden)]
pub use files::{Cells, Files, FromCell, Row};
#[doc(hidden)]
pub use {
    engine::*,
    error::{AtLine, Line, fail},
    graph::{End, Index, Names, Nodes},
    math::Integer,
    observe::*,
    random::Stream,
    scenario::{Entry, Parameter},
    settings::{Setting, Settings},
    value::{Key, Piece, TextBuilder, TextSink, constant, or_else},
};

/// Triad's `string`: 16 bytes, cheap to copy, and held inline when short.
pub type Text = ecow::EcoString;

/// The traits whose methods generated code calls.
#[doc(hidden)]
pub mod prelude {
    pub use crate::{AtLine as _, Integer as _, Message as _, Model as _};
}
