//! Where workers leave what their runs produce, for one thread to take in the order of the runs.

use super::Progress;
use crate::parallel::Spread;
use crate::{Monitor, Result, Run};
use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// With this much output waiting for its turn, the runs behind the front one wait too.
const MOST_HELD: usize = 32 << 20;
/// How far the front run may be ahead of a slow reader.
const MOST_HELD_IN_FRONT: usize = 1 << 20;

pub enum Chunk {
    Printed(String),
    Traced(Vec<u8>),
}
crate::packed!(enum Chunk: Printed(0 text), Traced(0 lines));

impl Chunk {
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Printed(text) => text.capacity(),
                Self::Traced(bytes) => bytes.capacity(),
            }
    }
}

/// How a run ended, or its panic.
pub type Outcome = std::thread::Result<Result<Option<Run>>>;

/// What one run has produced that has not been taken.
#[derive(Default)]
pub struct Lane {
    pub chunks: Vec<Chunk>,
    pub outcome: Option<Outcome>,
    bytes: usize,
}

#[derive(Default)]
struct State {
    /// The number of the first run that is not wholly taken.
    front: u64,
    /// From the front to the last run that has started.
    lanes: VecDeque<Lane>,
    running: Vec<(u64, Arc<Monitor>)>,
    /// No run from this one on is to start.
    end: u64,
    bytes: usize,
    finished: u64,
    events: u64,
    spread: Option<Spread>,
}

impl State {
    fn lane(&mut self, run: u64) -> Option<&mut Lane> {
        self.lanes.get_mut(run.checked_sub(self.front)? as usize)
    }

    fn started(&self) -> u64 {
        self.front + self.lanes.len() as u64
    }

    fn stop_from(&mut self, first: u64) {
        self.end = self.end.min(self.started());
        self.running.iter().filter(|it| it.0 >= first).for_each(|it| it.1.interrupt());
    }
}

pub struct Board {
    runs: u64,
    state: Mutex<State>,
    has_news: Condvar,
    has_room: Condvar,
}

impl Board {
    pub fn new(runs: u64) -> Self {
        let state = Mutex::new(State { end: runs, ..State::default() });
        Self { runs, state, has_news: Condvar::new(), has_room: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands out the next run, if there is one.
    pub fn start(&self) -> Option<(u64, Arc<Monitor>)> {
        let mut state = self.state();
        if state.started() >= state.end {
            self.has_news.notify_one();
            return None;
        }
        let started = (state.started(), Arc::default());
        state.lanes.push_back(Lane::default());
        state.running.push(started.clone());
        Some(started)
    }

    /// Waits for room, and fails if nobody will take the chunk.
    pub fn post(&self, run: u64, chunk: Chunk) -> io::Result<()> {
        let is_full = |state: &mut State| match state.lane(run).map(|lane| lane.bytes) {
            Some(bytes) if run == state.front => bytes > MOST_HELD_IN_FRONT,
            Some(_) => state.bytes > MOST_HELD,
            None => false,
        };
        let state = self.has_room.wait_while(self.state(), is_full);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let bytes = chunk.bytes();
        let lane = state.lane(run).ok_or(io::ErrorKind::BrokenPipe)?;
        lane.chunks.push(chunk);
        lane.bytes += bytes;
        state.bytes += bytes;
        if run == state.front {
            self.has_news.notify_one();
        }
        Ok(())
    }

    /// Wakes nobody, as that would cost more than a short run does.
    pub fn finish(&self, run: u64, outcome: Outcome, spread: Option<Spread>) {
        let mut state = self.state();
        state.spread = state.spread.into_iter().chain(spread).max_by_key(|it| it.workers.0);
        state.running.retain(|it| it.0 != run);
        state.finished += 1;
        match &outcome {
            Ok(Ok(ended)) => state.events += ended.as_ref().map_or(0, |it| it.events),
            _ => state.stop_from(run),
        }
        if let Some(lane) = state.lane(run) {
            lane.outcome = Some(outcome);
        }
    }

    /// Takes what the front run has produced, waiting up to `patience` for something. Gives the
    /// run's number too, or `None` after the last one.
    pub fn take(&self, patience: Duration) -> Option<(u64, Lane)> {
        let is_quiet = |state: &mut State| {
            let is_empty = |lane: &Lane| lane.chunks.is_empty() && lane.outcome.is_none();
            state.front < state.end && state.lanes.front().is_none_or(is_empty)
        };
        let waited = self.has_news.wait_timeout_while(self.state(), patience, is_quiet);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let run = Some(state.front).filter(|&front| front < state.end)?;
        let lane = state.lanes.front_mut().map(std::mem::take).unwrap_or_default();
        state.bytes -= lane.bytes;
        if lane.outcome.is_some() {
            state.lanes.pop_front();
            state.front += 1;
        }
        self.has_room.notify_all();
        Some((run, lane))
    }

    /// Starts no more runs, and asks those under way to end.
    pub fn interrupt(&self) {
        self.state().stop_from(0);
    }

    /// Gives up on the runs before number `end`.
    pub fn abandon(&self, end: u64) {
        let mut state = self.state();
        while state.front < end
            && let Some(lane) = state.lanes.pop_front()
        {
            state.bytes -= lane.bytes;
            state.front += 1;
        }
        self.has_room.notify_all();
    }

    pub fn spread(&self) -> Option<Spread> {
        self.state().spread
    }

    pub fn progress(&self) -> Progress {
        let state = self.state();
        let monitors = || state.running.iter().map(|it| &it.1);
        let done = state.finished as f64 + monitors().map(|it| it.fraction()).sum::<f64>();
        let events = state.events + monitors().map(|it| it.events()).sum::<u64>();
        let (finished, runs) = (state.finished, self.runs);
        Progress { finished, runs, events, fraction: done / runs as f64 }
    }
}
