//! A run of a model, as Rust code drives it.

use super::clock::NEVER;
use super::world::OUTSIDE;
use super::{Context, Program, Routine};
use crate::text::to_str;
use crate::{Error, Line, Result, Statistic};
use std::fmt;

/// A running model, from [`Model::start`](crate::Model::start). It is `Send`, and cloning it
/// branches the run. However a run is cut into steps, the same events happen in the same order.
///
/// After an error in the model the run is over, and every later step gives the same error. Its
/// routines can still be read.
///
/// ```
/// use triad_runtime::Model;
///
/// triad_macros::triad! {
///     routine Till
///       initial integer total endi
///       event (integer coins); total := total + coins ende
///     endrout
///     model Shop def Shop := node Desk; routine(Desk) := Till enddef
/// }
///
/// let mut run = Shop.start(1)?;
/// run.send("Desk", 5)?;
/// let mut branch = run.clone();
/// branch.send("Desk", 2)?;
/// run.run()?;
/// branch.run()?;
/// assert_eq!(run.routine::<Till>("Desk")?.total, 5);
/// assert_eq!(branch.routine::<Till>("Desk")?.total, 7);
/// # Ok::<(), triad_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Simulation<P: Program> {
    pub(super) program: P,
    pub(super) ctx: Context<P>,
    /// The latest instant that the loop has noticed, and the count of events before it.
    pub(super) instant: (u64, u64),
    pub(super) failure: Option<Error>,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It reached its end time.
    Until,
    /// The model said `eor`.
    Eor,
    /// Nothing was pending.
    Empty,
    /// Its [`Monitor`](super::Monitor) asked it to.
    Interrupted,
}

impl Stop {
    /// The word for it in a results file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Until => "until",
            Self::Eor => "eor",
            Self::Empty => "empty",
            Self::Interrupted => "interrupted",
        }
    }
}

/// The outcome of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Which of several independent runs it was, from 0.
    pub replication: u64,
    /// The scheduled events and input events that ran.
    pub events: u64,
    /// The messages that reached no input event.
    pub dropped: u64,
    /// The model time at the end.
    pub end_time: f64,
    /// Why it ended.
    pub stop: Stop,
    /// In the order of the `observe` statements.
    pub statistics: Vec<Statistic>,
}

impl Run {
    /// The statistic with this name.
    pub fn statistic(&self, name: &str) -> Result<&Statistic> {
        Statistic::find(&self.statistics, name)
    }
}

impl<P: Program> Simulation<P> {
    pub(super) fn new(program: P, ctx: Context<P>) -> Self {
        Self { program, ctx, instant: (0, 0), failure: None }
    }

    /// Runs the next event, and says whether there was one.
    pub fn step(&mut self) -> Result<bool> {
        let before = self.ctx.events;
        self.guarded(|this| {
            if !this.ctx.has_ended && !this.advance(NEVER - 1, before + 1)? {
                this.refuse_overrun()?;
            }
            Ok(this.ctx.events > before)
        })
    }

    /// Runs every event that is due at or before `time`, and leaves the clock there unless the
    /// model says `eor`. A later call goes on from that point.
    pub fn run_until(&mut self, time: f64) -> Result<Stop> {
        let is_now = time == self.time();
        match if is_now { Some(self.ctx.now) } else { P::CLOCK.ticks(time) } {
            Some(limit) if limit >= self.ctx.now => self.guarded(|this| this.run_to(Some(limit))),
            _ => Err(Error::usage(format!(
                "cannot run until {}: the time is {}",
                to_str(&time),
                to_str(&self.time())
            ))),
        }
    }

    /// Runs until the model says `eor` or nothing is pending.
    pub fn run(&mut self) -> Result<Stop> {
        self.guarded(|this| this.run_to(None))
    }

    /// Runs to the end time, if there is one, and gives the outcome.
    pub fn finish(&mut self, until: Option<f64>) -> Result<Run> {
        let stop = match until {
            Some(time) => self.run_until(time)?,
            None => self.run()?,
        };
        self.guarded(|this| {
            this.ctx.check_rounding()?;
            Ok(this.ctx.outcome(stop, this.statistics()?))
        })
    }

    fn run_to(&mut self, limit: Option<u64>) -> Result<Stop> {
        let last = limit.unwrap_or(NEVER).min(NEVER - 1);
        if self.ctx.has_ended || self.ctx.is_interrupted() || self.advance(last, u64::MAX)? {
            return Ok(if self.ctx.has_ended { Stop::Eor } else { Stop::Interrupted });
        }
        match limit {
            Some(NEVER) if self.ctx.pending() > 0 => Ok(Stop::Until),
            Some(NEVER) | None => self.refuse_overrun().map(|()| Stop::Empty),
            Some(limit) => {
                self.ctx.now = limit;
                Ok(Stop::Until)
            }
        }
    }

    fn refuse_overrun(&mut self) -> Result {
        self.blame_next(NEVER, || P::CLOCK.overrun()).map_or(Ok(()), Err)
    }

    /// Writes out what `work` prints, and places and remembers its error.
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let result = work(self);
        let flushed = self.ctx.printer.flush();
        let result = result
            .and_then(|value| flushed.map(|()| value))
            .map_err(|error| self.ctx.locate(error).in_files(P::FILES));
        self.ctx.node = self.ctx.placements.len() as u32;
        self.failure = result.as_ref().err().cloned();
        result
    }

    /// Sends a message to a node from outside, at the present time. It arrives on the unnamed
    /// pole, with -1 as its `sender`, when the run goes on.
    ///
    /// The message is a scalar, a string, one of the model's message types, any other value that
    /// the model itself sends or takes, or `()` for no value.
    pub fn send(&mut self, node: &str, message: impl Into<P::Message>) -> Result {
        let link = Context::<P>::unlinked(self.ctx.network.find(node)?);
        self.guarded(|this| this.ctx.push_message(message.into(), OUTSIDE, link, None, Line(0)))
    }

    /// Starts every random stream afresh, as a run with this seed would. Clones of one run draw the
    /// same numbers until they are given different seeds.
    pub fn reseed(&mut self, seed: u64) {
        self.ctx.options.seed = seed;
        if P::RANDOM {
            self.ctx.seed_streams();
        }
    }

    /// The parameters and variables of the routine on a node.
    pub fn routine<R: Routine<Program = P>>(&self, node: &str) -> Result<&R> {
        let number = self.ctx.network.find(node)?;
        if let Some(routine) = self.routine_at(number) {
            return Ok(routine);
        }
        let runs = self
            .ctx
            .network
            .instance(number)
            .map_or("no routine".into(), |it| format!("`{}`", it.routine().name));
        Err(Error::new(format!("node `{node}` runs {runs}, not `{}`", R::DECLARED.name)))
    }

    /// Each node that runs the routine `R`, with its name, in the order of their numbers.
    pub fn routines<R: Routine<Program = P>>(&self) -> impl Iterator<Item = (&str, &R)> {
        (0..).zip(self.nodes()).filter_map(|(number, name)| Some((name, self.routine_at(number)?)))
    }

    fn routine_at<R: Routine<Program = P>>(&self, node: u32) -> Option<&R> {
        let at = self.ctx.placements[node as usize];
        (at.kind() == R::DECLARED.kind).then(|| &R::instances(&self.program)[at.index()])
    }

    /// Every `observe` statistic as it stands now.
    pub fn statistics(&self) -> Result<Vec<Statistic>> {
        let statistics = self
            .ctx
            .observers
            .statistics(&self.ctx, &|probe, at, keys| self.program.measure(probe, at, keys));
        statistics.map_err(|error| error.in_files(P::FILES))
    }

    /// One `observe` statistic as it stands now.
    pub fn statistic(&self, name: &str) -> Result<Statistic> {
        Statistic::find(&self.statistics()?, name).cloned()
    }

    /// The model time.
    pub fn time(&self) -> f64 {
        self.ctx.time()
    }

    /// How many events have run.
    pub fn events(&self) -> u64 {
        self.ctx.events
    }

    /// How many messages have reached no input event.
    pub fn dropped(&self) -> u64 {
        self.ctx.dropped
    }

    /// The names of the nodes, in the order of their numbers.
    pub fn nodes(&self) -> impl Iterator<Item = &str> {
        (0..self.ctx.network.node_count()).map(|node| self.ctx.network.name(node).as_str())
    }

    /// What the model has printed since the last call, under [`Output::Capture`](super::Output).
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.ctx.printer.buffer)
    }
}

impl<P: Program> fmt::Debug for Simulation<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Simulation");
        fields.field("time", &self.time()).field("events", &self.events()).finish_non_exhaustive()
    }
}
