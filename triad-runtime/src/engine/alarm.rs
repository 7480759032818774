//! Work that falls due at a model time: the end of the warm-up or of a window, and traces.
//!
//! The event loop pays for all of it with one comparison of each event's time with `World::alarm`.

use super::{Message, Program, Simulation, World};
use crate::Result;
use crate::observe::Reader;

impl<P: Program> Simulation<P> {
    /// Runs before the named event, or else the staged message, with the clock already at its time.
    #[cold]
    #[inline(never)]
    pub(super) fn ring(&mut self, event: Option<&'static str>) -> Result {
        let (program, world) = (&self.program, &mut self.ctx.world);
        if !world.wake(&|probe, at, keys| program.measure(probe, at, keys))? {
            return Ok(());
        }
        let message = &self.ctx.staged;
        let value = event.is_none().then(|| message.type_name().map(|_| message.text()));
        world.trace(event.unwrap_or("input"), value)
    }
}

impl World {
    /// Does what is due before the running event, and says whether that is traced.
    fn wake(&mut self, read: Reader) -> Result<bool> {
        if let Some(journal) = &mut self.journal {
            journal.reach(self.now, self.node);
        }
        self.catch_up(read)?;
        if self.alarm <= self.now {
            // Only an event that comes out of the queue is checked against the alarm.
            self.attention = 0;
        }
        Ok(self.tracer.as_ref().is_some_and(|it| it.wants(self.node, self.now)))
    }

    /// Closes the statistics of a worker's nodes.
    pub(super) fn conclude(&mut self, read: Reader) -> Result {
        let mut observers = std::mem::take(&mut self.observers);
        let outcome = observers.conclude(self, read);
        self.observers = observers;
        outcome
    }

    /// Brings the statistics up to the present, and sets the alarm again.
    pub(super) fn catch_up(&mut self, read: Reader) -> Result {
        if self.now >= self.observers.due() {
            let mut observers = std::mem::take(&mut self.observers);
            let outcome = self.off_node(|world| observers.catch_up(world, read));
            self.observers = observers;
            outcome?;
        }
        let traced = self.tracer.as_ref().map_or(u64::MAX, |tracer| tracer.due(self.now));
        let is_heard = self.journal.as_ref().is_some_and(|journal| journal.hears_all);
        self.alarm = if is_heard { 0 } else { self.observers.due().min(traced) };
        Ok(())
    }
}
