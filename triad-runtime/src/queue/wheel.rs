//! The tuned queue: what goes where, and when buckets are opened.
//!
//! An out-of-line push never sees the event: it makes a slot, which the caller fills. An event
//! passed whole is built in memory on the fast path too, and reading it back in one piece stalls
//! the processor.

use super::buckets::Buckets;
use super::instants::Instants;
use super::sort::{Sorter, insert};
use super::tuning::Tuning;
use super::{Entry, Keep, Queue, key_or_max};

/// How deep into `open` a timed entry may always go.
const SHALLOW: usize = 32;
/// How deep into `open` an instant entry may go.
const SHALLOW_INSTANT: usize = 4;
/// With no more entries than this, the wheel goes back to being a sorted array.
const HANDFUL: usize = 20;

/// A timing wheel that adapts to the number of entries and to their delays.
#[derive(Clone)]
pub struct Wheel<E> {
    open: Vec<Entry<E>>,
    open_end: u64,
    /// Inserted one push late. By then its time, often a random draw, has been computed, so the
    /// branch that ends the scan is cheap to mispredict.
    held: Option<Entry<E>>,
    /// Before this time, `open` alone decides what is next.
    clear_until: u64,
    /// The same, were nothing held.
    unheld_until: u64,
    limit: u64,
    buckets: Buckets<E>,
    instants: Instants<E>,
    tuning: Tuning,
    sorter: Sorter<E>,
}

impl<E: Default> Default for Wheel<E> {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            open_end: u64::MAX,
            held: None,
            clear_until: u64::MAX,
            unheld_until: u64::MAX,
            limit: u64::MAX,
            buckets: Buckets::default(),
            instants: Instants::default(),
            tuning: Tuning::default(),
            sorter: Sorter::default(),
        }
    }
}

impl<E: Clone + Default> Queue<E> for Wheel<E> {
    #[inline(always)]
    fn push(&mut self, entry: Entry<E>) {
        let Entry { time, node, origin, event } = entry;
        if time > self.open_end {
            self.buckets.push(Entry { time, node, origin, event });
        } else if self.held.is_none() && self.open.len() <= SHALLOW {
            self.hold(Entry { time, node, origin, event });
        } else if self.open.is_empty() {
            if let Some(held) = self.held.take() {
                self.open.push(held);
            }
            self.hold(Entry { time, node, origin, event });
        } else {
            *self.open_slot(time, node, origin) = event;
        }
    }

    #[inline(always)]
    fn would_be_next(&self, time: u64, node: u32) -> bool {
        time < self.clear_until
            && match self.open.last() {
                Some(top) => time < top.time || node < top.node,
                None => time <= self.open_end,
            }
    }

    #[inline(always)]
    fn push_instant(&mut self, entry: Entry<E>) {
        if self.would_be_next(entry.time, entry.node) {
            self.open.push(entry);
        } else {
            self.push_instant_behind(entry.time, entry.node, entry.origin, entry.event);
        }
    }

    #[inline(always)]
    fn set_limit(&mut self, limit: u64) {
        // They rise again when the wheel next settles.
        (self.limit, self.clear_until) = (limit, self.clear_until.min(limit));
        self.unheld_until = self.unheld_until.min(limit);
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Entry<E>> {
        let top = match &self.open[..] {
            [.., top] if top.time < self.clear_until => return self.open.pop(),
            [.., top] => top.time,
            [] => u64::MAX,
        };
        if let Some(held) = self.held.take_if(|held| held.time < top.min(self.unheld_until)) {
            self.clear_until = self.unheld_until;
            return Some(held);
        }
        if self.bring_next() { self.open.pop() } else { None }
    }

    fn earliest(&mut self) -> u64 {
        self.bring_next();
        self.open.last().map_or(self.open_end.saturating_add(1), |next| next.time)
    }

    #[inline(always)]
    fn upcoming_node(&self, ahead: usize) -> Option<u32> {
        self.open.iter().nth_back(ahead).map(|entry| entry.node)
    }

    fn retain(&mut self, mut keep: impl FnMut(&Entry<E>) -> bool) {
        let mut keep: Keep<E> = &mut keep;
        self.settle();
        self.open.retain(&mut keep);
        self.instants.retain(keep);
        self.buckets.retain(keep);
    }
}

impl<E: Clone + Default> Wheel<E> {
    /// Inserts the held entry, and brings `clear_until` up to date.
    #[inline(always)]
    fn settle(&mut self) {
        if let Some(held) = self.held.take() {
            insert(&mut self.open, held);
        }
        self.unheld_until = if self.instants.is_empty() { self.limit.saturating_add(1) } else { 0 };
        self.clear_until = self.unheld_until;
    }

    #[inline(always)]
    fn hold(&mut self, entry: Entry<E>) -> &mut E {
        self.clear_until = self.unheld_until.min(entry.time);
        &mut self.held.insert(entry).event
    }

    /// Whether at most `depth` entries of `open` come before `entry`.
    #[inline(always)]
    fn is_within(&self, depth: usize, entry: &Entry<E>) -> bool {
        self.open.iter().nth_back(depth).is_none_or(|other| entry.precedes(other))
    }

    #[inline(never)]
    fn open_slot(&mut self, time: u64, node: u32, origin: u32) -> &mut E {
        let entry = Entry { time, node, origin, event: E::default() };
        self.settle();
        if self.open.len() <= SHALLOW {
            self.hold(entry)
        } else if self.is_within(SHALLOW, &entry) {
            insert(&mut self.open, entry)
        } else {
            self.deep_slot(time, node, origin)
        }
    }

    #[inline(never)]
    fn deep_slot(&mut self, time: u64, node: u32, origin: u32) -> &mut E {
        let entry = Entry { time, node, origin, event: E::default() };
        let place = self.open.partition_point(|other| entry.key() < other.key());
        if self.tuning.affords(self.open.len() - place) {
            self.open.insert(place, entry);
            &mut self.open[place].event
        } else {
            self.close_before(time);
            self.buckets.push(entry);
            self.buckets.latest(time)
        }
    }

    /// Ends the open range before `time`, keeping at most what is due now or next.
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
        self.settle();
        if time > self.open_end {
            self.buckets.push(entry);
        } else if self.is_within(SHALLOW_INSTANT, &entry) && entry.key() < self.instants.next_key()
        {
            insert(&mut self.open, entry);
        } else {
            self.instants.push(entry);
            (self.clear_until, self.unheld_until) = (0, 0);
        }
    }

    /// Puts the next entry on top of `open`. Says whether it is due by the limit.
    #[inline(never)]
    fn bring_next(&mut self) -> bool {
        self.settle();
        if self.instants.next_key() < key_or_max(self.open.last()) {
            self.instants.move_next(&mut self.open, &mut self.sorter);
        } else if self.open.is_empty() {
            self.open_batch(self.limit);
        }
        self.open.last().is_some_and(|next| next.time <= self.limit)
    }

    /// Fills the empty `open` from the first buckets, unless they begin after `limit`.
    #[inline(never)]
    fn open_batch(&mut self, limit: u64) {
        let Self { buckets, tuning, sorter: Sorter { batch, .. }, .. } = self;
        while batch.len() < tuning.enough {
            let Some(bucket) = buckets.dial.first() else { break };
            let (start, end) = buckets.dial.span(bucket);
            self.open_end = self.open_end.max(start.saturating_sub(1));
            let size = buckets.len(bucket);
            if start > limit || !batch.is_empty() && size > 2 * tuning.enough {
                break;
            }
            if size <= tuning.batch_limit {
                self.open_end = end;
            } else if let Some(time) = buckets.only_time(bucket).filter(|&time| time <= limit) {
                self.open_end = time;
            } else {
                buckets.spread(bucket);
                continue;
            }
            buckets.move_out(bucket, batch);
        }
        if batch.len() <= HANDFUL && buckets.dial.first().is_none() {
            self.open_end = u64::MAX;
        }
        self.sorter.sort_onto(&mut self.open);
        if let [last, .., next] = &self.open[..]
            && tuning.opened(self.open.len(), last.time - next.time)
            && tuning.review(self.open.len() + buckets.total(), &mut buckets.dial)
        {
            // The dial has been realigned.
            buckets.retain(&mut |_| true);
        }
    }
}
