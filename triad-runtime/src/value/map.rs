//! Maps.

use std::fmt;
use std::ops::Index;

use super::ordered_table::{IntoKeys, Keys, OrderedTable, value_methods_of_table};
use super::sequence::{size_methods, write_bracketed};
use super::{TextSink, Value, shown};
use crate::{Error, Result};

/// A `map`. As in a model, iterating gives its keys, in the order of insertion. Equality ignores
/// that order.
#[derive(Clone, Default)]
pub struct Map<K, V> {
    table: OrderedTable<K, V>,
}

impl<K, V> Map<K, V> {
    /// An empty map, which allocates nothing.
    #[inline]
    pub const fn new() -> Self {
        Self { table: OrderedTable::new() }
    }

    /// Visits the keys.
    #[inline]
    pub fn iter(&self) -> Keys<'_, K, V> {
        self.table.keys()
    }

    /// Visits the values.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.entries().map(|(_, value)| value)
    }

    /// Visits each key with its value.
    pub fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
        self.table.entries().map(|(key, value)| (key, value))
    }

    size_methods!(table);
}

impl<K: Value, V: Value> Map<K, V> {
    /// Whether `key` has a value.
    #[inline]
    pub fn contains(&self, key: &K) -> bool {
        self.table.get(key).is_some()
    }

    /// The value of `key`, which must be there.
    #[inline]
    pub fn get(&self, key: &K) -> Result<&V> {
        self.table.get(key).ok_or_else(|| missing_key(shown(key)))
    }

    /// The value of `key`, which must be there, to change.
    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Result<&mut V> {
        self.table.get_mut(key).ok_or_else(|| missing_key(shown(key)))
    }

    /// Gives `key` a value. A key that is already there keeps its place.
    #[inline]
    pub fn set(&mut self, key: K, value: V) -> Result {
        if let Some(slot) = self.table.get_mut(&key) {
            *slot = value;
        } else {
            self.table.make_room("a map")?;
            self.table.push(key, value);
        }
        Ok(())
    }

    /// Removes `key`, if it is there.
    #[inline]
    pub fn remove(&mut self, key: &K) {
        self.table.remove(key);
    }
}

#[cold]
fn missing_key(key: String) -> Error {
    Error::new(format!("the map has no key `{key}`"))
        .with_help("assign to the key first, or test for it with `in`")
}

impl<K: Value, V: Value> Value for Map<K, V> {
    fn write_text(&self, out: &mut impl TextSink) {
        write_bracketed(out, self.entries(), ' ', |(key, value), out| {
            key.write_text(out);
            out.push('=');
            value.write_text(out);
        });
    }

    value_methods_of_table!();
}

impl<K: Value, V: Value> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.entries()).finish()
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = K;
    type IntoIter = IntoKeys<K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.table.into_keys()
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = &'a K;
    type IntoIter = Keys<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Panics if the key is missing.
impl<K: Value, V: Value> Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).unwrap_or_else(|error| panic!("{error}"))
    }
}
