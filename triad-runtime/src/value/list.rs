//! Lists, which serve as a model's queues.

use std::cmp::Ordering;
use std::collections::{VecDeque, vec_deque};
use std::hash::Hasher;
use std::ops::{Index, IndexMut};

use rand::seq::SliceRandom;

use super::limits::{check_items, max_items, out_of_memory};
use super::sequence::{
    bad_index, bytes_of_items, compare_items, hash_items, size_methods, write_items,
};
use super::{TextSink, Value};
use crate::{Error, Result, Stream};

/// A `list`: indexed from 0, and changed at either end in constant time.
#[derive(Clone, Debug, PartialEq)]
pub struct List<T> {
    items: VecDeque<T>,
}

impl<T> List<T> {
    /// An empty list, which allocates nothing.
    #[inline]
    pub const fn new() -> Self {
        Self { items: VecDeque::new() }
    }

    /// The item at `index`.
    #[inline]
    pub fn get(&self, index: i64) -> Result<&T> {
        Ok(&self.items[self.position(index)?])
    }

    /// The item at `index`, to change.
    #[inline]
    pub fn get_mut(&mut self, index: i64) -> Result<&mut T> {
        let position = self.position(index)?;
        Ok(&mut self.items[position])
    }

    #[inline]
    fn position(&self, index: i64) -> Result<usize> {
        if (index as u64) < self.len() as u64 {
            Ok(index as usize)
        } else {
            Err(bad_index("list", index, self.len()))
        }
    }

    /// Adds an item at the end.
    #[inline]
    pub fn add(&mut self, item: T) -> Result {
        self.make_room()?;
        self.items.push_back(item);
        Ok(())
    }

    /// Adds an item before the one at `index`, or at the end if `index` is the size.
    #[inline]
    pub fn insert(&mut self, index: i64, item: T) -> Result {
        if index as u64 > self.len() as u64 {
            return Err(bad_insertion(index, self.len()));
        }
        self.make_room()?;
        self.items.insert(index as usize, item);
        Ok(())
    }

    #[inline]
    fn make_room(&mut self) -> Result {
        if self.len() == self.items.capacity() { self.grow() } else { Ok(()) }
    }

    /// Never reserves past the limit, so only a full list needs to check it.
    #[cold]
    fn grow(&mut self) -> Result {
        let length = self.len();
        check_items("a list", length as u128 + 1, size_of::<T>())?;
        let extra = length.max(4).min(max_items(size_of::<T>()) - length);
        self.items.try_reserve_exact(extra).map_err(|_| out_of_memory("a list", length + 1))
    }

    /// Removes the item at `index`.
    #[inline]
    pub fn remove_at(&mut self, index: i64) -> Result {
        match self.position(index)? {
            0 => self.items.pop_front(),
            position => self.items.remove(position),
        };
        Ok(())
    }

    /// Removes and returns the first item.
    #[inline]
    pub fn take(&mut self) -> Result<T> {
        self.items.pop_front().ok_or_else(nothing_to_take)
    }

    /// Puts the items in a random order.
    pub fn shuffle(&mut self, stream: &mut Stream) {
        self.items.make_contiguous().shuffle(stream);
    }

    /// Visits the items from the first.
    #[inline]
    pub fn iter(&self) -> vec_deque::Iter<'_, T> {
        self.items.iter()
    }

    size_methods!(items);
}

impl<T: Value> List<T> {
    /// Whether any item equals `item`.
    #[inline]
    pub fn contains(&self, item: &T) -> bool {
        self.items.contains(item)
    }

    /// Removes the first item that equals `item`, if there is one.
    pub fn remove(&mut self, item: &T) {
        if let Some(position) = self.iter().position(|candidate| candidate == item) {
            self.items.remove(position);
        }
    }

    /// Sorts the items, keeping equal ones in their order.
    pub fn sort(&mut self) {
        self.items.make_contiguous().sort_by(T::compare);
    }
}

#[cold]
fn bad_insertion(index: i64, length: usize) -> Error {
    Error::new(format!("index {index} is out of range: this list can take an item at 0..{length}"))
}

#[cold]
fn nothing_to_take() -> Error {
    Error::new("ListTake was given an empty list").with_help("test `ListSize(…) > 0` first")
}

impl<T: Value> Value for List<T> {
    fn write_text(&self, out: &mut impl TextSink) {
        write_items(out, self.iter());
    }

    fn compare(&self, other: &Self) -> Ordering {
        compare_items(self.iter(), other.iter())
    }

    fn hash_into<H: Hasher>(&self, state: &mut H) {
        hash_items(self.iter(), state);
    }

    fn heap_bytes(&self) -> usize {
        bytes_of_items(self.iter())
    }
}

impl<T> Default for List<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items: items.into() }
    }
}

impl<T, const K: usize> From<[T; K]> for List<T> {
    fn from(items: [T; K]) -> Self {
        Self { items: items.into() }
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: items.into_iter().collect() }
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = vec_deque::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = vec_deque::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Index<usize> for List<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for List<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.items[index]
    }
}
