//! The containers that graphs are made of. Everything in them is addressed by a `u32`.

use std::ops::Range;

/// No slot.
pub(crate) const NONE: u32 = u32::MAX;

/// An optional value for each slot. It takes no memory until one is set.
#[derive(Clone)]
pub(crate) struct Column<T>(Vec<Option<T>>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Column<T> {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        self.0.get(slot as usize)?.as_ref()
    }

    pub(crate) fn set(&mut self, slot: u32, value: T) {
        if self.0.len() <= slot as usize {
            self.0.resize_with(slot as usize + 1, || None);
        }
        self.0[slot as usize] = Some(value);
    }

    pub(crate) fn is_unused(&self) -> bool {
        self.0.is_empty()
    }
}

/// Intrusive doubly linked lists, one for each owner. A slot is in at most one of them.
#[derive(Clone, Default)]
pub(super) struct Chains {
    heads: Vec<u32>,
    /// The slots before and after each slot.
    around: Vec<(u32, u32)>,
}

impl Chains {
    /// Slots are pushed in ascending order.
    pub(super) fn push(&mut self, owner: u32, slot: u32) {
        if self.heads.len() <= owner as usize {
            self.heads.resize(owner as usize + 1, NONE);
        }
        let next = std::mem::replace(&mut self.heads[owner as usize], slot);
        self.around.resize(slot as usize + 1, (NONE, next));
        if next != NONE {
            self.around[next as usize].0 = slot;
        }
    }

    pub(super) fn remove(&mut self, owner: u32, slot: u32) {
        let (previous, next) = self.around[slot as usize];
        match previous {
            NONE => self.heads[owner as usize] = next,
            _ => self.around[previous as usize].1 = next,
        }
        if next != NONE {
            self.around[next as usize].0 = previous;
        }
    }

    /// The owner's slots, newest first.
    pub(super) fn iter(&self, owner: u32) -> impl Iterator<Item = u32> + Clone {
        let present = |slot: u32| (slot != NONE).then_some(slot);
        let head = self.heads.get(owner as usize).copied().and_then(present);
        std::iter::successors(head, move |&slot| present(self.around[slot as usize].1))
    }
}

/// Rows of different lengths, end to end in one array.
#[derive(PartialEq)]
pub(crate) struct Rows<T> {
    /// Where each row begins, and then where the last one ends.
    pub(crate) starts: Vec<u32>,
    pub(crate) items: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    /// Sorts `(row, item)` pairs into `count` rows, stably. `entries` is walked twice.
    pub(crate) fn new<I: Iterator<Item = (u32, T)>>(count: usize, entries: impl Fn() -> I) -> Self {
        // While it is filled, a row's cursor sits one place on, where it ends as the next start.
        let mut starts = vec![0; count + 2];
        entries().for_each(|(row, _)| starts[row as usize + 2] += 1);
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        let mut items = vec![T::default(); starts.pop().unwrap_or(0) as usize];
        entries().for_each(|(row, item)| {
            let cursor = &mut starts[row as usize + 1];
            items[*cursor as usize] = item;
            *cursor += 1;
        });
        Self { starts, items }
    }

    pub(crate) fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    #[inline]
    pub(crate) fn range(&self, row: u32) -> Range<usize> {
        self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn row(&self, row: u32) -> &[T] {
        &self.items[self.range(row)]
    }
}
