//! Which nodes lead to which, by node number and without poles.

use std::sync::OnceLock;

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
        }
    }

    pub(crate) fn predecessors(&self) -> &Adjacency {
        self.predecessors.get_or_init(|| self.successors.reversed())
    }

    /// Where in the row of `from` its lowest-numbered neighbour stands that is one link nearer to
    /// a target, given every node's distance to that target.
    pub(crate) fn step_towards(&self, from: u32, distances: &[u32]) -> Option<usize> {
        let distance = distances[from as usize];
        self.successors.row(from).iter().position(|&next| distances[next as usize] < distance)
    }
}

impl Adjacency {
    pub(super) fn arcs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.count()).flat_map(|from| self.row(from).iter().map(move |&to| (from, to)))
    }

    /// The fewest links from `start` to each node, or `NONE` where there is no path.
    pub(crate) fn distances(&self, start: u32) -> Vec<u32> {
        let mut distances = vec![NONE; self.count() as usize];
        distances[start as usize] = 0;
        let mut reached = Vec::with_capacity(distances.len());
        reached.push(start);
        let mut visited = 0;
        while let Some(&node) = reached.get(visited) {
            visited += 1;
            for &next in self.row(node) {
                if distances[next as usize] == NONE {
                    distances[next as usize] = distances[node as usize] + 1;
                    reached.push(next);
                }
            }
        }
        distances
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
