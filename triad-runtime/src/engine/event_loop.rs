//! The event loop.
//!
//! All that is rare (the end of the run, limits, sweeps, flushing) hides behind one comparison of
//! the count of events with `World::attention`.

use super::context::NO_LINK;
use super::{Message, Pending, Placement, Port, Program, Simulation};
use crate::queue::{Entry, Queue};
use crate::{Condition, Error, Line, Result};

/// With fewer nodes, their state stays in the processor's cache by itself.
const PREFETCH_FROM: usize = 30_000;
const PREFETCH_AHEAD: usize = 8;
/// The most events between two looks at the rare things.
const ATTENTION_SPAN: u64 = 1 << 14;
/// So many coarse delays end a run early, as it may hardly move.
const HOPELESSLY_COARSE: u64 = 1_000_000;

impl<P: Program> Simulation<P> {
    /// Runs the events due by tick `limit`. Says whether it stopped before they ran out: at `eor`,
    /// or with the count of events at `pause`.
    #[inline(never)]
    pub(super) fn advance(&mut self, limit: u64, pause: u64) -> Result<bool> {
        let is_large = self.ctx.placements.len() >= PREFETCH_FROM;
        self.ctx.attention = self.ctx.attention.min(pause);
        while let Some(entry) = self.ctx.queue.pop(limit) {
            if is_large {
                self.prefetch();
            }
            let at = self.ctx.placements[entry.node as usize];
            if !self.admits(at, &entry) {
                continue;
            }
            let world = &mut self.ctx.world;
            (world.now, world.node, world.origin) = (entry.time, entry.node, entry.origin);
            world.events += 1;
            match entry.event {
                Pending::Event(event) => self.program.dispatch(at, event, &mut self.ctx)?,
                Pending::Message(message, arrival) => self.deliver(at, message, arrival.get())?,
            }
            if P::Condition::EXISTS {
                self.pass()?;
            }
            if self.ctx.events >= self.ctx.attention && self.attend(pause)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A node's placement must have arrived before its instance can be asked for.
    #[inline(always)]
    fn prefetch(&self) {
        let ctx = &self.ctx;
        if let Some(node) = ctx.queue.upcoming_node(2 * PREFETCH_AHEAD) {
            super::prefetch(&ctx.placements, node as usize);
            if P::RANDOM {
                super::prefetch(&ctx.streams, node as usize);
            }
        }
        if let Some(node) = ctx.queue.upcoming_node(PREFETCH_AHEAD) {
            self.program.prefetch(ctx.placements[node as usize]);
        }
    }

    /// Whether an entry that has left the queue is to run. If not, it does not move the clock.
    #[inline(always)]
    fn admits(&mut self, at: Placement, entry: &Entry<Pending<P>>) -> bool {
        let ctx = &mut self.ctx;
        let is_lost = match &entry.event {
            Pending::Event(event) if !self.program.is_live(at, event) => return false,
            Pending::Event(_) => false,
            Pending::Message(_, arrival) => {
                let (port, pole) = Self::arrival(ctx, arrival.get());
                !at.receives() || ctx.is_closed(entry.node, port) || ctx.watch.is_closed(pole)
            }
        };
        ctx.pending -= 1;
        if is_lost {
            ctx.dropped += 1;
        }
        !is_lost
    }

    /// The routine's port, and the node's pole if poles are watched.
    #[inline(always)]
    fn arrival(ctx: &super::Context<P>, arrival: u32) -> (u32, Option<u32>) {
        match arrival {
            port if !P::WATCHED_POLES => (port, None),
            NO_LINK => (0, None),
            link => {
                (ctx.network.links()[link as usize].port, ctx.network.link_poles(link as usize).1)
            }
        }
    }

    #[inline(always)]
    fn deliver(&mut self, at: Placement, message: P::Message, arrival: u32) -> Result {
        let (port, pole) = Self::arrival(&self.ctx, arrival);
        let watched =
            pole.and_then(|pole| self.ctx.watch.tap_of_pole(pole)).map(|tap| (tap, message.text()));
        self.program.deliver(at, message, port, &mut self.ctx)?;
        let Some((tap, text)) = watched else { return Ok(()) };
        self.ctx.watch.fire_pole(tap, text);
        self.ctx.notify()
    }

    #[inline(always)]
    fn pass(&mut self) -> Result {
        let super::Context { world, watch, condition, .. } = &mut self.ctx;
        world.off_node(|world| condition.pass(watch, world))?;
        self.write_back()
    }

    /// Stores what procedures and the condition assigned to the variables of any node.
    #[inline(always)]
    pub(super) fn write_back(&mut self) -> Result {
        let (program, placements) = (&mut self.program, &self.ctx.world.placements);
        self.ctx.watch.write_back(None, |probe, node, keys, value| {
            program.control(probe, placements[node as usize], keys, value)
        })
    }

    /// Says whether the loop is to stop.
    #[cold]
    #[inline(never)]
    fn attend(&mut self, pause: u64) -> Result<bool> {
        let (now, events, limit) = (self.ctx.now, self.ctx.events, self.ctx.options.max_instant);
        if self.ctx.has_ended {
            return Ok(true);
        }
        if self.ctx.needs_sweep() {
            self.sweep();
        }
        // An instant is first seen up to one span late, so a large limit is kept to within 0.1%.
        if self.instant.0 != now {
            self.instant = (now, events - 1);
        }
        if events - self.instant.1 >= limit
            && let Some(error) = self.blame_next(now, || standstill(limit))
        {
            return Err(self.ctx.rounding.check(P::CLOCK, events, 10).err().unwrap_or(error));
        }
        self.ctx.rounding.check(P::CLOCK, events, HOPELESSLY_COARSE)?;
        if events % ATTENTION_SPAN == 0 {
            self.ctx.printer.flush()?;
        }
        let span = 1 << (limit / 1000).clamp(1, ATTENTION_SPAN).ilog2();
        self.ctx.attention = pause.min((events + 1).next_multiple_of(span));
        Ok(events >= pause)
    }

    fn sweep(&mut self) {
        let (program, placements) = (&self.program, &self.ctx.world.placements);
        self.ctx.queue.retain(|entry| match &entry.event {
            Pending::Event(event) => program.is_live(placements[entry.node as usize], event),
            Pending::Message(..) => true,
        });
        self.ctx.cancelled = 0;
    }

    /// The error, placed at the next event, if one is due by `limit`. That event is used up.
    #[cold]
    pub(super) fn blame_next(
        &mut self,
        limit: u64,
        error: impl FnOnce() -> Error,
    ) -> Option<Error> {
        while let Some(entry) = self.ctx.queue.pop(limit) {
            let at = self.ctx.placements[entry.node as usize];
            if self.admits(at, &entry) {
                let (name, line) = match &entry.event {
                    Pending::Event(event) => P::describe(event),
                    Pending::Message(..) => ("input", Line(P::INPUT_LINES[at.kind() as usize])),
                };
                self.ctx.node = entry.node;
                return Some(error().on_line(line).in_event(name));
            }
        }
        None
    }
}

fn standstill(limit: u64) -> Error {
    Error::new(format!("time stands still: more than {limit} events are due at one instant"))
        .with_help("give the events that keep causing each other a delay; if so many are intended, raise --max-instant")
}
