//! Structures: the graphs that a model's body builds at run time.
//!
//! A [`Graph`] is a value. Copies share their contents until one of them changes, and a graph
//! with a single owner changes in place, at the cost of the change.
//!
//! # Poles of the constants
//!
//! A constant gives every node all the poles listed with it, and links by the first two. A node
//! with one pole uses it as both, and a node with none uses its unnamed pole.
//!
//! | Constant | Links |
//! |---|---|
//! | [`path`], [`dpath`], [`cycle`], [`dcycle`] | a node's second pole to the next node's first |
//! | [`grid`], [`torus`] | a node's second pole to the first of the nodes right of and below it |
//! | [`tree`] | a parent's second pole to each child's first |
//! | all the others | first pole to first pole |

mod algebra;
mod constants;
mod hierarchy;
mod incidence;
pub(crate) mod limits;
mod names;
mod node;
mod observations;
mod order;
mod placing;
#[cfg(feature = "queries")]
mod queries;
mod routine;
pub(crate) mod store;
mod suggest;
pub(crate) mod tables;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod topology;

use std::fmt;
use std::sync::Arc;

pub use constants::*;
pub use hierarchy::Gateway;
pub use names::{End, Index, Names, Nodes};
pub use node::Node;
#[cfg(feature = "queries")]
pub use queries::*;
pub use routine::{Direction, Instance, Pole, Routine};

use crate::Result;
use store::Store;

/// Nodes, their poles and links, with the routines placed on them and what is observed there.
#[derive(Clone, Default)]
pub struct Graph {
    pub(crate) store: Arc<Store>,
}

impl Graph {
    /// `node A<P>`: nodes with no links.
    pub fn nodes(nodes: Nodes) -> Result<Self> {
        Self::default().with_nodes(nodes)
    }

    /// `A <-> B`: an arc each way.
    pub fn edge(one: End, other: End) -> Result<Self> {
        Self::default().with_edge(one, other)
    }

    /// `A -> B`.
    pub fn arc(from: End, to: End) -> Result<Self> {
        Self::default().with_arc(from, to)
    }

    /// `G.Node[i]`: gives `names` back if every one of them is a node of this graph.
    pub fn require(&self, names: Names) -> Result<Names> {
        self.store.locate(&names)?;
        Ok(names)
    }

    /// The node of this name, as a value that remembers the graph as it is now.
    pub fn node(&self, name: Names) -> Result<Node> {
        let slot = self.store.existing_node(&name.single()?)?;
        Ok(Node::of(self, slot))
    }

    /// The only way to change nodes, poles or links, because it keeps the derived data honest.
    /// Slots stay valid until `change` returns.
    fn reshape(&mut self, change: impl FnOnce(&mut Store) -> Result) -> Result {
        let store = Arc::make_mut(&mut self.store);
        store.forget_topology();
        change(store)?;
        if store.is_mostly_dead() {
            *store = store.compacted()?;
        }
        Ok(())
    }

    fn reshaped(mut self, change: impl FnOnce(&mut Store) -> Result) -> Result<Self> {
        self.reshape(change)?;
        Ok(self)
    }

    /// An equal graph whose slots have no gaps, and are in node order.
    pub(crate) fn compacted(&self) -> Result<Self> {
        if self.store.is_compact() {
            return Ok(self.clone());
        }
        Ok(Self { store: Arc::new(self.store.compacted()?) })
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("nodes", &self.store.nodes.len())
            .field("arcs", &self.store.links.len())
            .finish()
    }
}
