//! What the collections share: writing, comparing and hashing a run of items.

use std::cmp::Ordering;
use std::hash::Hasher;

use super::{TextSink, Value};
use crate::Error;

/// Writes `[a b c]`, with `separator` between the items.
pub(super) fn write_bracketed<T, S: TextSink>(
    out: &mut S,
    items: impl Iterator<Item = T>,
    separator: char,
    write_item: impl Fn(T, &mut S),
) {
    out.push('[');
    for (position, item) in items.enumerate() {
        if out.is_full() {
            return;
        }
        if position > 0 {
            out.push(separator);
        }
        write_item(item, out);
    }
    out.push(']');
}

pub(super) fn write_items<'a, T: Value>(
    out: &mut impl TextSink,
    items: impl Iterator<Item = &'a T>,
) {
    write_bracketed(out, items, ' ', |item, out| item.write_text(out));
}

/// Dictionary order.
pub(super) fn compare_items<'a, T: Value>(
    left: impl ExactSizeIterator<Item = &'a T>,
    right: impl ExactSizeIterator<Item = &'a T>,
) -> Ordering {
    let by_length = left.len().cmp(&right.len());
    left.zip(right).map(|(a, b)| a.compare(b)).find(|order| order.is_ne()).unwrap_or(by_length)
}

pub(super) fn hash_items<'a, T: Value>(
    items: impl ExactSizeIterator<Item = &'a T>,
    state: &mut impl Hasher,
) {
    state.write_usize(items.len());
    items.for_each(|item| item.hash_into(state));
}

pub(super) fn bytes_of_items<'a, T: Value>(items: impl Iterator<Item = &'a T>) -> usize {
    items.map(|item| size_of::<T>() + item.heap_bytes()).sum()
}

/// The error for an index into a list or string, which count from 0.
#[cold]
pub(crate) fn bad_index(kind: &str, index: i64, length: usize) -> Error {
    Error::new(match length.checked_sub(1) {
        Some(last) => format!("index {index} is out of range: the {kind} has indices 0..{last}"),
        None => format!("index {index} is out of range: the {kind} is empty"),
    })
}

/// Gives a collection `size`, `len` and `is_empty`, from the `len` of one of its fields.
macro_rules! size_methods {
    ($field:ident) => {
        /// The number of items, as the model's `integer`.
        #[inline]
        pub fn size(&self) -> i64 {
            self.len() as i64
        }

        /// The number of items.
        #[inline]
        pub fn len(&self) -> usize {
            self.$field.len()
        }

        /// Whether there are no items.
        #[inline]
        pub fn is_empty(&self) -> bool {
            self.len() == 0
        }
    };
}
pub(super) use size_methods;
