//! Following and stopping a run from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A line between a run and another thread. The run looks at it every few thousand events.
#[derive(Debug, Default)]
pub struct Monitor {
    is_interrupted: AtomicBool,
    events: AtomicU64,
    /// The bits of a real.
    fraction: AtomicU64,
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
}

impl super::World {
    /// Reports how far the run has come, and says whether it is to stop.
    pub(super) fn is_interrupted(&self) -> bool {
        let Some(monitor) = &self.options.monitor else { return false };
        let fraction = self.horizon.filter(|&end| end > 0.0).map_or(0.0, |end| self.time() / end);
        monitor.fraction.store(fraction.to_bits(), Relaxed);
        monitor.events.store(self.events, Relaxed);
        monitor.is_interrupted()
    }
}
