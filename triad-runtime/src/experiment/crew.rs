//! The threads of this process, and what their runs produce, in the order of the runs.

use super::Progress;
use super::board::Chunk;
use super::worker::Plan;
use crate::parallel::{STACK_BYTES, Spread};
use crate::{Error, Result, Run};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const WATCH_EVERY: Duration = Duration::from_millis(20);
/// How long interrupted runs have to end.
const GRACE: Duration = Duration::from_secs(2);
/// How much longer a run has that may have been waiting for its turn to write.
const TURN_GRACE: Duration = Duration::from_millis(100);

/// The next part of a run's output, and then how it ended.
#[derive(Default)]
pub struct Delivery {
    pub run: u64,
    pub chunks: Vec<Chunk>,
    pub outcome: Option<Result<Option<Run>>>,
}
crate::packed!(Delivery: run, chunks, outcome);

/// Where the runs are made.
pub trait Source {
    /// Waits only briefly, and so may deliver nothing. Gives `None` after the last run.
    fn next(&mut self) -> Result<Option<Delivery>>;

    /// Starts no more runs, and asks those under way to end.
    fn interrupt(&mut self);

    fn progress(&self) -> Progress;
}

/// Releases the threads however the experiment ends. They are not waited for: a later run that is
/// stuck must not hold up an earlier one's error.
pub struct Crew {
    plan: Arc<Plan>,
    /// After an interrupt: when the front run is given up.
    deadline: Option<Instant>,
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.plan.board.interrupt();
        self.plan.board.abandon(u64::MAX);
    }
}

impl Crew {
    pub fn start(plan: Arc<Plan>, threads: usize) -> Result<Self> {
        let pool =
            rayon_core::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool
            .build()
            .map_err(|cause| Error::usage(format!("cannot start {threads} threads: {cause}")))?;
        let shared = plan.clone();
        pool.spawn_broadcast(move |_| shared.work());
        Ok(Self { plan, deadline: None })
    }

    pub fn spread(&self) -> Option<Spread> {
        self.plan.board.spread()
    }
}

impl Source for Crew {
    fn next(&mut self) -> Result<Option<Delivery>> {
        let Some((turn, lane)) = self.plan.board.take(WATCH_EVERY) else { return Ok(None) };
        let now = Instant::now();
        if lane.outcome.is_some() {
            self.deadline = self.deadline.map(|it| it.max(now + TURN_GRACE));
        } else if self.deadline.is_some_and(|it| now > it) {
            self.plan.board.abandon(turn + 1);
            self.deadline = Some(now + TURN_GRACE);
        }
        let outcome = lane.outcome.map(|it| it.unwrap_or_else(|it| std::panic::resume_unwind(it)));
        Ok(Some(Delivery { run: self.plan.run_of(turn), chunks: lane.chunks, outcome }))
    }

    fn interrupt(&mut self) {
        self.plan.board.interrupt();
        self.deadline.get_or_insert(Instant::now() + GRACE);
    }

    fn progress(&self) -> Progress {
        self.plan.board.progress()
    }
}
