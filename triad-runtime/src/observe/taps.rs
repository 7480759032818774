//! Which variables of which nodes are looked at.

use crate::{Error, NoType, Result, Value, World};
use std::cmp::Ordering;
use std::ops::Range;

const MAX_ELEMENTS: usize = 50_000_000;

/// One index of an observed element, or a range of them.
#[derive(Clone, Debug)]
pub enum Selector {
    /// An index, or a key of a map.
    One(NoType),
    /// Both ends are included.
    Range(i64, i64),
}

/// A variable or an event, in whichever routine has it.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its name in the routines.
    pub name: &'static str,
    /// The kind of each routine that has it, with its probe there.
    pub probes: &'static [(u32, u32)],
    /// The elements to take.
    pub selectors: Vec<Selector>,
    /// Whether it is in a list or map, where an element may come and go.
    pub transient: bool,
}

/// Where a tap is.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Site {
    pub probe: u32,
    pub node: u32,
    pub keys: Box<[NoType]>,
}

crate::packed!(Site: probe, node, keys);

impl Subject {
    /// Each selected element on each of the nodes.
    pub(super) fn sites(&self, world: &World, nodes: &[u32]) -> Result<Vec<Site>> {
        let mut elements = vec![Vec::new()];
        for selector in &self.selectors {
            let keys = match *selector {
                Selector::One(ref key) => vec![key.clone()],
                Selector::Range(from, to) => {
                    let count = (i128::from(to) - i128::from(from) + 1)
                        * (elements.len() * nodes.len().max(1)) as i128;
                    if count > MAX_ELEMENTS as i128 {
                        return Err(Error::new(format!(
                            "at most {MAX_ELEMENTS} elements can be looked at"
                        )));
                    }
                    (from..=to).map(NoType::from).collect()
                }
            };
            let longer = |start: &Vec<NoType>| {
                keys.iter()
                    .map(|key| [&start[..], std::slice::from_ref(key)].concat())
                    .collect::<Vec<_>>()
            };
            elements = elements.iter().flat_map(longer).collect();
        }
        let mut sites = Vec::new();
        for &node in nodes {
            let probe = self.probe(world, node)?;
            sites.extend(elements.iter().map(|keys| Site {
                probe,
                node,
                keys: keys.as_slice().into(),
            }));
        }
        Ok(sites)
    }

    fn probe(&self, world: &World, node: u32) -> Result<u32> {
        let kind = world.placements[node as usize].kind();
        self.probes.iter().find(|probe| probe.0 == kind).map(|probe| probe.1).ok_or_else(|| {
            let (subject, name) = (self.name, world.network.name(node));
            Error::new(match world.network.instance(node) {
                Some(it) => format!(
                    "node `{name}` runs `{}`, which has no `{subject}` of the kind needed here",
                    it.routine().name
                ),
                None => format!("node `{name}` has no routine, and so no `{subject}`"),
            })
        })
    }
}

/// Compares as far as the shorter goes.
fn compare_keys(a: &[NoType], b: &[NoType]) -> Ordering {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.compare(b))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// Most often a range of an array is tapped once, and an index says where its element is.
#[inline(always)]
fn position_by_index<T>(taps: &[(Site, T)], assigned: &[NoType]) -> Option<usize> {
    let &[NoType::Integer(index)] = assigned else { return None };
    let index_at = |at: usize| match *taps.get(at)?.0.keys {
        [NoType::Integer(index)] => Some(index),
        _ => None,
    };
    let at = index.wrapping_sub(index_at(0)?) as usize;
    let is_at = |at| index_at(at) == Some(index);
    (is_at(at) && !is_at(at + 1) && !is_at(at.wrapping_sub(1))).then_some(at)
}

/// Taps with what each feeds, arranged so that an assignment finds its own at once.
#[derive(Clone, Debug)]
pub(super) struct TapTable<T> {
    /// By probe, then node, then keys.
    pub taps: Vec<(Site, T)>,
    /// For each probe, its lowest node, and from there on where each node's taps start.
    starts: Vec<(u32, Vec<u32>)>,
}

impl<T> Default for TapTable<T> {
    fn default() -> Self {
        Self { taps: Vec::new(), starts: Vec::new() }
    }
}

impl<T> TapTable<T> {
    pub fn new(mut taps: Vec<(Site, T)>) -> Self {
        taps.sort_by(|(a, _), (b, _)| {
            (a.probe, a.node).cmp(&(b.probe, b.node)).then_with(|| compare_keys(&a.keys, &b.keys))
        });
        let mut starts: Vec<(u32, Vec<u32>)> = Vec::new();
        for (position, (site, _)) in (0..).zip(&taps) {
            starts.resize_with(site.probe as usize + 1, || (site.node, vec![position]));
            let (lowest, row) = &mut starts[site.probe as usize];
            row.resize((site.node - *lowest) as usize + 1, position);
            row.push(position + 1);
        }
        Self { taps, starts }
    }

    /// One more than the highest probe that has a tap.
    pub fn probe_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The positions of a probe's taps on a node.
    #[inline(always)]
    pub fn on(&self, probe: u32, node: u32) -> Range<usize> {
        let Some((lowest, row)) = self.starts.get(probe as usize) else { return 0..0 };
        let offset = node.wrapping_sub(*lowest) as usize;
        match row.get(offset..offset + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    /// Those of them whose keys start with the indices that were `assigned`.
    #[inline]
    pub fn touched(&self, probe: u32, node: u32, assigned: &[NoType]) -> Range<usize> {
        let all = self.on(probe, node);
        if assigned.is_empty() {
            return all;
        }
        let taps = &self.taps[all.clone()];
        if let Some(at) = position_by_index(taps, assigned) {
            return all.start + at..all.start + at + 1;
        }
        let first = taps.partition_point(|(site, _)| compare_keys(&site.keys, assigned).is_lt());
        let count = taps[first..]
            .iter()
            .take_while(|(site, _)| compare_keys(&site.keys, assigned).is_eq())
            .count();
        all.start + first..all.start + first + count
    }
}
