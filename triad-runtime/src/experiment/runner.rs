//! Starts the workers, and gathers what they produce in the order of the runs.

use super::board::{Board, Chunk};
use super::worker::Plan;
use super::{Experiment, Point, Progress, Results};
use crate::engine::{Printer, unwritten};
use crate::text::to_str;
use crate::{Error, Result, Stop};
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Several times a main thread's, as a design's body runs here. Only the part in use takes memory.
const STACK_BYTES: usize = 64 << 20;
const MAX_THREADS: usize = 1024;
const WATCH_EVERY: Duration = Duration::from_millis(20);
/// How long interrupted runs have to end.
const GRACE: Duration = Duration::from_secs(2);
/// How much longer a run has that may have been waiting for its turn to write.
const TURN_GRACE: Duration = Duration::from_millis(100);

/// Releases the workers however the experiment ends. They are not waited for: a later run that is
/// stuck must not hold up an earlier one's error.
struct Crew(Arc<Plan>);

impl Drop for Crew {
    fn drop(&mut self) {
        self.0.board.interrupt();
        self.0.board.abandon(u64::MAX);
    }
}

impl Crew {
    fn start(plan: Plan, threads: usize) -> Result<Self> {
        let pool =
            rayon_core::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool
            .build()
            .map_err(|cause| Error::usage(format!("cannot start {threads} threads: {cause}")))?;
        let plan = Arc::new(plan);
        let shared = plan.clone();
        pool.spawn_broadcast(move |_| shared.work());
        Ok(Self(plan))
    }
}

pub fn run(
    experiment: Experiment,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Results> {
    let runs = experiment.check()?;
    let Experiment { model, points, options, replications, threads, trace } = experiment;
    let (filter, mut trace) = trace.unzip();
    let mut printer = Printer { output: options.output.clone(), buffer: String::new() };
    let mut results = Results {
        model,
        seed: options.seed,
        warmup: options.warmup,
        is_partial: false,
        points: points.iter().map(|it| Point { parameters: it.values(), runs: vec![] }).collect(),
        output: String::new(),
    };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.unwrap_or_else(cores).min(MAX_THREADS).min(runs as usize);
    let board = Arc::new(Board::new(runs));
    let plan = Plan { points, replications, options, filter, board: board.clone() };
    let crew = Crew::start(plan, threads)?;

    let (mut watched, mut deadline, mut complete) = (Instant::now(), None, 0);
    while let Some((run, lane)) = board.take(WATCH_EVERY) {
        write_out(lane.chunks, &mut printer, &mut trace)?;
        let now = Instant::now();
        if let Some(outcome) = lane.outcome {
            let (point, replication) = crew.0.locate(run);
            let outcome = outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let name = || (runs > 1).then(|| run_name(&results, point, replication));
            let ended = outcome.map_err(|error| error.in_run(name()))?;
            complete += u64::from(ended.as_ref().is_none_or(|it| it.stop != Stop::Interrupted));
            results.points[point].runs.extend(ended);
            deadline = deadline.map(|it: Instant| it.max(now + TURN_GRACE));
        } else if deadline.is_some_and(|it| now > it) {
            board.abandon(run + 1);
            deadline = Some(now + TURN_GRACE);
        }
        if deadline.is_none() && now - watched >= WATCH_EVERY {
            watched = now;
            if watch(board.progress()).is_break() {
                board.interrupt();
                deadline = Some(now + GRACE);
            }
        }
    }
    Ok(Results { is_partial: complete < runs, output: printer.buffer, ..results })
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
