//! The start of a run on one of several processes.
//!
//! Each runs every node's `initial` section, so all agree on errors, on the instant messages that
//! those send, and on the lookahead. It forgets another's node as soon as that has run.

use super::setup::place;
use super::{Pending, Simulation, Turn};
use crate::observe::Observers;
use crate::parallel::{Divisible, Sends};
use crate::queue::Queue;
use crate::{AtLine, Result};
use std::ops::Range;

/// So many events of other processes' nodes may wait to be dropped, or a quarter of its own.
const STRAYS: u64 = 1 << 16;

impl<P: Divisible> Simulation<P> {
    /// Says whether the statistics could start.
    pub(super) fn begin_as_rank(&mut self, own: Range<u32>, sends: &mut Sends) -> Result<bool> {
        let (network, ctx) = (self.ctx.network.clone(), &mut self.ctx);
        ctx.border.foreign = (0..network.node_count()).map(|node| !own.contains(&node)).collect();
        let (mut drop_at, mut posted) = (STRAYS, 0);
        // Sizing arrays has no effects but errors, and those come before any `initial` section.
        for is_rehearsal in [true, false] {
            for node in 0..network.node_count() {
                let mut passing = P::default();
                let is_kept = own.contains(&node) && !is_rehearsal;
                let program = if is_kept { &mut self.program } else { &mut passing };
                let at = place(program, &network, node);
                (ctx.node, ctx.placements[node as usize]) = (node, at);
                let mut turn = Turn::new(ctx);
                program.prepare(at, &mut turn).during("initial")?;
                if is_rehearsal {
                    continue;
                }
                program.initial(at, &mut turn).during("initial")?;
                turn.queue_handed();
                program.sends(at, sends);
                sends.end_node();
                posted += ctx.border.outbox.drain(..).count() as u64;
                let queued = ctx.pending().saturating_sub(posted);
                if queued >= drop_at || node + 1 == network.node_count() {
                    let mut kept = 0;
                    ctx.queue.retain(|entry| {
                        let is_own = own.contains(&entry.node);
                        kept += u64::from(is_own);
                        is_own
                    });
                    drop_at = queued + STRAYS.max(kept / 4);
                }
            }
        }
        ctx.node = network.node_count();

        let (program, placements) = (&self.program, &ctx.world.placements);
        let mut live = 0;
        ctx.queue.retain(|entry| {
            let is_live = match &entry.event {
                Pending::Event(event) => program.is_live(placements[entry.node as usize], event),
                Pending::Message(..) => true,
            };
            live += u64::from(is_live);
            is_live
        });
        (ctx.room, ctx.cancelled) = (ctx.room + ctx.pending() as i64 - live as i64, 0);

        let read = |probe, at, keys: &[_]| program.measure(probe, at, keys);
        let observers = Observers::start(&ctx.world, own, &read);
        Ok(observers.map(|observers| ctx.observers = observers).is_ok())
    }
}
