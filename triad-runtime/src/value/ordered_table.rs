//! The hash table behind sets and maps, which remembers the order of insertion.
//!
//! Entries lie in that order, and a removal leaves a gap. The gaps are closed once they outnumber
//! the entries, which makes removal O(1) amortised.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use super::Value;
use super::limits::{check_items, out_of_memory};
use super::sequence::{bytes_of_items, compare_items};
use crate::Result;

/// Up to this many slots are searched one by one, and have no index.
const SCAN_LIMIT: usize = 8;

/// One pointer wide, and null until something is inserted.
#[derive(Clone, Default)]
pub(super) struct OrderedTable<K, V>(Option<Box<Storage<K, V>>>);

#[derive(Clone, Default)]
struct Storage<K, V> {
    slots: Vec<Option<(K, V)>>,
    /// The position of every entry, if there are more than [`SCAN_LIMIT`] slots.
    index: HashTable<u32>,
    live: usize,
    /// The slots before this one are gaps, so a table used as a queue finds its head at once.
    first: usize,
}

#[inline]
fn hash_of(value: &impl Value) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    value.hash_into(&mut hasher);
    hasher.finish()
}

fn hash_of_slot<K: Value, V>(slots: &[Option<(K, V)>], position: u32) -> u64 {
    slots[position as usize].as_ref().map_or(0, |(key, _)| hash_of(key))
}

impl<K: Value, V: Value> Storage<K, V> {
    #[inline]
    fn is_indexed(&self) -> bool {
        self.slots.len() > SCAN_LIMIT
    }

    #[inline]
    fn find(&self, key: &K) -> Option<usize> {
        let holds_key =
            |slot: &Option<(K, V)>| slot.as_ref().is_some_and(|(own, _)| own.compare(key).is_eq());
        if self.is_indexed() {
            let found = self.index.find(hash_of(key), |&at| holds_key(&self.slots[at as usize]));
            found.map(|&at| at as usize)
        } else {
            self.slots.iter().position(holds_key)
        }
    }

    /// Whether there is memory for one more entry.
    #[inline]
    fn reserve_one(&mut self) -> bool {
        self.slots.try_reserve(1).is_ok()
            && (!self.is_indexed()
                || self.index.try_reserve(1, |&at| hash_of_slot(&self.slots, at)).is_ok())
    }

    #[inline]
    fn push(&mut self, key: K, value: V) {
        let was_indexed = self.is_indexed();
        self.slots.push(Some((key, value)));
        self.live += 1;
        if was_indexed {
            self.index_slot(self.slots.len() - 1);
        } else if self.is_indexed() {
            self.close_gaps();
        }
    }

    #[inline]
    fn index_slot(&mut self, position: usize) {
        let hash_at = |&at: &u32| hash_of_slot(&self.slots, at);
        self.index.insert_unique(hash_at(&(position as u32)), position as u32, hash_at);
    }

    fn remove(&mut self, key: &K) {
        let Some(position) = self.find(key) else { return };
        if self.is_indexed()
            && let Ok(entry) = self.index.find_entry(hash_of(key), |&at| at as usize == position)
        {
            entry.remove();
        }
        self.slots[position] = None;
        self.live -= 1;
        while matches!(self.slots.get(self.first), Some(None)) {
            self.first += 1;
        }
        if self.slots.len() > 2 * self.live {
            self.close_gaps();
        }
    }

    fn close_gaps(&mut self) {
        self.slots.retain(Option::is_some);
        self.live = self.slots.len();
        self.first = 0;
        self.slots.shrink_to(4 * self.live.max(SCAN_LIMIT));
        self.index = HashTable::new();
        if self.is_indexed() {
            self.index = HashTable::with_capacity(self.live);
            (0..self.live).for_each(|position| self.index_slot(position));
        }
    }
}

impl<K, V> OrderedTable<K, V> {
    pub const fn new() -> Self {
        Self(None)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |storage| storage.live)
    }

    #[inline]
    fn slots(&self) -> &[Option<(K, V)>] {
        self.0.as_ref().map_or(&[], |storage| &storage.slots[storage.first..])
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = &(K, V)> + Clone {
        self.slots().iter().flatten()
    }

    #[inline]
    pub fn keys(&self) -> Keys<'_, K, V> {
        self.slots().iter().flatten().map(|(key, _)| key)
    }

    #[inline]
    pub fn into_keys(self) -> IntoKeys<K, V> {
        let slots = self.0.map(|storage| storage.slots).unwrap_or_default();
        slots.into_iter().flatten().map(|(key, _)| key)
    }
}

pub(super) type Keys<'a, K, V> = std::iter::Map<
    std::iter::Flatten<std::slice::Iter<'a, Option<(K, V)>>>,
    fn(&'a (K, V)) -> &'a K,
>;

pub(super) type IntoKeys<K, V> =
    std::iter::Map<std::iter::Flatten<std::vec::IntoIter<Option<(K, V)>>>, fn((K, V)) -> K>;

impl<K: Value, V: Value> OrderedTable<K, V> {
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        let storage = self.0.as_ref()?;
        storage.slots[storage.find(key)?].as_ref().map(|(_, value)| value)
    }

    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let storage = self.0.as_mut()?;
        let position = storage.find(key)?;
        storage.slots[position].as_mut().map(|(_, value)| value)
    }

    /// Checks that one more entry fits the limits and the memory. `kind` names the collection.
    #[inline]
    pub fn make_room(&mut self, kind: &str) -> Result {
        let count = self.len() + 1;
        check_items(kind, count as u128, size_of::<Option<(K, V)>>())?;
        let fits = self.0.get_or_insert_default().reserve_one();
        if fits { Ok(()) } else { Err(out_of_memory(kind, count)) }
    }

    /// Adds an entry whose key is not in the table.
    #[inline]
    pub fn push(&mut self, key: K, value: V) {
        self.0.get_or_insert_default().push(key, value);
    }

    #[inline]
    pub fn remove(&mut self, key: &K) {
        if let Some(storage) = &mut self.0 {
            storage.remove(key);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        if let Some(storage) = &mut self.0 {
            storage.slots.retain(|slot| slot.as_ref().is_some_and(|(key, _)| keep(key)));
            storage.close_gaps();
        }
    }

    fn sorted_entries(&self) -> std::vec::IntoIter<&(K, V)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_unstable_by(|a, b| a.0.compare(&b.0));
        entries.into_iter()
    }

    /// Dictionary order of the sorted entries, so the order of insertion plays no part.
    pub fn compare(&self, other: &Self) -> Ordering {
        compare_items(self.sorted_entries(), other.sorted_entries())
    }

    pub fn hash_into(&self, state: &mut impl Hasher) {
        state.write_u64(self.entries().map(hash_of).fold(0, u64::wrapping_add));
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |_| size_of::<Storage<K, V>>()) + bytes_of_items(self.entries())
    }
}

impl<K: Value, V: Value> PartialEq for OrderedTable<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.entries().all(|(key, value)| other.get(key) == Some(value))
    }
}

/// The part of [`Value`] that sets and maps leave to their table.
macro_rules! value_methods_of_table {
    () => {
        fn compare(&self, other: &Self) -> std::cmp::Ordering {
            self.table.compare(&other.table)
        }

        fn hash_into<H: std::hash::Hasher>(&self, state: &mut H) {
            self.table.hash_into(state);
        }

        fn heap_bytes(&self) -> usize {
            self.table.heap_bytes()
        }
    };
}
pub(super) use value_methods_of_table;
