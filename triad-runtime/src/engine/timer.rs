//! Cancelling by generation: a cancelled event stays in the queue, and is skipped when it is due.
//!
//! Sweeps remove such events long before a generation count could wrap around.

use crate::{Key, Value};
use foldhash::fast::FixedState;
use hashbrown::HashMap;

/// The pending occurrences, on one node, of an event that the model cancels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timer {
    generation: u32,
    pending: u32,
}

impl Timer {
    /// Notes an occurrence, and gives the generation for it to carry.
    #[inline(always)]
    pub fn arm(&mut self) -> u32 {
        self.pending += 1;
        self.generation
    }

    /// Cancels every occurrence, and says how many there were.
    #[inline(always)]
    pub fn cancel_all(&mut self) -> u32 {
        self.generation = self.generation.wrapping_add((self.pending > 0).into());
        std::mem::take(&mut self.pending)
    }

    /// Whether an occurrence of this generation is still to run.
    #[inline(always)]
    pub fn is_live(&self, generation: u32) -> bool {
        self.generation == generation
    }

    /// Notes that a live occurrence is running.
    #[inline(always)]
    pub fn fire(&mut self) {
        self.pending -= 1;
    }
}

/// A [`Timer`] for each value of the arguments of an event that is cancelled by its arguments.
#[derive(Clone, Debug, Default)]
pub struct KeyedTimer<K> {
    timers: HashMap<Key<K>, Timer, FixedState>,
    /// Above that of every cancelled occurrence.
    generation: u32,
}

impl<K: Value> KeyedTimer<K> {
    /// Notes an occurrence, and gives the generation for it to carry.
    #[inline]
    pub fn arm(&mut self, arguments: K) -> u32 {
        let fresh = Timer { generation: self.generation, pending: 0 };
        self.timers.entry(Key(arguments)).or_insert(fresh).arm()
    }

    /// Cancels the occurrences with these arguments, and says how many there were.
    #[inline]
    pub fn cancel(&mut self, arguments: K) -> u32 {
        let pending = self.timers.remove(&Key(arguments)).map_or(0, |timer| timer.pending);
        self.retire(pending)
    }

    /// Cancels every occurrence, and says how many there were.
    pub fn cancel_all(&mut self) -> u32 {
        let pending = std::mem::take(&mut self.timers).values().map(|timer| timer.pending).sum();
        self.retire(pending)
    }

    #[inline]
    fn retire(&mut self, pending: u32) -> u32 {
        self.generation = self.generation.wrapping_add((pending > 0).into());
        pending
    }

    /// Whether an occurrence of this generation is still to run.
    #[inline]
    pub fn is_live(&self, arguments: K, generation: u32) -> bool {
        self.timers.get(&Key(arguments)).is_some_and(|timer| timer.is_live(generation))
    }

    /// Notes that a live occurrence is running.
    #[inline]
    pub fn fire(&mut self, arguments: K) {
        if let hashbrown::hash_map::Entry::Occupied(mut timer) = self.timers.entry(Key(arguments)) {
            timer.get_mut().fire();
            if timer.get().pending == 0 {
                timer.remove();
            }
        }
    }
}

crate::packed!(Timer: generation, pending);
crate::packed!([K: Value + crate::parallel::Pack] KeyedTimer<K>: timers, generation);
