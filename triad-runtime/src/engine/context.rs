//! What an event can do: schedule, cancel and send.

use super::{Pending, Port, Program, World};
use crate::network::Link;
use crate::queue::{Entry, LOCAL, Queue};
use crate::text::to_str;
use crate::{Cell, Condition, Error, Line, NoType, Result, Watch};
use std::ops::{Deref, DerefMut, Range};

/// Stands for the link of a message that came by none.
pub(super) const NO_LINK: u32 = u32::MAX;
/// Fewer cancelled events than this are not worth a sweep.
const SWEEP_FROM: u64 = 4096;

/// A running simulation as its routines see it.
#[derive(Clone)]
pub struct Context<P: Program> {
    pub(super) world: World,
    pub(super) queue: P::Queue,
    /// Not counting cancelled events.
    pub(super) pending: u64,
    /// Since the last sweep.
    pub(super) cancelled: u64,
    pub(super) watch: Watch,
    pub(super) condition: P::Condition,
}

impl<P: Program> Context<P> {
    #[inline(always)]
    fn ticks(&mut self, delay: f64, travels: bool, line: Line) -> Result<u64> {
        match P::CLOCK.ordinary(delay) {
            Some(ticks) => Ok(ticks),
            None if delay == 0.0 => Ok(0),
            None => self.world.rounding.delay(P::CLOCK, self.world.now, delay, travels, line),
        }
    }

    #[inline(always)]
    fn travel_ticks(&mut self, after: Option<f64>, line: Line) -> Result<u64> {
        after.map_or(Ok(0), |delay| self.ticks(delay, true, line))
    }

    /// `origin` is below [`LOCAL`] for a message, which then comes early if it takes time.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        node: u32,
        origin: u32,
        ticks: u64,
        event: Pending<P>,
        line: Line,
    ) -> Result {
        if self.pending >= self.world.options.max_pending {
            return Err(too_many_pending(self.pending, line));
        }
        self.pending += 1;
        let time = self.world.now.saturating_add(ticks);
        if ticks == 0 {
            self.queue.push_instant(Entry { time, node, origin: origin | LOCAL, event });
        } else {
            self.queue.push(Entry { time, node, origin, event });
        }
        Ok(())
    }

    /// `schedule event in delay`.
    #[inline]
    pub fn schedule(&mut self, event: P::Event, delay: f64, line: Line) -> Result {
        let ticks = self.ticks(delay, false, line)?;
        self.push(self.world.node, LOCAL, ticks, Pending::Event(event), line)
    }

    /// `schedule event at time`.
    #[inline]
    pub fn schedule_at(&mut self, event: P::Event, time: f64, line: Line) -> Result {
        let (now, present) = (self.world.now, self.world.time());
        let ticks = match P::CLOCK.ticks(time) {
            // Late in a long run, a real is too short to tell neighbouring ticks apart.
            _ if time == present => 0,
            Some(due) if due >= now || time > present => due.saturating_sub(now),
            _ => return Err(past_time(time, line)),
        };
        self.push(self.world.node, LOCAL, ticks, Pending::Event(event), line)
    }

    /// Notes that a timer has cancelled `count` events.
    #[inline(always)]
    pub fn cancel(&mut self, count: u32) {
        self.pending -= u64::from(count);
        self.cancelled += u64::from(count);
        if self.needs_sweep() {
            self.world.attention = 0;
        }
    }

    #[inline(always)]
    pub(super) fn needs_sweep(&self) -> bool {
        self.cancelled > 2 * self.pending + SWEEP_FROM
    }

    /// `out message`.
    #[inline]
    pub fn out(&mut self, message: P::Message, after: Option<f64>, line: Line) -> Result {
        let (ticks, node) = (self.travel_ticks(after, line)?, self.world.node);
        if P::INTERLOCK && self.world.closed[self.world.network.ports(node)].contains(&true) {
            return self.send_through_open_ports(message, ticks, line);
        }
        self.send_along(self.world.network.leaving(node), message, ticks, line)
    }

    #[inline(never)]
    fn send_through_open_ports(&mut self, message: P::Message, ticks: u64, line: Line) -> Result {
        let node = self.world.node;
        for (port, index) in (0..).zip(self.world.network.ports(node)) {
            let links = self.world.network.leaving_port(node, port);
            if self.world.closed[index] {
                self.world.dropped += links.len() as u64;
            } else if !links.is_empty() {
                self.broadcast(links, message.clone(), ticks, line)?;
            }
        }
        Ok(())
    }

    /// `out message through ports`.
    #[inline]
    pub fn out_through(
        &mut self,
        message: P::Message,
        ports: impl Iterator<Item = u32>,
        after: Option<f64>,
        line: Line,
    ) -> Result {
        let (ticks, node) = (self.travel_ticks(after, line)?, self.world.node);
        let (mut ports, mut message) = (ports.peekable(), message);
        while let Some(port) = ports.next() {
            let copy =
                if ports.peek().is_some() { message.clone() } else { std::mem::take(&mut message) };
            if self.is_closed(node, port) {
                self.world.dropped += 1;
            } else {
                self.send_along(self.world.network.leaving_port(node, port), copy, ticks, line)?;
            }
        }
        Ok(())
    }

    /// `out message to node`.
    #[inline]
    pub fn out_to(
        &mut self,
        message: P::Message,
        node: i64,
        after: Option<f64>,
        line: Line,
    ) -> Result {
        let to = self.world.existing(node).map_err(|error| error.on_line(line))?;
        let (mut ticks, from) = (self.travel_ticks(after, line)?, self.world.node);
        if self.is_closed(from, 0) {
            self.world.dropped += 1;
            return Ok(());
        }
        if P::LINK_DELAYS {
            ticks = ticks.saturating_add(self.world.network.delay_to(from, to));
        }
        self.push(to, from, ticks, Self::unlinked(message), line)
    }

    #[inline(always)]
    pub(super) fn unlinked(message: P::Message) -> Pending<P> {
        Pending::Message(message, Port::new(if P::WATCHED_POLES { NO_LINK } else { 0 }))
    }

    #[inline(always)]
    pub(super) fn is_closed(&self, node: u32, port: u32) -> bool {
        P::INTERLOCK && self.world.closed[self.world.network.port_index(node, port)]
    }

    #[inline(always)]
    fn send_along(
        &mut self,
        links: Range<usize>,
        message: P::Message,
        ticks: u64,
        line: Line,
    ) -> Result {
        if links.start + 1 == links.end {
            self.send_on(links.start, message, ticks, line)
        } else {
            self.broadcast(links, message, ticks, line)
        }
    }

    #[inline(never)]
    fn broadcast(
        &mut self,
        mut links: Range<usize>,
        message: P::Message,
        ticks: u64,
        line: Line,
    ) -> Result {
        self.world.dropped += u64::from(links.is_empty());
        links.try_for_each(|link| self.send_on(link, message.clone(), ticks, line))
    }

    #[inline(always)]
    fn send_on(&mut self, link: usize, message: P::Message, mut ticks: u64, line: Line) -> Result {
        let network = &self.world.network;
        let Link { to, port } = network.links()[link];
        if port == Link::LOST
            || P::WATCHED_POLES && self.watch.is_closed(network.link_poles(link).0)
        {
            self.world.dropped += 1;
            return Ok(());
        }
        if P::LINK_DELAYS {
            ticks = ticks.saturating_add(network.delay(link));
        }
        let arrival = Port::new(if P::WATCHED_POLES { link as u32 } else { port });
        self.push(to, self.world.node, ticks, Pending::Message(message, arrival), line)
    }

    /// Copies the watched values whose indices start with those that were `assigned`.
    #[inline]
    pub fn mirror(
        &mut self,
        probe: u32,
        assigned: &[NoType],
        inspect: impl Fn(&[NoType]) -> Result<Cell>,
    ) {
        self.watch.mirror(probe, self.world.node, assigned, inspect);
    }

    /// Runs `handling` for all that has been mirrored.
    #[inline]
    pub fn notify(&mut self) -> Result {
        if self.watch.has_fired() { self.run_handlers() } else { Ok(()) }
    }

    fn run_handlers(&mut self) -> Result {
        let Self { world, watch, condition, .. } = self;
        world.off_node(|world| {
            watch.notify(|listener, trigger, watch| {
                condition.handle(listener, trigger, watch, world)
            })
        })
    }

    /// Stores what `handling` assigned to the running node's variables.
    #[inline]
    pub fn write_back(
        &mut self,
        mut control: impl FnMut(u32, &[NoType], &Cell) -> Result,
    ) -> Result {
        self.watch
            .write_back(Some(self.world.node), |probe, _, keys, value| control(probe, keys, value))
    }
}

#[cold]
fn too_many_pending(count: u64, line: Line) -> Error {
    Error::new(format!("more than {count} events are pending"))
        .with_help("events are made faster than they run; if that is intended, raise --max-pending")
        .on_line(line)
}

#[cold]
fn past_time(time: f64, line: Line) -> Error {
    let problem = if time.is_nan() { "not a number" } else { "in the past" };
    Error::new(format!("the time {} is {problem}", to_str(&time))).on_line(line)
}

impl<P: Program> Deref for Context<P> {
    type Target = World;

    #[inline(always)]
    fn deref(&self) -> &World {
        &self.world
    }
}

impl<P: Program> DerefMut for Context<P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl<P: Program> AsMut<World> for Context<P> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
