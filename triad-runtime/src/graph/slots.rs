//! Sets of nodes, poles and links, filed so that what is built together lies together in memory.
//!
//! With a plain hash table, every insertion into a large graph would wait for main memory.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::store::Wire;
use super::tables::Column;
use crate::Text;

/// What [`Slots`] holds.
pub(crate) trait Item: Hash + Eq + Sized {
    /// The nodes under which it may be filed. It goes to the first that has room.
    #[inline]
    fn homes(&self) -> impl Iterator<Item = u32> + use<Self> {
        std::iter::empty()
    }

    #[inline]
    fn code(&self) -> u64 {
        FixedState::default().hash_one(self)
    }
}

/// A node's name. Runs of `Node[i]` get consecutive codes, and so neighbouring places in a table.
impl Item for Text {
    #[inline]
    fn code(&self) -> u64 {
        const RUN: u64 = 16;
        /// The table takes its place from the low bits of a code, and a tag from the top seven.
        const STEP: u64 = 1 << 57 | 1;
        let mut stem = self.as_bytes().strip_suffix(b"]").unwrap_or(self.as_bytes());
        let (mut index, mut weight) = (0, 1);
        while let [rest @ .., digit @ b'0'..=b'9'] = stem
            && weight <= u64::from(u32::MAX)
        {
            (stem, index, weight) = (rest, index + weight * u64::from(digit - b'0'), weight * 10);
        }
        FixedState::default().hash_one((stem, index / RUN)).wrapping_add(index % RUN * STEP)
    }
}

/// A node's pole.
impl Item for (u32, Text) {
    #[inline]
    fn homes(&self) -> impl Iterator<Item = u32> + use<> {
        std::iter::once(self.0)
    }
}

/// Two nodes. The later one comes first, because a hub is usually older than its leaves.
impl Item for (u32, u32) {
    #[inline]
    fn homes(&self) -> impl Iterator<Item = u32> + use<> {
        [self.0.max(self.1), self.0.min(self.1)].into_iter()
    }
}

impl Item for Wire {
    #[inline]
    fn homes(&self) -> impl Iterator<Item = u32> + use<> {
        (self.from.node, self.to.node).homes()
    }
}

/// The first few items of one home, each with a byte of its code.
#[derive(Clone, Copy, Default)]
struct Shelf {
    slots: [u32; 6],
    tags: [u8; 6],
    count: u8,
    has_spilled: bool,
}

/// A set in insertion order. A removed item leaves a tombstone, so the others keep their slots.
#[derive(Clone)]
pub(crate) struct Slots<T> {
    items: Vec<T>,
    /// By home.
    shelves: Vec<Shelf>,
    /// The living items that are on no shelf.
    spilled: HashTable<u32>,
    tombstones: Column<()>,
    dead: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        let (items, shelves, spilled, tombstones, dead) = Default::default();
        Self { items, shelves, spilled, tombstones, dead }
    }
}

impl<T: Item> Slots<T> {
    /// The number of living items.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.items.len() - self.dead
    }

    /// One past the last slot in use.
    pub(crate) fn end(&self) -> u32 {
        self.items.len() as u32
    }

    pub(crate) fn dead(&self) -> usize {
        self.dead
    }

    pub(crate) fn is_alive(&self, slot: u32) -> bool {
        slot < self.end() && self.tombstones.get(slot).is_none()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.items).filter(|&(slot, _)| self.tombstones.get(slot).is_none())
    }

    pub(crate) fn find(&self, item: &T) -> Option<u32> {
        self.find_coded(item, item.code())
    }

    #[inline]
    fn find_coded(&self, item: &T, code: u64) -> Option<u32> {
        for home in item.homes() {
            let shelf = self.shelves.get(home as usize)?;
            let mut filed = shelf.slots.iter().zip(shelf.tags).take(shelf.count.into());
            let found = filed.find(|&(&slot, tag)| tag == code as u8 && self[slot] == *item);
            if found.is_some() || !shelf.has_spilled {
                return found.map(|(&slot, _)| slot);
            }
        }
        self.spilled.find(code, |&slot| self[slot] == *item).copied()
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    /// The item's slot, and whether it is new.
    pub(crate) fn insert(&mut self, item: T) -> (u32, bool) {
        let (code, slot) = (item.code(), self.end());
        if let Some(slot) = self.find_coded(&item, code) {
            return (slot, false);
        }
        let is_shelved = item.homes().any(|home| self.shelve(home as usize, slot, code));
        self.items.push(item);
        if !is_shelved {
            self.spilled.insert_unique(code, slot, |&slot| self.items[slot as usize].code());
        }
        (slot, true)
    }

    /// Says whether there was room.
    fn shelve(&mut self, home: usize, slot: u32, code: u64) -> bool {
        if self.shelves.len() <= home {
            self.shelves.resize(home + 1, Shelf::default());
        }
        let shelf = &mut self.shelves[home];
        let place = usize::from(shelf.count);
        if place == shelf.slots.len() {
            shelf.has_spilled = true;
            return false;
        }
        (shelf.slots[place], shelf.tags[place]) = (slot, code as u8);
        shelf.count += 1;
        true
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        if !self.is_alive(slot) {
            return;
        }
        self.tombstones.set(slot, ());
        self.dead += 1;
        for home in self[slot].homes() {
            let shelf = &mut self.shelves[home as usize];
            if let Some(place) = shelf.slots[..shelf.count.into()].iter().position(|&it| it == slot)
            {
                shelf.count -= 1;
                shelf.slots.swap(place, shelf.count.into());
                shelf.tags.swap(place, shelf.count.into());
                return;
            }
        }
        if let Ok(entry) = self.spilled.find_entry(self[slot].code(), |&it| it == slot) {
            entry.remove();
        }
    }
}

impl Slots<Text> {
    /// Also makes room in the table, which holds every name.
    pub(crate) fn reserve_names(&mut self, more: usize) {
        self.reserve(more);
        self.spilled.reserve(more, |&slot| self.items[slot as usize].code());
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.items[slot as usize]
    }
}
