//! A run that is split over processes from its start, so that none has to hold all of it.

use super::balance::{Balance, Costs};
use super::layout::{Assignment, Layout};
use super::leader::{Leader, finish_gathered};
use super::transport::Transport;
use super::window::Worker;
use super::{Cluster, Policy, Sends, Spread};
use crate::engine::Shard;
use crate::{Result, Run};
use std::sync::Arc;

/// A model with more nodes or events may not fit one process, so it stays split even if that is slow.
const MOST_GATHERED: u64 = 1 << 16;
/// Nanoseconds: how far a run may fall behind a sequential one, and the cost of moving something.
const ALLOWANCE: f64 = 2e8;
const PER_ITEM: f64 = 50.0;

pub(super) fn run(shard: &mut dyn Shard, until: Option<f64>, mut cluster: &Cluster) -> Result<Run> {
    let (rank, size, world) = (cluster.rank(), cluster.size(), shard.world());
    let (network, clock) = (world.network.clone(), world.clock);
    // Until the leader has seen the whole model, each process has a block of its nodes.
    let count = u64::from(network.node_count());
    let first = |rank: usize| (rank as u64 * count).div_ceil(size as u64) as u32;
    let blocks =
        Assignment::idle((0..count).map(|node| (node * size as u64 / count) as u16).collect());
    let mut sends = Sends::new(clock, network.node_count());
    let has_statistics = shard.begin_with(first(rank)..first(rank + 1), &mut sends)?;
    let end = until.map(|time| clock.ticks(time));
    let (is_doubtful, end) = (!has_statistics || end == Some(None), end.flatten());

    let mut letters = cluster.letters();
    if rank == 0 {
        let (mut spread, layout) = (Spread::default(), Layout::new(network, sends, size));
        let opening = layout.as_ref().map_or_else(
            |_| Assignment::idle(vec![0; count as usize]),
            |layout| Arc::new(layout.assign(layout.share(size, &[]).0)),
        );
        let items = count + shard.pending() * size as u64;
        let may_gather =
            shard.world().options.workers.policy == Policy::Gainful && items <= MOST_GATHERED;
        let moving = items as f64 * PER_ITEM;
        let costs =
            Costs { event: f64::INFINITY, moving, allowance: may_gather.then_some(ALLOWANCE) };
        let (balance, world) = (Balance::new(costs), shard.world());
        let mut leader = Leader::new(layout.as_ref().ok(), opening, balance, &mut spread, world);
        let parting =
            Worker::new(shard, &mut cluster, Some(&mut leader), blocks, end).work(is_doubtful)?;
        let outcome = leader.conclude(parting, shard, until).unwrap_or_else(|| {
            spread.reason = Some("splitting it did not gain");
            let outcome = shard.finish(until);
            finish_gathered(shard, outcome, until)
        });
        let world = shard.world();
        world.note_spread(match layout {
            Ok(_) => Spread { workers: (size, "ranks"), ..spread },
            Err(reason) => Spread::sequential(reason),
        });
        letters.iter_mut().for_each(|letter| letter.put((outcome.clone(), world.now)));
    } else {
        drop(sends);
        shard.world().forget_counts();
        Worker::new(shard, &mut cluster, None, blocks, end).work(is_doubtful)?;
    }
    // Every process goes on with the design around the run, and so needs its outcome.
    let outcome;
    (outcome, shard.world().now) = cluster.exchange(letters)?[0].take();
    outcome
}
