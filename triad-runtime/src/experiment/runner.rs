//! Shares the runs and the cores out, and gathers what the runs produce.

use super::board::{Board, Chunk};
use super::crew::{Crew, Source, WATCH_EVERY};
use super::worker::Plan;
use super::{Experiment, Point, Progress, Results};
use crate::engine::{Printer, unwritten};
use crate::parallel::{MAX_THREADS, Policy, Spread};
use crate::text::to_str;
use crate::{Result, Stop};
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

/// How an experiment was spread, for the summary line.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct Usage {
    /// How many runs went on at once, in how many processes.
    pub at_once: usize,
    pub processes: usize,
    /// Of a run that was split if there is one, and otherwise of any run.
    pub spread: Option<Spread>,
}

pub fn run(
    experiment: Experiment,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Results, Usage)> {
    let runs = experiment.check()?;
    let Experiment { model, points, mut options, replications, threads, trace, .. } = experiment;
    let (filter, trace) = trace.unzip();
    let printer = Printer::new(options.output.clone());
    let results = Results {
        model,
        seed: options.seed,
        warmup: options.warmup,
        is_partial: false,
        points: points.iter().map(|it| Point { parameters: it.values(), runs: vec![] }).collect(),
        output: String::new(),
    };

    // Processes either all take part in one run, or each make runs of their own.
    let (is_launched, share) = (options.workers.has_ranks(), (0, 1));
    #[cfg(feature = "mpi")]
    let cluster = options.workers.cluster.take_if(|_| runs > 1 || !points[0].may_split());
    #[cfg(feature = "mpi")]
    let share = cluster.as_ref().map_or(share, |it| (it.rank as u64, it.size as u64));
    let own_runs = runs.saturating_sub(share.0).div_ceil(share.1);

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.unwrap_or(if is_launched { 1 } else { cores }).min(MAX_THREADS);
    let at_once = threads.min(own_runs as usize).max(1);
    options.workers.threads = match options.workers.policy {
        Policy::Gainful => (threads.min(cores) / at_once).max(1),
        Policy::Forced | Policy::Restless => threads,
    };
    let board = Arc::new(Board::new(own_runs));
    let is_trace_printed = experiment.is_trace_printed;
    let plan = Plan { points, replications, share, options, filter, is_trace_printed, board };
    let plan = Arc::new(plan);
    let mut crew = Crew::start(plan.clone(), at_once)?;

    let collector = Collector { plan: &plan, runs, results, printer, trace };
    #[cfg(feature = "mpi")]
    let results = match cluster.as_deref() {
        Some(cluster) if cluster.rank > 0 => {
            super::ranks::serve(cluster, &mut crew, watch).map(|()| collector.results)
        }
        Some(cluster) => {
            collector.collect(&mut super::ranks::Gathering::new(cluster, &mut crew, runs), watch)
        }
        None => collector.collect(&mut crew, watch),
    };
    #[cfg(not(feature = "mpi"))]
    let results = collector.collect(&mut crew, watch);
    let processes = share.1.min(runs) as usize;
    Ok((results?, Usage { at_once, processes, spread: crew.spread() }))
}

struct Collector<'c, 'w> {
    plan: &'c Plan,
    runs: u64,
    results: Results,
    printer: Printer,
    trace: Option<Box<dyn Write + 'w>>,
}

impl Collector<'_, '_> {
    fn collect(
        self,
        source: &mut dyn Source,
        watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Results> {
        let Self { plan, runs, mut results, mut printer, mut trace } = self;
        let (mut watched, mut is_interrupted, mut complete) = (Instant::now(), false, 0);
        while let Some(delivery) = source.next()? {
            write_out(delivery.chunks, &mut printer, &mut trace)?;
            if let Some(outcome) = delivery.outcome {
                let (point, replication) = plan.locate(delivery.run);
                let name = || (runs > 1).then(|| run_name(&results, point, replication));
                let ended = outcome.map_err(|error| error.in_run(name()))?;
                complete += u64::from(ended.as_ref().is_none_or(|it| it.stop != Stop::Interrupted));
                results.points[point].runs.extend(ended);
            }
            if !is_interrupted && watched.elapsed() >= WATCH_EVERY {
                (watched, is_interrupted) = (Instant::now(), watch(source.progress()).is_break());
                if is_interrupted {
                    source.interrupt();
                }
            }
        }
        Ok(Results { is_partial: complete < runs, output: printer.buffer, ..results })
    }
}

fn write_out(chunks: Vec<Chunk>, printer: &mut Printer, trace: &mut Option<impl Write>) -> Result {
    chunks.into_iter().try_for_each(|chunk| match (chunk, &mut *trace) {
        (Chunk::Printed(text), _) => {
            printer.buffer.push_str(&text);
            printer.flush()
        }
        (Chunk::Traced(bytes), Some(trace)) => {
            trace.write_all(&bytes).and_then(|()| trace.flush()).map_err(unwritten)
        }
        (Chunk::Traced(_), None) => Ok(()),
    })
}

fn run_name(results: &Results, point: usize, replication: u64) -> String {
    let settings = results.swept().into_iter().map(|position| {
        let (name, value) = &results.points[point].parameters[position];
        format!("{name}={}", to_str(value))
    });
    match settings.collect::<Vec<_>>().join(", ") {
        settings if settings.is_empty() => format!("replication {replication}"),
        settings => format!("replication {replication} with {settings}"),
    }
}
