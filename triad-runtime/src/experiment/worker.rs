//! One thread's share of an experiment.

use super::board::{Board, Chunk};
use super::{Runnable, json};
use crate::engine::{FLUSH_FROM, unwritten};
use crate::{Monitor, Options, Output, Result, Run, Trace, TraceFilter};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

/// Runs are numbered by point, and then by replication.
pub struct Plan {
    pub points: Vec<Box<dyn Runnable>>,
    pub replications: u64,
    /// The first run that this process makes, and the step to its next.
    pub share: (u64, u64),
    pub options: Options,
    pub filter: Option<TraceFilter>,
    pub is_trace_printed: bool,
    /// It numbers this process's runs by their turns.
    pub board: Arc<Board>,
}

impl Plan {
    /// The point and the replication of a run.
    pub fn locate(&self, run: u64) -> (usize, u64) {
        ((run / self.replications) as usize, self.options.replication + run % self.replications)
    }

    pub fn run_of(&self, turn: u64) -> u64 {
        self.share.0 + turn * self.share.1
    }

    /// Makes runs until there are no more.
    pub fn work(&self) {
        while let Some((turn, monitor)) = self.board.start() {
            let outcome = catch_unwind(AssertUnwindSafe(|| self.make(turn, monitor.clone())));
            self.board.finish(turn, outcome, *monitor.spread());
        }
    }

    fn make(&self, turn: u64, monitor: Arc<Monitor>) -> Result<Option<Run>> {
        let (point, replication) = self.locate(self.run_of(turn));
        let board = self.board.clone();
        let output = match self.options.output {
            Output::Discard => Output::Discard,
            _ => {
                Output::Custom(Arc::new(move |text| board.post(turn, Chunk::Printed(text.into()))))
            }
        };
        let mut options =
            Options { replication, output, monitor: Some(monitor), ..self.options.clone() };
        let Some(filter) = self.filter.clone() else {
            return self.points[point].run_once(&Options { trace: None, ..options });
        };

        let is_alone = self.points.len() == 1 && self.replications == 1;
        let label = (!is_alone).then_some((point, replication));
        let lines =
            Arc::new(TraceLines { turn, board: self.board.clone(), bytes: Mutex::default() });
        let shared = lines.clone();
        let mut trace = Trace::new(filter, move |record| {
            shared
                .extend(FLUSH_FROM, |bytes| json::trace_line(bytes, label, record))
                .map_err(unwritten)
        });
        if self.is_trace_printed {
            let shared = lines.clone();
            let print = move |text: &str| shared.extend(FLUSH_FROM, |it| it.extend(text.bytes()));
            (options.output, trace.is_in_step) = (Output::Custom(Arc::new(print)), true);
        }
        let outcome = self.points[point].run_once(&Options { trace: Some(trace), ..options });
        // The events that led to an error are the ones that the modeller wants to see.
        let posted = lines.extend(1, |_| {}).map_err(unwritten);
        outcome.and_then(|run| posted.map(|()| run))
    }
}

struct TraceLines {
    turn: u64,
    board: Arc<Board>,
    bytes: Mutex<Vec<u8>>,
}

impl TraceLines {
    /// Posts the lines once they have `enough` bytes.
    fn extend(&self, enough: usize, write: impl FnOnce(&mut Vec<u8>)) -> std::io::Result<()> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        write(&mut bytes);
        if bytes.len() >= enough {
            self.board.post(self.turn, Chunk::Traced(bytes.clone()))?;
            bytes.clear();
        }
        Ok(())
    }
}
