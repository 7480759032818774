//! Arrays of any number of dimensions, with bounds of the modeller's choice.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use rand::seq::SliceRandom;

use super::limits::{check_items, out_of_memory};
use super::sequence::{
    bytes_of_items, compare_items, hash_items, size_methods, write_bracketed, write_items,
};
use super::{TextSink, Value};
use crate::{Error, Result, Stream};

/// An `array` of `N` dimensions, stored row by row. Equality ignores the lower bounds.
#[derive(Clone, Debug)]
pub struct Array<T, const N: usize = 1> {
    items: Vec<T>,
    lows: [i64; N],
    lengths: [usize; N],
    declared: bool,
}

impl<T: Value, const N: usize> Array<T, N> {
    /// An array with both ends of each range included. A reversed range is empty.
    pub fn new(bounds: [(i64, i64); N], fill: T) -> Result<Self> {
        let lengths = bounds.map(|(low, high)| (high as i128 - low as i128 + 1).max(0) as u128);
        let count = lengths.iter().fold(1, |count: u128, &length| count.saturating_mul(length));
        check_items("an array", count, size_of::<T>() + fill.heap_bytes())?;
        // An empty dimension must not hide an enormous one.
        lengths.iter().try_for_each(|&length| check_items("an array", length, 1))?;

        let count = count as usize;
        let mut items = Vec::new();
        items.try_reserve_exact(count).map_err(|_| out_of_memory("an array", count))?;
        items.resize(count, fill);
        let lengths = lengths.map(|length| length as usize);
        Ok(Self { items, lows: bounds.map(|(low, _)| low), lengths, declared: true })
    }

    /// An array indexed from 0.
    pub fn sized(lengths: [i64; N], fill: T) -> Result<Self> {
        match lengths.iter().find(|&&length| length < 0) {
            Some(&length) => Err(negative_size(length)),
            None => Self::new(lengths.map(|length| (0, length - 1)), fill),
        }
    }

    /// The same items with other lower bounds, copied only if those differ.
    #[inline]
    pub fn starting_at(&self, lows: [i64; N]) -> Cow<'_, Self> {
        if self.lows == lows {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self { lows, ..self.clone() })
        }
    }

    /// Whether any item equals `item`.
    #[inline]
    pub fn contains(&self, item: &T) -> bool {
        self.items.contains(item)
    }

    /// Sorts the items, keeping equal ones in their order.
    pub fn sort(&mut self) {
        self.items.sort_by(T::compare);
    }
}

impl<T, const N: usize> Array<T, N> {
    /// An array indexed from 0 that holds `items`, row by row.
    ///
    /// # Panics
    /// If the number of items is not the product of the lengths.
    pub fn from_items(lengths: [usize; N], items: Vec<T>) -> Self {
        assert_eq!(lengths.iter().product::<usize>(), items.len(), "the items must fill the array");
        Self { items, lows: [0; N], lengths, declared: true }
    }

    /// False for the default array, which stands in until a declaration is reached.
    #[inline]
    pub fn is_declared(&self) -> bool {
        self.declared
    }

    /// The first and last index of each dimension.
    #[inline]
    pub fn bounds(&self) -> [(i64, i64); N] {
        std::array::from_fn(|axis| {
            (self.lows[axis], self.lows[axis].saturating_add(self.lengths[axis] as i64 - 1))
        })
    }

    /// The item at the model's indices.
    #[inline]
    pub fn get(&self, index: [i64; N]) -> Result<&T> {
        Ok(&self.items[self.offset(index)?])
    }

    /// The item at the model's indices, to change.
    #[inline]
    pub fn get_mut(&mut self, index: [i64; N]) -> Result<&mut T> {
        let offset = self.offset(index)?;
        Ok(&mut self.items[offset])
    }

    #[inline]
    fn offset(&self, index: [i64; N]) -> Result<usize> {
        let mut offset = 0;
        for axis in 0..N {
            // With one dimension, this makes the vector's own bounds check redundant.
            let length = if N == 1 { self.items.len() } else { self.lengths[axis] };
            let step = index[axis].wrapping_sub(self.lows[axis]) as u64;
            if step >= length as u64 {
                return Err(self.out_of_range(index));
            }
            offset = offset * length + step as usize;
        }
        Ok(offset)
    }

    /// Takes the indices by value, so that the caller can keep them in registers.
    #[cold]
    #[inline(never)]
    fn out_of_range(&self, index: [i64; N]) -> Error {
        out_of_range(&index, &self.bounds())
    }

    /// The model's `:=`: takes `other`'s items and lengths, and keeps the lower bounds.
    #[inline]
    pub fn assign(&mut self, other: Self) {
        *self = Self { lows: self.lows, declared: true, ..other };
    }

    /// An array of the same shape, with each item replaced by what `change` makes of it.
    pub fn try_map<U>(&self, change: impl FnMut(&T) -> Result<U>) -> Result<Array<U, N>> {
        let items = self.items.iter().map(change).collect::<Result<_>>()?;
        Ok(Array { items, lows: self.lows, lengths: self.lengths, declared: self.declared })
    }

    /// Puts the items in a random order.
    pub fn shuffle(&mut self, stream: &mut Stream) {
        self.items.shuffle(stream);
    }

    /// The items, row by row.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.items
    }

    /// Visits the items row by row.
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    size_methods!(items);
}

impl<T> Array<T> {
    /// As [`assign`](Self::assign), with the new items made out of the old ones.
    #[inline(always)]
    pub(crate) fn refill(&mut self, fill: impl FnOnce(&mut Vec<T>)) {
        fill(&mut self.items);
        (self.lengths, self.declared) = ([self.items.len()], true);
    }
}

#[cold]
fn negative_size(length: i64) -> Error {
    Error::new(format!("an array cannot have the negative size {length}"))
}

#[cold]
fn out_of_range(index: &[i64], bounds: &[(i64, i64)]) -> Error {
    let indices = index.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
    let indices = if index.len() == 1 { indices } else { format!("[{indices}]") };
    let extent = if bounds.iter().any(|(low, high)| high < low) {
        "is empty".to_owned()
    } else {
        let ranges: Vec<_> = bounds.iter().map(|(low, high)| format!("{low}..{high}")).collect();
        format!("has indices {}", ranges.join(", "))
    };
    Error::new(format!("index {indices} is out of range: the array {extent}"))
}

fn write_rows<T: Value>(out: &mut impl TextSink, items: &[T], lengths: &[usize]) {
    match lengths {
        [] | [_] => write_items(out, items.iter()),
        [rows, inner @ ..] => write_bracketed(out, 0..*rows, ',', |row, out| {
            let width = items.len() / rows;
            write_rows(out, &items[row * width..][..width], inner);
        }),
    }
}

impl<T: Value, const N: usize> Value for Array<T, N> {
    fn write_text(&self, out: &mut impl TextSink) {
        write_rows(out, &self.items, &self.lengths);
    }

    fn compare(&self, other: &Self) -> Ordering {
        compare_items(self.iter(), other.iter()).then_with(|| self.lengths.cmp(&other.lengths))
    }

    fn hash_into<H: Hasher>(&self, state: &mut H) {
        self.lengths.hash(state);
        hash_items(self.iter(), state);
    }

    fn heap_bytes(&self) -> usize {
        bytes_of_items(self.iter())
    }
}

impl<T, const N: usize> Default for Array<T, N> {
    #[inline]
    fn default() -> Self {
        Self { items: Vec::new(), lows: [0; N], lengths: [0; N], declared: false }
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Array<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.lengths == other.lengths && self.items == other.items
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        Self::from_items([items.len()], items)
    }
}

impl<T, const K: usize> From<[T; K]> for Array<T> {
    fn from(items: [T; K]) -> Self {
        Vec::from(items).into()
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T, const N: usize> IntoIterator for Array<T, N> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a Array<T, N> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Takes the model's indices, and panics if they are out of range.
impl<T, const N: usize> Index<[i64; N]> for Array<T, N> {
    type Output = T;

    fn index(&self, index: [i64; N]) -> &T {
        self.get(index).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl<T, const N: usize> IndexMut<[i64; N]> for Array<T, N> {
    fn index_mut(&mut self, index: [i64; N]) -> &mut T {
        self.get_mut(index).unwrap_or_else(|error| panic!("{error}"))
    }
}

/// Takes the model's index, and panics if it is out of range.
impl<T> Index<i64> for Array<T> {
    type Output = T;

    fn index(&self, index: i64) -> &T {
        &self[[index]]
    }
}

impl<T> IndexMut<i64> for Array<T> {
    fn index_mut(&mut self, index: i64) -> &mut T {
        &mut self[[index]]
    }
}

crate::packed!([T: crate::parallel::Pack, const N: usize] Array<T, N>: items, lows, lengths, declared);
