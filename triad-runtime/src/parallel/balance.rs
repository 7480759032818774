//! Measuring a split run: whether it gains, and whether its load is even.

use super::Policy;
use super::layout::Layout;
use super::report::Report;
use std::time::{Duration, Instant};

/// The busiest worker's load, as a multiple of the mean, from which nodes may be moved.
const UNEVEN: f64 = 1.15;
/// A move must promise to cut that load to this part.
const WORTHWHILE: f64 = 0.9;
/// A split run must take at most this part of a sequential one's time.
const GAINFUL: f64 = 0.9;
/// How many allowances of past gains may make up for present losses.
const MOST_CREDIT: f64 = 8.0;
/// Nanoseconds. A shorter measure of the load is mostly noise.
const SHORTEST_MEASURE: f64 = 2e7;

/// All in nanoseconds.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// Of one event of the sequential run, or infinite if that is unknown.
    pub event: f64,
    /// Of moving nodes.
    pub moving: f64,
    /// How far the run may fall behind a sequential one before it is gathered. `None` if it never is.
    pub allowance: Option<f64>,
}

pub(super) struct Balance {
    costs: Costs,
    noted: Instant,
    events: u64,
    /// How far the run is ahead of a sequential one.
    credit: f64,
    /// Each worker's nanoseconds of work since the latest review.
    loads: Vec<f64>,
    /// How many times the cost of a move an uneven load must waste before it is looked into.
    patience: f64,
    is_blind: bool,
}

impl Balance {
    pub fn new(costs: Costs) -> Self {
        let (noted, loads) = (Instant::now(), Vec::new());
        Self { costs, noted, events: 0, credit: 0.0, loads, patience: 4.0, is_blind: true }
    }

    pub fn note(&mut self, reports: &[Report], all: &Report, is_window: bool) {
        let elapsed =
            std::mem::replace(&mut self.noted, Instant::now()).elapsed().as_nanos() as f64;
        let events = all.events - std::mem::replace(&mut self.events, all.events);
        self.loads.resize(reports.len(), 0.0);
        if is_window {
            let busy = || reports.iter().map(|report| report.busy as f64);
            self.loads.iter_mut().zip(busy()).for_each(|(load, busy)| *load += busy);
            // Work looks longer when cores are shared, and events may have become cheaper.
            let alone = busy().sum::<f64>().min(events as f64 * self.costs.event);
            let most = MOST_CREDIT * self.costs.allowance.unwrap_or(0.0);
            self.credit = most.min(self.credit + GAINFUL * alone - elapsed);
        }
    }

    pub fn may_gather(&self) -> bool {
        self.costs.allowance.is_some()
    }

    pub fn is_losing(&self) -> bool {
        self.costs.allowance.is_some_and(|allowance| self.credit < -allowance)
    }

    fn greatest_and_mean(&self) -> (f64, f64) {
        let loads = self.loads.iter().copied();
        (loads.clone().fold(0.0, f64::max), loads.sum::<f64>() / self.loads.len() as f64)
    }

    pub fn is_uneven(&self) -> bool {
        let (greatest, mean) = self.greatest_and_mean();
        greatest > SHORTEST_MEASURE.max(UNEVEN * mean)
            && greatest - mean > self.patience * self.costs.moving
    }

    /// Owners with whom the load would be more even, if there are such.
    pub fn better_owners(&mut self, layout: &Layout, samples: &[Vec<u32>]) -> Option<Vec<u16>> {
        let (greatest, mean) = self.greatest_and_mean();
        let loads =
            samples.iter().zip(std::mem::take(&mut self.loads)).flat_map(|(nodes, load)| {
                nodes.iter().map(move |&node| (node, load / nodes.len() as f64))
            });
        let (owners, excess) = layout.share(samples.len(), &loads.collect::<Vec<_>>());
        let is_better = excess < WORTHWHILE * greatest / mean;
        // Busy cores look like an uneven load, and must not keep nodes moving.
        self.patience *= 2.0;
        // The first owners were chosen blindly, so what they have lost is forgiven.
        if is_better && std::mem::take(&mut self.is_blind) {
            self.credit = self.credit.max(0.0);
        }
        is_better.then_some(owners)
    }
}

const MOST_SAMPLES: usize = 4096;
const MOST_STRIDE: u64 = 2048;
/// The time between two samples is kept within this.
const INTERVAL: [Duration; 2] = [Duration::from_micros(20), Duration::from_micros(200)];

/// Pauses a worker's event loop now and then, and notes which node was running.
pub(super) struct Sampler {
    /// The count of events at the next pause.
    pub due: u64,
    stride: u64,
    most_stride: u64,
    latest: Instant,
    samples: Vec<u32>,
}

impl Sampler {
    pub fn new(policy: Policy) -> Self {
        let most_stride = if policy == Policy::Restless { 64 } else { MOST_STRIDE };
        Self { due: 0, stride: 1, most_stride, latest: Instant::now(), samples: Vec::new() }
    }

    /// Gives the present time.
    pub fn resume(&mut self) -> Instant {
        self.latest = Instant::now();
        self.latest
    }

    /// Gives the present time.
    pub fn sample(&mut self, node: u32, events: u64) -> Instant {
        // A regular stride could keep hitting the same node of a regular model.
        let scatter = xxhash_rust::xxh3::xxh3_64(&events.to_le_bytes());
        if self.samples.len() < MOST_SAMPLES {
            self.samples.push(node);
        } else {
            self.samples[(scatter >> 32) as usize % MOST_SAMPLES] = node;
        }
        let before = self.latest;
        match self.resume() - before {
            interval if interval < INTERVAL[0] => {
                self.stride = self.most_stride.min(self.stride * 2)
            }
            interval if interval > INTERVAL[1] => self.stride = self.stride.div_ceil(2),
            _ => {}
        }
        self.due = events + self.stride + scatter % self.stride;
        self.latest
    }

    pub fn take(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.samples)
    }
}
