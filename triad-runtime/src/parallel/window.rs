//! The protocol: run a window, exchange letters, and agree on the next window.

use super::journal::Journal;
use super::layout::Assignment;
use super::leader::Leader;
use super::report::{News, Report, Wish};
use super::transport::Transport;
use super::{Policy, balance::Sampler};
use crate::engine::{HOPELESSLY_COARSE, NEVER, Shard};
use crate::{Error, Monitor, Result, Stop};
use std::mem::{replace, take};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A window is broken off after this long, so that errors and interrupts are heard of.
const LONGEST_WINDOW: Duration = Duration::from_millis(80);
/// Or when it has written this much.
const MOST_WRITTEN: usize = 4 << 20;
/// How long an interrupted run waits for its workers to be level.
const GRACE: Duration = Duration::from_millis(300);

/// How the workers parted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parting {
    /// The run is over, and the leader has its statistics.
    Ended(Stop),
    /// The leader has all the nodes, and goes on alone.
    Gathered,
    /// The leader has the first error, and has written all that comes before it.
    Failed,
    /// See [`Wish::Abandon`].
    Abandoned,
}

pub(super) struct Worker<'w, 'l> {
    pub shard: &'w mut dyn Shard,
    pub transport: &'w mut dyn Transport,
    pub leader: Option<&'w mut Leader<'l>>,
    pub assignment: Arc<Assignment>,
    pub sampler: Sampler,
    pub news: News,
    /// The end time.
    until: Option<u64>,
    /// The limit for the whole run.
    max_pending: u64,
    monitor: Option<Arc<Monitor>>,
    interrupted: Option<Instant>,
    failure: Option<u64>,
    is_doubtful: bool,
    /// The time of the earliest message posted in this window.
    posted: u64,
    /// The most ticks of a window, which keeps one with a long lookahead short enough.
    span: u64,
    exchanged: Instant,
}

impl<'w, 'l> Worker<'w, 'l> {
    /// `assignment` says what each worker has at present.
    pub fn new(
        shard: &'w mut dyn Shard,
        transport: &'w mut dyn Transport,
        leader: Option<&'w mut Leader<'l>>,
        assignment: Arc<Assignment>,
        until: Option<u64>,
    ) -> Self {
        let options = &shard.world().options;
        let (max_pending, monitor) =
            (options.max_pending.min(i64::MAX as u64), options.monitor.clone());
        let sampler = Sampler::new(options.workers.policy);
        let (news, interrupted, failure, is_doubtful) = Default::default();
        let (span, exchanged) = (u64::MAX, Instant::now());
        Self {
            shard,
            transport,
            leader,
            assignment,
            sampler,
            news,
            until,
            max_pending,
            monitor,
            interrupted,
            failure,
            is_doubtful,
            posted: NEVER,
            span,
            exchanged,
        }
    }

    /// Takes part until the workers part. The leader's counts are then those of the whole run.
    /// A worker that `is_doubtful` has met an error that may not be the first.
    pub fn work(mut self, is_doubtful: bool) -> Result<Parting> {
        self.is_doubtful = is_doubtful;
        let world = self.shard.world();
        let options = world.options.clone();
        // If no worker passes its part of a limit, the whole run is within it.
        world.options.max_instant =
            (options.max_instant / (2 * self.transport.size() as u64)).max(1);
        (world.options.monitor, world.journal) = (None, Some(Box::<Journal>::default()));
        world.observers.share(true);
        self.shard.allow(self.shard.pending(), 0);

        let outcome = self.run();
        let world = self.shard.world();
        (world.options, world.journal, world.alarm) = (options, None, 0);
        world.observers.share(false);
        self.shard.set_foreign(Vec::new(), false);
        let (parting, all) = outcome?;
        if matches!(parting, Parting::Ended(_) | Parting::Gathered) {
            let world = self.shard.world();
            (world.events, world.dropped, world.rounding) = (all.events, all.dropped, all.rounding);
            self.shard.allow(all.pending, self.max_pending.saturating_sub(all.pending));
        }
        Ok(parting)
    }

    fn run(&mut self) -> Result<(Parting, Report)> {
        let last = self.until.unwrap_or(NEVER).min(NEVER - 1);
        let all = self.round(None)?;
        if all.wish == Wish::Abandon {
            return Ok((Parting::Abandoned, all));
        }
        self.review()?;
        let mut all = self.round(None)?;
        self.share_room(&all);
        let mut level_events = all.events;
        loop {
            let clock = self.shard.world().clock;
            if all.wish == Wish::Abandon
                || all.rounding.check(clock, level_events, HOPELESSLY_COARSE).is_err()
            {
                return Ok((Parting::Abandoned, all));
            }
            if let Some(leader) = &mut self.leader {
                leader.write(&all, self.shard.world());
            }
            if let Some(failure) = all.failure {
                if all.next > failure {
                    return Ok((Parting::Failed, all));
                }
            } else if all.is_level() || all.wish == Wish::InterruptNow {
                level_events = all.events;
                self.share_room(&all);
                match self.between_instants(&all, last)? {
                    Some(parting) => {
                        let all = self.round(None)?;
                        let is_sure = all.wish != Wish::Abandon;
                        return Ok((if is_sure { parting } else { Parting::Abandoned }, all));
                    }
                    // Nodes may have moved, and their events with them.
                    None if all.wish == Wish::Review => {
                        all = self.round(None)?;
                        self.share_room(&all);
                        continue;
                    }
                    None => {}
                }
            }
            let limit = self.window_end(&all).min(all.failure.unwrap_or(last));
            all = self.round(Some(limit))?;
        }
    }

    /// Does what needs the workers to be level, and says if they are to part.
    fn between_instants(&mut self, all: &Report, last: u64) -> Result<Option<Parting>> {
        let is_over = all.next > last;
        let (now, stop) = match self.until {
            _ if !is_over => (all.now, (all.wish >= Wish::Interrupt).then_some(Stop::Interrupted)),
            Some(until) if until < NEVER => (until, Some(Stop::Until)),
            _ => (all.now, (all.pending == 0).then_some(Stop::Empty)),
        };
        self.shard.world().now = now;
        self.is_doubtful |= self.shard.catch_up(stop.is_some()).is_err();
        let parting = match stop {
            Some(stop) => Some(Parting::Ended(stop)),
            // What is left lies past the last tick, and one worker can say what that means.
            None if is_over => Some(self.gather()?),
            None if all.wish == Wish::Review => self.review()?,
            None => None,
        };
        let observers = &mut self.shard.world().observers;
        self.news.tallies.extend(observers.take_tallies(parting.is_some()));
        Ok(parting)
    }

    /// A message in hand is not counted, so the parts leave a little over.
    fn share_room(&mut self, all: &Report) {
        let part = self.max_pending.saturating_sub(all.pending) / self.transport.size() as u64;
        self.shard.allow(self.shard.pending(), part.saturating_sub(2));
    }

    fn window_end(&mut self, all: &Report) -> u64 {
        let length = self.span.min(self.assignment.lookahead);
        let end = all.next.saturating_add(length - 1);
        if !all.is_level() {
            self.span = (length / 4).max(1);
            // Those ahead wait for the others.
            return end.min(all.now);
        }
        if u128::from(all.busy) < LONGEST_WINDOW.as_nanos() / 4 {
            self.span = self.span.saturating_mul(2);
        }
        end
    }

    /// Runs the events due by `limit`, if there is one, and exchanges letters.
    fn round(&mut self, limit: Option<u64>) -> Result<Report> {
        let next = match limit {
            _ if self.failure.is_some() || self.is_doubtful => NEVER,
            Some(limit) => self.run_window(limit),
            None => self.shard.earliest(),
        };
        self.sort_mail();
        let (mut letters, posted) = (self.transport.letters(), replace(&mut self.posted, NEVER));
        let pending = self.shard.post(&mut letters) + self.shard.pending();
        // Only a lower bound that the compiler got wrong could make a message late.
        self.is_doubtful |= limit.is_some_and(|limit| posted <= limit);
        let (wish, failure) = (self.wish(), self.failure);
        let world = self.shard.world();
        let report = Report {
            now: world.now,
            next: next.min(posted),
            failure,
            wish,
            events: world.events,
            dropped: world.dropped,
            pending,
            rounding: world.rounding.clone(),
            busy: self.exchanged.elapsed().as_nanos() as u64,
        };
        letters.iter_mut().for_each(|letter| letter.put(report.clone()));
        self.news.records = world.journal().take();
        letters[0].put(take(&mut self.news));

        let mut letters = self.transport.exchange(letters)?;
        self.exchanged = Instant::now();
        self.shard.receive(&mut letters);
        let reports: Vec<Report> = letters.iter_mut().map(|letter| letter.take()).collect();
        let all = reports[1..].iter().fold(reports[0].clone(), Report::and);
        if let Some(leader) = &mut self.leader
            && all.wish != Wish::Abandon
        {
            let news = letters.iter_mut().map(|letter| letter.take()).collect();
            leader.hear(news, self.shard.world());
            leader.pace(&reports, &all, limit.is_some());
            if let Some(monitor) = &self.monitor {
                monitor.show(self.shard.world(), all.events);
            }
        }
        Ok(all)
    }

    /// Gives a time before which nothing is left to run.
    fn run_window(&mut self, limit: u64) -> u64 {
        let is_restless = self.shard.world().options.workers.policy == Policy::Restless;
        let started = self.sampler.resume();
        loop {
            match self.shard.advance(limit, self.sampler.due) {
                Ok(false) => return self.shard.earliest(),
                Ok(true) => {
                    // Now, while it is in the processor's cache.
                    self.sort_mail();
                    let world = self.shard.world();
                    let elapsed = self.sampler.sample(world.node, world.events) - started;
                    if is_restless
                        || elapsed > LONGEST_WINDOW
                        || world.journal().bytes() > MOST_WRITTEN
                    {
                        return world.now;
                    }
                }
                Err(error) => {
                    self.fail(error);
                    return NEVER;
                }
            }
        }
    }

    fn sort_mail(&mut self) {
        let (rank, size) = (self.transport.rank(), self.transport.size());
        self.posted = self.posted.min(self.shard.sort_mail(self.assignment.owners(), rank, size));
    }

    fn fail(&mut self, error: Error) {
        self.is_doubtful |= self.shard.is_at_limit();
        let world = self.shard.world();
        let (now, node) = (world.now, world.node);
        self.is_doubtful |= node >= world.network.node_count();
        // Errors whose places in their instant are unknown get equal moments.
        let is_unknown = self.assignment.is_interleaved && !world.journal().hears_all;
        let moment = if is_unknown { (now, 0) } else { world.journal().reach(now, node) };
        (self.failure, self.news.failure) = (Some(now), Some((moment, self.shard.place(error))));
    }

    fn wish(&mut self) -> Wish {
        let own = if self.is_doubtful {
            Wish::Abandon
        } else if self.monitor.as_ref().is_some_and(|monitor| monitor.is_interrupted()) {
            let since = self.interrupted.get_or_insert_with(Instant::now);
            if since.elapsed() < GRACE { Wish::Interrupt } else { Wish::InterruptNow }
        } else {
            Wish::GoOn
        };
        self.leader.as_ref().map_or(own, |leader| leader.wish().max(own))
    }

    /// Time spent on moving nodes says nothing of their load.
    pub fn restart_clock(&mut self) {
        self.exchanged = Instant::now();
    }
}
