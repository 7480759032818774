//! How a program is told a workload, and how its answer is read.

use crate::process::{Failure, Limits, measure};
use crate::setup::{Launcher, model_program, scratch};
use crate::workloads::{Answer, Workload};
use anyhow::{Context, Result, bail};
use std::{fs, path::PathBuf, process::Command};

/// The baseline, or a peer.
pub struct Rival {
    pub name: &'static str,
    pub version: String,
    pub slow_from: Option<u32>,
    /// None if it could not be installed or built.
    pub launcher: Option<Launcher>,
}

pub enum Triad {
    /// A program from `triadc build` for each model.
    Built,
    /// The test suite's one program, which holds every model.
    TestModels(PathBuf),
}

#[derive(Clone, Copy)]
pub struct Run {
    pub seconds: f64,
    pub mib: f64,
    pub answer: f64,
}

impl Rival {
    pub fn run(
        &self,
        workload: &Workload,
        until: f64,
        limits: &Limits,
    ) -> Result<Result<Run, Failure>> {
        let Some(launcher) = &self.launcher else { return Ok(Err(Failure::Missing)) };
        let mut command = Command::new(&launcher[0]);
        command.args(&launcher[1..]).arg(workload.model);
        command.args(workload.size.map(|n| n.to_string())).arg(until.to_string());
        Ok(measure(&mut command, limits)?.and_then(|finished| {
            let answer = printed_answer(&finished.printed).ok_or(Failure::WrongAnswer)?;
            Ok(Run { seconds: finished.seconds, mib: finished.mib, answer })
        }))
    }
}

impl Triad {
    /// Also gives the units of work done. Nothing can be compared without Triad, so its failure
    /// ends the benchmark.
    pub fn run(&self, workload: &Workload, until: f64, limits: &Limits) -> Result<(Run, f64)> {
        let mut command = match self {
            Self::Built => Command::new(model_program(workload.model)),
            Self::TestModels(program) => {
                let mut command = Command::new(program);
                command.env("TRIAD_MODEL", format!("bench/{}.tri", workload.model));
                command
            }
        };
        let file = scratch().join("triad.json");
        command.args(["--threads", "1", "--until", &until.to_string(), "--json"]).arg(&file);
        command.args(workload.size.map(|n| format!("--set=n={n}")));
        let finished = match measure(&mut command, limits)? {
            Ok(finished) => finished,
            Err(failure) => bail!("Triad on {}: {}", workload.name(), failure.words()),
        };
        let results: serde_json::Value = serde_json::from_slice(&fs::read(file)?)?;
        let run = &results["points"][0]["runs"][0];
        let events = run["events"].as_f64();
        let answer = match workload.answer {
            Answer::Observed(statistic, figure) => run["statistics"][statistic][figure].as_f64(),
            Answer::Events => events,
            Answer::Printed => printed_answer(&finished.printed),
        };
        let (answer, events) =
            answer.zip(events).with_context(|| format!("{}.tri gave no answer", workload.model))?;
        let run = Run { seconds: finished.seconds, mib: finished.mib, answer };
        Ok((run, events / workload.events_per_unit))
    }
}

fn printed_answer(printed: &str) -> Option<f64> {
    printed.lines().find_map(|line| line.strip_prefix("answer ")?.parse().ok())
}
