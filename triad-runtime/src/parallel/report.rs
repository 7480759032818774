//! What each worker tells all the others after a window. From that they all draw one conclusion.

use super::journal::{Moment, Record};
use crate::Error;
use crate::engine::Rounding;
use crate::observe::Tallies;

/// What a worker wants of all. The later ones overrule the earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wish {
    #[default]
    GoOn,
    /// To hear the leader's verdict on who owns what, once the workers are level.
    Review,
    /// To end with partial results, once they are level.
    Interrupt,
    /// The same without waiting.
    InterruptNow,
    /// To drop the run, whose outcome only one worker can tell: it may have passed a limit on the
    /// whole, or its output cannot be written.
    Abandon,
}
crate::packed!(enum Wish: GoOn(), Review(), Interrupt(), InterruptNow(), Abandon());

#[derive(Clone, Default)]
pub(super) struct Report {
    /// The time of the latest event that has run.
    pub now: u64,
    /// Nothing that is pending or posted is due before this.
    pub next: u64,
    /// The time of an error.
    pub failure: Option<u64>,
    pub wish: Wish,
    pub events: u64,
    pub dropped: u64,
    pub pending: u64,
    pub rounding: Rounding,
    /// Nanoseconds of work since the last exchange.
    pub busy: u64,
}
crate::packed!(Report: now, next, failure, wish, events, dropped, pending, rounding, busy);

impl Report {
    /// The report of two workers together. `busy` is that of the slower.
    pub fn and(mut self, other: &Self) -> Self {
        self.rounding.absorb(&other.rounding);
        Self {
            now: self.now.max(other.now),
            next: self.next.min(other.next),
            failure: self.failure.into_iter().chain(other.failure).min(),
            wish: self.wish.max(other.wish),
            events: self.events + other.events,
            dropped: self.dropped + other.dropped,
            pending: self.pending + other.pending,
            rounding: self.rounding,
            busy: self.busy.max(other.busy),
        }
    }

    /// Whether all that has run comes before all that has not, as in a sequential run between two
    /// instants. A worker that has broken off its window spoils that.
    pub fn is_level(&self) -> bool {
        self.next > self.now
    }
}

/// What a worker tells the leader alone.
#[derive(Default)]
pub(super) struct News {
    pub records: Vec<(Moment, Record)>,
    pub failure: Option<(Moment, Error)>,
    /// All workers send equally many.
    pub tallies: Vec<Tallies>,
}
crate::packed!(News: records, failure, tallies);
