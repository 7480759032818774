//! What an event can do: schedule and send.

use super::context::{Due, NOBODY};
use super::{Context, Pending, Program, World};
use crate::network::Link;
use crate::queue::{Entry, LOCAL, Queue};
use crate::text::to_str;
use crate::{Error, Line, Result};
use std::ops::{Deref, DerefMut};

/// A running simulation as one event sees it.
///
/// It is a local of the event loop, so what it holds stays in registers.
pub struct Turn<'c, P: Program> {
    ctx: &'c mut Context<P>,
    /// The latest message that takes no time. It usually runs next, and then never enters the queue.
    handed: Option<Handed<P>>,
}

pub(super) struct Handed<P: Program> {
    pub link: Link,
    pub message: P::Message,
}

impl<P: Program> Handed<P> {
    #[inline(always)]
    pub fn queue(self, ctx: &mut Context<P>) {
        ctx.staged = self.message;
        ctx.push_staged(self.link);
    }
}

impl<'c, P: Program> Turn<'c, P> {
    #[inline(always)]
    pub(super) fn new(ctx: &'c mut Context<P>) -> Self {
        Self { ctx, handed: None }
    }

    #[inline(always)]
    pub(super) fn end(self) -> Option<Handed<P>> {
        self.handed
    }

    /// Must come before anything else is queued for the present instant.
    #[inline(always)]
    pub(super) fn queue_handed(&mut self) {
        if let Some(handed) = self.handed.take() {
            handed.queue(self.ctx);
        }
    }

    #[inline(always)]
    fn due(&mut self, delay: f64, travels: bool, line: Line) -> Result<Due> {
        let now = self.ctx.now;
        match P::CLOCK.ordinary(delay).and_then(|ticks| now.checked_add(ticks)) {
            Some(time) => Ok(Some(time)),
            None if delay == 0.0 => Ok(None),
            None => {
                let ticks = self.ctx.rounding.delay(P::CLOCK, now, delay, travels, line)?;
                Ok(self.ctx.later(None, ticks))
            }
        }
    }

    #[inline(always)]
    fn arrival(&mut self, after: Option<f64>, line: Line) -> Result<Due> {
        after.map_or(Ok(None), |delay| self.due(delay, true, line))
    }

    /// The caller admits the event before it works out `due`, so that the optimiser can see which
    /// of the two cases it is.
    #[inline(always)]
    fn push_event(&mut self, event: P::Event, due: Due) {
        let (now, node, event) = (self.ctx.now, self.ctx.node, Pending::Event(event));
        match due {
            Some(time) => self.ctx.queue.push(Entry { time, node, origin: LOCAL, event }),
            None => {
                self.queue_handed();
                self.ctx.queue.push_instant(Entry { time: now, node, origin: LOCAL, event });
            }
        }
    }

    #[inline(always)]
    fn send(&mut self, message: P::Message, link: Link, due: Due, line: Line) -> Result {
        if due.is_some() {
            return self.ctx.push_message(message, self.ctx.node, link, due, line);
        }
        if self.handed.is_some() {
            self.queue_handed();
            self.ctx.check_room(line)?;
        }
        self.handed = Some(Handed { link, message });
        Ok(())
    }

    /// Prepares for a send that is not inlined.
    #[inline(always)]
    fn stage(&mut self, message: P::Message) -> &mut Context<P> {
        self.queue_handed();
        self.ctx.staged = message;
        self.ctx
    }

    /// `schedule event in delay`.
    #[inline(always)]
    pub fn schedule(&mut self, event: P::Event, delay: f64, line: Line) -> Result {
        self.ctx.admit(line)?;
        let due = self.due(delay, false, line)?;
        self.push_event(event, due);
        Ok(())
    }

    /// `schedule event at time`.
    #[inline(always)]
    pub fn schedule_at(&mut self, event: P::Event, time: f64, line: Line) -> Result {
        self.ctx.admit(line)?;
        let (now, present) = (self.ctx.now, self.ctx.time());
        let due = match P::CLOCK.ticks(time) {
            // Late in a long run, a real is too short to tell neighbouring ticks apart.
            _ if time == present => None,
            Some(due) if due >= now || time > present => (due > now).then_some(due),
            _ => return Err(past_time(time, line)),
        };
        self.push_event(event, due);
        Ok(())
    }

    /// `out message`.
    #[inline(always)]
    pub fn out(&mut self, message: P::Message, after: Option<f64>, line: Line) -> Result {
        let due = self.arrival(after, line)?;
        match self.ctx.sole_links.get(self.ctx.node as usize) {
            Some(&(link, delay)) if P::Queue::SHORTCUTS && link.to != NOBODY => {
                let due = if P::LINK_DELAYS { self.ctx.later(due, delay) } else { due };
                self.send(message, link, due, line)
            }
            _ => self.stage(message).send_everywhere(due, line),
        }
    }

    /// `out message through ports`.
    #[inline(always)]
    pub fn out_through(
        &mut self,
        message: P::Message,
        mut ports: impl Iterator<Item = u32>,
        after: Option<f64>,
        line: Line,
    ) -> Result {
        let (due, node) = (self.arrival(after, line)?, self.ctx.node);
        let first = ports.next();
        if let (Some(port), (0, Some(0))) = (first, ports.size_hint())
            && P::Queue::SHORTCUTS
            && let links = self.ctx.network.leaving_port(node, port)
            && links.start + 1 == links.end
            && !self.ctx.is_closed(node, port)
        {
            return match self.ctx.route(links.start, due) {
                Some((link, due)) => self.send(message, link, due, line),
                None => Ok(()),
            };
        }
        let ctx = self.stage(message);
        first.into_iter().chain(ports).try_for_each(|port| ctx.send_through(port, due, line))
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
        let to = self.ctx.existing(node).map_err(|error| error.on_line(line))?;
        let (mut due, from) = (self.arrival(after, line)?, self.ctx.node);
        if self.ctx.is_closed(from, 0) {
            self.ctx.dropped += 1;
            return Ok(());
        }
        if P::LINK_DELAYS {
            due = self.ctx.later(due, self.ctx.network.delay_to(from, to));
        }
        self.send(message, Context::<P>::unlinked(to), due, line)
    }
}

#[cold]
fn past_time(time: f64, line: Line) -> Error {
    let problem = if time.is_nan() { "not a number" } else { "in the past" };
    Error::new(format!("the time {} is {problem}", to_str(&time))).on_line(line)
}

impl<P: Program> Deref for Turn<'_, P> {
    type Target = Context<P>;

    #[inline(always)]
    fn deref(&self) -> &Context<P> {
        self.ctx
    }
}

impl<P: Program> DerefMut for Turn<'_, P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Context<P> {
        self.ctx
    }
}

impl<P: Program> AsMut<World> for Turn<'_, P> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut World {
        self.ctx
    }
}
