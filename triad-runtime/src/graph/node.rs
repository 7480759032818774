//! Values of Triad's `node` type.
//!
//! A node answers for its graph as that was when the node was taken. If it held a copy, every later
//! change would have to copy the whole graph. So it follows the graph through an [`Anchor`], and
//! knows which links came and went after its [`Moment`].

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::store::Store;
use super::{Graph, Names};
use crate::{Error, Result, Text};

/// A graph's latest contents in which the slots are still those that its nodes know. It is empty
/// only while the graph is changing, and locked.
pub(super) struct Anchor(Mutex<Option<Arc<Store>>>);

impl Anchor {
    pub(super) fn lock(&self) -> MutexGuard<'_, Option<Arc<Store>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How many links a store has had, and how many of them it has lost.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "queries"), expect(dead_code))]
pub(super) struct Moment {
    pub(super) made: u32,
    pub(super) removed: u32,
}

/// The graph that a node was taken from, and when.
#[derive(Clone)]
#[cfg_attr(not(feature = "queries"), expect(dead_code))]
pub(super) struct Origin {
    pub(super) anchor: Arc<Anchor>,
    pub(super) moment: Moment,
}

/// A node's name, and the graph as it was when the node was taken from it. Nodes are equal when
/// their names are. The default is no node.
#[derive(Clone, Default)]
pub struct Node {
    name: Text,
    /// With the node's slot there.
    #[cfg_attr(not(feature = "queries"), expect(dead_code))]
    origin: Option<(Origin, u32)>,
}

impl Graph {
    /// The node of this name, as a value that remembers the graph as it is now.
    pub fn node(&self, name: Names) -> Result<Node> {
        let slot = self.store.existing_node(&name.single()?)?;
        Ok(self.origin().node(&self.store, slot))
    }

    pub(super) fn origin(&self) -> Origin {
        let anchor = || Arc::new(Anchor(Mutex::new(Some(self.store.clone()))));
        let links = &self.store.links;
        let moment = Moment { made: links.end(), removed: links.dead() as u32 };
        Origin { anchor: self.anchor.get_or_init(anchor).clone(), moment }
    }
}

impl Origin {
    pub(super) fn node(&self, store: &Store, slot: u32) -> Node {
        Node { name: store.nodes[slot].clone(), origin: Some((self.clone(), slot)) }
    }
}

impl Node {
    /// A node that belongs to no graph.
    pub fn named(name: Text) -> Self {
        Self { name, origin: None }
    }

    /// The same, for a name as it is written in a model.
    pub fn written(name: Names) -> Result<Self> {
        name.single().map(Self::named)
    }

    /// The printed name, which is empty for no node.
    pub fn name(&self) -> &str {
        &self.name
    }

    #[cold]
    pub(super) fn unset() -> Error {
        Error::new("this node variable holds no node").with_help("assign a node to it first")
    }

    /// The graph that the node was taken from, and its slot there.
    #[cfg(feature = "queries")]
    pub(super) fn origin(&self) -> Result<&(Origin, u32)> {
        match &self.origin {
            Some(origin) => Ok(origin),
            None if self.name.is_empty() => Err(Self::unset()),
            None => Err(Error::new(format!("node `{self}` was not taken from a graph"))
                .with_help(format!("name its graph, as in `G.{self}`"))),
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.name).finish()
    }
}
