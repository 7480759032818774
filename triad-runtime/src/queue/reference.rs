//! The plain queue that the tuned one is compared with.

use super::{Entry, Queue};
use std::{cmp::Ordering, collections::BinaryHeap};

/// A binary heap with a sequence number for ties.
#[derive(Clone, Default)]
pub struct Reference<E> {
    heap: BinaryHeap<Numbered<E>>,
    pushed: u64,
    limit: u64,
}

impl<E> Reference<E> {
    /// The entry that `pop` takes next.
    #[inline(always)]
    pub(super) fn peek(&self) -> Option<&Entry<E>> {
        self.heap.peek().map(|first| &first.entry)
    }
}

impl<E: Clone + Default> Queue<E> for Reference<E> {
    const SHORTCUTS: bool = false;

    fn push(&mut self, entry: Entry<E>) {
        self.pushed += 1;
        self.heap.push(Numbered { entry, number: self.pushed });
    }

    fn push_instant(&mut self, entry: Entry<E>) {
        self.push(entry);
    }

    fn would_be_next(&self, _time: u64, _node: u32) -> bool {
        false
    }

    fn set_limit(&mut self, limit: u64) {
        self.limit = limit;
    }

    fn next(&mut self) -> Option<Entry<E>> {
        if self.peek()?.time > self.limit {
            return None;
        }
        self.heap.pop().map(|first| first.entry)
    }

    fn earliest(&mut self) -> u64 {
        self.peek().map_or(u64::MAX, |next| next.time)
    }

    fn upcoming_node(&self, _ahead: usize) -> Option<u32> {
        None
    }

    fn retain(&mut self, mut keep: impl FnMut(&Entry<E>) -> bool) {
        self.heap.retain(|numbered| keep(&numbered.entry));
    }
}

/// Ordered backwards, because the heap gives out its greatest element.
#[derive(Clone)]
struct Numbered<E> {
    entry: Entry<E>,
    number: u64,
}

impl<E> Ord for Numbered<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.entry.key(), other.number).cmp(&(self.entry.key(), self.number))
    }
}

impl<E> PartialOrd for Numbered<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<E> PartialEq for Numbered<E> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<E> Eq for Numbered<E> {}
