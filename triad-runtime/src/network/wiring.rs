//! Turns the arcs between node poles into links between routine ports.

use super::Link;
use crate::Result;
use crate::graph::store::{Store, Terminal, Wire};
use crate::graph::tables::{Column, Rows};
use crate::graph::{Direction, limits};

/// The ports of all the nodes, numbered end to end.
pub(super) struct Ports {
    /// Each node's first port, and then the total. Empty when every node has just one.
    starts: Vec<u32>,
}

impl Ports {
    fn new(store: &Store) -> Result<Self> {
        let count =
            |node| store.placements.get(node).map_or(1, |it| it.instance.routine().port_count());
        let counts = (0..store.nodes.end()).map(count);
        let total = limits::POLES.check(counts.clone().sum())?;
        let mut starts = Vec::new();
        if total > store.nodes.len() {
            starts.push(0);
            starts.extend(counts.scan(0, |end, count| {
                *end += count as u32;
                Some(*end)
            }));
        }
        Ok(Self { starts })
    }

    #[inline]
    pub(super) fn first(&self, node: u32) -> u32 {
        self.starts.get(node as usize).copied().unwrap_or(node)
    }
}

/// The ports that send and receive at each node pole.
struct Bound<'a> {
    store: &'a Store,
    sending: Rows<u32>,
    receiving: Rows<u32>,
}

impl<'a> Bound<'a> {
    fn new(store: &'a Store) -> Self {
        let all_but = |excluded: Direction| {
            Rows::new(store.poles.len(), || {
                store.poles.iter().flat_map(move |(pole, (node, name))| {
                    let ports =
                        store.placements.get(*node).into_iter().flat_map(|it| it.ports(name));
                    ports
                        .filter(move |it| it.direction != excluded)
                        .map(move |it| (pole, it.number))
                })
            })
        };
        Self { store, sending: all_but(Direction::Input), receiving: all_but(Direction::Output) }
    }

    fn senders(&self, terminal: Terminal) -> &[u32] {
        match terminal.named_pole() {
            Some(pole) => self.sending.row(pole),
            None if self.store.placements.get(terminal.node).is_some() => &[0],
            None => &[],
        }
    }

    fn receivers(&self, terminal: Terminal) -> &[u32] {
        let placement = self.store.placements.get(terminal.node);
        let listens = placement.is_some_and(|it| it.instance.routine().receives);
        match terminal.named_pole().map_or(&[0][..], |pole| self.receiving.row(pole)) {
            ports if listens && !ports.is_empty() => ports,
            _ => &[Link::LOST],
        }
    }
}

/// Links in compressed rows: one row for each port, and then the broadcast rows.
pub(super) struct Wiring {
    pub(super) ports: Ports,
    pub(super) row_starts: Vec<u32>,
    pub(super) links: Vec<Link>,
    /// The graph's arc behind each link. Empty when arcs have neither poles nor delays.
    pub(super) arcs: Vec<u32>,
    /// For a node whose ports share a link, an extra row that has each of its links once.
    pub(super) broadcast_rows: Column<u32>,
}

impl Wiring {
    pub(super) fn new(store: &Store) -> Result<Self> {
        let ports = Ports::new(store)?;
        let bound = Bound::new(store);
        let mut row_count = ports.first(store.nodes.end());
        let mut broadcast_rows = Column::default();
        for (pole, &(node, _)) in store.poles.iter() {
            if bound.sending.row(pole).len() > 1 && broadcast_rows.get(node).is_none() {
                broadcast_rows.set(node, row_count);
                row_count += 1;
            }
        }

        let rows_of = |Wire { from, .. }: Wire| {
            let (senders, first) = (bound.senders(from), ports.first(from.node));
            let broadcast = broadcast_rows.get(from.node).filter(|_| !senders.is_empty());
            senders.iter().map(move |port| first + port).chain(broadcast.copied())
        };
        let fan_out =
            |arc: Wire| rows_of(arc).count() as u64 * bound.receivers(arc.to).len() as u64;
        store
            .links
            .iter()
            .try_fold(0, |total, (_, &arc)| limits::ARCS.check(total as u64 + fan_out(arc)))?;
        let mut rows = Rows::new(row_count as usize, || {
            store.links.iter().flat_map(|(slot, &arc)| {
                let receivers = bound.receivers(arc.to);
                let link = move |&port| (Link { to: arc.to.node, port }, slot);
                rows_of(arc).flat_map(move |row| receivers.iter().map(move |it| (row, link(it))))
            })
        });
        for row in 0..row_count {
            let range = rows.range(row);
            rows.items[range].sort_by_key(|(link, _)| link.to);
        }

        let needs_arcs = store.poles.len() > 0 || !store.delays.is_unused();
        Ok(Self {
            links: rows.items.iter().map(|&(link, _)| link).collect(),
            arcs: rows.items.iter().map_while(|&(_, arc)| needs_arcs.then_some(arc)).collect(),
            row_starts: rows.starts,
            ports,
            broadcast_rows,
        })
    }
}
