//! Running on one thread while measuring whether more would gain.
//!
//! It pauses only where the event loop looks up from its work anyway.

use super::balance::Costs;
use crate::Result;
use crate::engine::{ATTENTION_SPAN, NEVER, Shard};
use std::time::Instant;

// Rough costs in nanoseconds. They decide only when a split is tried.
/// Of moving a pending event.
const PER_EVENT: f64 = 15.0;
/// Of a node, for each thread.
const PER_NODE: f64 = 20.0;
/// Of looking at a link.
const PER_LINK: f64 = 20.0;
/// Of starting a thread.
const PER_THREAD: f64 = 1e5;
/// The least work in a window for which a thread is worth its exchanges.
const WORK_PER_THREAD: f64 = 15e3;
/// How long speeds are measured for.
const MEASURE: f64 = 1.5e6;

/// What is left of the run must be so many times the cost of moving all its nodes. A split that
/// turns out badly costs two such moves and an allowance of one more.
const PAYBACK: f64 = 16.0;
/// After a split that has not gained, the run goes on alone for so many times what that has cost.
const PENANCE: f64 = 40.0;

pub(super) struct Trial {
    last: u64,
    started: Instant,
    /// The nanoseconds since the start before which no split is tried.
    not_before: f64,
    /// The nanoseconds and the events between the latest pauses.
    strides: Vec<(f64, u64)>,
}

impl Trial {
    /// For a run whose last tick is `last`.
    pub fn new(last: u64) -> Self {
        Self { last, started: Instant::now(), not_before: MEASURE, strides: Vec::new() }
    }

    fn elapsed(&self) -> f64 {
        self.started.elapsed().as_nanos() as f64
    }

    /// Runs to the next pause, and says whether that came before the events due by `limit` ran out.
    /// Gives `None` if the run is interrupted.
    fn step(&self, shard: &mut dyn Shard, limit: u64) -> Result<Option<bool>> {
        let next = shard.world().events + 1;
        let pause = next.next_power_of_two().min(next.next_multiple_of(ATTENTION_SPAN));
        let is_paused = shard.advance(limit.min(self.last), pause).map_err(|it| shard.place(it))?;
        Ok((!shard.world().is_interrupted()).then_some(is_paused))
    }

    /// Runs until enough seems to be left for a split to pay. Gives `None` if the run ends first.
    pub fn wait(&mut self, shard: &mut dyn Shard, threads: usize) -> Result<Option<Costs>> {
        let (mut latest, mut first) = ((self.elapsed(), shard.world().events), None);
        self.strides.clear();
        while self.step(shard, NEVER)? == Some(true) {
            let (elapsed, pending, world) = (self.elapsed(), shard.pending(), shard.world());
            if self.strides.len() == 64 {
                self.strides.drain(..32);
            }
            self.strides.push((elapsed - latest.0, world.events - latest.1));
            latest = (elapsed, world.events);

            let (since, from) = *first.get_or_insert((elapsed, world.now));
            let left = match world.now - from {
                ticks if ticks == 0 || self.last == NEVER - 1 => elapsed,
                ticks => (elapsed - since) / ticks as f64 * (self.last - world.now) as f64,
            };
            let moving = pending as f64 * PER_EVENT
                + world.network.links().len() as f64 * PER_LINK
                + threads as f64 * (PER_THREAD + world.placements.len() as f64 * PER_NODE);
            // The end time may lie far beyond the last event, so the past must justify some of it.
            if elapsed > self.not_before.max(moving / 2.0) && left > PAYBACK * moving {
                let allowance = Some(moving.max(MEASURE).max(elapsed / 100.0));
                return Ok(Some(Costs { event: self.pace(), moving, allowance }));
            }
        }
        Ok(None)
    }

    /// The nanoseconds of the median event, which the sorting of a new queue does not distort.
    fn pace(&mut self) -> f64 {
        let pace = |&(time, events): &(f64, u64)| time / events as f64;
        self.strides.sort_by(|a, b| pace(a).total_cmp(&pace(b)));
        let mut left = self.strides.iter().map(|stride| stride.1).sum::<u64>() / 2;
        let is_median = |stride: &&(f64, u64)| {
            left = left.saturating_sub(stride.1);
            left == 0
        };
        self.strides.iter().find(is_median).map_or(f64::INFINITY, pace)
    }

    /// Runs windows as workers would, and says how many threads those can keep busy.
    pub fn useful_threads(&self, shard: &mut dyn Shard, lookahead: u64) -> Result<usize> {
        let (started, mut windows) = (self.elapsed(), 0_u32);
        let mut limit = shard.world().now.saturating_add(lookahead - 1);
        while self.elapsed() - started < MEASURE && windows < 64 {
            match self.step(shard, limit)? {
                Some(true) => {}
                Some(false) if limit < self.last => {
                    (limit, windows) =
                        (shard.earliest().saturating_add(lookahead - 1), windows + 1);
                }
                _ => return Ok(0),
            }
        }
        Ok(((self.elapsed() - started) / f64::from(windows.max(1)) / WORK_PER_THREAD) as usize)
    }

    /// Runs to the end of the present instant, and says whether the run is to go on.
    pub fn end_instant(&self, shard: &mut dyn Shard) -> Result<bool> {
        let now = shard.world().now;
        loop {
            match self.step(shard, now)? {
                Some(true) => {}
                outcome => return Ok(outcome.is_some()),
            }
        }
    }

    /// Puts off the next try, after one that has cost so many nanoseconds.
    pub fn put_off(&mut self, cost: f64) {
        self.not_before = 2.0 * self.elapsed() + PENANCE * cost;
    }
}
