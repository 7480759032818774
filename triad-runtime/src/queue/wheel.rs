//! The tuned queue: what goes where, and how much is opened at a time.

use super::buckets::Buckets;
use super::instants::Instants;
use super::sort::{Sorter, insert};
use super::tuning::Tuning;
use super::{Entry, Queue, key_or_max};

/// How deep into `open` a timed entry may always go.
const SHALLOW: usize = 24;
/// How deep into `open` an instant entry may go.
const SHALLOW_INSTANT: usize = 4;
/// With no more entries than this, the buckets are not used.
const HANDFUL: usize = 16;

/// A timing wheel that adapts to the number of entries and to their delays.
#[derive(Clone)]
pub struct Wheel<E> {
    open: Vec<Entry<E>>,
    open_end: u64,
    buckets: Buckets<E>,
    instants: Instants<E>,
    tuning: Tuning,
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
            tuning: Tuning::default(),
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
            insert(&mut self.open, entry);
        } else {
            self.push_into_many(entry.time, entry.node, entry.origin, entry.event);
        }
    }

    #[inline(always)]
    fn push_instant(&mut self, entry: Entry<E>) {
        let is_before = |next: &Entry<E>| {
            (entry.time < next.time) | (entry.time == next.time) & (entry.node < next.node)
        };
        if self.instants.is_empty()
            && self.open.last().map_or(entry.time <= self.open_end, is_before)
        {
            self.open.push(entry);
        } else {
            self.push_instant_behind(entry.time, entry.node, entry.origin, entry.event);
        }
    }

    #[inline(always)]
    fn pop(&mut self, limit: u64) -> Option<Entry<E>> {
        if self.open.is_empty() || !self.instants.is_empty() {
            self.bring_next(limit);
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
    /// Whether at most `depth` entries of `open` come before `entry`.
    #[inline(always)]
    fn is_within(&self, depth: usize, entry: &Entry<E>) -> bool {
        self.open.iter().nth_back(depth).is_none_or(|other| entry.key() < other.key())
    }

    #[inline(never)]
    fn push_into_many(&mut self, time: u64, node: u32, origin: u32, event: E) {
        let entry = Entry { time, node, origin, event };
        if self.is_within(SHALLOW, &entry) {
            return insert(&mut self.open, entry);
        }
        let place = self.open.partition_point(|other| entry.key() < other.key());
        if let Some(left) = self.tuning.credit.checked_sub(self.open.len() - place) {
            self.tuning.credit = left;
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
        self.tuning.returned(later);
    }

    #[inline(never)]
    fn push_instant_behind(&mut self, time: u64, node: u32, origin: u32, event: E) {
        let entry = Entry { time, node, origin, event };
        if entry.time > self.open_end {
            self.buckets.push(entry);
        } else if self.is_within(SHALLOW_INSTANT, &entry) && entry.key() < self.instants.next_key()
        {
            insert(&mut self.open, entry);
        } else {
            self.instants.push(entry);
        }
    }

    /// Puts the next entry on top of `open`. It may give up if that is due after `limit`.
    #[inline(never)]
    fn bring_next(&mut self, limit: u64) {
        if self.instants.is_empty() {
            self.open_batch(limit);
        } else if self.instants.next_key() < key_or_max(self.open.last()) {
            self.instants.move_next(&mut self.open, &mut self.batch, &mut self.sorter);
        }
    }

    /// Fills the empty `open` from the first buckets, unless they begin after `limit`.
    #[inline(never)]
    fn open_batch(&mut self, limit: u64) {
        while self.batch.len() < self.tuning.enough {
            let Some(bucket) = self.buckets.dial.first() else { break };
            let (start, end) = self.buckets.dial.span(bucket);
            self.open_end = self.open_end.max(start.saturating_sub(1));
            let size = self.buckets.len(bucket);
            if start > limit || !self.batch.is_empty() && size > 2 * self.tuning.enough {
                break;
            }
            if size <= self.tuning.batch_limit {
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
        if self.batch.len() <= HANDFUL && self.buckets.dial.first().is_none() {
            self.open_end = u64::MAX;
        }
        self.sorter.sort(&mut self.batch, &mut self.open);
        if let [last, .., next] = &self.open[..]
            && self.tuning.opened(self.open.len(), last.time - next.time)
            && self.tuning.review(self.open.len() + self.buckets.total(), &mut self.buckets.dial)
        {
            self.buckets.retain(&mut |_| true);
        }
    }
}
