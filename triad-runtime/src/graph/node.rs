//! Values of Triad's `node` type.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Graph;
use crate::{Error, Text};

/// A node's name, and the graph as it was when the node was taken from it. Nodes are equal when
/// their names are. The default is no node.
#[derive(Clone, Debug, Default)]
pub struct Node {
    name: Text,
    #[cfg_attr(not(feature = "queries"), expect(dead_code))]
    graph: Option<Graph>,
}

impl Node {
    /// A node that belongs to no graph.
    pub fn named(name: Text) -> Self {
        Self { name, graph: None }
    }

    /// The printed name, which is empty for no node.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn of(graph: &Graph, slot: u32) -> Self {
        Self { name: graph.store.nodes[slot].clone(), graph: Some(graph.clone()) }
    }

    #[cold]
    pub(super) fn unset() -> Error {
        Error::new("this node variable holds no node").with_help("assign a node to it first")
    }

    /// The graph that the node was taken from.
    #[cfg(feature = "queries")]
    pub(super) fn graph(&self) -> crate::Result<&Graph> {
        match &self.graph {
            Some(graph) => Ok(graph),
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
