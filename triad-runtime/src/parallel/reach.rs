//! Whom each node can send to, and how soon.

use super::Bounds;
use crate::Clock;
use crate::network::{Link, Network};
use std::ops::Range;

/// Longer delays are converted to ticks in another way, and no window needs to be longer.
const LONGEST: u64 = 1 << 50;

/// Where an `out` leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    /// Along all the node's links.
    Everywhere,
    /// Along the links of these ports.
    Through(Range<u32>),
    /// To a node that its links lead to.
    Neighbor,
    /// To whoever has sent to it.
    Sender,
    /// To the node whose number is so much higher. Like nodes then have like routes.
    Offset(i64),
    /// To any node.
    Anyone,
}

/// The sends of each node in turn, with the least ticks of their `after`.
pub struct Sends {
    clock: Clock,
    node_count: u32,
    /// Whether an event of any node may print.
    pub prints: bool,
    all: Vec<(Route, u64)>,
    /// By node, within `all`. A node that sends as the one before it does shares its row.
    rows: Vec<Range<u32>>,
}

impl Sends {
    pub(crate) fn new(clock: Clock, node_count: u32) -> Self {
        let rows = Vec::with_capacity(node_count as usize);
        Self { clock, node_count, prints: false, all: Vec::new(), rows }
    }

    /// `this`.
    pub fn this(&self) -> Bounds {
        Bounds::of([&(self.rows.len() as f64)])
    }

    /// `NodeCount`.
    pub fn node_count(&self) -> Bounds {
        Bounds::of([&f64::from(self.node_count)])
    }

    /// Declares an `out` of the node.
    pub fn add(&mut self, route: Route, after: Bounds) {
        self.all.push((route, self.clock.ticks(after.low).unwrap_or(0).min(LONGEST)));
    }

    /// Declares an `out … to`.
    pub fn add_to(&mut self, node: Bounds, after: Bounds) {
        if node.low != node.high {
            self.add(Route::Anyone, after);
        } else if (0.0..f64::from(self.node_count)).contains(&node.low) {
            self.add(Route::Offset(node.low as i64 - self.rows.len() as i64), after);
        }
    }

    /// Goes on to the next node.
    pub(crate) fn end_node(&mut self) {
        let before = self.rows.last().cloned().unwrap_or(0..0);
        let (earlier, own) = self.all.split_at(before.end as usize);
        if earlier[before.start as usize..] == *own {
            self.all.truncate(before.end as usize);
            self.rows.push(before);
        } else {
            self.rows.push(before.end..self.all.len() as u32);
        }
    }

    fn of(&self, node: u32) -> &[(Route, u64)] {
        let row = &self.rows[node as usize];
        &self.all[row.start as usize..row.end as usize]
    }

    /// The least ticks of a message that may go between any two nodes, if there is one.
    pub(super) fn anywhere(&self) -> Option<u64> {
        let direct = least(&self.all, Route::Anyone)?;
        Some(direct.min(least(&self.all, Route::Sender).unwrap_or(direct)))
    }

    /// Shows each other node that `from` may exchange messages with, and the least ticks that
    /// those take. Every such pair is shown from at least one of its ends.
    pub(super) fn partners(&self, network: &Network, from: u32, show: &mut dyn FnMut(u32, u64)) {
        let reply = |from, to| match least(self.of(from), Route::Sender) {
            Some(after) => after.saturating_add(network.delay_to(from, to)),
            None => u64::MAX,
        };
        for (route, after) in self.of(from) {
            let mut contact = |to, delay: u64| {
                show(to, after.saturating_add(delay).min(reply(from, to)).min(reply(to, from)));
            };
            let mut along = |links: Range<usize>| {
                for (link, &Link { to, port }) in links.clone().zip(&network.links()[links]) {
                    if port != Link::LOST {
                        contact(to, network.delay(link));
                    }
                }
            };
            match route {
                Route::Everywhere => along(network.leaving(from)),
                Route::Through(ports) => {
                    ports.clone().for_each(|port| along(network.leaving_port(from, port)));
                }
                Route::Neighbor => (network.neighbors(from).iter())
                    .for_each(|&to| contact(to, network.delay_to(from, to))),
                Route::Offset(offset) => {
                    let to = (i64::from(from) + offset) as u32;
                    contact(to, network.delay_to(from, to));
                }
                Route::Sender | Route::Anyone => {}
            }
        }
    }
}

fn least(sends: &[(Route, u64)], route: Route) -> Option<u64> {
    sends.iter().filter(|send| send.0 == route).map(|send| send.1).min()
}
