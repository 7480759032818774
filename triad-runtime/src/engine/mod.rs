//! Running a model: the clock, the event loop, and what an event can do.
//!
//! [`World`] is all that does not depend on the model's types, and is compiled once. [`Context`]
//! adds the event queue, and [`Simulation`] the routines' state and the loop.

mod clock;
mod context;
mod event_loop;
mod guards;
mod options;
mod output;
mod ports;
mod program;
mod setup;
mod simulation;
mod timer;
mod world;

pub use clock::Clock;
pub use context::Context;
#[cfg(feature = "recursion")]
pub use guards::nested;
pub use guards::{Passes, loop_step};
pub use options::Options;
pub use output::Output;
#[cfg(feature = "cli")]
pub(crate) use output::unwritten;
pub(crate) use ports::positions;
pub use ports::{Port, Ports, one};
pub use program::{Message, Pending, Placement, Program, Routine, add_instance, prefetch};
pub use setup::Setup;
pub use simulation::{Run, Simulation, Stop};
pub use timer::{KeyedTimer, Timer};
pub use world::World;
