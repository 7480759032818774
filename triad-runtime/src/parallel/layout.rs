//! Which nodes stay together, and which worker owns them.
//!
//! The groups are put in a line on which partners are close, and each worker gets a stretch of it.
//! Balancing only shifts the cuts, so it moves few nodes.

use super::Sends;
use crate::network::Network;
use std::collections::VecDeque;
use std::sync::Arc;

/// How much more than its share a worker may get, for the sake of a longer lookahead.
const TOLERATED_EXCESS: f64 = 1.1;
/// Cutting up to one link in so many is not worth improving on.
const FEW_CUT: u64 = 16;

/// Who owns which node.
pub(super) struct Assignment {
    /// By node.
    pub owners: Vec<u16>,
    /// If the owners rise with the nodes: the first node of each worker after the leader.
    pub starts: Option<Vec<u32>>,
    pub lookahead: u64,
    /// Whether a worker posts its messages to itself too. That spares it a test whose outcome
    /// cannot be predicted, but is right only if none can arrive within its window.
    pub posts_all: bool,
    /// Whether a worker's nodes may run out of their order within an instant, with another's between.
    pub is_interleaved: bool,
    pub prints: bool,
}
crate::packed!(Assignment: owners, starts, lookahead, posts_all, is_interleaved, prints);

impl Assignment {
    /// For owners who will not run a window.
    pub fn idle(owners: Vec<u16>) -> Arc<Self> {
        let (starts, posts_all, is_interleaved, prints) = Default::default();
        Arc::new(Self { owners, starts, lookahead: 1, posts_all, is_interleaved, prints })
    }

    pub fn owners(&self) -> Owners<'_> {
        self.starts.as_deref().map_or(Owners::Table(&self.owners), Owners::Starts)
    }
}

/// Finds a node's owner, if it can without a table that would crowd the processor's cache.
#[derive(Clone, Copy)]
pub(crate) enum Owners<'o> {
    Table(&'o [u16]),
    Starts(&'o [u32]),
}

impl Owners<'_> {
    #[inline(always)]
    pub fn of(self, node: u32) -> usize {
        match self {
            Self::Table(owners) => owners[node as usize].into(),
            Self::Starts(starts) => starts.partition_point(|&start| start <= node),
        }
    }
}

pub(super) struct Layout {
    network: Arc<Network>,
    sends: Sends,
    /// By node: its group's place on the line.
    places: Vec<u32>,
    pub groups: usize,
    /// Whether quick links are cut which fewer workers might leave whole.
    pub is_cramped: bool,
}

/// The pairs of partners that an assignment cuts, and all of them.
#[derive(Clone, Copy)]
struct Survey {
    cut: u64,
    all: u64,
    least_cut: u64,
    least: u64,
    /// Whether instant messages pass between different nodes.
    has_instants: bool,
}

/// Disjoint sets, each under its lowest node.
#[derive(Clone)]
struct Groups(Vec<u32>);

impl Groups {
    fn root(&mut self, mut node: u32) -> u32 {
        while self.0[node as usize] != node {
            self.0[node as usize] = self.0[self.0[node as usize] as usize];
            node = self.0[node as usize];
        }
        node
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Numbers the groups as `order` meets them. Gives each node's number, and how many there are.
    fn line(&mut self, order: impl IntoIterator<Item = u32>) -> (Vec<u32>, usize) {
        let (mut places, mut count) = (vec![u32::MAX; self.0.len()], 0);
        for node in order {
            let root = self.root(node) as usize;
            if places[root] == u32::MAX {
                (places[root], count) = (count, count + 1);
            }
            places[node as usize] = places[root];
        }
        (places, count as usize)
    }
}

impl Layout {
    /// Lays the nodes out for so many workers, or says why they must all stay together.
    pub fn new(network: Arc<Network>, sends: Sends, workers: usize) -> Result<Self, &'static str> {
        let (nodes, ceiling) = (0..network.node_count(), sends.anywhere().unwrap_or(u64::MAX));
        if ceiling == 0 {
            return Err("an `out … to` may take no time");
        }
        let mut layout = Self { network, sends, places: Vec::new(), groups: 0, is_cramped: false };
        let (mut groups, mut magnitudes) = (Groups(nodes.clone().collect()), 0_u64);
        layout.pairs(&mut |from, to, ticks| match ticks {
            0 => groups.join(from, to),
            _ if ticks < ceiling && from != to => magnitudes |= 1 << ticks.ilog2(),
            _ => {}
        });
        (layout.places, layout.groups) = groups.line(nodes.clone());
        match layout.groups {
            0 | 1 if nodes.len() < 2 => return Err("there are too few nodes"),
            1 => return Err("sends that may take no time join all the nodes"),
            _ => {}
        }

        // Keeping the quickest links uncut lengthens the lookahead, while the groups still balance.
        for magnitude in (0..u64::BITS).filter(|it| magnitudes >> it & 1 == 1) {
            let mut coarser = groups.clone();
            layout.pairs(&mut |from, to, ticks| {
                if ticks >> magnitude <= 1 {
                    coarser.join(from, to);
                }
            });
            let (places, count) = coarser.line(nodes.clone());
            if cut(&places, count, workers, &[]).1 > TOLERATED_EXCESS {
                layout.is_cramped = count > 1 && workers > 2;
                break;
            }
            (groups, layout.places, layout.groups) = (coarser, places, count);
        }

        let survey = |places: &[u32]| layout.survey(&cut(places, layout.groups, workers, &[]).0);
        let Survey { cut: by_number, all, .. } = survey(&layout.places);
        if by_number * FEW_CUT > all {
            let searched = [false, true].map(|is_deep| groups.line(layout.search(is_deep)).0);
            let best = searched.into_iter().map(|it| (survey(&it).cut, it)).min_by_key(|it| it.0);
            if let Some((_, places)) = best.filter(|it| it.0 < by_number) {
                layout.places = places;
            }
        }
        Ok(layout)
    }

    fn pairs(&self, show: &mut dyn FnMut(u32, u32, u64)) {
        for from in 0..self.network.node_count() {
            self.sends.partners(&self.network, from, &mut |to, ticks| show(from, to, ticks));
        }
    }

    /// The nodes breadth first, which suits meshes, or depth first, which suits trees.
    fn search(&self, is_deep: bool) -> Vec<u32> {
        let (mut is_seen, mut order) = (vec![false; self.places.len()], Vec::new());
        let mut waiting = VecDeque::new();
        for start in 0..self.network.node_count() {
            let mut meet = |node: u32, waiting: &mut VecDeque<u32>| {
                if !std::mem::replace(&mut is_seen[node as usize], true) {
                    waiting.push_back(node);
                }
            };
            meet(start, &mut waiting);
            while let Some(node) = if is_deep { waiting.pop_back() } else { waiting.pop_front() } {
                order.push(node);
                self.sends.partners(&self.network, node, &mut |to, _| meet(to, &mut waiting));
            }
        }
        order
    }

    fn survey(&self, owners: &[u16]) -> Survey {
        let least = self.sends.anywhere().unwrap_or(u64::MAX);
        let mut survey = Survey { cut: 0, all: 0, least_cut: least, least, has_instants: false };
        self.pairs(&mut |from, to, ticks| {
            survey.all += 1;
            survey.least = survey.least.min(ticks);
            survey.has_instants |= ticks == 0 && from != to;
            if owners[from as usize] != owners[to as usize] {
                survey.cut += 1;
                survey.least_cut = survey.least_cut.min(ticks);
            }
        });
        survey
    }

    /// Shares the groups out by `loads`, which are samples of nodes with their weights. Gives the
    /// owners, and the greatest share as a multiple of an even one.
    pub fn share(&self, workers: usize, loads: &[(u32, f64)]) -> (Vec<u16>, f64) {
        cut(&self.places, self.groups, workers, loads)
    }

    /// Deals the groups out in turn, in runs of a length that depends on `round`.
    pub fn shuffle(&self, workers: usize, round: u64) -> Vec<u16> {
        let owner = |&place| (u64::from(place) / (1 + round % 3) + round) % workers as u64;
        self.places.iter().map(|place| owner(place) as u16).collect()
    }

    pub fn assign(&self, owners: Vec<u16>) -> Assignment {
        let Survey { cut, all, least_cut, least, has_instants } = self.survey(&owners);
        let is_scattered = self.sends.anywhere().is_some() || cut * FEW_CUT > all;
        let start = |worker| owners.partition_point(|&owner| owner < worker) as u32;
        let last = owners.last().filter(|_| owners.is_sorted());
        Assignment {
            starts: last.map(|&last| (1..=last).map(start).collect()),
            lookahead: least_cut,
            posts_all: is_scattered && least == least_cut,
            is_interleaved: has_instants && last.is_none(),
            prints: self.sends.prints,
            owners,
        }
    }
}

fn cut(places: &[u32], groups: usize, workers: usize, loads: &[(u32, f64)]) -> (Vec<u16>, f64) {
    // A node that no sample has hit still counts for something.
    let sampled: f64 = loads.iter().map(|load| load.1).sum();
    let least = if sampled > 0.0 { sampled / 16.0 / places.len() as f64 } else { 1.0 };
    let mut weights = vec![0.0; groups];
    places.iter().for_each(|&place| weights[place as usize] += least);
    loads.iter().for_each(|&(node, load)| weights[places[node as usize] as usize] += load);

    let even = weights.iter().sum::<f64>() / workers as f64;
    let (mut before, mut shares) = (0.0, vec![0.0; workers]);
    let owner = |weight: f64| {
        let owner = (((before + weight / 2.0) / even) as usize).min(workers - 1);
        before += weight;
        shares[owner] += weight;
        owner as u16
    };
    let by_place: Vec<_> = weights.into_iter().map(owner).collect();
    let owners = places.iter().map(|&place| by_place[place as usize]).collect();
    (owners, shares.into_iter().fold(0.0, f64::max) / even)
}
