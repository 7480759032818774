//! Next-hop tables: one search for each target, kept within a memory budget.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::fast::FixedState;

use crate::graph::topology::Topology;

/// Bytes of tables kept for the whole run: enough for every target of 16,000 nodes.
const KEPT_BYTES: usize = 256 << 20;
/// Bytes of tables for further targets, of which the oldest makes way for the next.
const RECENT_BYTES: usize = 128 << 20;

/// Every node's next hop to one target, as a position among its neighbours.
struct Table {
    positions: Box<[u8]>,
    /// The nodes whose position does not fit a byte, ascending, with that position.
    wide: Box<[(u32, u32)]>,
}

impl Table {
    const WIDE: u8 = 254;
    const NO_HOP: u8 = 255;

    fn new(topology: &Topology, target: u32) -> Self {
        let distances = topology.predecessors().distances(target);
        let mut wide = Vec::new();
        let position = |node| match topology.step_towards(node, &distances) {
            None => Self::NO_HOP,
            Some(position) if position < Self::WIDE.into() => position as u8,
            Some(position) => {
                wide.push((node, position as u32));
                Self::WIDE
            }
        };
        let positions = (0..topology.successors.count()).map(position).collect();
        Self { positions, wide: wide.into() }
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.positions) + size_of_val(&*self.wide)
    }

    #[inline]
    fn position(&self, from: u32) -> Option<usize> {
        match self.positions[from as usize] {
            Self::NO_HOP => None,
            Self::WIDE => Some(self.wide[self.wide.partition_point(|it| it.0 < from)].1 as usize),
            position => Some(position.into()),
        }
    }
}

#[derive(Default)]
struct Recent {
    tables: HashMap<u32, Table, FixedState>,
    oldest_first: VecDeque<u32>,
    bytes: usize,
}

/// The tables of a network. Which are cached depends on timing, but no answer does.
pub(super) struct Routing {
    /// By target. Reading these takes no lock.
    kept: Box<[OnceLock<Box<Table>>]>,
    kept_bytes: AtomicUsize,
    recent: Mutex<Recent>,
    kept_budget: usize,
    recent_budget: usize,
}

impl Routing {
    pub(super) fn new(nodes: u32) -> Self {
        Self::with_budgets(nodes, KEPT_BYTES, RECENT_BYTES)
    }

    pub(super) fn with_budgets(nodes: u32, kept_budget: usize, recent_budget: usize) -> Self {
        Self {
            kept: (0..nodes).map(|_| OnceLock::new()).collect(),
            kept_bytes: AtomicUsize::new(0),
            recent: Mutex::default(),
            kept_budget,
            recent_budget,
        }
    }

    #[inline]
    pub(super) fn next_hop(&self, topology: &Topology, from: u32, target: u32) -> Option<u32> {
        let position = match self.kept[target as usize].get() {
            Some(table) => table.position(from),
            None => self.position_without_kept_table(topology, from, target),
        };
        Some(topology.successors.row(from)[position?])
    }

    fn position_without_kept_table(
        &self,
        topology: &Topology,
        from: u32,
        target: u32,
    ) -> Option<usize> {
        if self.kept_bytes.load(Ordering::Relaxed) < self.kept_budget {
            let table = self.kept[target as usize].get_or_init(|| {
                let table = Table::new(topology, target);
                self.kept_bytes.fetch_add(table.bytes(), Ordering::Relaxed);
                Box::new(table)
            });
            return table.position(from);
        }
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = recent().tables.get(&target) {
            return table.position(from);
        }
        // Search without the lock, so that other threads go on.
        let table = Table::new(topology, target);
        let position = table.position(from);
        recent().insert(target, table, self.recent_budget);
        position
    }
}

impl Recent {
    fn insert(&mut self, target: u32, table: Table, budget: usize) {
        if self.tables.contains_key(&target) {
            return;
        }
        self.bytes += table.bytes();
        while self.bytes > budget
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.bytes -= self.tables.remove(&oldest).map_or(0, |table| table.bytes());
        }
        self.tables.insert(target, table);
        self.oldest_first.push_back(target);
    }
}
