//! Instant entries in bulk: broadcasts, gathers and floods within one instant.

use super::sort::Sorter;
use super::{Entry, Keep, Queue, Reference, key_or_max};
use std::collections::VecDeque;

/// A sorted run that takes entries at either end, and a heap for those that fit neither.
///
/// The run's last entry comes after all others, so the run empties last. Of equal entries,
/// those in `run` were pushed first, then those in `heap`, then those in `unsorted`.
#[derive(Clone, Default)]
pub(super) struct Instants<E> {
    run: VecDeque<Entry<E>>,
    heap: Reference<E>,
    /// What was pushed since the last pop and fits neither end. None of it is next.
    unsorted: Vec<Entry<E>>,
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
        key_or_max(self.run.front()).min(key_or_max(self.heap.peek()))
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<E>) {
        if self.run.back().is_none_or(|last| last.key() <= entry.key()) {
            self.run.push_back(entry);
        } else if entry.key() < self.next_key() {
            self.run.push_front(entry);
        } else {
            self.unsorted.push(entry);
        }
    }

    /// Moves the next entry to the top of `open`, or all of them if they outnumber the
    /// entries of `open` that they must be sorted with.
    #[inline(never)]
    pub fn move_next(&mut self, open: &mut Vec<Entry<E>>, sorter: &mut Sorter<E>) {
        let (count, last) = (self.run.len() + self.unsorted.len(), key_or_max(self.run.back()));
        if self.heap.peek().is_none() && last < key_or_max(open.iter().nth_back(count)) {
            while let Some(entry) = open.pop_if(|entry| entry.key() <= last) {
                sorter.batch.push(entry);
            }
            sorter.batch.extend(self.run.drain(..));
            sorter.batch.append(&mut self.unsorted);
            sorter.sort_onto(open);
        } else {
            open.extend(self.pop());
        }
    }

    fn pop(&mut self) -> Option<Entry<E>> {
        for entry in self.unsorted.drain(..) {
            self.heap.push(entry);
        }
        if key_or_max(self.heap.peek()) < key_or_max(self.run.front()) {
            self.heap.pop(u64::MAX)
        } else {
            self.run.pop_front()
        }
    }

    /// Refills from empty, as the run may lose the last entry that bounds the heap.
    pub fn retain(&mut self, keep: Keep<E>) {
        let mut old = std::mem::take(self);
        while let Some(entry) = old.pop() {
            if keep(&entry) {
                self.run.push_back(entry);
            }
        }
    }
}
