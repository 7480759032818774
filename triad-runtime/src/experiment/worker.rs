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
    pub options: Options,
    pub filter: Option<TraceFilter>,
    pub board: Arc<Board>,
}

impl Plan {
    /// The point and the replication of a run.
    pub fn locate(&self, run: u64) -> (usize, u64) {
        ((run / self.replications) as usize, self.options.replication + run % self.replications)
    }

    /// Makes runs until there are no more.
    pub fn work(&self) {
        while let Some((run, monitor)) = self.board.start() {
            self.board.finish(run, catch_unwind(AssertUnwindSafe(|| self.make(run, monitor))));
        }
    }

    fn make(&self, run: u64, monitor: Arc<Monitor>) -> Result<Option<Run>> {
        let (point, replication) = self.locate(run);
        let board = self.board.clone();
        let output = match self.options.output {
            Output::Discard => Output::Discard,
            _ => Output::Custom(Arc::new(move |text| board.post(run, Chunk::Printed(text.into())))),
        };
        let options =
            Options { replication, output, monitor: Some(monitor), ..self.options.clone() };
        let Some(filter) = self.filter.clone() else {
            return self.points[point].run_once(&Options { trace: None, ..options });
        };

        let is_alone = self.points.len() == 1 && self.replications == 1;
        let label = (!is_alone).then_some((point, replication));
        let lines =
            Arc::new(TraceLines { run, board: self.board.clone(), bytes: Mutex::default() });
        let shared = lines.clone();
        let trace = Trace::new(filter, move |record| {
            shared.extend(FLUSH_FROM, |bytes| json::trace_line(bytes, label, record))
        });
        let outcome = self.points[point].run_once(&Options { trace: Some(trace), ..options });
        // The events that led to an error are the ones that the modeller wants to see.
        let posted = lines.extend(1, |_| {});
        outcome.and_then(|run| posted.map(|()| run))
    }
}

struct TraceLines {
    run: u64,
    board: Arc<Board>,
    bytes: Mutex<Vec<u8>>,
}

impl TraceLines {
    /// Posts the lines once they have `enough` bytes.
    fn extend(&self, enough: usize, write: impl FnOnce(&mut Vec<u8>)) -> Result {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        write(&mut bytes);
        if bytes.len() >= enough {
            self.board.post(self.run, Chunk::Traced(bytes.clone())).map_err(unwritten)?;
            bytes.clear();
        }
        Ok(())
    }
}
