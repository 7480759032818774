//! A run's pending events, and the ways in which they are queued.

use super::border::Border;
use super::{Pending, Port, Program, World};
use crate::network::Link;
use crate::queue::{Entry, LOCAL, Queue};
use crate::{Error, Line, Result, Watch};
use std::ops::{Deref, DerefMut, Range};

/// Stands for the link of a message that came by none.
pub(super) const NO_LINK: u32 = u32::MAX;
pub(super) const NOBODY: u32 = u32::MAX;
/// Fewer cancelled events than this are not worth a sweep.
const SWEEP_FROM: u64 = 4096;

/// A tick in the future, or `None` for the present instant.
pub(super) type Due = Option<u64>;

/// All of a running simulation but its routines.
#[derive(Clone)]
pub struct Context<P: Program> {
    pub(super) world: World,
    pub(super) queue: P::Queue,
    /// A message on its way to an out-of-line send. As an argument it would be built in memory on
    /// the fast path too, and reading it back in one piece stalls the processor.
    pub(super) staged: P::Message,
    /// How many more events the queue may take. Cancelled ones do not count.
    pub(super) room: i64,
    /// Since the last sweep.
    pub(super) cancelled: u64,
    pub(super) border: Border<P>,
    pub(super) watch: Watch,
    pub(super) condition: P::Condition,
}

impl<P: Program> Context<P> {
    pub(super) fn new(world: World) -> Self {
        let (queue, staged, border, watch, condition) = Default::default();
        let room = Self::capacity(&world);
        Self { world, queue, staged, room, cancelled: 0, border, watch, condition }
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

    /// Makes room for one more pending event.
    #[inline(always)]
    pub(super) fn admit(&mut self, line: Line) -> Result {
        self.room -= 1;
        self.check_room(line)
    }

    #[inline(always)]
    pub(super) fn check_room(&self, line: Line) -> Result {
        if self.room < 0 {
            Err(too_many_pending(self.world.options.max_pending, line))
        } else {
            Ok(())
        }
    }

    /// `due`, put off by `ticks`.
    #[inline(always)]
    pub(super) fn later(&self, due: Due, ticks: u64) -> Due {
        if ticks == 0 { due } else { Some(due.unwrap_or(self.world.now).saturating_add(ticks)) }
    }

    #[inline(always)]
    pub(super) fn push_message(
        &mut self,
        message: P::Message,
        from: u32,
        Link { to: node, port }: Link,
        due: Due,
        line: Line,
    ) -> Result {
        self.admit(line)?;
        let (now, event) = (self.world.now, Pending::Message(message, Port::new(port)));
        match due {
            None => self.queue.push_instant(Entry { time: now, node, origin: from | LOCAL, event }),
            Some(time) if self.border.is_foreign(node) => {
                self.border.post(Entry { time, node, origin: from, event });
            }
            Some(time) => self.queue.push(Entry { time, node, origin: from, event }),
        }
        Ok(())
    }

    /// Queues the staged message for the present instant. The next `admit` checks the limit.
    #[inline(never)]
    pub(super) fn push_staged(&mut self, Link { to: node, port }: Link) {
        self.room -= 1;
        let event = Pending::Message(std::mem::take(&mut self.staged), Port::new(port));
        let (time, origin) = (self.world.now, self.world.node | LOCAL);
        self.queue.push_instant(Entry { time, node, origin, event });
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

    #[inline(never)]
    pub(super) fn send_everywhere(&mut self, due: Due, line: Line) -> Result {
        let node = self.world.node;
        if !P::INTERLOCK || !self.world.closed[self.world.network.ports(node)].contains(&true) {
            return self.broadcast(self.world.network.leaving(node), due, line);
        }
        for (port, index) in (0..).zip(self.world.network.ports(node)) {
            let links = self.world.network.leaving_port(node, port);
            if self.world.closed[index] {
                self.world.dropped += links.len() as u64;
            } else if !links.is_empty() {
                self.broadcast(links, due, line)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn send_through(&mut self, port: u32, due: Due, line: Line) -> Result {
        if self.is_closed(self.world.node, port) {
            self.world.dropped += 1;
            return Ok(());
        }
        self.broadcast(self.world.network.leaving_port(self.world.node, port), due, line)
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
    fn broadcast(&mut self, links: Range<usize>, due: Due, line: Line) -> Result {
        self.world.dropped += u64::from(links.is_empty());
        for link in links {
            if let Some((link, due)) = self.route(link, due) {
                self.push_message(self.staged.clone(), self.world.node, link, due, line)?;
            }
        }
        Ok(())
    }

    /// Where and when a message along this link arrives. One that does not counts as dropped.
    #[inline(always)]
    pub(super) fn route(&mut self, link: usize, due: Due) -> Option<(Link, Due)> {
        let network = &self.world.network;
        let Link { to, port } = network.links()[link];
        if port == Link::LOST
            || P::WATCHED_POLES && self.watch.is_closed(network.link_poles(link).0)
        {
            self.world.dropped += 1;
            return None;
        }
        let due = if P::LINK_DELAYS { self.later(due, network.delay(link)) } else { due };
        Some((Link { to, port: if P::WATCHED_POLES { link as u32 } else { port } }, due))
    }
}

#[cold]
fn too_many_pending(count: u64, line: Line) -> Error {
    Error::new(format!("more than {count} events are pending"))
        .with_help("events are made faster than they run; if that is intended, raise --max-pending")
        .on_line(line)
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
