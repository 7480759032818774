//! The command line of a generated program: a thin layer over [`Experiment`].

mod arguments;
mod destination;
mod interrupt;
#[cfg(feature = "mpi")]
mod job;
mod memory;
mod messages;
mod progress;
mod structure;
mod sweep;
mod table;

use crate::engine::unwritten;
use crate::experiment::{Results, run_and_tell_usage};
use crate::{Entry, ErrorKind, Experiment, Options, Parameter, Program, Result, Settings};
use arguments::Request;
use destination::{Destination, Sources};
use progress::Bar;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Instant;

const INTERRUPTED: u8 = 130;

/// Makes the experiment that has a point for each of the settings.
type Prepare = fn(&[Settings], &Options) -> Result<Experiment<'static>>;
type Format = fn(&Results, &mut dyn Write) -> io::Result<()>;

/// Runs `E` as the command line asks. `sources` are the texts of its files, for errors to quote.
pub fn main<E: Entry + 'static>(sources: &[&str]) -> ExitCode {
    let sources = Sources { files: E::Program::FILES, texts: sources };
    serve(E::NAME, E::PARAMETERS, sources, |points, options| {
        let points = points.iter().map(|settings| E::configured(settings, options));
        Ok(Experiment::sweep(points.collect::<Result<Vec<_>>>()?))
    })
}

fn serve(
    model: &'static str,
    parameters: &'static [Parameter],
    sources: Sources,
    prepare: Prepare,
) -> ExitCode {
    let request = Request::parse(model, parameters);
    memory::watch(request.max_memory);
    #[cfg(feature = "mpi")]
    return job::run(request, sources, prepare);
    #[cfg(not(feature = "mpi"))]
    report(run(request, sources, prepare), sources)
}

fn report(outcome: Result<u8>, sources: Sources) -> ExitCode {
    match outcome {
        Ok(status) => ExitCode::from(status),
        Err(error) if error.kind() == ErrorKind::OutputClosed => ExitCode::SUCCESS,
        Err(error) => {
            messages::tell(&messages::describe(&error, sources));
            ExitCode::from(if error.kind() == ErrorKind::Usage { 2 } else { 1 })
        }
    }
}

fn experiment(
    request: &Request,
    points: &[Settings],
    prepare: Prepare,
) -> Result<Experiment<'static>> {
    let mut experiment = prepare(points, &request.options)?
        .options(request.options.clone())
        .replications(request.replications);
    if let Some(threads) = request.threads {
        experiment = experiment.threads(threads);
    }
    experiment.check().map(|_| experiment)
}

fn run(mut request: Request, sources: Sources, prepare: Prepare) -> Result<u8> {
    if request.wants_structure {
        return structure::print(request, prepare).map(|()| 0);
    }
    let started = Instant::now();
    let points = sweep::points(&request.settings, &request.sweeps)?;
    let [json, csv, series, trace] = Destination::check_all(&request.files, sources)?;
    let destinations = [&json, &csv, &series, &trace].into_iter().flatten();
    let has_table = !destinations.clone().any(|it| it.is_stdout());
    request.options.destinations = destinations.filter_map(Destination::present_file).collect();

    let bar = Bar::new();
    let mut experiment = experiment(&request, &points, prepare)?.output(bar.output());
    let mut finish_trace = None;
    if let Some(trace) = trace {
        experiment.is_trace_printed = trace.is_stdout();
        let writer;
        (writer, finish_trace) = trace.stream()?;
        experiment = experiment.trace(request.filter, bar.around(writer));
    }
    let is_launched = request.options.workers.has_ranks();
    let is_pressed = interrupt::catch(is_launched);
    if is_launched {
        experiment = experiment.output(interrupt::impatient_output(is_pressed.clone()));
    }
    let results = run_and_tell_usage(experiment, &mut |progress| {
        bar.show(progress);
        if is_pressed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    drop(bar);
    let is_misused = results.as_ref().is_err_and(|error| error.kind() == ErrorKind::Usage);
    let traced = finish_trace.filter(|_| !is_misused).map_or(Ok(()), |finish| finish());
    let (results, usage) = results?;

    // One output that fails must not cost the user the others.
    let formats: [(_, Format); 3] =
        [(json, Results::write_json), (csv, Results::write_csv), (series, Results::write_series)];
    let mut outcomes = Vec::from(formats.map(|(destination, format)| {
        destination.map_or(Ok(()), |it| it.replace(&|writer| format(&results, writer)))
    }));
    outcomes.push(traced);
    if has_table {
        outcomes.push(io::stdout().write_all(table::draw(&results).as_bytes()).map_err(unwritten));
    }
    let failures = outcomes.into_iter().filter_map(Result::err);
    if let Some(error) = failures.min_by_key(|error| error.kind() == ErrorKind::OutputClosed) {
        let is_quiet = error.kind() == ErrorKind::OutputClosed;
        return if is_quiet && results.is_partial { Ok(INTERRUPTED) } else { Err(error) };
    }
    messages::warnings(&results, request.files[2].1.is_some()).for_each(|it| messages::tell(&it));
    messages::tell(&messages::summary(&results, &usage, started.elapsed()));
    Ok(if results.is_partial { INTERRUPTED } else { 0 })
}
