//! Lets petgraph's algorithms walk a [`Topology`] as it is, with no copy made.

use std::iter::Copied;
use std::ops::Range;
use std::slice::Iter;

use petgraph::Direction;
use petgraph::graph::DiGraph;
use petgraph::visit::{
    GraphBase, IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, Visitable,
};

use super::topology::Topology;

/// A bit for each node.
type Marks = <DiGraph<(), ()> as Visitable>::Map;

impl GraphBase for Topology {
    type NodeId = u32;
    type EdgeId = (u32, u32);
}

impl Visitable for Topology {
    type Map = Marks;

    fn visit_map(&self) -> Marks {
        Marks::with_capacity(self.successors.count() as usize)
    }

    fn reset_map(&self, marks: &mut Marks) {
        marks.clear();
        marks.grow(self.successors.count() as usize);
    }
}

impl IntoNodeIdentifiers for &Topology {
    type NodeIdentifiers = Range<u32>;

    fn node_identifiers(self) -> Range<u32> {
        0..self.successors.count()
    }
}

impl<'t> IntoNeighbors for &'t Topology {
    type Neighbors = Copied<Iter<'t, u32>>;

    #[inline]
    fn neighbors(self, node: u32) -> Self::Neighbors {
        self.successors.row(node).iter().copied()
    }
}

impl IntoNeighborsDirected for &Topology {
    type NeighborsDirected = Self::Neighbors;

    #[inline]
    fn neighbors_directed(self, node: u32, direction: Direction) -> Self::Neighbors {
        match direction {
            Direction::Outgoing => self.neighbors(node),
            Direction::Incoming => self.predecessors().row(node).iter().copied(),
        }
    }
}
