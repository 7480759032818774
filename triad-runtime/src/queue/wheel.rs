//! The tuned queue: what goes where, and how much is opened at a time.

use super::buckets::Buckets;
use super::instants::Instants;
use super::sort::{Sorter, sink};
use super::{Entry, Queue};

/// How deep into `open` a timed entry may always go.
const SHALLOW: usize = 48;
/// How deep into `open` an instant entry may go.
const SHALLOW_INSTANT: usize = 4;
/// Neighbouring buckets are opened together until they make this many entries.
const ENOUGH: usize = 24;
/// The bounds of `Wheel::batch_limit`.
const MIN_BATCH: usize = 64;
const MAX_BATCH: usize = 4096;
/// The moves that each opened entry earns for deep insertions.
const CREDIT: usize = 8;

/// A timing wheel that adapts to the number of entries and to their delays.
#[derive(Clone)]
pub struct Wheel<E> {
    open: Vec<Entry<E>>,
    open_end: u64,
    buckets: Buckets<E>,
    instants: Instants<E>,
    /// A larger bucket is spread instead of opened, unless it holds a single time.
    batch_limit: usize,
    /// How many entries deep insertions may still move before `open` is cut short.
    credit: usize,
    /// Entries on their way from `buckets` to `open`; empty between calls.
    batch: Vec<Entry<E>>,
    sorter: Sorter,
}

impl<E: Default> Default for Wheel<E> {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            open_end: u64::MAX,
            buckets: Buckets::default(),
            instants: Instants::default(),
            batch_limit: MAX_BATCH,
            credit: 0,
            batch: Vec::new(),
            sorter: Sorter::default(),
        }
    }
}

impl<E: Clone + Default> Queue<E> for Wheel<E> {
    #[inline(always)]
    fn push(&mut self, entry: Entry<E>) {
        if entry.time > self.open_end {
            self.buckets.push(entry);
        } else if self.open.len() <= SHALLOW {
            self.insert(entry);
        } else {
            self.push_into_many(entry);
        }
    }

    #[inline(always)]
    fn push_instant(&mut self, entry: Entry<E>) {
        let is_before = |next: &Entry<E>| {
            (entry.time < next.time) | (entry.time == next.time) & (entry.node < next.node)
        };
        if self.instants.is_empty() && self.open.last().is_some_and(is_before) {
            self.open.push(entry);
        } else {
            self.push_instant_behind(entry);
        }
    }

    #[inline(always)]
    fn pop(&mut self, limit: u64) -> Option<Entry<E>> {
        if (self.open.is_empty() || !self.instants.is_empty()) && !self.bring_next(limit) {
            return None;
        }
        self.open.pop_if(|next| next.time <= limit)
    }

    #[inline(always)]
    fn upcoming_node(&self, ahead: usize) -> Option<u32> {
        self.open.iter().nth_back(ahead).map(|entry| entry.node)
    }

    fn retain(&mut self, mut keep: impl FnMut(&Entry<E>) -> bool) {
        let mut keep: super::Keep<E> = &mut keep;
        self.open.retain(&mut keep);
        self.instants.retain(keep);
        self.buckets.retain(keep);
    }
}

impl<E: Clone + Default> Wheel<E> {
    #[inline(always)]
    fn insert(&mut self, entry: Entry<E>) {
        self.open.push(Entry::default());
        sink(&mut self.open, entry);
    }

    /// Whether at most `depth` entries of `open` come before `entry`.
    #[inline(always)]
    fn is_within(&self, depth: usize, entry: &Entry<E>) -> bool {
        self.open.iter().nth_back(depth).is_none_or(|other| entry.key() < other.key())
    }

    #[inline(never)]
    fn push_into_many(&mut self, entry: Entry<E>) {
        if self.is_within(SHALLOW, &entry) {
            return self.insert(entry);
        }
        let place = self.open.partition_point(|other| entry.key() < other.key());
        if let Some(left) = self.credit.checked_sub(self.open.len() - place) {
            self.credit = left;
            self.open.insert(place, entry);
        } else {
            self.close_before(entry.time);
            self.buckets.push(entry);
        }
    }

    /// Ends the open range before `time`, and soon after the next entry.
    #[cold]
    fn close_before(&mut self, time: u64) {
        let next = self.open.last().map_or(0, |next| next.time);
        self.open_end = next.max(self.instants.latest()).min(time - 1);
        self.buckets.rewind(self.open_end + 1);
        let later = self.open.partition_point(|entry| entry.time > self.open_end);
        for entry in self.open.drain(..later).rev() {
            self.buckets.push(entry);
        }
        if later > SHALLOW {
            self.batch_limit = (self.batch_limit.min(later) / 2).max(MIN_BATCH);
        }
    }

    #[inline(never)]
    fn push_instant_behind(&mut self, entry: Entry<E>) {
        if entry.time > self.open_end {
            self.buckets.push(entry);
        } else if self.is_within(SHALLOW_INSTANT, &entry) && entry.key() < self.instants.next_key()
        {
            self.insert(entry);
        } else {
            self.instants.push(entry);
        }
    }

    /// Puts the next entry on top of `open`. It may give up if that is due after `limit`.
    #[inline(never)]
    fn bring_next(&mut self, limit: u64) -> bool {
        if self.instants.is_empty() {
            return self.open_batch(limit);
        }
        if self.open.last().is_none_or(|next| self.instants.next_key() < next.key()) {
            let Some(entry) = self.instants.pop(limit) else { return false };
            self.open.push(entry);
        }
        true
    }

    /// Fills the empty `open` from the first buckets, unless they begin after `limit`.
    #[inline(never)]
    fn open_batch(&mut self, limit: u64) -> bool {
        loop {
            let Some(bucket) = self.buckets.dial.first() else {
                if self.batch.len() < ENOUGH {
                    self.open_end = u64::MAX;
                }
                break;
            };
            let (start, end) = self.buckets.dial.span(bucket);
            if self.batch.len() >= ENOUGH {
                break;
            }
            self.open_end = self.open_end.max(start.saturating_sub(1));
            let size = self.buckets.len(bucket);
            if start > limit || !self.batch.is_empty() && size > MIN_BATCH {
                break;
            }
            if size <= self.batch_limit {
                self.open_end = end;
            } else if let Some(time) = self.buckets.only_time(bucket).filter(|&time| time <= limit)
            {
                self.open_end = time;
            } else {
                self.buckets.spread(bucket);
                continue;
            }
            self.buckets.move_out(bucket, &mut self.batch);
        }
        let size = self.batch.len();
        self.credit = size.min(MAX_BATCH) * CREDIT;
        self.batch_limit = (self.batch_limit + size / 64).min(MAX_BATCH);
        self.sorter.sort(&mut self.batch, &mut self.open);
        size > 0
    }
}
