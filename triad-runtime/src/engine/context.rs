//! What an event can do: schedule, cancel and send.

use super::border::Border;
use super::{Pending, Port, Program, World};
use crate::network::Link;
use crate::queue::{Entry, LOCAL, Queue};
use crate::text::to_str;
use crate::{Error, Line, Result, Watch};
use std::ops::{Deref, DerefMut, Range};

/// Stands for the link of a message that came by none.
pub(super) const NO_LINK: u32 = u32::MAX;
pub(super) const NOBODY: u32 = u32::MAX;
/// Fewer cancelled events than this are not worth a sweep.
const SWEEP_FROM: u64 = 4096;

/// A running simulation as its routines see it.
#[derive(Clone)]
pub struct Context<P: Program> {
    pub(super) world: World,
    pub(super) queue: P::Queue,
    /// The latest message that takes no time. It usually runs next, and then never enters the queue.
    pub(super) handed: Handed<P>,
    /// A message on its way to an out-of-line send. As an argument it would be built in memory on
    /// the fast path too, and reading it back in one piece stalls the processor.
    staged: P::Message,
    /// How many more events the queue may take. Cancelled ones do not count.
    pub(super) room: i64,
    /// Since the last sweep.
    pub(super) cancelled: u64,
    pub(super) border: Border<P>,
    pub(super) watch: Watch,
    pub(super) condition: P::Condition,
}

#[derive(Clone)]
pub(super) struct Handed<P: Program> {
    /// [`NOBODY`] if there is no such message.
    pub to: u32,
    pub origin: u32,
    pub arrival: P::Port,
    pub message: P::Message,
}

impl<P: Program> Context<P> {
    pub(super) fn new(world: World) -> Self {
        let (queue, watch, condition, arrival, message) = Default::default();
        let handed = Handed { to: NOBODY, origin: 0, arrival, message };
        Self {
            room: Self::capacity(&world),
            world,
            queue,
            handed,
            staged: P::Message::default(),
            cancelled: 0,
            border: Border::default(),
            watch,
            condition,
        }
    }

    #[inline(always)]
    fn capacity(world: &World) -> i64 {
        world.options.max_pending.min(i64::MAX as u64) as i64
    }

    #[inline(always)]
    pub(super) fn pending(&self) -> u64 {
        Self::capacity(&self.world).abs_diff(self.room)
    }

    /// `SystemTime`, with the resolution known to the compiler.
    #[inline(always)]
    pub fn time(&self) -> f64 {
        P::CLOCK.time(self.world.now)
    }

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

    #[inline(always)]
    fn check_room(&self, line: Line) -> Result {
        if self.room < 0 {
            Err(too_many_pending(self.world.options.max_pending, line))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn push_event(&mut self, event: P::Event, ticks: u64, line: Line) -> Result {
        self.room -= 1;
        self.check_room(line)?;
        let (time, node) = (self.world.now.saturating_add(ticks), self.world.node);
        let entry = Entry { time, node, origin: LOCAL, event: Pending::Event(event) };
        if ticks == 0 {
            self.queue_handed();
            self.queue.push_instant(entry);
        } else {
            self.queue.push(entry);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push_message(
        &mut self,
        message: P::Message,
        from: u32,
        Link { to, port }: Link,
        ticks: u64,
        line: Line,
    ) -> Result {
        if ticks == 0 {
            if self.handed.to != NOBODY {
                self.push_handed();
                self.check_room(line)?;
            }
            self.handed = Handed { to, origin: from | LOCAL, arrival: Port::new(port), message };
        } else {
            self.room -= 1;
            self.check_room(line)?;
            let (time, event) =
                (self.world.now.saturating_add(ticks), Pending::Message(message, Port::new(port)));
            if self.border.is_foreign(to) {
                self.border.post(Entry { time, node: to, origin: from, event });
            } else {
                self.queue.push(Entry { time, node: to, origin: from, event });
            }
        }
        Ok(())
    }

    /// Moves the handed message, if there is one, into the queue.
    #[inline(always)]
    pub(super) fn queue_handed(&mut self) {
        if self.handed.to != NOBODY {
            self.push_handed();
        }
    }

    #[inline(never)]
    fn push_handed(&mut self) {
        self.room -= 1;
        let Handed { to, origin, arrival, message } = &mut self.handed;
        let event = Pending::Message(std::mem::take(message), *arrival);
        self.queue.push_instant(Entry {
            time: self.world.now,
            node: std::mem::replace(to, NOBODY),
            origin: *origin,
            event,
        });
    }

    /// `schedule event in delay`.
    #[inline(always)]
    pub fn schedule(&mut self, event: P::Event, delay: f64, line: Line) -> Result {
        let ticks = self.ticks(delay, false, line)?;
        self.push_event(event, ticks, line)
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
        self.push_event(event, ticks, line)
    }

    /// Notes that a timer has cancelled `count` events.
    #[inline(always)]
    pub fn cancel(&mut self, count: u32) {
        self.room += i64::from(count);
        self.cancelled += u64::from(count);
        if self.needs_sweep() {
            self.world.attention = 0;
        }
    }

    #[inline(always)]
    pub(super) fn needs_sweep(&self) -> bool {
        self.cancelled > 2 * self.pending() + SWEEP_FROM
    }

    /// `out message`.
    #[inline(always)]
    pub fn out(&mut self, message: P::Message, after: Option<f64>, line: Line) -> Result {
        let (ticks, node) = (self.travel_ticks(after, line)?, self.world.node);
        match self.world.sole_links.get(node as usize) {
            Some(&(link, delay)) if link.to != NOBODY => {
                let ticks = if P::LINK_DELAYS { ticks.saturating_add(delay) } else { ticks };
                self.push_message(message, node, link, ticks, line)
            }
            _ => {
                self.staged = message;
                self.send_everywhere(ticks, line)
            }
        }
    }

    #[inline(never)]
    fn send_everywhere(&mut self, ticks: u64, line: Line) -> Result {
        let node = self.world.node;
        if !P::INTERLOCK || !self.world.closed[self.world.network.ports(node)].contains(&true) {
            return self.broadcast(self.world.network.leaving(node), ticks, line);
        }
        for (port, index) in (0..).zip(self.world.network.ports(node)) {
            let links = self.world.network.leaving_port(node, port);
            if self.world.closed[index] {
                self.world.dropped += links.len() as u64;
            } else if !links.is_empty() {
                self.broadcast(links, ticks, line)?;
            }
        }
        Ok(())
    }

    /// `out message through ports`.
    #[inline(always)]
    pub fn out_through(
        &mut self,
        message: P::Message,
        ports: impl Iterator<Item = u32>,
        after: Option<f64>,
        line: Line,
    ) -> Result {
        let (ticks, node) = (self.travel_ticks(after, line)?, self.world.node);
        let mut ports = ports;
        let first = ports.next();
        if let (Some(port), (0, Some(0))) = (first, ports.size_hint())
            && let links = self.world.network.leaving_port(node, port)
            && links.start + 1 == links.end
            && !self.is_closed(node, port)
        {
            return self.send_on(links.start, message, ticks, line);
        }
        self.staged = message;
        first.into_iter().chain(ports).try_for_each(|port| self.send_through(port, ticks, line))
    }

    #[inline(never)]
    fn send_through(&mut self, port: u32, ticks: u64, line: Line) -> Result {
        if self.is_closed(self.world.node, port) {
            self.world.dropped += 1;
            return Ok(());
        }
        self.broadcast(self.world.network.leaving_port(self.world.node, port), ticks, line)
    }

    /// `out message to node`.
    #[inline(always)]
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
        self.push_message(message, from, Self::unlinked(to), ticks, line)
    }

    #[inline(always)]
    pub(super) fn unlinked(to: u32) -> Link {
        Link { to, port: if P::WATCHED_POLES { NO_LINK } else { 0 } }
    }

    #[inline(always)]
    pub(super) fn is_closed(&self, node: u32, port: u32) -> bool {
        P::INTERLOCK && self.world.closed[self.world.network.port_index(node, port)]
    }

    /// Sends the staged message along each link.
    #[inline(never)]
    fn broadcast(&mut self, mut links: Range<usize>, ticks: u64, line: Line) -> Result {
        self.world.dropped += u64::from(links.is_empty());
        links.try_for_each(|link| self.send_on(link, self.staged.clone(), ticks, line))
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
        let port = if P::WATCHED_POLES { link as u32 } else { port };
        self.push_message(message, self.world.node, Link { to, port }, ticks, line)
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
