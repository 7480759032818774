//! Sets.

use std::fmt;

use super::ordered_table::{IntoKeys, Keys, OrderedTable, value_methods_of_table};
use super::sequence::{size_methods, write_items};
use super::{TextSink, Value};
use crate::Result;

/// A `set`, visited in the order of insertion. Equality ignores that order.
#[derive(Clone, Default)]
pub struct Set<T> {
    table: OrderedTable<T, ()>,
}

impl<T> Set<T> {
    /// An empty set, which allocates nothing.
    #[inline]
    pub const fn new() -> Self {
        Self { table: OrderedTable::new() }
    }

    /// Visits the items in the order of insertion.
    #[inline]
    pub fn iter(&self) -> Keys<'_, T, ()> {
        self.table.keys()
    }

    size_methods!(table);
}

impl<T: Value> Set<T> {
    /// Whether `item` is in the set.
    #[inline]
    pub fn contains(&self, item: &T) -> bool {
        self.table.get(item).is_some()
    }

    /// Adds `item` at the end. One that is already there keeps its place.
    #[inline]
    pub fn insert(&mut self, item: T) -> Result {
        if !self.contains(&item) {
            self.table.make_room("a set")?;
            self.table.push(item, ());
        }
        Ok(())
    }

    /// Removes `item`, if it is there.
    #[inline]
    pub fn remove(&mut self, item: &T) {
        self.table.remove(item);
    }

    /// The model's `:= []`, which keeps the memory of a small set.
    pub fn clear(&mut self) {
        self.table.retain(|_| false);
    }

    /// The model's `+`, in time proportional to the size of `other`.
    pub fn union(mut self, other: &Self) -> Result<Self> {
        other.iter().try_for_each(|item| self.insert(item.clone()))?;
        Ok(self)
    }

    /// The model's `-`, in time proportional to the size of `other`.
    #[must_use]
    pub fn difference(mut self, other: &Self) -> Self {
        other.iter().for_each(|item| self.remove(item));
        self
    }

    /// The model's `+` with a literal.
    #[inline]
    pub fn with<const K: usize>(mut self, items: [T; K]) -> Result<Self> {
        items.into_iter().try_for_each(|item| self.insert(item))?;
        Ok(self)
    }

    /// The model's `-` with a literal.
    #[inline]
    #[must_use]
    pub fn without<const K: usize>(mut self, items: [T; K]) -> Self {
        items.iter().for_each(|item| self.remove(item));
        self
    }

    /// The same items as a `set of notype`.
    pub fn widened(&self) -> Set<super::NoType>
    where
        T: Into<super::NoType>,
    {
        self.iter().cloned().map(T::into).collect()
    }

    /// The model's `*`, in this set's order.
    #[must_use]
    pub fn intersection(mut self, other: &Self) -> Self {
        self.table.retain(|item| other.contains(item));
        self
    }

    /// The model's `<=`.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.len() <= other.len() && self.iter().all(|item| other.contains(item))
    }
}

impl<T: Value> Value for Set<T> {
    fn write_text(&self, out: &mut impl TextSink) {
        write_items(out, self.iter());
    }

    value_methods_of_table!();
}

impl<T: Value> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl<T: fmt::Debug> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

impl<T: Value, const K: usize> From<[T; K]> for Set<T> {
    fn from(items: [T; K]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Value> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = Self::new();
        for item in items {
            if !set.contains(&item) {
                set.table.push(item, ());
            }
        }
        set
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = IntoKeys<T, ()>;

    fn into_iter(self) -> Self::IntoIter {
        self.table.into_keys()
    }
}

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = Keys<'a, T, ()>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
