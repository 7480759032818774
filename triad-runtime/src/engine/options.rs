//! How a model is to be run.

use super::{Monitor, Output, Trace};
use crate::Workers;
use crate::graph::Graph;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The settings of one run, apart from the model's parameters.
#[derive(Clone, Debug)]
pub struct Options {
    /// With `replication` and a node's name, this decides the node's random numbers.
    pub seed: u64,
    /// Which of several independent runs this is, from 0.
    pub replication: u64,
    /// The end time. It replaces a model's own, and caps each `simulate` of a design.
    pub until: Option<f64>,
    /// The time at which `observe` statistics start.
    pub warmup: f64,
    /// The most events that may run at one instant.
    pub max_instant: u64,
    /// The most events that may be pending at once.
    pub max_pending: u64,
    /// The most passes that one loop may make, unless it is a plain count.
    pub max_loop: u64,
    /// Where `print` writes.
    pub output: Output,
    /// Who is told of each event.
    pub trace: Option<Trace>,
    /// The files that results will replace, as canonical paths. The model is refused them as data.
    pub destinations: Vec<PathBuf>,
    /// Lets another thread follow the run, and stop it.
    pub monitor: Option<Arc<Monitor>>,
    /// What each `simulate` may be spread over. A run that Rust code steps through is never split.
    pub workers: Workers,
    /// Takes the graph of the first `simulate`, which then ends the work instead of running.
    pub structure: Option<Arc<OnceLock<Graph>>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 1,
            replication: 0,
            until: None,
            warmup: 0.0,
            max_instant: 100_000_000,
            max_pending: 50_000_000,
            max_loop: 1_000_000_000,
            output: Output::Stdout,
            trace: None,
            destinations: Vec::new(),
            monitor: None,
            workers: Workers::default(),
            structure: None,
        }
    }
}
