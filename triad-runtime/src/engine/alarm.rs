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
        world.catch_up(&|probe, at, keys| program.measure(probe, at, keys))?;
        if world.alarm <= world.now {
            // Only an event that comes out of the queue is checked against the alarm.
            world.attention = 0;
        }
        let Some(tracer) = world.tracer.as_ref().filter(|it| it.wants(world.node, world.now))
        else {
            return Ok(());
        };
        match event {
            Some(name) => tracer.record(world, name, None),
            None => {
                let message = &self.ctx.staged;
                let value = message.type_name().map(|_| message.text());
                tracer.record(world, "input", Some(value.as_deref()))
            }
        }
    }
}

impl World {
    /// Brings the statistics up to the present, and sets the alarm again.
    pub(super) fn catch_up(&mut self, read: Reader) -> Result {
        if self.now >= self.observers.due() {
            let mut observers = std::mem::take(&mut self.observers);
            let outcome = self.off_node(|world| observers.catch_up(world, read));
            self.observers = observers;
            outcome?;
        }
        let traced = self.tracer.as_ref().map_or(u64::MAX, |tracer| tracer.due(self.now));
        self.alarm = self.observers.due().min(traced);
        Ok(())
    }
}
