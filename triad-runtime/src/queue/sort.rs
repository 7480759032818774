//! The stable sort that turns opened buckets into a stack with the next entry on top.

use super::Entry;
use std::ops::Range;

/// The most entries that are left to insertion sort alone.
const FEW: usize = 12;
/// The most bits that one counting pass looks at.
const MAX_BITS: u32 = 16;

/// Puts `entry` among the sorted entries before the last slot, which is vacant. It ends up
/// below those equal to it, so it leaves after them.
#[inline(always)]
pub(super) fn sink<E: Clone + Default>(stack: &mut [Entry<E>], entry: Entry<E>) {
    let mut hole = stack.len() - 1;
    while hole > 0 && stack[hole - 1].time < entry.time {
        stack[hole] = stack[hole - 1].take();
        hole -= 1;
    }
    while hole > 0 && stack[hole - 1].time == entry.time && stack[hole - 1].rank() <= entry.rank() {
        stack[hole] = stack[hole - 1].take();
        hole -= 1;
    }
    stack[hole] = entry;
}

/// Counting sorts on the leading bits in which entries differ, until only small groups are out
/// of order, and then one insertion sort.
#[derive(Clone, Default)]
pub(super) struct Sorter {
    slots: Vec<usize>,
    /// Groups that need another counting pass.
    crowded: Vec<Range<usize>>,
}

impl Sorter {
    /// Moves `batch`, whose equal entries are in the order of pushing, to the empty `stack`.
    #[inline(never)]
    pub fn sort<E: Clone + Default>(
        &mut self,
        batch: &mut Vec<Entry<E>>,
        stack: &mut Vec<Entry<E>>,
    ) {
        if batch.is_sorted_by_key(Entry::key) {
            stack.extend(batch.iter_mut().rev().map(Entry::take));
            return batch.clear();
        }
        stack.resize_with(batch.len(), Entry::default);
        self.distribute(batch, stack, 0);
        while let Some(group) = self.crowded.pop() {
            let (start, group) = (group.start, &mut stack[group]);
            if !group.is_sorted_by(|below, above| below.key() >= above.key()) {
                batch.clear();
                batch.extend(group.iter_mut().rev().map(Entry::take));
                self.distribute(batch, group, start);
            }
        }
        batch.clear();
        insertion_sort(stack);
    }

    /// One counting pass, into the part of the stack that begins at `start`.
    #[inline(never)]
    fn distribute<E: Clone + Default>(
        &mut self,
        from: &mut [Entry<E>],
        to: &mut [Entry<E>],
        start: usize,
    ) {
        let times = extremes(from, |entry| entry.time);
        if times.0 != times.1 {
            self.distribute_by(from, to, start, times, |entry| entry.time);
        } else {
            self.distribute_by(from, to, start, extremes(from, Entry::rank), Entry::rank);
        }
    }

    #[inline(always)]
    fn distribute_by<E: Clone + Default>(
        &mut self,
        from: &mut [Entry<E>],
        to: &mut [Entry<E>],
        start: usize,
        (least, greatest): (u64, u64),
        field: impl Fn(&Entry<E>) -> u64,
    ) {
        let shift = self.clear_slots(from.len(), greatest - least);
        let slot_of = |entry: &Entry<E>| ((greatest - field(entry)) >> shift) as usize;
        let slots = self.slots.as_mut_slice();
        for entry in from.iter() {
            slots[slot_of(entry)] += 1;
        }
        let slots = self.accumulate(start);
        for entry in from {
            let end = &mut slots[slot_of(entry)];
            *end -= 1;
            to[*end] = entry.take();
        }
    }

    /// Zeroes about two slots for each entry, and gives the shift that maps `range` onto them.
    fn clear_slots(&mut self, entries: usize, range: u64) -> u32 {
        let bits = (entries.ilog2() + 2).min(MAX_BITS);
        let shift = (u64::BITS - range.leading_zeros()).saturating_sub(bits);
        self.slots.clear();
        self.slots.resize((range >> shift) as usize + 1, 0);
        shift
    }

    /// Turns each slot's count into the end of its group, and notes the crowded groups.
    fn accumulate(&mut self, start: usize) -> &mut [usize] {
        let mut end = 0;
        for slot in &mut self.slots {
            if *slot > FEW {
                self.crowded.push(start + end..start + end + *slot);
            }
            end += *slot;
            *slot = end;
        }
        &mut self.slots
    }
}

#[inline(always)]
fn extremes<E>(entries: &[Entry<E>], field: impl Fn(&Entry<E>) -> u64) -> (u64, u64) {
    let widen = |(least, greatest): (u64, u64), value| (least.min(value), greatest.max(value));
    entries.iter().map(field).fold((u64::MAX, 0), widen)
}

#[inline(always)]
fn insertion_sort<E: Clone + Default>(stack: &mut [Entry<E>]) {
    for next in 1..stack.len() {
        if stack[next - 1].key() < stack[next].key() {
            let entry = stack[next].take();
            let mut hole = next;
            while hole > 0 && stack[hole - 1].key() < entry.key() {
                stack[hole] = stack[hole - 1].take();
                hole -= 1;
            }
            stack[hole] = entry;
        }
    }
}
