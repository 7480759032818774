//! Moving nodes between workers, with their state, events and taps.
//!
//! Splitting a run and gathering it again are moves too: from the leader, and to it.

use super::layout::Assignment;
use super::window::{Parting, Worker};
use crate::observe::Taps;
use crate::{Result, Stream, World};
use std::sync::Arc;

pub(super) enum Verdict {
    Stay,
    Move(Arc<Assignment>),
    Gather,
}
crate::packed!(enum Verdict: Stay(), Move(0 assignment), Gather());

/// The part of some nodes' state that is the same in every model.
struct Belongings {
    nodes: Vec<u32>,
    streams: Vec<Stream>,
    closed: Vec<bool>,
    taps: Taps,
}
crate::packed!(Belongings: nodes, streams, closed, taps);

impl Belongings {
    fn of(nodes: Vec<u32>, taps: Taps, world: &World) -> Self {
        let streams = nodes.iter().filter_map(|&node| world.streams.get(node as usize).cloned());
        let closed = nodes.iter().filter_map(|&node| world.closed.get(world.network.ports(node)));
        Self {
            streams: streams.collect(),
            closed: closed.flatten().copied().collect(),
            nodes,
            taps,
        }
    }

    /// Gives the nodes and their taps.
    fn settle(self, world: &mut World) -> (Vec<u32>, Taps) {
        for (&node, stream) in self.nodes.iter().zip(self.streams) {
            world.streams[node as usize] = stream;
        }
        let ports = self.nodes.iter().flat_map(|&node| world.network.ports(node));
        for (is_closed, port) in self.closed.into_iter().zip(ports) {
            world.closed[port] = is_closed;
        }
        (self.nodes, self.taps)
    }
}

impl Worker<'_, '_> {
    /// Tells the leader where the load is, and does as it says.
    pub fn review(&mut self) -> Result<Option<Parting>> {
        let mut letters = self.transport.letters();
        letters[0].put(self.sampler.take());
        let mut samples = self.transport.exchange(letters)?;

        let mut letters = self.transport.letters();
        if let Some(leader) = &mut self.leader {
            let verdict = leader.review(samples.iter_mut().map(|it| it.take()).collect());
            letters.iter_mut().for_each(|letter| {
                letter.put(match &verdict {
                    Verdict::Stay => Verdict::Stay,
                    Verdict::Move(assignment) => Verdict::Move(assignment.clone()),
                    Verdict::Gather => Verdict::Gather,
                });
            });
        }
        match self.transport.exchange(letters)?[0].take() {
            Verdict::Stay => Ok(None),
            Verdict::Move(assignment) => self.move_to(assignment).map(|()| None),
            Verdict::Gather => self.gather().map(Some),
        }
    }

    pub fn gather(&mut self) -> Result<Parting> {
        self.move_to(Assignment::idle(vec![0; self.assignment.owners.len()]))?;
        Ok(Parting::Gathered)
    }

    fn move_to(&mut self, new: Arc<Assignment>) -> Result {
        let (rank, size) = (self.transport.rank(), self.transport.size());
        let mut leaving = vec![Vec::new(); size];
        for (node, (&from, &to)) in (0..).zip(self.assignment.owners.iter().zip(&new.owners)) {
            if usize::from(from) == rank {
                leaving[usize::from(to)].push(node);
            }
        }
        // A worker that loses no node leaves its own where they are.
        let is_losing = leaving.iter().enumerate().any(|(to, it)| to != rank && !it.is_empty());
        if !is_losing {
            leaving[rank].clear();
        }

        let mut letters = self.transport.letters();
        self.shard.emigrate(&leaving, is_losing.then_some(&new.owners[..]), &mut letters);
        let world = self.shard.world();
        let taps = world.observers.take_taps(&new.owners, size);
        for ((nodes, taps), letter) in leaving.into_iter().zip(taps).zip(&mut letters) {
            letter.put(Belongings::of(nodes, taps, world));
        }

        let mut taps = Taps::default();
        for mut letter in self.transport.exchange(letters)? {
            self.shard.immigrate(&mut letter, &mut |letter, world| {
                let (nodes, more) = letter.take::<Belongings>().settle(world);
                taps.append(more);
                nodes
            });
        }
        let world = self.shard.world();
        world.observers.put_taps(taps);
        let writes = new.prints || world.tracer.is_some();
        (world.journal().hears_all, world.alarm) = (new.is_interleaved && writes, 0);
        let is_foreign = |&owner: &u16| usize::from(owner) != rank;
        self.shard.set_foreign(new.owners.iter().map(is_foreign).collect(), new.posts_all);
        self.assignment = new;
        self.restart_clock();
        Ok(())
    }
}
