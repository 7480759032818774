//! Replications and sweeps, with their results as data.
//!
//! ```
//! # use triad_runtime::{Experiment, Result, Scenario};
//! # fn study<S: Scenario + 'static>(queue: impl Fn(f64) -> S) -> Result {
//! let results = Experiment::sweep([0.5, 0.7, 0.9].map(queue))
//!     .replications(20)
//!     .warmup(1_000.0)
//!     .until(100_000.0)
//!     .run()?;
//! for point in &results.points {
//!     let wait = point.summary("Sink.wait")?;
//!     println!("{:?} within {:?}", wait.mean(), wait.ci95());
//! }
//! # Ok(())
//! # }
//! ```
//!
//! The results, the output and the trace are the same on any number of threads.

mod board;
mod crew;
mod csv;
mod json;
#[cfg(feature = "mpi")]
mod ranks;
mod results;
mod runner;
mod worker;

pub use results::{Estimate, Point, Results, Summary};
#[cfg(feature = "cli")]
pub(crate) use runner::{Usage, run as run_and_tell_usage};

use crate::{Error, NoType, Options, Output, Result, Run, Scenario, TraceFilter};
use std::io::Write;
use std::ops::ControlFlow;

/// The most runs of one experiment: its points times its replications.
pub const MAX_RUNS: u64 = 10_000_000;

/// A [`Scenario`] behind `dyn`, so that experiments are compiled once and not for each model.
trait Runnable: Send + Sync {
    fn values(&self) -> Vec<(&'static str, NoType)>;
    fn run_once(&self, options: &Options) -> Result<Option<Run>>;
    #[cfg(feature = "mpi")]
    fn may_split(&self) -> bool;
}

impl<S: Scenario> Runnable for S {
    fn values(&self) -> Vec<(&'static str, NoType)> {
        self.parameters()
    }

    fn run_once(&self, options: &Options) -> Result<Option<Run>> {
        Ok(self.run(options)?.run)
    }

    #[cfg(feature = "mpi")]
    fn may_split(&self) -> bool {
        use crate::{Program, parallel::Splitting};
        matches!(S::Program::SPLITTING, Splitting::Possible(_))
    }
}

/// Independent runs of a model or design, at one or more settings of its parameters.
#[must_use]
pub struct Experiment<'w> {
    model: &'static str,
    points: Vec<Box<dyn Runnable>>,
    options: Options,
    replications: u64,
    threads: Option<usize>,
    trace: Option<(TraceFilter, Box<dyn Write + 'w>)>,
    /// Whether the trace goes where the output does, so that their lines must keep their order.
    pub(crate) is_trace_printed: bool,
}

/// How far an experiment has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The runs that have ended.
    pub finished: u64,
    /// All the runs.
    pub runs: u64,
    /// About how many events have run.
    pub events: u64,
    /// From 0 to 1. A run under way counts in part if its end time is known.
    pub fraction: f64,
}

impl<'w> Experiment<'w> {
    /// One run of a model or design, with seed 1.
    pub fn new(scenario: impl Scenario + 'static) -> Self {
        Self::sweep([scenario])
    }

    /// One run of each point. A replication has the same random streams at all of them.
    pub fn sweep<S: Scenario + 'static>(points: impl IntoIterator<Item = S>) -> Self {
        let points = points.into_iter().map(|it| Box::new(it) as Box<dyn Runnable>).collect();
        let options = Options::default();
        let (threads, trace, is_trace_printed) = Default::default();
        Self { model: S::NAME, points, options, replications: 1, threads, trace, is_trace_printed }
    }

    /// Replaces the seed, times, limits and output. Replications are numbered from
    /// `options.replication`. The experiment has its own trace and monitors.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The seed of all random streams.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// The end time. It replaces a model's own, and caps each `simulate` of a design.
    pub fn until(mut self, time: f64) -> Self {
        self.options.until = Some(time);
        self
    }

    /// The time at which `observe` statistics start.
    pub fn warmup(mut self, time: f64) -> Self {
        self.options.warmup = time;
        self
    }

    /// Where `print` writes, one run after another.
    pub fn output(mut self, output: Output) -> Self {
        self.options.output = output;
        self
    }

    /// The number of runs at each point.
    pub fn replications(self, replications: u64) -> Self {
        Self { replications, ..self }
    }

    /// The most threads to use, instead of one for each core. With fewer runs than threads, a
    /// run is split over several while that makes it faster.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Streams the events that pass `filter` to `writer` as JSON Lines, one run after another.
    pub fn trace(self, filter: TraceFilter, writer: impl Write + 'w) -> Self {
        Self { trace: Some((filter, Box::new(writer))), ..self }
    }

    /// Makes all the runs. An error is that of the first run to fail, by point and replication.
    pub fn run(self) -> Result<Results> {
        self.run_watched(&mut |_| ControlFlow::Continue(()))
    }

    /// The same, calling `watch` many times a second. If it breaks, the runs are interrupted and
    /// the results are partial. A run that cannot stop, being in the middle of an event or of a
    /// model's body, is left behind on its thread after two seconds.
    pub fn run_watched(
        self,
        watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Results> {
        Ok(runner::run(self, watch)?.0)
    }

    /// The number of runs, if the settings make sense.
    pub(crate) fn check(&self) -> Result<u64> {
        let Options { warmup, until, replication, .. } = self.options;
        let runs = self.replications.saturating_mul(self.points.len() as u64);
        Err(Error::usage(if runs == 0 || self.threads == Some(0) {
            "an experiment needs at least one point, replication and thread".into()
        } else if runs > MAX_RUNS || replication.checked_add(runs).is_none() {
            format!("an experiment can have at most {MAX_RUNS} runs")
        } else if warmup > 0.0 && until.is_some_and(|until| until <= warmup) {
            "the warm-up must end before the run does".into()
        } else {
            return Ok(runs);
        }))
    }
}
