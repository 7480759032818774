//! A program that a launcher such as `mpirun` has started many times.
//!
//! Process 0 writes everything, and its exit status is the job's. The others only work.

use super::arguments::Request;
use super::destination::{Sources, is_stdout};
use super::{Prepare, experiment, interrupt, report, sweep};
use crate::parallel::Membership;
use crate::{Output, Result};
use std::ops::ControlFlow;
use std::process::ExitCode;

pub fn run(mut request: Request, sources: Sources, prepare: Prepare) -> ExitCode {
    let membership = match Membership::join() {
        Ok(membership) => membership,
        Err(error) => return report(Err(error), sources),
    };
    let cluster = &membership.cluster;
    request.options.workers.cluster = Some(cluster.clone()).filter(|it| it.size > 1);
    if cluster.rank == 0 {
        let status = report(super::run(request, sources, prepare), sources);
        membership.leave("");
        return status;
    }
    let failure = assist(request, prepare).err();
    membership.leave(&failure.map(|error| error.to_string()).unwrap_or_default());
    ExitCode::SUCCESS
}

fn assist(mut request: Request, prepare: Prepare) -> Result {
    let points = sweep::points(&request.settings, &request.sweeps)?;
    request.options.output = Output::Discard;
    // Of runs that are this process's own, the output goes to process 0 before it gets here.
    let unread = Output::Custom(std::sync::Arc::new(|_| Ok(())));
    let mut experiment = experiment(&request, &points, prepare)?.output(unread);
    if let [.., (_, Some(trace))] = &request.files {
        experiment.is_trace_printed = is_stdout(trace);
        experiment = experiment.trace(request.filter, std::io::sink());
    }
    let is_pressed = interrupt::catch(true);
    let mut watch =
        |_| if is_pressed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    experiment.run_watched(&mut watch).map(drop)
}
