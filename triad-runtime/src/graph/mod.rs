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
pub(crate) mod search;
mod slots;
pub(crate) mod store;
mod suggest;
pub(crate) mod tables;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod topology;
#[cfg(feature = "queries")]
mod visit;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use constants::*;
pub use hierarchy::Gateway;
pub use names::{End, Index, Names, Nodes};
pub use node::Node;
#[cfg(feature = "queries")]
pub use queries::*;
pub use routine::{Direction, Instance, Pole, Routine};

use crate::Result;
use node::Anchor;
use store::Store;

/// Nodes, their poles and links, with the routines placed on them and what is observed there.
#[derive(Default)]
pub struct Graph {
    pub(crate) store: Arc<Store>,
    /// Shared with the nodes that have been taken from this very value.
    anchor: OnceLock<Arc<Anchor>>,
    /// Whether it has changed while they followed it.
    has_led: bool,
}

impl Clone for Graph {
    fn clone(&self) -> Self {
        Self::of(self.store.clone())
    }
}

impl Drop for Graph {
    /// A node that was given to a routine placed here would keep the contents alive for ever.
    fn drop(&mut self) {
        let is_followed = self.anchor.get().is_some_and(|it| Arc::strong_count(it) > 1);
        if is_followed && self.has_led {
            self.edit(|store| std::mem::take(&mut store.placements));
        }
    }
}

impl Graph {
    fn of(store: Arc<Store>) -> Self {
        Self { store, anchor: OnceLock::new(), has_led: false }
    }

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
        names.iter()?.try_for_each(|name| self.store.existing_node(&name).map(drop))?;
        Ok(names)
    }

    /// `A.B` as the end of a link: a pole of `A`, or a node inside it if it has been opened here.
    pub fn end(&self, node: Names, last: Names) -> End {
        self.store.end(node, Some(last))
    }

    /// `G.A.B`: the same, but the node must exist.
    pub fn existing_end(&self, node: Names, last: Names) -> Result<End> {
        let end = self.end(node, last);
        Ok(End { node: self.require(end.node)?, ..end })
    }

    /// The only way to change the contents, because it takes the nodes that follow them along.
    fn edit<T>(&mut self, change: impl FnOnce(&mut Store) -> T) -> T {
        if self.anchor.get().is_some_and(|it| Arc::strong_count(it) == 1) {
            self.anchor.take();
        }
        let Some(anchor) = self.anchor.get() else {
            let store = Arc::make_mut(&mut self.store);
            store.former_links = None;
            return change(store);
        };
        let mut followed = anchor.lock();
        (*followed, self.has_led) = (None, true);
        let store = Arc::make_mut(&mut self.store);
        store.former_links.get_or_insert_default();
        let result = change(store);
        *followed = Some(self.store.clone());
        result
    }

    /// The only way to change nodes, poles or links, because it keeps the derived data honest.
    /// Slots stay valid until `change` returns.
    fn reshape(&mut self, change: impl FnOnce(&mut Store) -> Result) -> Result {
        self.edit(|store| {
            store.forget_topology();
            change(store)
        })?;
        if self.store.is_mostly_dead() {
            *self = self.compacted()?;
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
        Ok(Self::of(Arc::new(self.store.compacted()?)))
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
