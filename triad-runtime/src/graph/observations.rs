//! `observe` requests, which travel with a graph until it runs.

use std::any::Any;
use std::sync::Arc;

use super::algebra::prefixed;
use super::slots::{Item, Slots};
use super::tables::NONE;
use super::{Graph, Names};
use crate::{Result, Text};

type Request = Arc<dyn Any + Send + Sync>;

impl Graph {
    /// Records that `request` applies to these nodes, which must exist. The same `Arc` given
    /// again, here or by a union, is one observation of all the nodes given.
    pub fn observe(&mut self, nodes: Names, request: Arc<dyn Any + Send + Sync>) -> Result {
        let nodes = self.store.locate(&nodes)?;
        let observation = Observation { prefix: Text::new(), request, nodes };
        self.edit(|store| store.observations.add(observation));
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Observation {
    /// The opened nodes that the request was made inside, such as `Site[1].`.
    pub(crate) prefix: Text,
    pub(crate) request: Request,
    /// May hold repeats and removed nodes, so that neither union nor removal has to search it.
    nodes: Vec<u32>,
}

impl Observation {
    /// Ascending, each node once.
    pub(crate) fn distinct_nodes(&self) -> Vec<u32> {
        let mut nodes = self.nodes.clone();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }
}

/// A graph's observations, in the order in which they were made.
#[derive(Clone, Default)]
pub(crate) struct Observations {
    pub(crate) list: Vec<Observation>,
    /// The prefix and the request's address for each of `list`.
    identities: Slots<(Text, usize)>,
}

impl Item for (Text, usize) {}

impl Observations {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// Adds those of another graph, whose node slots are `moved` here, or `NONE` if removed.
    pub(super) fn absorb(&mut self, other: &Self, prefix: &str, moved: &[u32]) {
        for observation in &other.list {
            let nodes = observation.distinct_nodes().into_iter().map(|node| moved[node as usize]);
            self.add(Observation {
                prefix: prefixed(prefix, &observation.prefix),
                request: observation.request.clone(),
                nodes: nodes.filter(|&node| node != NONE).collect(),
            });
        }
    }

    fn add(&mut self, observation: Observation) {
        let address = Arc::as_ptr(&observation.request).addr();
        match self.identities.insert((observation.prefix.clone(), address)) {
            (_, true) => self.list.push(observation),
            (slot, false) => self.list[slot as usize].nodes.extend(observation.nodes),
        }
    }
}
