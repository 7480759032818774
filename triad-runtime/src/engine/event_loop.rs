//! The event loop.
//!
//! All that is rare (the end of the run, limits, sweeps, flushing) hides behind one comparison of
//! the count of events with `World::attention`.

use super::context::NO_LINK;
use super::turn::Handed;
use super::{Message, Pending, Placement, Port, Program, Simulation, Turn};
use crate::network::Link;
use crate::queue::{Entry, Queue};
use crate::{Condition, Error, Line, Result};

/// With fewer nodes, their state stays in the processor's cache by itself.
const PREFETCH_FROM: usize = 30_000;
const PREFETCH_AHEAD: usize = 8;
/// The most events between two looks at the rare things.
pub(crate) const ATTENTION_SPAN: u64 = 1 << 14;
/// So many coarse delays end a run early, as it may hardly move.
pub(crate) const HOPELESSLY_COARSE: u64 = 1_000_000;

/// What follows an event.
enum After<P: Program> {
    Stop,
    Queue,
    Deliver(Handed<P>, Placement),
}

impl<P: Program> Simulation<P> {
    /// Runs the events due by tick `limit`. Says whether it stopped before they ran out: at `eor`,
    /// on an interrupt, or with the count of events at `pause`.
    #[inline(never)]
    pub(super) fn advance(&mut self, limit: u64, pause: u64) -> Result<bool> {
        let is_large = self.ctx.placements.len() >= PREFETCH_FROM;
        self.ctx.attention = self.ctx.attention.min(pause);
        self.ctx.queue.set_limit(limit);
        'queue: while let Some(Entry { time, node, origin, event }) = self.ctx.queue.next() {
            if is_large {
                self.prefetch();
            }
            let mut at = self.ctx.placements[node as usize];
            // Every message is delivered from the same place, so the code is there once.
            let (mut message, mut arrival) = match event {
                Pending::Event(event) => {
                    if !self.program.is_live(at, &event) {
                        continue;
                    }
                    self.ctx.room += 1;
                    self.enter(time, node);
                    if time >= self.ctx.alarm {
                        self.ring(Some(P::describe(&event).0))?;
                    }
                    let mut turn = Turn::new(&mut self.ctx);
                    self.program.dispatch(at, event, &mut turn)?;
                    let handed = turn.end();
                    match self.leave(handed, pause)? {
                        After::Stop => return Ok(true),
                        After::Queue => continue,
                        After::Deliver(Handed { link, message }, receiver) => {
                            at = receiver;
                            (message, link.port)
                        }
                    }
                }
                Pending::Message(mut message, arrival) => {
                    self.ctx.room += 1;
                    self.ctx.origin = origin;
                    if !self.receives(at, node, arrival.get()) {
                        self.ctx.dropped += 1;
                        continue;
                    }
                    self.enter(time, node);
                    if time >= self.ctx.alarm {
                        self.ctx.staged = message;
                        self.ring(None)?;
                        message = std::mem::take(&mut self.ctx.staged);
                    }
                    (message, arrival.get())
                }
            };
            loop {
                let handed = self.deliver(at, message, P::Port::new(arrival).get())?;
                match self.leave(handed, pause)? {
                    After::Stop => return Ok(true),
                    After::Queue => continue 'queue,
                    After::Deliver(next, receiver) => {
                        (at, message, arrival) = (receiver, next.message, next.link.port);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Only what runs moves the clock: a cancelled event or a lost message does not.
    #[inline(always)]
    fn enter(&mut self, time: u64, node: u32) {
        let world = &mut self.ctx.world;
        (world.now, world.node) = (time, node);
        world.events += 1;
    }

    /// Ends an event, and enters the message that it has handed over if that runs next.
    #[inline(always)]
    fn leave(&mut self, handed: Option<Handed<P>>, pause: u64) -> Result<After<P>> {
        if P::Condition::EXISTS {
            self.pass()?;
        }
        let is_quiet = self.ctx.events < self.ctx.attention;
        if let Some(handed) = handed {
            let Link { to, port } = handed.link;
            if is_quiet
                && self.ctx.queue.would_be_next(self.ctx.now, to)
                && let Some(&at) = self.ctx.placements.get(to as usize)
                && self.receives(at, to, port)
            {
                let world = &mut self.ctx.world;
                (world.origin, world.node) = (world.node, to);
                world.events += 1;
                return Ok(After::Deliver(handed, at));
            }
            handed.queue(&mut self.ctx);
        }
        Ok(if !is_quiet && self.attend(pause)? { After::Stop } else { After::Queue })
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

    #[inline(always)]
    fn receives(&self, at: Placement, node: u32, arrival: u32) -> bool {
        let (port, pole) = Self::arrival(&self.ctx, arrival);
        at.receives() && !self.ctx.is_closed(node, port) && !self.ctx.watch.is_closed(pole)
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
    fn deliver(
        &mut self,
        at: Placement,
        message: P::Message,
        arrival: u32,
    ) -> Result<Option<Handed<P>>> {
        let (port, pole) = Self::arrival(&self.ctx, arrival);
        let watched =
            pole.and_then(|pole| self.ctx.watch.tap_of_pole(pole)).map(|tap| (tap, message.text()));
        let mut turn = Turn::new(&mut self.ctx);
        self.program.deliver(at, message, port, &mut turn)?;
        if let Some((tap, text)) = watched {
            turn.arrived(tap, text)?;
        }
        Ok(turn.end())
    }

    /// Says whether the loop is to stop.
    #[cold]
    #[inline(never)]
    fn attend(&mut self, pause: u64) -> Result<bool> {
        let (now, events, limit) = (self.ctx.now, self.ctx.events, self.ctx.options.max_instant);
        if self.ctx.has_ended || self.ctx.is_interrupted() {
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
        // Short spans at first, so that a run of slow events can be interrupted too.
        let span = 1 << (limit / 1000).min(events / 8).clamp(1, ATTENTION_SPAN).ilog2();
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
            let (name, line) = match &entry.event {
                Pending::Event(event) if self.program.is_live(at, event) => P::describe(event),
                Pending::Event(_) => continue,
                Pending::Message(_, arrival) if self.receives(at, entry.node, arrival.get()) => {
                    ("input", Line(P::INPUT_LINES[at.kind() as usize]))
                }
                Pending::Message(..) => {
                    (self.ctx.room, self.ctx.world.dropped) =
                        (self.ctx.room + 1, self.ctx.dropped + 1);
                    continue;
                }
            };
            self.ctx.node = entry.node;
            return Some(error().on_line(line).in_event(name));
        }
        None
    }
}

fn standstill(limit: u64) -> Error {
    Error::new(format!("time stands still: more than {limit} events are due at one instant"))
        .with_help("give the events that keep causing each other a delay; if so many are intended, raise --max-instant")
}
