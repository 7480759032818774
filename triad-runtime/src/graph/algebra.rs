//! Union, difference and intersection.

use super::store::{Delay, Store, Terminal, Wire};
use super::tables::NONE;
use super::{End, Graph, Nodes};
use crate::{Error, Line, Result, Text};

impl Graph {
    /// `G + H`. Where `other` has a routine or a delay, it replaces this graph's.
    pub fn union(self, other: &Self) -> Result<Self> {
        if self.store.nodes.len() == 0 && self.store.observations.len() == 0 {
            return Ok(other.clone());
        }
        self.reshaped(|store| store.absorb(&other.store, "").map(drop))
    }

    /// `G + (A <-> B)`.
    pub fn with_edge(self, one: End, other: End) -> Result<Self> {
        self.with_link(one, other, Store::add_edge)
    }

    /// `G + (A -> B)`.
    pub fn with_arc(self, from: End, to: End) -> Result<Self> {
        self.with_link(from, to, Store::add_arc)
    }

    fn with_link(self, from: End, to: End, join: Join) -> Result<Self> {
        self.reshaped(|store| {
            let (from, to) = (store.add_end(from)?, store.add_end(to)?);
            join(store, from, to)
        })
    }

    /// `G + node A<P>`.
    pub fn with_nodes(self, nodes: Nodes) -> Result<Self> {
        self.reshaped(|store| store.add_nodes(&nodes, &mut |_| ()))
    }

    /// `G - H`: without the links of `other`, in which an end with no pole matches any pole.
    pub fn without_links(self, other: &Self) -> Result<Self> {
        self.reshaped(|store| {
            for (_, &link) in other.store.links.iter() {
                if let Some(pattern) = store.counterpart(&other.store, link) {
                    store.remove_matching(pattern);
                }
            }
            Ok(())
        })
    }

    /// `G - (A <-> B)`.
    pub fn without_edge(self, one: End, other: End) -> Result<Self> {
        self.without_link(one, other, true)
    }

    /// `G - (A -> B)`.
    pub fn without_arc(self, from: End, to: End) -> Result<Self> {
        self.without_link(from, to, false)
    }

    fn without_link(self, from: End, to: End, is_edge: bool) -> Result<Self> {
        let ends = self.store.find_end(from)?.zip(self.store.find_end(to)?);
        let Some((from, to)) = ends else { return Ok(self) };
        self.reshaped(|store| {
            store.remove_matching(Wire { from, to });
            if is_edge {
                store.remove_matching(Wire { from: to, to: from });
            }
            Ok(())
        })
    }

    /// `G - node A`, or `G - node A<P>` to remove only poles. What is absent is ignored.
    pub fn without_nodes(self, nodes: Nodes) -> Result<Self> {
        let poles = nodes.pole_names()?;
        self.reshaped(|store| {
            for name in nodes.names.iter()? {
                let Some(node) = store.nodes.find(&name) else { continue };
                if nodes.poles.is_empty() {
                    store.remove_node(node);
                }
                for pole in &poles {
                    if let Some(terminal) = store.find_terminal(node, Some(pole)) {
                        store.remove_terminal(terminal);
                    }
                }
            }
            Ok(())
        })
    }

    /// `G * H`. Order, routines, delays and observations are those that a union would give.
    pub fn intersection(self, other: &Self) -> Result<Self> {
        let ours = self.within(&other.store)?;
        let theirs = other.clone().within(&ours.store)?;
        ours.union(&theirs)
    }

    /// `Delay(G, d)`. `line` is named if the delay later proves not to fit the model's clock.
    pub fn with_delay(mut self, delay: f64, line: Line) -> Result<Self> {
        if delay.is_nan() || delay < 0.0 {
            return Err(Error::new(format!("a link's delay must be 0 or more, but is {delay}")));
        }
        self.edit(|Store { links, delays, .. }| {
            links.iter().for_each(|(slot, _)| delays.set(slot, Delay { units: delay, line }));
        });
        Ok(self)
    }

    /// Without the nodes, poles and links that `other` lacks.
    fn within(self, other: &Store) -> Result<Self> {
        self.reshaped(|store| {
            for slot in 0..store.links.end() {
                let link = other.counterpart(store, store.links[slot]);
                if link.and_then(|link| other.links.find(&link)).is_none() {
                    store.remove_link(slot);
                }
            }
            for pole in 0..store.poles.end() {
                let terminal = Terminal { node: store.poles[pole].0, pole };
                if store.poles.is_alive(pole) && other.namesake(store, terminal).is_none() {
                    store.remove_terminal(terminal);
                }
            }
            for node in 0..store.nodes.end() {
                if other.nodes.find(&store.nodes[node]).is_none() {
                    store.remove_node(node);
                }
            }
            Ok(())
        })
    }
}

/// Adds an arc or an edge.
pub(super) type Join = fn(&mut Store, Terminal, Terminal) -> Result;

impl Store {
    /// Adds nodes with their poles, and tells `added` the first and second pole of each.
    pub(super) fn add_nodes(
        &mut self,
        nodes: &Nodes,
        added: &mut dyn FnMut([Terminal; 2]),
    ) -> Result {
        let poles = nodes.pole_names()?;
        let names = nodes.names.iter()?;
        self.nodes.reserve_names(names.len().saturating_sub(self.nodes.len()));
        for name in names {
            let node = self.add_node(name)?;
            let mut first_two = [Terminal::unnamed(node); 2];
            for (position, pole) in poles.iter().enumerate() {
                let terminal = self.add_terminal(node, Some(pole.clone()))?;
                first_two[position.min(2)..].fill(terminal);
            }
            added(first_two);
        }
        Ok(())
    }

    /// Adds all of `other`, with `prefix` before its nodes' names. Gives the slot here for each
    /// node slot there.
    pub(super) fn absorb(&mut self, other: &Self, prefix: &str) -> Result<Vec<u32>> {
        self.nodes.reserve_names(other.nodes.len().saturating_sub(self.nodes.len()));
        self.links.reserve(other.links.len().saturating_sub(self.links.len()));
        self.has_inner_nodes |= other.has_inner_nodes || !prefix.is_empty();
        let mut nodes = vec![NONE; other.nodes.end() as usize];
        for slot in other.order() {
            let node = self.add_node(prefixed(prefix, &other.nodes[slot]))?;
            if let Some(placement) = other.placements.get(slot) {
                self.placements.set(node, placement.clone());
            }
            nodes[slot as usize] = node;
        }
        let mut poles = vec![NONE; other.poles.end() as usize];
        for (slot, (node, name)) in other.poles.iter() {
            poles[slot as usize] =
                self.add_terminal(nodes[*node as usize], Some(name.clone()))?.pole;
        }
        let moved = |terminal: Terminal| Terminal {
            node: nodes[terminal.node as usize],
            pole: terminal.named_pole().map_or(NONE, |pole| poles[pole as usize]),
        };
        for (slot, link) in other.links.iter() {
            let link = Wire { from: moved(link.from), to: moved(link.to) };
            self.add_link(link, other.delays.get(slot).copied())?;
        }
        self.observations.absorb(&other.observations, prefix, &nodes);
        Ok(nodes)
    }

    /// The pole here that has the names which `terminal` has in `other`.
    fn namesake(&self, other: &Self, terminal: Terminal) -> Option<Terminal> {
        self.find_terminal(self.nodes.find(&other.nodes[terminal.node])?, other.pole_name(terminal))
    }

    /// A link of `other` in terms of this store, if both its ends exist here.
    fn counterpart(&self, other: &Self, link: Wire) -> Option<Wire> {
        Some(Wire { from: self.namesake(other, link.from)?, to: self.namesake(other, link.to)? })
    }

    fn remove_matching(&mut self, pattern: Wire) {
        if let Some(slot) = self.links.find(&pattern) {
            self.remove_link(slot);
        }
        if self.poles.len() == 0 || (pattern.from.pole != NONE && pattern.to.pole != NONE) {
            return;
        }
        let fits = |wanted, end: Terminal| wanted == end || wanted == Terminal::unnamed(end.node);
        for slot in self.incidence().candidates(pattern) {
            let link = self.links[slot];
            if fits(pattern.from, link.from) && fits(pattern.to, link.to) {
                self.remove_link(slot);
            }
        }
    }
}

/// Shares the text of `name` when there is no prefix.
pub(super) fn prefixed(prefix: &str, name: &Text) -> Text {
    if prefix.is_empty() { name.clone() } else { Text::from(prefix) + name.as_str() }
}
