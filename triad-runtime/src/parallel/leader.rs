//! What worker 0 does besides running its nodes.

use super::balance::Balance;
use super::journal::{Backlog, Moment};
use super::layout::{Assignment, Layout};
use super::moves::Verdict;
use super::report::{News, Report, Wish};
use super::window::Parting;
use super::{Policy, Spread};
use crate::engine::{NEVER, Shard};
use crate::{Error, Result, Run, World};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Output waits for the end of its instant. Past this much, one worker can do better.
const MOST_WAITING: usize = 256 << 20;
const FLUSH_EVERY: Duration = Duration::from_millis(20);
/// A restless run is reviewed after so many windows, and gathered after so many moves.
const RESTLESS: (u64, u64) = (5, 7);

pub(super) struct Leader<'l> {
    /// `None` if the nodes cannot be split.
    layout: Option<&'l Layout>,
    policy: Policy,
    /// The first verdict, until it is given.
    opening: Option<Arc<Assignment>>,
    balance: Balance,
    spread: &'l mut Spread,
    /// The count of windows at the latest review.
    reviewed: u64,
    backlog: Backlog,
    flushed: Instant,
    /// The output of all the events before this time has been written, and no other.
    written_before: u64,
    /// The earliest first.
    failures: Vec<(Moment, Error)>,
    unwritten: Option<Error>,
}

impl<'l> Leader<'l> {
    pub fn new(
        layout: Option<&'l Layout>,
        opening: Arc<Assignment>,
        balance: Balance,
        spread: &'l mut Spread,
        world: &World,
    ) -> Self {
        Self {
            layout,
            policy: world.options.workers.policy,
            opening: Some(opening),
            balance,
            reviewed: spread.windows,
            spread,
            backlog: Backlog::default(),
            flushed: Instant::now(),
            written_before: if world.events == 0 { 0 } else { world.now + 1 },
            failures: Vec::new(),
            unwritten: None,
        }
    }

    pub fn hear(&mut self, news: Vec<News>, world: &mut World) {
        let mut all_tallies = Vec::new();
        for (worker, News { records, failure, tallies }) in news.into_iter().enumerate() {
            self.backlog.add(worker, records);
            self.failures.extend(failure);
            if worker == 0 {
                all_tallies = tallies;
            } else {
                all_tallies.iter_mut().zip(tallies).for_each(|(all, own)| all.merge(own));
            }
        }
        self.failures.sort_by_key(|failure| failure.0);
        all_tallies.into_iter().for_each(|tallies| world.observers.absorb(tallies, world.clock));
    }

    pub fn pace(&mut self, reports: &[Report], all: &Report, is_window: bool) {
        self.spread.windows += u64::from(is_window);
        self.balance.note(reports, all, is_window);
    }

    /// Writes out what no worker can come before any more.
    pub fn write(&mut self, all: &Report, world: &mut World) {
        let past_failure = self.failures.first().map(|&((time, node), _)| (time, node + 1));
        let end = past_failure.unwrap_or((NEVER, 0)).min((all.next, 0));
        self.written_before = self.written_before.max(end.0);
        if self.unwritten.is_none() {
            let mut written = self.backlog.write(end, world);
            if !world.printer.buffer.is_empty() && self.flushed.elapsed() > FLUSH_EVERY {
                (written, self.flushed) = (written.and(world.printer.flush()), Instant::now());
            }
            self.unwritten = written.err();
        }
    }

    pub fn wish(&self) -> Wish {
        let wants_review = match self.policy {
            _ if self.layout.is_none() => true,
            Policy::Restless => self.spread.windows >= self.reviewed + RESTLESS.0,
            Policy::Gainful | Policy::Forced => {
                self.balance.is_losing() || self.balance.is_uneven()
            }
        };
        if self.unwritten.is_some() || self.backlog.bytes > MOST_WAITING {
            Wish::Abandon
        } else if wants_review {
            Wish::Review
        } else {
            Wish::GoOn
        }
    }

    /// `samples` are the nodes that each worker was running at random moments.
    pub fn review(&mut self, samples: Vec<Vec<u32>>) -> Verdict {
        self.reviewed = self.spread.windows;
        if let Some(opening) = self.opening.take() {
            return Verdict::Move(opening);
        }
        let Some(layout) = self.layout else { return Verdict::Gather };
        let owners = if self.policy == Policy::Restless {
            if self.balance.may_gather() && self.spread.moves % RESTLESS.1 == RESTLESS.1 - 1 {
                self.spread.moves += 1;
                return Verdict::Gather;
            }
            Some(layout.shuffle(samples.len(), self.spread.moves))
        } else {
            let owners = self.balance.better_owners(layout, &samples);
            if self.balance.is_losing() {
                return Verdict::Gather;
            }
            owners
        };
        self.spread.moves += u64::from(owners.is_some());
        owners.map_or(Verdict::Stay, |owners| Verdict::Move(Arc::new(layout.assign(owners))))
    }

    /// The outcome of the run, unless it has been gathered and goes on.
    pub fn conclude(
        self,
        parting: Parting,
        shard: &mut dyn Shard,
        until: Option<f64>,
    ) -> Option<Result<Run>> {
        let flushed = shard.world().printer.flush();
        if let Some(error) = self.unwritten.or(flushed.err()) {
            return Some(Err(error));
        }
        let world = shard.world();
        Some(match (parting, &self.failures[..]) {
            (Parting::Gathered, _) => return None,
            (Parting::Failed, [(moment, error), later @ ..])
                if later.iter().all(|it| it.0 > *moment) =>
            {
                Err(error.clone())
            }
            (Parting::Ended(stop), _) if !world.has_coarse_delays() => {
                let statistics = std::mem::take(&mut world.observers).concluded(world);
                Ok(world.outcome(stop, statistics))
            }
            _ => {
                self.spread.reason = Some("it came near a limit");
                repeat_alone(shard, self.written_before, until)
            }
        })
    }
}

/// Runs a gathered run to its end. Its counts are exact, but not what an error about them would
/// blame, so that is found by running it again.
pub(super) fn finish_gathered(
    shard: &mut dyn Shard,
    outcome: Result<Run>,
    until: Option<f64>,
) -> Result<Run> {
    if outcome.is_err() && shard.is_at_limit() {
        repeat_alone(shard, NEVER, until)
    } else {
        outcome
    }
}

/// Makes the run again on one worker, writing nothing for the events before `written_before`.
///
/// Whether a limit on the whole run is passed, and in which event, depends on the order of all
/// events. That is rare, so it is found out in this way and costs other runs nothing.
fn repeat_alone(shard: &mut dyn Shard, written_before: u64, until: Option<f64>) -> Result<Run> {
    shard.restart()?;
    let world = shard.world();
    let (printer, tracer) = (world.printer.silence(), world.tracer.take());
    let last = until.and_then(|time| world.clock.ticks(time)).unwrap_or(NEVER).min(NEVER - 1);
    let silent = shard.begin().and_then(|()| match written_before.checked_sub(1) {
        Some(written) => shard.advance(written.min(last), u64::MAX).map_err(|it| shard.place(it)),
        None => Ok(false),
    });
    let world = shard.world();
    (world.printer, world.tracer, world.alarm) = (printer, tracer, 0);
    silent.and_then(|_| shard.finish(until))
}
