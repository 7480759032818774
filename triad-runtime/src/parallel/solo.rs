//! A run that starts on one thread, and is split over more for as long as that gains.

use super::balance::{Balance, Costs};
use super::layout::{Assignment, Layout};
use super::leader::{Leader, finish_gathered};
use super::threads::Mailbox;
use super::trial::Trial;
use super::window::{Parting, Worker};
use super::{Policy, STACK_BYTES, Sends, Spread};
use crate::engine::{NEVER, Shard};
use crate::{Result, Run};
use std::sync::Arc;
use std::thread;

/// Each thread has tables of this many bytes for every node, whoever owns it.
const BYTES_PER_NODE: usize = 48;
/// How much memory those may take before threads are left unused.
const MOST_TABLE_BYTES: usize = 512 << 20;

/// Nanoseconds that a move is taken to cost when nothing has been measured.
const FORCED_MOVE: f64 = 1e6;

pub(super) fn run(shard: &mut dyn Shard, until: Option<f64>) -> Result<Run> {
    shard.begin()?;
    let mut spread = Spread::sequential("it is too short to gain");
    let ended = steer(shard, until, &mut spread);
    let outcome = match ended {
        Ok(Some(outcome)) => outcome,
        Ok(None) | Err(_) => {
            let outcome = ended.and_then(|_| shard.finish(until));
            if spread.workers.0 > 0 { finish_gathered(shard, outcome, until) } else { outcome }
        }
    };
    shard.world().note_spread(spread);
    outcome
}

/// Gives the outcome if the run has ended while it was split.
fn steer(
    shard: &mut dyn Shard,
    until: Option<f64>,
    spread: &mut Spread,
) -> Result<Option<Result<Run>>> {
    let world = shard.world();
    let (policy, mut threads) = (world.options.workers.policy, world.options.workers.threads);
    let end = match until.map(|time| world.clock.ticks(time)) {
        // Finishing reports it.
        Some(None) => return Ok(None),
        end => end.flatten(),
    };
    if threads == 1 {
        spread.reason = Some("it has one thread");
        return Ok(None);
    }
    if policy == Policy::Gainful {
        let affordable = MOST_TABLE_BYTES / (BYTES_PER_NODE * world.placements.len()).max(1);
        threads = threads.min(affordable.max(2));
    }
    let (mut trial, mut known) = (Trial::new(end.unwrap_or(NEVER).min(NEVER - 1)), None);
    // A forced split is gathered only when it is restless.
    let allowance = (policy == Policy::Restless).then_some(f64::INFINITY);
    let mut costs = Costs { event: f64::INFINITY, moving: FORCED_MOVE, allowance };
    loop {
        if policy == Policy::Gainful {
            let Some(measured) = trial.wait(shard, threads)? else { return Ok(None) };
            costs = measured;
        }
        let layout = match known.get_or_insert_with(|| lay_out(shard, threads)) {
            Ok(layout) => &*layout,
            Err(reason) => {
                spread.reason = Some(reason);
                return Ok(None);
            }
        };
        let mut workers = threads.min(layout.groups);
        let mut opening = layout.assign(layout.share(workers, &[]).0);
        if policy == Policy::Gainful {
            let useful = trial.useful_threads(shard, opening.lookahead)?;
            if useful < 2 {
                spread.reason = Some("too few events fall within its lookahead");
                if layout.is_cramped {
                    (threads, known) = ((threads / 4).max(2), None);
                }
                trial.put_off(costs.moving / 4.0);
                continue;
            } else if useful < workers {
                workers = useful;
                opening = layout.assign(layout.share(workers, &[]).0);
            }
        }
        if shard.world().events > 0 && !trial.end_instant(shard)? {
            return Ok(None);
        }

        (spread.workers, spread.reason) = ((spread.workers.0.max(workers), "threads"), None);
        let balance = Balance::new(costs);
        let mut leader =
            Leader::new(Some(layout), Arc::new(opening), balance, spread, shard.world());
        let Some(parting) = split(shard, &mut leader, workers, end) else {
            spread.reason = Some("no more threads could be started");
            return Ok(None);
        };
        if let Some(outcome) = leader.conclude(parting?, shard, until) {
            return Ok(Some(outcome));
        }
        spread.reason = Some("splitting it did not gain");
        if shard.earliest() == NEVER {
            return Ok(None);
        }
        trial.put_off(3.0 * costs.moving);
    }
}

fn lay_out(shard: &mut dyn Shard, workers: usize) -> std::result::Result<Layout, &'static str> {
    let (network, clock) = (shard.world().network.clone(), shard.world().clock);
    let mut sends = Sends::new(clock, network.node_count());
    shard.declare_sends(&mut sends);
    Layout::new(network, sends, workers)
}

/// Gives `None`, with the run as it was, if the threads cannot be started.
fn split(
    shard: &mut dyn Shard,
    leader: &mut Leader,
    workers: usize,
    until: Option<u64>,
) -> Option<Result<Parting>> {
    let whole = Assignment::idle(vec![0; shard.world().placements.len()]);
    thread::scope(|scope| {
        let mut mailboxes = Mailbox::for_each_of(workers).into_iter();
        let mut own = mailboxes.next()?;
        for mut mailbox in mailboxes {
            let (world, whole) = (shard.world().for_worker(), whole.clone());
            let mut shard = shard.without_nodes(world);
            let work =
                move || Worker::new(&mut *shard, &mut mailbox, None, whole, until).work(false);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()?;
        }
        Some(Worker::new(shard, &mut own, Some(leader), whole.clone(), until).work(false))
    })
}
