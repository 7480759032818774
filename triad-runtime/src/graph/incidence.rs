//! Which links meet at each pole, so that removing one never walks a hub's other links.

use super::slots::Slots;
use super::store::{Store, Terminal, Wire};
use super::tables::{Chains, NONE};

/// Lists of the living poles and links of a [`Store`].
#[derive(Clone, Default)]
pub(super) struct Incidence {
    /// The named poles of each node.
    pub(super) poles: Chains,
    leaving: Chains,
    arriving: Chains,
    /// The links that have a named pole, for each of `pairs`.
    parallel: Chains,
    pairs: Slots<(u32, u32)>,
}

/// Numbers unnamed and named poles together.
fn owner(terminal: Terminal) -> u32 {
    terminal.named_pole().map_or(2 * terminal.node, |pole| 2 * pole + 1)
}

impl Incidence {
    pub(super) fn new(store: &Store) -> Self {
        let mut incidence = Self::default();
        store.poles.iter().for_each(|(pole, &(node, _))| incidence.poles.push(node, pole));
        store.links.iter().for_each(|(slot, &link)| incidence.add(slot, link));
        incidence
    }

    pub(super) fn add(&mut self, slot: u32, link: Wire) {
        self.update(slot, link, Chains::push);
    }

    pub(super) fn remove(&mut self, slot: u32, link: Wire) {
        self.update(slot, link, Chains::remove);
    }

    fn update(&mut self, slot: u32, Wire { from, to }: Wire, apply: fn(&mut Chains, u32, u32)) {
        apply(&mut self.leaving, owner(from), slot);
        apply(&mut self.arriving, owner(to), slot);
        if from.pole != NONE || to.pole != NONE {
            apply(&mut self.parallel, self.pairs.insert((from.node, to.node)).0, slot);
        }
    }

    /// All of a node's poles, the unnamed one included.
    pub(super) fn terminals(&self, node: u32) -> impl Iterator<Item = Terminal> {
        self.poles.iter(node).chain([NONE]).map(move |pole| Terminal { node, pole })
    }

    pub(super) fn leaving(&self, terminal: Terminal) -> impl Iterator<Item = u32> + Clone {
        self.leaving.iter(owner(terminal))
    }

    pub(super) fn arriving(&self, terminal: Terminal) -> impl Iterator<Item = u32> + Clone {
        self.arriving.iter(owner(terminal))
    }

    /// A link from the pole to itself comes twice.
    pub(super) fn links_at(&self, terminal: Terminal) -> impl Iterator<Item = u32> {
        self.leaving(terminal).chain(self.arriving(terminal))
    }

    /// A short list that holds every link with a named pole that `pattern` can match.
    pub(super) fn candidates(&self, Wire { from, to }: Wire) -> Vec<u32> {
        let parallel = self.parallel.iter(self.pairs.find(&(from.node, to.node)).unwrap_or(NONE));
        match (from.named_pole(), to.named_pole()) {
            (None, None) => parallel.collect(),
            (Some(_), _) => shorter(parallel, self.leaving(from)),
            (None, Some(_)) => shorter(parallel, self.arriving(to)),
        }
    }
}

/// The shorter list, found in the time that it takes to walk it.
fn shorter(
    one: impl Iterator<Item = u32> + Clone,
    other: impl Iterator<Item = u32> + Clone,
) -> Vec<u32> {
    let length = one.clone().zip(other.clone()).count();
    if one.clone().nth(length).is_none() { one.collect() } else { other.collect() }
}
