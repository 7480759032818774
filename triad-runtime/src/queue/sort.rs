//! Stable sorting into a stack that has the next entry on top.

use super::Entry;
use std::ops::Range;

/// A group of this many entries gets another counting pass. A power of two.
const CROWD: u32 = 16;
/// The most bits that one counting pass looks at.
const MAX_BITS: u32 = 16;

/// Puts `entry` into a sorted stack, below those equal to it, so that it leaves after them.
#[inline(always)]
pub(super) fn insert<E: Clone + Default>(stack: &mut Vec<Entry<E>>, entry: Entry<E>) -> &mut E {
    let mut hole = stack.len();
    match stack.last_mut() {
        Some(top) if !entry.precedes(top) => {
            let top = top.take();
            hole = lift(stack, hole - 1, |other| !entry.precedes(other));
            stack[hole] = entry;
            stack.push(top);
        }
        _ => stack.push(entry),
    }
    &mut stack[hole].event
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
pub(super) struct Sorter<E> {
    /// What to sort, with equal entries in the order of pushing.
    pub batch: Vec<Entry<E>>,
    slots: Slots,
}

impl<E: Clone + Default> Sorter<E> {
    /// Empties the batch onto `stack`, whose entries must all be due to leave later.
    #[inline(never)]
    pub fn sort_onto(&mut self, stack: &mut Vec<Entry<E>>) {
        if self.batch.is_sorted_by(|first, second| !second.precedes(first)) {
            stack.extend(self.batch.iter_mut().rev().map(Entry::take));
            return self.batch.clear();
        }
        let below = stack.len();
        stack.resize(below + self.batch.len(), Entry::default());
        let stack = &mut stack[below..];
        self.distribute(stack, 0);
        while let Some(range) = self.slots.crowded.pop() {
            let (start, group) = (range.start, &mut stack[range]);
            if !group.is_sorted_by(|below, above| !below.precedes(above)) {
                self.batch.extend(group.iter_mut().rev().map(Entry::take));
                self.distribute(group, start);
            }
        }
        for next in 1..stack.len() {
            if stack[next - 1].precedes(&stack[next]) {
                let entry = stack[next].take();
                let hole = lift(stack, next, |other| other.precedes(&entry));
                stack[hole] = entry;
            }
        }
    }

    /// One counting pass, which empties the batch into the group that begins at `start`.
    #[inline(never)]
    fn distribute(&mut self, group: &mut [Entry<E>], start: usize) {
        if !self.distribute_by(group, start, |entry| entry.time) {
            self.distribute_by(group, start, Entry::rank);
        }
        self.batch.clear();
    }

    /// Does nothing, and says so, if all entries agree in `field`.
    #[inline(always)]
    fn distribute_by(
        &mut self,
        group: &mut [Entry<E>],
        start: usize,
        field: impl Fn(&Entry<E>) -> u64,
    ) -> bool {
        let widen = |(least, greatest): (u64, u64), value| (least.min(value), greatest.max(value));
        let (least, greatest) = self.batch.iter().map(&field).fold((u64::MAX, 0), widen);
        if least == greatest {
            return false;
        }
        let shift = self.slots.reset(group.len(), greatest - least);
        let slot_of = |entry: &Entry<E>| ((greatest - field(entry)) >> shift) as usize;
        let counts = self.slots.counts.as_mut_slice();
        for entry in &self.batch {
            counts[slot_of(entry)] += 1;
        }
        let ends = self.slots.accumulate(start);
        for entry in &mut self.batch {
            let end = &mut ends[slot_of(entry)];
            *end -= 1;
            group[*end as usize] = entry.take();
        }
        true
    }
}

/// The part of a counting sort that does not depend on the type of event.
#[derive(Clone, Default)]
struct Slots {
    counts: Vec<u32>,
    /// Groups that need another counting pass.
    crowded: Vec<Range<usize>>,
}

impl Slots {
    /// Zeroes about two slots for each entry, and gives the shift that maps `range` onto them.
    fn reset(&mut self, entries: usize, range: u64) -> u32 {
        let bits = (entries.ilog2() + 2).min(MAX_BITS);
        let shift = (u64::BITS - range.leading_zeros()).saturating_sub(bits);
        self.counts.clear();
        self.counts.resize((range >> shift) as usize + 1, 0);
        shift
    }

    /// Turns each slot's count into the end of its group, and notes the crowded groups.
    fn accumulate(&mut self, start: usize) -> &mut [u32] {
        let (mut end, mut count_bits) = (0, 0);
        for count in &mut self.counts {
            count_bits |= *count;
            end += *count;
            *count = end;
        }
        if count_bits >= CROWD {
            let mut begin = 0;
            for &end in &self.counts {
                if end - begin >= CROWD {
                    self.crowded.push(start + begin as usize..start + end as usize);
                }
                begin = end;
            }
        }
        &mut self.counts
    }
}
