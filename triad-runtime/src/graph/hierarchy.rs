//! Opening a node into a whole graph.

use std::collections::BTreeMap;

use super::names::pair_up;
use super::order::Opening;
use super::store::{Store, Terminal, Wire};
use super::{End, Graph, Names, limits};
use crate::{Error, Result, Text};

/// Where an opened node's links go: inner nodes, their poles, and the opened node's poles.
///
/// | Written | Takes | To |
/// |---|---|---|
/// | `Gateway.Wan = Up` | the links at `Up` | the pole `Wan` |
/// | `Gateway = Up` | the links at `Up` | the unnamed pole |
/// | `Gateway.Wan` | the links that no entry with `=` takes | the pole `Wan` |
/// | `Gateway` | the links that no entry with `=` takes | poles named as before |
///
/// `Wan` is a node inside `Gateway` if that has itself been opened.
/// Ranges pair up as in [`Graph::put`]. A link that several gateways take attaches to each.
pub type Gateway = (Names, Option<Names>, Option<Names>);

impl Graph {
    /// Replaces each of the nodes `on` with a copy of `inner`, whose nodes get the opened node's
    /// name and a dot before theirs. A link that no gateway takes is an error.
    pub fn open(&mut self, inner: &Self, on: Names, gateways: &[Gateway]) -> Result {
        let inner = &*inner.store;
        let nodes = self.store.locate(&on)?;
        let copies = nodes.len() as u64;
        let total = |outer: usize, inner: usize| outer as u64 + copies * inner as u64;
        limits::NODES.check(total(self.store.nodes.len() - nodes.len(), inner.nodes.len()))?;
        limits::POLES.check(total(self.store.poles.len(), inner.poles.len()))?;
        limits::ARCS.check(total(self.store.links.len(), inner.links.len()))?;
        let longest = inner.nodes.iter().map(|(_, name)| name.len()).max();
        limits::INNER_NAME.check(longest.unwrap_or(0) as u64)?;
        let routes = Routes::new(inner, gateways)?;
        self.reshape(|store| nodes.iter().try_for_each(|&node| store.open(node, inner, &routes)))
    }
}

/// The gateways, as poles of the inner graph.
#[derive(Default)]
struct Routes {
    by_outer_pole: BTreeMap<Text, Vec<Terminal>>,
    otherwise: Vec<Terminal>,
}

impl Routes {
    fn new(inner: &Store, gateways: &[Gateway]) -> Result<Self> {
        let mut routes = Self::default();
        for (nodes, poles, outer_poles) in gateways {
            let mut terminals = Vec::new();
            let End { node: nodes, pole: poles } = inner.end(nodes.clone(), poles.clone());
            for node in inner.locate(&nodes)? {
                let Some(poles) = &poles else {
                    terminals.push(Terminal::unnamed(node));
                    continue;
                };
                for pole in poles.iter()? {
                    terminals.push(inner.existing_pole(node, &pole)?);
                }
            }
            let Some(outer_poles) = outer_poles else {
                routes.otherwise.append(&mut terminals);
                continue;
            };
            for (terminal, pole) in pair_up(&terminals, &outer_poles.iter()?.collect::<Vec<_>>())? {
                routes.by_outer_pole.entry(pole).or_default().push(terminal);
            }
        }
        Ok(routes)
    }

    /// The inner nodes and poles that take a link from the opened node's `pole`.
    fn targets(&self, inner: &Store, pole: Option<&Text>) -> Vec<(u32, Option<Text>)> {
        let (terminals, kept) = match pole.and_then(|pole| self.by_outer_pole.get(pole)) {
            Some(terminals) => (terminals, None),
            None => (&self.otherwise, pole),
        };
        terminals.iter().map(|&it| (it.node, inner.pole_name(it).or(kept).cloned())).collect()
    }
}

impl Store {
    fn open(&mut self, node: u32, inner: &Self, routes: &Routes) -> Result {
        for pole in routes.by_outer_pole.keys() {
            self.existing_pole(node, pole)?;
        }
        let incidence = self.incidence();
        let mut links: Vec<_> =
            incidence.terminals(node).flat_map(|terminal| incidence.links_at(terminal)).collect();
        links.sort_unstable();
        links.dedup();

        let first = self.nodes.end();
        let moved = self.absorb(inner, &(self.nodes[node].clone() + "."))?;
        let attach = |store: &mut Self, end: Terminal| {
            if end.node != node {
                return Ok(vec![end]);
            }
            let targets = routes.targets(inner, store.pole_name(end));
            if targets.is_empty() {
                return Err(store.no_gateway(end));
            }
            let add = |(gateway, pole)| store.add_terminal(moved[gateway as usize], pole);
            targets.into_iter().map(add).collect()
        };
        for slot in links {
            let (link, delay) = (self.links[slot], self.delays.get(slot).copied());
            let (senders, receivers) = (attach(self, link.from)?, attach(self, link.to)?);
            limits::ARCS.check(senders.len() as u64 * receivers.len() as u64)?;
            for from in senders {
                receivers.iter().try_for_each(|&to| self.add_link(Wire { from, to }, delay))?;
            }
        }
        self.remove_node(node);
        self.openings.push(Opening { node, inner: first..self.nodes.end() });
        Ok(())
    }

    fn no_gateway(&self, end: Terminal) -> Error {
        let node = &self.nodes[end.node];
        let (place, example) = match self.pole_name(end) {
            Some(pole) => (format!("{node}.{pole}"), format!("<Gateway.Wan = {pole}>")),
            None => (node.to_string(), "<Gateway>".to_owned()),
        };
        Error::new(format!("the link at `{place}` has no inner node to attach to"))
            .with_help(format!("name the inner node that takes it, as in `{example}`"))
    }
}
