//! Next hops, in memory that does not grow with the square of the network.
//!
//! A search from both ends finds one path, whose later hops are remembered for the message that
//! takes it. A target gets a table for all nodes once its searches have cost as much as that would.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::fast::FixedState;

use crate::graph::search::Wave;
use crate::graph::topology::Topology;

/// Bytes of tables: enough for every target of 16,000 nodes.
const TABLE_BYTES: usize = 256 << 20;
/// With so many hops remembered, they are all forgotten.
const REMEMBERED_HOPS: usize = 7 << 20;
/// About as many nodes could be searched in the time.
const WORK_OF_A_LOOK_UP: u32 = 4;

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
        let count = topology.successors.count();
        let mut wave = Wave::new(count);
        wave.restart(target);
        while wave.spread(topology.predecessors()) {}
        let mut wide = Vec::new();
        let position = |node| match wave.step_back(node, &topology.successors) {
            None => Self::NO_HOP,
            Some(position) if position < Self::WIDE.into() => position as u8,
            Some(position) => {
                wide.push((node, position as u32));
                Self::WIDE
            }
        };
        let positions = (0..count).map(position).collect();
        Self { positions, wide: wide.into() }
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.positions) + size_of_val(&*self.wide)
    }

    #[inline]
    fn next_hop(&self, topology: &Topology, from: u32) -> Option<u32> {
        let position = match self.positions[from as usize] {
            Self::NO_HOP => return None,
            Self::WIDE => self.wide[self.wide.partition_point(|it| it.0 < from)].1 as usize,
            position => position.into(),
        };
        Some(topology.successors.row(from)[position])
    }
}

/// What a network knows of its routes. That depends on the timing of threads, but no answer does.
pub(super) struct Routing {
    /// By target. Reading these takes no lock.
    tables: Box<[OnceLock<Box<Table>>]>,
    /// By target, the work of the searches for it, in nodes.
    spent: Box<[AtomicU32]>,
    table_bytes: AtomicUsize,
    budget: usize,
    /// By node and target.
    hops: Mutex<HashMap<(u32, u32), u32, FixedState>>,
}

impl Routing {
    pub(super) fn new(nodes: u32) -> Self {
        Self::with_budget(nodes, TABLE_BYTES)
    }

    pub(super) fn with_budget(nodes: u32, budget: usize) -> Self {
        Self {
            tables: (0..nodes).map(|_| OnceLock::new()).collect(),
            spent: (0..nodes).map(|_| AtomicU32::new(0)).collect(),
            table_bytes: AtomicUsize::new(0),
            budget,
            hops: Mutex::default(),
        }
    }

    #[inline]
    pub(super) fn next_hop(&self, topology: &Topology, from: u32, target: u32) -> Option<u32> {
        match self.tables[target as usize].get() {
            Some(table) => table.next_hop(topology, from),
            None => self.next_hop_without_table(topology, from, target),
        }
    }

    fn next_hop_without_table(&self, topology: &Topology, from: u32, target: u32) -> Option<u32> {
        let hops = || self.hops.lock().unwrap_or_else(PoisonError::into_inner);
        let spent = &self.spent[target as usize];
        let spend = |work| spent.store(spent.load(Relaxed).saturating_add(work), Relaxed);
        if spent.load(Relaxed) as usize >= self.tables.len()
            && self.table_bytes.load(Relaxed) < self.budget
        {
            let table = self.tables[target as usize].get_or_init(|| {
                let table = Table::new(topology, target);
                self.table_bytes.fetch_add(table.bytes(), Relaxed);
                Box::new(table)
            });
            return table.next_hop(topology, from);
        }
        if let Some(&hop) = hops().get(&(from, target)) {
            spend(WORK_OF_A_LOOK_UP);
            return Some(hop);
        }
        let (path, work) = topology.shortest_path(from, target);
        spend(work as u32);
        let mut hops = hops();
        if hops.len() + path.len() > REMEMBERED_HOPS {
            hops.clear();
        }
        hops.extend(path.windows(2).map(|step| ((step[0], target), step[1])));
        path.get(1).copied()
    }
}
