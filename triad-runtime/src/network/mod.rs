//! A finished graph, laid out for the event loop.
//!
//! Nodes are numbered from 0. A *port* is one of a routine's poles, numbered as [`Routine`]
//! describes. Every node, port and link number given to a [`Network`] must be one of its own.
//!
//! [`Routine`]: crate::graph::Routine

mod routing;
#[cfg(test)]
mod tests;
mod wiring;

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use crate::graph::store::Store;
use crate::graph::{Graph, Instance};
use crate::{Result, Text};
use routing::Routing;
use wiring::Wiring;

/// Where a message sent along a link arrives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// The receiving node.
    pub to: u32,
    /// The receiver's port, or [`Link::LOST`].
    pub port: u32,
}

impl Link {
    /// The port of a link at whose end nothing can receive.
    pub const LOST: u32 = u32::MAX;
}

/// A graph with its poles bound and its delays in ticks.
pub struct Network {
    /// Compact, so its slots are the node and pole numbers.
    graph: Graph,
    wiring: Wiring,
    /// The delay of each of the graph's arcs; empty if none has one.
    arc_delays: Vec<u64>,
    /// The same for each of `wiring.links`.
    link_delays: Vec<u64>,
    /// The same for each node's each neighbour.
    neighbor_delays: OnceLock<Vec<u64>>,
    observed: Vec<Vec<u32>>,
    routing: OnceLock<Routing>,
}

impl Network {
    /// Finishes `graph`. `ticks` converts a link's delay; its error gets the line of that `Delay`.
    pub fn new(graph: &Graph, ticks: &mut dyn FnMut(f64) -> Result<u64>) -> Result<Self> {
        let graph = graph.compacted()?;
        let store = &*graph.store;
        let arc_delays = arc_delays(store, ticks)?;
        let wiring = Wiring::new(store)?;
        let delay = |&arc: &u32| arc_delays.get(arc as usize).copied();
        Ok(Self {
            link_delays: wiring.arcs.iter().map_while(delay).collect(),
            observed: store.observations.list.iter().map(|it| it.distinct_nodes()).collect(),
            neighbor_delays: OnceLock::new(),
            routing: OnceLock::new(),
            arc_delays,
            wiring,
            graph,
        })
    }

    /// The graph that is running.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// How many nodes there are.
    #[inline]
    pub fn node_count(&self) -> u32 {
        self.graph.store.nodes.len() as u32
    }

    /// A node's printed name.
    #[inline]
    pub fn name(&self, node: u32) -> &Text {
        &self.graph.store.nodes[node]
    }

    /// The node with this name, which may have a space after a comma.
    pub fn number(&self, name: &str) -> Option<u32> {
        look_up(name, |name| self.graph.store.nodes.find(&name))
    }

    /// Like [`number`](Self::number), with an error that suggests a similar name.
    pub fn find(&self, name: &str) -> Result<u32> {
        self.number(name).ok_or_else(|| self.graph.store.missing_node(name))
    }

    /// What was placed on a node.
    #[inline]
    pub fn instance(&self, node: u32) -> Option<&Instance> {
        self.graph.store.placements.get(node).map(|placement| &placement.instance)
    }

    /// Each observation in the order made: the opened nodes that it was made inside (`Site[1].`,
    /// or nothing), its request, and its nodes in ascending order, of which there may be none.
    pub fn observations(&self) -> impl Iterator<Item = (&str, &dyn Any, &[u32])> {
        let list = self.graph.store.observations.list.iter().zip(&self.observed);
        list.map(|(it, nodes)| (it.prefix.as_str(), &*it.request as &dyn Any, nodes.as_slice()))
    }

    /// All links, in a row for each port. A row is sorted by receiver, then by the order in which
    /// the links were made. A link appears once for each port that receives from it.
    #[inline]
    pub fn links(&self) -> &[Link] {
        &self.wiring.links
    }

    /// The links that a plain `out` takes: the node's rows together, with a link that several of
    /// its ports share taken once.
    #[inline]
    pub fn leaving(&self, node: u32) -> Range<usize> {
        match self.wiring.broadcast_rows.get(node) {
            Some(&row) => self.rows(row as usize..row as usize + 1),
            None => self.rows(self.ports(node)),
        }
    }

    /// The links of one port. There are none if it cannot send.
    #[inline]
    pub fn leaving_port(&self, node: u32, port: u32) -> Range<usize> {
        let row = self.port_index(node, port);
        self.rows(row..row + 1)
    }

    #[inline]
    fn rows(&self, rows: Range<usize>) -> Range<usize> {
        self.wiring.row_starts[rows.start] as usize..self.wiring.row_starts[rows.end] as usize
    }

    /// A link's delay in ticks.
    #[inline]
    pub fn delay(&self, link: usize) -> u64 {
        self.link_delays.get(link).copied().unwrap_or(0)
    }

    /// A number below [`port_count`](Self::port_count) that no other node's port has.
    #[inline]
    pub fn port_index(&self, node: u32, port: u32) -> usize {
        (self.wiring.ports.first(node) + port) as usize
    }

    /// The indices of all of a node's ports. A node with no routine has one.
    #[inline]
    pub fn ports(&self, node: u32) -> Range<usize> {
        self.port_index(node, 0)..self.port_index(node + 1, 0)
    }

    /// How many ports all the nodes have.
    #[inline]
    pub fn port_count(&self) -> usize {
        self.port_index(self.node_count(), 0)
    }

    /// How many named poles all the nodes have.
    pub fn node_pole_count(&self) -> usize {
        self.graph.store.poles.len()
    }

    /// A number below [`node_pole_count`](Self::node_pole_count) for a node's named pole.
    pub fn node_pole(&self, node: u32, name: &str) -> Result<u32> {
        let store = &self.graph.store;
        look_up(name, |name| store.poles.find(&(node, name)))
            .ok_or_else(|| store.missing_pole(node, name))
    }

    /// The indices of the ports that are bound to a node's named pole.
    pub(crate) fn ports_of_pole(&self, pole: u32) -> Vec<usize> {
        let (node, name) = &self.graph.store.poles[pole];
        let ports =
            self.graph.store.placements.get(*node).into_iter().flat_map(|it| it.ports(name));
        ports.map(|port| self.port_index(*node, port.number)).collect()
    }

    /// The named node poles that a link leaves from and arrives at.
    #[inline]
    pub fn link_poles(&self, link: usize) -> (Option<u32>, Option<u32>) {
        self.wiring.arcs.get(link).map_or((None, None), |&arc| {
            let arc = self.graph.store.links[arc];
            (arc.from.named_pole(), arc.to.named_pole())
        })
    }

    /// The distinct nodes that a node's links lead to, ascending, whatever its routine binds.
    #[inline]
    pub fn neighbors(&self, node: u32) -> &[u32] {
        self.graph.store.topology().successors.row(node)
    }

    /// The delay of the first link from one node to another, or 0 if there is no link.
    #[inline]
    pub fn delay_to(&self, from: u32, to: u32) -> u64 {
        if self.arc_delays.is_empty() { 0 } else { self.first_delay(from, to) }
    }

    fn first_delay(&self, from: u32, to: u32) -> u64 {
        let store = &self.graph.store;
        let successors = &store.topology().successors;
        let position = |from, to| {
            Some(successors.range(from).start + successors.row(from).binary_search(&to).ok()?)
        };
        let delays = self.neighbor_delays.get_or_init(|| {
            let mut delays = vec![0; successors.items.len()];
            for (arc, &delay) in self.arc_delays.iter().enumerate().rev() {
                let arc = store.links[arc as u32];
                if let Some(position) = position(arc.from.node, arc.to.node) {
                    delays[position] = delay;
                }
            }
            delays
        });
        position(from, to).map_or(0, |position| delays[position])
    }

    /// The lowest-numbered neighbour on a path of fewest links to `target`. There is none if no
    /// path exists or `from` is the target.
    #[inline]
    pub fn next_hop(&self, from: u32, target: u32) -> Option<u32> {
        let routing = self.routing.get_or_init(|| Routing::new(self.node_count()));
        routing.next_hop(self.graph.store.topology(), from, target)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Network").field(&self.graph).finish()
    }
}

/// The exact spelling comes first, because a text index may itself hold a comma and a space.
fn look_up(name: &str, find: impl Fn(Text) -> Option<u32>) -> Option<u32> {
    let name = Text::from(name);
    find(name.clone()).or_else(|| find(name.replace(", ", ",")))
}

fn arc_delays(store: &Store, ticks: &mut dyn FnMut(f64) -> Result<u64>) -> Result<Vec<u64>> {
    if store.delays.is_unused() {
        return Ok(Vec::new());
    }
    // Arcs come in runs of one delay, which is converted once.
    let mut latest = (f64::NAN, 0);
    let convert = |arc| {
        let Some(delay) = store.delays.get(arc) else { return Ok(0) };
        if delay.units != latest.0 {
            latest = (delay.units, ticks(delay.units).map_err(|it| it.on_line(delay.line))?);
        }
        Ok(latest.1)
    };
    (0..store.links.end()).map(convert).collect()
}
