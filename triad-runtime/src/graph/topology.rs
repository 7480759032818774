//! Which nodes lead to which, by node number and without poles.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::search::Search;
use super::store::Store;
use super::tables::{NONE, Rows};

/// The distinct neighbours of each node, ascending.
pub(crate) type Adjacency = Rows<u32>;

/// A graph's shape, derived once for everything that searches it.
pub(crate) struct Topology {
    /// The slot for each node number.
    #[cfg(feature = "queries")]
    pub(super) slots: Vec<u32>,
    /// The node number for each slot.
    #[cfg(feature = "queries")]
    pub(super) numbers: Vec<u32>,
    #[cfg(feature = "queries")]
    pub(super) diameter: OnceLock<i64>,
    #[cfg(feature = "queries")]
    pub(super) components: OnceLock<Vec<i64>>,
    pub(crate) successors: Adjacency,
    predecessors: OnceLock<Adjacency>,
    /// One for each thread that has searched at the same time.
    idle_searches: Mutex<Vec<Search>>,
}

impl Topology {
    pub(super) fn new(store: &Store) -> Self {
        let slots = store.order();
        let mut numbers = vec![NONE; store.nodes.end() as usize];
        (0..).zip(&slots).for_each(|(number, &slot)| numbers[slot as usize] = number);
        let number = |slot: u32| numbers[slot as usize];
        let senders = Rows::new(slots.len(), || {
            store.links.iter().map(|(_, link)| (number(link.to.node), number(link.from.node)))
        });
        // Reversing sorts the rows, which brings parallel links together.
        let mut successors = senders.reversed();
        successors.dedup();
        Self {
            #[cfg(feature = "queries")]
            slots,
            #[cfg(feature = "queries")]
            numbers,
            #[cfg(feature = "queries")]
            diameter: OnceLock::new(),
            #[cfg(feature = "queries")]
            components: OnceLock::new(),
            successors,
            predecessors: OnceLock::new(),
            idle_searches: Mutex::default(),
        }
    }

    pub(crate) fn predecessors(&self) -> &Adjacency {
        self.predecessors.get_or_init(|| self.successors.reversed())
    }

    /// The path that [`Search::path`] finds, and how many nodes it looked at.
    pub(crate) fn shortest_path(&self, from: u32, to: u32) -> (Vec<u32>, usize) {
        let idle = || self.idle_searches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search = idle().pop().unwrap_or_else(|| Search::new(self.successors.count()));
        let found = (search.path(self, from, to), search.work());
        idle().push(search);
        found
    }
}

impl Adjacency {
    fn arcs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.count()).flat_map(|from| self.row(from).iter().map(move |&to| (from, to)))
    }

    fn reversed(&self) -> Self {
        Self::new(self.count() as usize, || self.arcs().map(|(from, to)| (to, from)))
    }

    fn dedup(&mut self) {
        let mut kept = 0;
        for row in 0..self.count() {
            let range = self.range(row);
            self.starts[row as usize] = kept as u32;
            let mut previous = NONE;
            for position in range {
                let node = self.items[position];
                if std::mem::replace(&mut previous, node) != node {
                    self.items[kept] = node;
                    kept += 1;
                }
            }
        }
        let end = self.count() as usize;
        self.starts[end] = kept as u32;
        self.items.truncate(kept);
    }
}
