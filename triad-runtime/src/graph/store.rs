//! What a graph holds, and the single changes that every operation is made of.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::incidence::Incidence;
use super::observations::Observations;
use super::order::Opening;
use super::placing::Placement;
use super::slots::Slots;
use super::tables::{Column, NONE};
use super::topology::Topology;
use super::{End, Names, limits, suggest};
use crate::{Error, Line, Result, Text};

/// A pole of a node, as slots. The unnamed pole is `NONE`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Terminal {
    pub(crate) node: u32,
    pub(crate) pole: u32,
}

impl Terminal {
    pub(super) fn unnamed(node: u32) -> Self {
        Self { node, pole: NONE }
    }

    pub(crate) fn named_pole(self) -> Option<u32> {
        (self.pole != NONE).then_some(self.pole)
    }
}

/// An arc. An edge is two of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Wire {
    pub(crate) from: Terminal,
    pub(crate) to: Terminal,
}

/// A link's delay in units of model time, and the line that set it.
#[derive(Clone, Copy)]
pub(crate) struct Delay {
    pub(crate) units: f64,
    pub(crate) line: Line,
}

/// The contents of a graph. Living poles and links belong only to living nodes.
#[derive(Clone, Default)]
pub(crate) struct Store {
    pub(crate) nodes: Slots<Text>,
    /// The named poles: a node's slot and the pole's name.
    pub(crate) poles: Slots<(u32, Text)>,
    pub(crate) links: Slots<Wire>,
    pub(crate) delays: Column<Delay>,
    pub(crate) placements: Column<Arc<Placement>>,
    pub(crate) observations: Observations,
    pub(super) openings: Vec<Opening>,
    /// Whether a node has ever been opened, here or in a graph that has been added.
    pub(super) has_inner_nodes: bool,
    /// Kept while values of type `node` follow this store: the links that have been removed, by
    /// each of their nodes and the number of removals before theirs.
    pub(super) former_links: Option<BTreeMap<(u32, u32), u32>>,
    /// Built when first needed and kept up to date from then on: a graph that only grows never
    /// pays for it.
    incidence: OnceLock<Box<Incidence>>,
    /// Built when first needed, and dropped by any change of shape.
    topology: OnceLock<Arc<Topology>>,
}

impl Store {
    pub(super) fn incidence(&self) -> &Incidence {
        self.incidence.get_or_init(|| Box::new(Incidence::new(self)))
    }

    #[inline]
    pub(crate) fn topology(&self) -> &Topology {
        self.topology.get_or_init(|| Arc::new(Topology::new(self)))
    }

    pub(super) fn forget_topology(&mut self) {
        self.topology.take();
    }

    pub(super) fn add_node(&mut self, name: Text) -> Result<u32> {
        let (slot, _) = self.nodes.insert(name);
        limits::NODES.check(self.nodes.len() as u64)?;
        Ok(slot)
    }

    pub(super) fn add_terminal(&mut self, node: u32, pole: Option<Text>) -> Result<Terminal> {
        let Some(name) = pole else { return Ok(Terminal::unnamed(node)) };
        let (pole, is_new) = self.poles.insert((node, name));
        if let Some(incidence) = self.incidence.get_mut().filter(|_| is_new) {
            incidence.poles.push(node, pole);
        }
        limits::POLES.check(self.poles.len() as u64)?;
        Ok(Terminal { node, pole })
    }

    pub(super) fn add_end(&mut self, end: End) -> Result<Terminal> {
        let node = self.add_node(end.node.single()?)?;
        self.add_terminal(node, end.pole.map(Names::single).transpose()?)
    }

    /// Without a `delay`, a link that is already there keeps its own.
    pub(super) fn add_link(&mut self, link: Wire, delay: Option<Delay>) -> Result {
        let (slot, is_new) = self.links.insert(link);
        if let Some(incidence) = self.incidence.get_mut().filter(|_| is_new) {
            incidence.add(slot, link);
        }
        if let Some(delay) = delay {
            self.delays.set(slot, delay);
        }
        limits::ARCS.check(self.links.len() as u64).map(drop)
    }

    pub(super) fn add_arc(&mut self, from: Terminal, to: Terminal) -> Result {
        self.add_link(Wire { from, to }, None)
    }

    pub(super) fn add_edge(&mut self, one: Terminal, other: Terminal) -> Result {
        self.add_arc(one, other)?;
        self.add_arc(other, one)
    }

    pub(super) fn remove_link(&mut self, slot: u32) {
        if !self.links.is_alive(slot) {
            return;
        }
        let (link, removals) = (self.links[slot], self.links.dead() as u32);
        if let Some(incidence) = self.incidence.get_mut() {
            incidence.remove(slot, link);
        }
        if let Some(former) = &mut self.former_links {
            former.extend([link.from, link.to].map(|end| ((end.node, removals), slot)));
        }
        self.links.remove(slot);
    }

    /// Removes the links at a pole, and the pole itself unless it is the unnamed one.
    pub(super) fn remove_terminal(&mut self, terminal: Terminal) {
        let first_link = |store: &Self| store.incidence().links_at(terminal).next();
        while let Some(link) = first_link(self) {
            self.remove_link(link);
        }
        if let (Some(pole), Some(incidence)) = (terminal.named_pole(), self.incidence.get_mut()) {
            incidence.poles.remove(terminal.node, pole);
            self.poles.remove(pole);
        }
    }

    pub(super) fn remove_node(&mut self, node: u32) {
        let first_pole = |store: &Self| store.incidence().poles.iter(node).next();
        while let Some(pole) = first_pole(self) {
            self.remove_terminal(Terminal { node, pole });
        }
        self.remove_terminal(Terminal::unnamed(node));
        self.nodes.remove(node);
    }

    pub(super) fn pole_name(&self, terminal: Terminal) -> Option<&Text> {
        terminal.named_pole().map(|pole| &self.poles[pole].1)
    }

    pub(super) fn find_terminal(&self, node: u32, pole: Option<&Text>) -> Option<Terminal> {
        let Some(name) = pole else { return Some(Terminal::unnamed(node)) };
        Some(Terminal { node, pole: self.poles.find(&(node, name.clone()))? })
    }

    pub(super) fn find_end(&self, end: End) -> Result<Option<Terminal>> {
        let (node, pole) = (end.node.single()?, end.pole.map(Names::single).transpose()?);
        Ok(self.nodes.find(&node).and_then(|node| self.find_terminal(node, pole.as_ref())))
    }

    /// Reads `A.B` as the node `B` inside `A` if that has been opened, and otherwise as a pole.
    pub(super) fn end(&self, node: Names, last: Option<Names>) -> End {
        let is_here =
            |names: &Names| names.first().is_some_and(|it| self.nodes.find(&it).is_some());
        let inner = last.as_ref().filter(|_| self.has_inner_nodes && !is_here(&node));
        match inner.map(|last| node.clone().joined(last)).filter(is_here) {
            Some(inner) => End::new(inner, None),
            None => End::new(node, last),
        }
    }

    /// The slots of nodes that must exist.
    pub(super) fn locate(&self, names: &Names) -> Result<Vec<u32>> {
        let mut slots = Vec::new();
        let mut next = 0;
        for name in names.iter()? {
            // A range is usually looked up in the order in which it was added.
            let is_next = self.nodes.is_alive(next) && self.nodes[next] == name;
            let slot = if is_next { next } else { self.existing_node(&name)? };
            slots.push(slot);
            next = slot + 1;
        }
        Ok(slots)
    }

    pub(super) fn existing_node(&self, name: &Text) -> Result<u32> {
        self.nodes.find(name).ok_or_else(|| self.missing_node(name))
    }

    pub(super) fn existing_pole(&self, node: u32, name: &Text) -> Result<Terminal> {
        self.find_terminal(node, Some(name)).ok_or_else(|| self.missing_pole(node, name))
    }

    pub(crate) fn missing_node(&self, name: &str) -> Error {
        let mut names = self.nodes.iter().map(|(_, name)| name.clone());
        suggest::missing(format!("the graph has no node `{name}`"), name, &mut names)
    }

    pub(crate) fn missing_pole(&self, node: u32, name: &str) -> Error {
        let poles = self.poles.iter().filter(|(_, (owner, _))| *owner == node);
        let message = format!("node `{}` has no pole `{name}`", self.nodes[node]);
        suggest::missing(message, name, &mut poles.map(|(_, (_, name))| name.clone()))
    }

    /// Whether tombstones outnumber the living, so that their removal has paid for a compaction.
    pub(super) fn is_mostly_dead(&self) -> bool {
        self.dead()
            > self.nodes.len() + self.poles.len() + self.links.len() + self.observations.len()
    }

    /// An opening leaves a tombstone, so without any the slots are in node order too.
    pub(super) fn is_compact(&self) -> bool {
        self.dead() == 0
    }

    fn dead(&self) -> usize {
        self.nodes.dead() + self.poles.dead() + self.links.dead()
    }

    pub(super) fn compacted(&self) -> Result<Self> {
        let mut compact = Self::default();
        compact.absorb(self, "")?;
        Ok(compact)
    }
}
