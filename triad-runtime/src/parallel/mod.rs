//! One run on several threads or processes, with the answer that one thread would give.
//!
//! Each *worker* owns some of the nodes and runs them on the ordinary event loop. No message
//! between workers takes less than the *lookahead*, so all can run a window of that length before
//! they exchange what they have sent. Worker 0 is the *leader*: it writes the output, and says who
//! owns what. Wall time steers it, but nothing that it decides can change the answer.
//!
//! | File | Job |
//! |---|---|
//! | `bounds.rs`, `reach.rs` | whom each node can send to, and how soon |
//! | `layout.rs` | groups of nodes that stay together, and their owners |
//! | `window.rs`, `report.rs`, `moves.rs` | the protocol, which all workers run alike |
//! | `leader.rs`, `journal.rs`, `balance.rs` | output in order, and when to move or gather groups |
//! | `solo.rs`, `trial.rs` | a run that starts on one thread, and splits if that should gain |
//! | `ranks.rs` | a run that is split from its start, over processes |
//! | `transport.rs`, `threads.rs`, `cluster.rs`, `pack.rs` | carrying letters |
//!
//! None of this is generic. All that knows the model's types is in `engine/shard.rs`.

mod balance;
mod bounds;
#[cfg(feature = "mpi")]
mod cluster;
mod journal;
mod layout;
mod leader;
mod moves;
mod pack;
#[cfg(feature = "mpi")]
mod ranks;
mod reach;
mod report;
mod solo;
mod threads;
mod transport;
mod trial;
mod window;

pub use bounds::Bounds;
#[cfg(feature = "mpi")]
pub(crate) use cluster::{Cluster, Membership, Notice};
pub(crate) use journal::Journal;
pub(crate) use layout::Owners;
pub use pack::Pack;
pub use reach::{Route, Sends};
pub(crate) use transport::Letter;

use crate::engine::Shard;
use crate::{Placement, Program, Result, Run, Simulation};
use std::fmt;

/// Several times a main thread's, as a design's body runs on one too. Only the part in use takes
/// memory.
pub(crate) const STACK_BYTES: usize = 64 << 20;
pub(crate) const MAX_THREADS: usize = 1024;

/// What generated code adds to a program whose runs may be split.
pub trait Divisible: Program<Event: Pack, Message: Pack, Port: Pack> + Pack {
    /// Declares each `out` that the instance's events may reach from now on.
    fn sends(&self, at: Placement, sends: &mut Sends);

    /// Moves an instance to another program, and gives its index there.
    fn transfer(&mut self, at: Placement, to: &mut Self) -> usize;
}

/// The body of [`Divisible::transfer`] for one routine.
pub fn transfer<R: Default>(instance: &mut R, to: &mut Vec<R>) -> usize {
    to.push(std::mem::take(instance));
    to.len() - 1
}

/// Whether a program's runs may be split. If not, no code for that is compiled.
pub enum Splitting<P: Program> {
    /// They may not, for this reason.
    Never(&'static str),
    /// They may, and this makes one.
    Possible(fn(&mut Simulation<P>, Option<f64>) -> Result<Run>),
}

impl<P: Divisible> Splitting<P> {
    /// For a program that can be divided.
    pub const fn possible() -> Self {
        Self::Possible(|simulation, until| run(simulation, until))
    }
}

/// Takes a run from before its `initial` sections to its end.
fn run(shard: &mut dyn Shard, until: Option<f64>) -> Result<Run> {
    #[cfg(feature = "mpi")]
    if let Some(cluster) = shard.world().options.workers.cluster.clone() {
        return ranks::run(shard, until, &cluster);
    }
    solo::run(shard, until)
}

/// What one run may be spread over. The default is the caller's thread alone.
#[derive(Clone, Debug)]
pub struct Workers {
    pub(crate) threads: usize,
    pub(crate) policy: Policy,
    #[cfg(feature = "mpi")]
    pub(crate) cluster: Option<std::sync::Arc<Cluster>>,
}

impl Workers {
    /// Up to so many threads, for as long as they make the run faster.
    pub fn threads(threads: usize) -> Self {
        Self {
            threads: threads.clamp(1, MAX_THREADS),
            policy: Policy::Gainful,
            #[cfg(feature = "mpi")]
            cluster: None,
        }
    }

    /// Whether they are processes.
    pub(crate) fn has_ranks(&self) -> bool {
        #[cfg(feature = "mpi")]
        return self.cluster.is_some();
        #[cfg(not(feature = "mpi"))]
        false
    }

    /// Splits every run that can be split, whether or not that gains. A `restless` one also keeps
    /// moving its nodes and cutting its windows short. This is for tests.
    #[doc(hidden)]
    #[must_use]
    pub fn forced(mut self, restless: bool) -> Self {
        self.policy = if restless { Policy::Restless } else { Policy::Forced };
        self
    }
}

impl Default for Workers {
    fn default() -> Self {
        Self::threads(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Gainful,
    Forced,
    Restless,
}

/// How a run was spread, for the summary line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spread {
    /// The most that it had, and what they were. 0 if it was never split.
    pub workers: (usize, &'static str),
    pub windows: u64,
    pub moves: u64,
    /// Why it ended on one worker, if it did.
    pub reason: Option<&'static str>,
}

impl Spread {
    pub fn sequential(reason: &'static str) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { workers: (count, kind), windows, moves, reason } = *self;
        if count > 0 {
            let plural = |count| if count == 1 { "" } else { "s" };
            let (s, t) = (plural(windows), plural(moves));
            write!(f, "split over {count} {kind} ({windows} window{s}, {moves} move{t})")?;
        }
        let then = if count > 0 { " and then " } else { "" };
        reason.map_or(Ok(()), |reason| write!(f, "{then}sequential ({reason})"))
    }
}
