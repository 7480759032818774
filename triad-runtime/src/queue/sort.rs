//! The stable sort that turns opened buckets into a stack with the next entry on top.

use super::Entry;
use std::ops::Range;

/// A group of this many entries gets another counting pass. A power of two.
const CROWD: u32 = 16;
/// The most bits that one counting pass looks at.
const MAX_BITS: u32 = 16;

/// Puts `entry` into a sorted stack, below those equal to it, so that it leaves after them.
#[inline(always)]
pub(super) fn insert<E: Clone + Default>(stack: &mut Vec<Entry<E>>, entry: Entry<E>) {
    let mut hole = stack.len();
    if stack.last().is_none_or(|top| entry.time < top.time) {
        return stack.push(entry);
    }
    stack.push(Entry::default());
    let stack = stack.as_mut_slice();
    hole = lift(stack, hole, |other| other.time < entry.time);
    hole = lift(stack, hole, |other| other.time == entry.time && other.rank() <= entry.rank());
    stack[hole] = entry;
}

/// Moves entries up into the vacant slot `hole` while they pass `test`; gives the new hole.
#[inline(always)]
fn lift<E: Clone + Default>(
    stack: &mut [Entry<E>],
    mut hole: usize,
    test: impl Fn(&Entry<E>) -> bool,
) -> usize {
    while hole > 0 && test(&stack[hole - 1]) {
        stack[hole] = stack[hole - 1].take();
        hole -= 1;
    }
    hole
}

/// Counting sorts on the leading bits in which entries differ, until only small groups are out
/// of order, and then one insertion sort.
#[derive(Clone, Default)]
pub(super) struct Sorter {
    slots: Vec<u32>,
    /// Groups that need another counting pass.
    crowded: Vec<Range<usize>>,
}

impl Sorter {
    /// Moves `batch`, whose equal entries are in the order of pushing, onto `stack`.
    #[inline(never)]
    pub fn sort<E: Clone + Default>(
        &mut self,
        batch: &mut Vec<Entry<E>>,
        stack: &mut Vec<Entry<E>>,
    ) {
        if batch.is_sorted_by(|first, second| !second.precedes(first)) {
            stack.extend(batch.iter_mut().rev().map(Entry::take));
            return batch.clear();
        }
        let below = stack.len();
        stack.resize_with(below + batch.len(), Entry::default);
        let stack = &mut stack[below..];
        self.distribute(batch, stack, 0);
        while let Some(group) = self.crowded.pop() {
            let (start, group) = (group.start, &mut stack[group]);
            if !group.is_sorted_by(|below, above| !below.precedes(above)) {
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
            to[*end as usize] = entry.take();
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
    fn accumulate(&mut self, start: usize) -> &mut [u32] {
        let (mut end, mut count_bits) = (0, 0);
        for slot in &mut self.slots {
            count_bits |= *slot;
            end += *slot;
            *slot = end;
        }
        if count_bits >= CROWD {
            let mut begin = 0;
            for &end in &self.slots {
                if end - begin >= CROWD {
                    self.crowded.push(start + begin as usize..start + end as usize);
                }
                begin = end;
            }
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
        if stack[next - 1].precedes(&stack[next]) {
            let entry = stack[next].take();
            let hole = lift(stack, next, |other| other.precedes(&entry));
            stack[hole] = entry;
        }
    }
}
