//! Following and stopping a run from another thread.

use super::World;
use crate::parallel::Spread;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A line between a run and another thread. The run looks at it every few thousand events.
#[derive(Debug, Default)]
pub struct Monitor {
    is_interrupted: AtomicBool,
    events: AtomicU64,
    /// The bits of a real.
    fraction: AtomicU64,
    spread: Mutex<Option<Spread>>,
}

impl Monitor {
    /// Asks the run to end with [`Stop::Interrupted`](super::Stop).
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Relaxed);
    }

    /// Whether it has been asked to.
    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }

    /// About how many events have run.
    pub fn events(&self) -> u64 {
        self.events.load(Relaxed)
    }

    /// The part of the way to its end time that the run has come, or 0 if that is unknown.
    pub fn fraction(&self) -> f64 {
        f64::from_bits(self.fraction.load(Relaxed))
    }

    pub(crate) fn show(&self, world: &World, events: u64) {
        let end = world.horizon.filter(|&end| end > 0.0);
        self.fraction.store(end.map_or(0.0, |end| world.time() / end).to_bits(), Relaxed);
        self.events.store(events, Relaxed);
    }

    /// How the latest `simulate` was spread.
    pub(crate) fn spread(&self) -> MutexGuard<'_, Option<Spread>> {
        self.spread.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl World {
    /// Reports how far the run has come, and says whether it is to stop.
    pub(crate) fn is_interrupted(&self) -> bool {
        let Some(monitor) = &self.options.monitor else { return false };
        monitor.show(self, self.events);
        monitor.is_interrupted()
    }

    pub(crate) fn note_spread(&self, spread: Spread) {
        if let Some(monitor) = &self.options.monitor {
            *monitor.spread() = Some(spread);
        }
    }
}
