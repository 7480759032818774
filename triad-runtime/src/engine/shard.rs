//! A worker's share of a run: all of `parallel` that must know the model's types.
//!
//! This is compiled again for each model that may be split, so it is kept small.

use super::{Context, Pending, Placement, Program, Setup, Simulation, World};
use crate::parallel::{Divisible, Letter, Owners, Sends};
use crate::queue::{Entry, Queue};
use crate::{Error, Result, Run};
use std::mem::take;

type Entries<P> = Vec<Entry<Pending<P>>>;

/// Moving events travel in pieces of so many, which are freed as they arrive.
const PIECE: usize = 1 << 14;

pub(crate) trait Shard: Send {
    fn world(&mut self) -> &mut World;

    /// Runs the `initial` sections.
    fn begin(&mut self) -> Result;

    /// The same for a process that keeps only these nodes. Says whether the statistics could start.
    #[cfg(feature = "mpi")]
    fn begin_with(&mut self, own: std::ops::Range<u32>, sends: &mut Sends) -> Result<bool>;

    /// Goes back to before [`begin`](Self::begin), with all the nodes.
    fn restart(&mut self) -> Result;

    /// Runs the events due by `limit`, and says whether it paused before they ran out.
    fn advance(&mut self, limit: u64, pause: u64) -> Result<bool>;

    /// Says where an error of [`advance`](Self::advance) happened.
    fn place(&mut self, error: Error) -> Error;

    fn finish(&mut self, until: Option<f64>) -> Result<Run>;

    /// Brings the statistics up to the present, or closes them.
    fn catch_up(&mut self, is_end: bool) -> Result;

    /// A time before which nothing is due.
    fn earliest(&mut self) -> u64;

    fn pending(&self) -> u64;

    /// Sets how many events are pending, and how many more may be.
    fn allow(&mut self, pending: u64, room: u64);

    /// Whether the latest error may be about a count that all the nodes add to.
    fn is_at_limit(&self) -> bool;

    fn declare_sends(&self, sends: &mut Sends);

    fn without_nodes(&self, world: World) -> Box<dyn Shard>;

    /// Says which nodes are foreign, and whether messages to the others are posted too.
    fn set_foreign(&mut self, foreign: Vec<bool>, posts_all: bool);

    /// Sorts the posted messages by their owners, and gives the time of the earliest. Those for
    /// worker `own` are queued at once.
    fn sort_mail(&mut self, owners: Owners, own: usize, workers: usize) -> u64;

    /// Puts the sorted messages in their letters, and counts them.
    fn post(&mut self, letters: &mut [Letter]) -> u64;

    fn receive(&mut self, letters: &mut [Letter]);

    /// Puts each list of nodes in a letter. With `owners`, these are all its nodes, and their
    /// events go too.
    fn emigrate(&mut self, nodes: &[Vec<u32>], owners: Option<&[u16]>, letters: &mut [Letter]);

    /// `nodes` reads which they are from the rest of the letter.
    fn immigrate(
        &mut self,
        letter: &mut Letter,
        nodes: &mut dyn FnMut(&mut Letter, &mut World) -> Vec<u32>,
    );
}

impl<P: Divisible> Shard for Simulation<P> {
    fn world(&mut self) -> &mut World {
        &mut self.ctx.world
    }

    fn begin(&mut self) -> Result {
        self.guarded(Setup::begin)
    }

    #[cfg(feature = "mpi")]
    fn begin_with(&mut self, own: std::ops::Range<u32>, sends: &mut Sends) -> Result<bool> {
        self.guarded(|this| this.begin_as_rank(own, sends))
    }

    fn restart(&mut self) -> Result {
        (self.program, self.ctx.queue) = Default::default();
        let world = &mut self.ctx.world;
        world.options.workers = crate::Workers::default();
        let mut fresh = Setup::new(world.network.graph(), world)?.simulation;
        fresh.ctx.swap_shared(world);
        fresh.ctx.horizon = world.horizon;
        *self = fresh;
        Ok(())
    }

    fn advance(&mut self, limit: u64, pause: u64) -> Result<bool> {
        Simulation::advance(self, limit, pause)
    }

    fn place(&mut self, error: Error) -> Error {
        // The error is worth more than one about the output.
        let _ = self.ctx.printer.flush();
        self.ctx.locate(error).in_files(P::FILES)
    }

    fn finish(&mut self, until: Option<f64>) -> Result<Run> {
        Simulation::finish(self, until)
    }

    fn catch_up(&mut self, is_end: bool) -> Result {
        let program = &self.program;
        let read = |probe, at, keys: &[_]| program.measure(probe, at, keys);
        if is_end { self.ctx.conclude(&read) } else { self.ctx.catch_up(&read) }
    }

    fn earliest(&mut self) -> u64 {
        self.ctx.queue.earliest()
    }

    fn pending(&self) -> u64 {
        self.ctx.pending()
    }

    fn allow(&mut self, pending: u64, room: u64) {
        (self.ctx.options.max_pending, self.ctx.room) = (pending + room, room as i64);
    }

    fn is_at_limit(&self) -> bool {
        let Self { ctx, instant, .. } = self;
        ctx.room < 0
            || instant.0 == ctx.now
                && ctx.events.saturating_sub(instant.1) >= ctx.options.max_instant
            || ctx.has_coarse_delays()
    }

    fn declare_sends(&self, sends: &mut Sends) {
        for &at in &self.ctx.placements {
            self.program.sends(at, sends);
            sends.end_node();
        }
    }

    fn without_nodes(&self, world: World) -> Box<dyn Shard> {
        Box::new(Self::new(P::default(), Context::new(world)))
    }

    fn set_foreign(&mut self, foreign: Vec<bool>, posts_all: bool) {
        (self.ctx.border.foreign, self.ctx.border.posts_all) = (foreign, posts_all);
    }

    fn sort_mail(&mut self, owners: Owners, own: usize, workers: usize) -> u64 {
        let border = &mut self.ctx.border;
        let mut bags = take(&mut border.bags);
        bags.resize_with(workers, Vec::new);
        let (count, mut earliest) = (border.outbox.len() as u64, u64::MAX);
        for entry in border.outbox.drain(..) {
            earliest = earliest.min(entry.time);
            bags[owners.of(entry.node)].push(entry);
        }
        self.enqueue(&mut bags[own]);
        self.ctx.options.max_pending = self.ctx.options.max_pending.saturating_sub(count);
        self.ctx.border.bags = bags;
        earliest
    }

    fn post(&mut self, letters: &mut [Letter]) -> u64 {
        let bags = &mut self.ctx.border.bags;
        let count = bags.iter().map(|bag| bag.len() as u64).sum();
        letters.iter_mut().zip(bags.drain(..)).for_each(|(letter, bag)| letter.put(bag));
        count
    }

    fn receive(&mut self, letters: &mut [Letter]) {
        for letter in letters {
            let mut bag = letter.take();
            self.enqueue(&mut bag);
            self.ctx.border.bags.push(bag);
        }
    }

    fn emigrate(&mut self, nodes: &[Vec<u32>], owners: Option<&[u16]>, letters: &mut [Letter]) {
        let mut events: Vec<Vec<Entries<P>>> = letters.iter().map(|_| Vec::new()).collect();
        let mut program = P::default();
        if let Some(owners) = owners {
            // Only popping keeps the order of events with equal keys.
            let mut queue = take(&mut self.ctx.queue);
            while let Some(entry) = queue.pop(u64::MAX) {
                if let Pending::Event(event) = &entry.event
                    && !self.program.is_live(self.ctx.placements[entry.node as usize], event)
                {
                    continue;
                }
                let pieces = &mut events[usize::from(owners[entry.node as usize])];
                match pieces.last_mut() {
                    Some(piece) if piece.len() < PIECE => piece.push(entry),
                    _ => pieces.push(vec![entry]),
                }
            }
            self.allow(0, 0);
            (self.ctx.cancelled, program) = (0, take(&mut self.program));
        }
        for ((nodes, events), letter) in nodes.iter().zip(events).zip(letters) {
            let mut moving = P::default();
            for &node in nodes {
                program.transfer(self.ctx.placements[node as usize], &mut moving);
            }
            letter.put((moving, events));
        }
    }

    fn immigrate(
        &mut self,
        letter: &mut Letter,
        nodes: &mut dyn FnMut(&mut Letter, &mut World) -> Vec<u32>,
    ) {
        let (mut moving, events): (P, Vec<Entries<P>>) = letter.take();
        let nodes = nodes(letter, &mut self.ctx.world);
        let program = &mut self.program;
        self.ctx.place_arrivals(&nodes, &mut |at| moving.transfer(at, program));
        events.into_iter().for_each(|mut piece| self.enqueue(&mut piece));
    }
}

impl<P: Program> Simulation<P> {
    #[inline(never)]
    fn enqueue(&mut self, entries: &mut Entries<P>) {
        let (now, queue) = (self.ctx.world.now, &mut self.ctx.queue);
        self.ctx.world.options.max_pending += entries.len() as u64;
        for entry in entries.drain(..) {
            if entry.time == now { queue.push_instant(entry) } else { queue.push(entry) }
        }
    }
}

impl World {
    /// Places nodes whose instances have come in their order. `transfer` moves one to its place.
    fn place_arrivals(&mut self, nodes: &[u32], transfer: &mut dyn FnMut(Placement) -> usize) {
        let mut counts = Vec::new();
        for &node in nodes {
            let Some(routine) = self.network.instance(node).map(|it| it.routine()) else {
                continue;
            };
            let kind = routine.kind as usize;
            counts.resize(counts.len().max(kind + 1), 0);
            let index = transfer(Placement::new(routine, counts[kind]));
            counts[kind] += 1;
            self.placements[node as usize] = Placement::new(routine, index);
        }
    }

    /// A copy for another worker, with no nodes, counts or output of its own.
    pub(crate) fn for_worker(&mut self) -> Self {
        let (observers, printer) = (take(&mut self.observers), self.printer.silence());
        let (copy, blank) = (self.clone(), observers.without_taps());
        (self.observers, self.printer) = (observers, printer);
        let mut copy = Self { observers: blank, ..copy };
        copy.forget_counts();
        copy.options.monitor = None;
        copy
    }

    /// The leader has them.
    pub(crate) fn forget_counts(&mut self) {
        (self.events, self.attention, self.dropped, self.rounding) = Default::default();
    }
}
