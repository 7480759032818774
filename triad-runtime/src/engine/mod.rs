//! Running a model: the clock, the event loop, and what an event can do.
//!
//! [`World`] is all that does not depend on the model's types, and is compiled once. [`Context`]
//! adds the event queue, and [`Simulation`] the routines' state and the loop. Each event is given
//! a [`Turn`].

mod alarm;
mod border;
mod clock;
mod context;
mod event_loop;
mod guards;
mod monitor;
mod options;
mod output;
mod ports;
mod program;
#[cfg(feature = "mpi")]
mod rank;
mod setup;
mod shard;
mod simulation;
mod timer;
mod trace;
mod turn;
mod watching;
mod world;

pub use clock::Clock;
pub(crate) use clock::{NEVER, Rounding};
pub use context::Context;
pub(crate) use event_loop::{ATTENTION_SPAN, HOPELESSLY_COARSE};
#[cfg(feature = "recursion")]
pub use guards::nested;
pub use guards::{Passes, loop_step};
pub use monitor::Monitor;
pub use options::Options;
pub use output::Output;
#[cfg(feature = "experiments")]
pub(crate) use output::{FLUSH_FROM, Printer, unwritten};
pub(crate) use ports::positions;
pub use ports::{Port, Ports, one};
pub use program::{Message, Pending, Placement, Program, Routine, add_instance, prefetch};
pub use setup::Setup;
pub(crate) use shard::Shard;
pub use simulation::{Run, Simulation, Stop};
pub use timer::{KeyedTimer, Timer};
pub(crate) use trace::Traced;
pub use trace::{Trace, TraceFilter, TraceRecord, TracedMessage};
pub use turn::Turn;
pub use world::World;
