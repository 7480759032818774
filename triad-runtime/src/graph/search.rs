//! Paths of fewest links, found at the cost of the part of the graph that is searched.
//!
//! petgraph's searches start by clearing a mark for every node, or keep their marks in a hash map,
//! and they promise no choice among equal paths.

use super::topology::{Adjacency, Topology};

/// A breadth-first search that can be used again without clearing what it never reached.
pub(crate) struct Wave {
    /// One more than each node's distance, or 0 if it has not been reached.
    marks: Vec<u32>,
    /// In the order of discovery.
    reached: Vec<u32>,
    /// Where the farthest of them begin.
    front: usize,
}

impl Wave {
    pub(crate) fn new(nodes: u32) -> Self {
        Self { marks: vec![0; nodes as usize], reached: Vec::new(), front: 0 }
    }

    pub(crate) fn restart(&mut self, start: u32) {
        self.reached.drain(..).for_each(|node| self.marks[node as usize] = 0);
        self.reached.push(start);
        (self.marks[start as usize], self.front) = (1, 0);
    }

    fn front(&self) -> &[u32] {
        &self.reached[self.front..]
    }

    /// Goes one link further, and says whether that reached any node.
    pub(crate) fn spread(&mut self, along: &Adjacency) -> bool {
        let end = self.reached.len();
        for position in std::mem::replace(&mut self.front, end)..end {
            let node = self.reached[position];
            let mark = self.marks[node as usize] + 1;
            for &next in along.row(node) {
                if self.marks[next as usize] == 0 {
                    self.marks[next as usize] = mark;
                    self.reached.push(next);
                }
            }
        }
        self.reached.len() > end
    }

    /// Where in its row of `back` stands the first neighbour that is a link nearer to the start.
    pub(crate) fn step_back(&self, node: u32, back: &Adjacency) -> Option<usize> {
        let nearer = self.marks[node as usize].checked_sub(1).filter(|&mark| mark > 0)?;
        back.row(node).iter().position(|&next| self.marks[next as usize] == nearer)
    }
}

/// A search from both ends of a path.
pub(crate) struct Search {
    outward: Wave,
    inward: Wave,
    /// Each node's place in `outward.reached`.
    places: Vec<u32>,
}

impl Search {
    pub(crate) fn new(nodes: u32) -> Self {
        let places = vec![0; nodes as usize];
        Self { outward: Wave::new(nodes), inward: Wave::new(nodes), places }
    }

    /// How many nodes the latest search reached.
    pub(crate) fn work(&self) -> usize {
        self.outward.reached.len() + self.inward.reached.len()
    }

    /// A path of fewest links with both its ends, or nothing. Each step goes to the lowest-numbered
    /// node that will do: rows ascend, so `outward` finds nodes in the order of their best paths.
    pub(crate) fn path(&mut self, topology: &Topology, from: u32, to: u32) -> Vec<u32> {
        let (forwards, backwards) = (&topology.successors, topology.predecessors());
        let Some(middle) = self.meet(topology, from, to) else { return Vec::new() };
        let Self { outward, inward, places } = self;
        (0..).zip(&outward.reached).for_each(|(place, &node)| places[node as usize] = place);
        let discoverer = |&node: &u32| {
            let senders = backwards.row(node).iter().filter(|&&it| outward.marks[it as usize] > 0);
            senders.copied().min_by_key(|&it| places[it as usize]).filter(|_| node != from)
        };
        let mut path: Vec<_> = std::iter::successors(Some(middle), discoverer).collect();
        path.reverse();
        let next = |&node: &u32| Some(forwards.row(node)[inward.step_back(node, forwards)?]);
        path.extend(std::iter::successors(next(&middle), next));
        path
    }

    fn meet(&mut self, topology: &Topology, from: u32, to: u32) -> Option<u32> {
        let Self { outward, inward, .. } = self;
        outward.restart(from);
        inward.restart(to);
        let first_shared = |one: &Wave, other: &Wave| {
            one.front().iter().copied().find(|&node| other.marks[node as usize] > 0)
        };
        let mut has_met = from == to;
        while !has_met {
            let (wave, other, along) = match outward.front().len() <= inward.front().len() {
                true => (&mut *outward, &*inward, &topology.successors),
                false => (&mut *inward, &*outward, topology.predecessors()),
            };
            wave.spread(along).then_some(())?;
            has_met = first_shared(wave, other).is_some();
        }
        first_shared(outward, inward)
    }
}
