//! Where a run hands over to its condition and procedures.

use super::{Context, Program, Simulation, World};
use crate::{Array, Cell, Condition, NoType, Result, Tap, Text, Watch};

impl<P: Program> Context<P> {
    /// Reports an assignment to, or a run of, something without indices that only this probe
    /// watches, and runs `handling` for it.
    #[inline(always)]
    pub fn changed(&mut self, probe: u32, copy: impl FnOnce(&mut Cell)) -> Result {
        let Some(tap) = self.watch.sole_tap(probe, self.world.node) else { return Ok(()) };
        copy(self.watch.cell(tap));
        self.handle(tap)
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
        while let Some(tap) = self.watch.next_fired() {
            self.handle(tap)?;
        }
        Ok(())
    }

    /// Runs `handling` for a message to a watched pole.
    pub(super) fn arrived(&mut self, tap: Tap, message: Text) -> Result {
        self.watch.message = message;
        self.handle(tap)?;
        self.watch.message = Text::new();
        Ok(())
    }

    #[inline(always)]
    fn handle(&mut self, tap: Tap) -> Result {
        let Self { world, watch, condition, .. } = self;
        let audience = watch.audience(tap);
        world.off_node(|world| condition.handle(audience, tap, watch, world))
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

    /// `interlock` or `available` in a routine, which also reopens what a procedure has closed.
    #[inline]
    pub fn interlock(&mut self, ports: impl Iterator<Item = u32>, closed: bool) {
        for port in ports {
            let port = self.world.network.port_index(self.world.node, port);
            self.world.closed[port] = closed;
            if P::WATCHED_POLES && !closed {
                self.watch.reopen(port);
            }
        }
    }

    /// The same for the whole node.
    pub fn interlock_node(&mut self, closed: bool) {
        self.interlock(0..self.world.network.ports(self.world.node).len() as u32, closed);
    }
}

impl World {
    /// `interlock` or `available` on watched poles, which also reopens what a routine has closed.
    pub fn interlock_watched(&mut self, watch: &mut Watch, taps: &Array<Tap>, closed: bool) {
        for &tap in taps {
            let ports = watch.interlock(&self.network, tap, closed);
            if !closed && !self.closed.is_empty() {
                ports.into_iter().for_each(|port| self.closed[port] = false);
            }
        }
    }
}

impl<P: Program> Simulation<P> {
    #[inline(always)]
    pub(super) fn pass(&mut self) -> Result {
        let Context { world, watch, condition, .. } = &mut self.ctx;
        world.off_node(|world| condition.pass(watch, world))?;
        self.write_back()
    }

    /// Stores what procedures and the condition assigned to the variables of any node.
    #[inline(always)]
    pub(super) fn write_back(&mut self) -> Result {
        if !P::Condition::ASSIGNS {
            return Ok(());
        }
        let (program, Context { world, watch, .. }) = (&mut self.program, &mut self.ctx);
        watch.write_back(None, |probe, node, keys, value| {
            program.control(probe, world.placements[node as usize], keys, value)
        })?;
        while let Some(node) = watch.changed_nodes.pop() {
            let at = world.placements[node as usize];
            let inspect = |probe, keys: &_| program.inspect(probe, at, keys);
            watch.reread(node, P::Condition::OVERLAPPING, inspect);
            let measure = |probe, keys: &_| program.measure(probe, at, keys);
            world.observers.reread(node, world.now, &measure);
        }
        Ok(())
    }
}
