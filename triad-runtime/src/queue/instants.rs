//! Instant entries in bulk: broadcasts, gathers and floods within one instant.

use super::{Entry, Keep, Queue, Reference};
use std::collections::VecDeque;

/// A sorted run that takes entries at either end, and a heap for those that fit neither.
///
/// The run's last entry comes after everything in the heap, so the heap empties first. Of two
/// equal entries, the one in the run was pushed first.
#[derive(Clone, Default)]
pub(super) struct Instants<E> {
    run: VecDeque<Entry<E>>,
    heap: Reference<E>,
}

impl<E: Clone + Default> Instants<E> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.run.is_empty()
    }

    /// The time of the last entry, or 0.
    pub fn latest(&self) -> u64 {
        self.run.back().map_or(0, |last| last.time)
    }

    /// The key of the next entry, or one above all keys.
    #[inline(always)]
    pub fn next_key(&self) -> u128 {
        let key = |entry: Option<&Entry<E>>| entry.map_or(u128::MAX, Entry::key);
        key(self.run.front()).min(key(self.heap.peek()))
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<E>) {
        if self.run.back().is_none_or(|last| last.key() <= entry.key()) {
            self.run.push_back(entry);
        } else if entry.key() < self.next_key() {
            self.run.push_front(entry);
        } else {
            self.heap.push(entry);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, limit: u64) -> Option<Entry<E>> {
        let first = self.run.front()?;
        if self.heap.peek().is_some_and(|other| other.key() < first.key()) {
            self.heap.pop(limit)
        } else if first.time <= limit {
            self.run.pop_front()
        } else {
            None
        }
    }

    /// Refills from empty, as the run may lose the last entry that bounds the heap.
    pub fn retain(&mut self, keep: Keep<E>) {
        let mut old = std::mem::take(self);
        while let Some(entry) = old.pop(u64::MAX) {
            if keep(&entry) {
                self.run.push_back(entry);
            }
        }
    }
}
