//! Seeded comparisons of `Wheel` with `Reference`.

use super::{Entry, LOCAL, Queue, Reference, Wheel};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoroshiro128PlusPlus as Random;
use std::fmt::Debug;

/// An event that tells which push it came from.
trait Tag: Clone + Default + Debug + PartialEq {
    fn new(serial: u32) -> Self;
}

impl Tag for () {
    fn new(_serial: u32) {}
}

impl Tag for u32 {
    fn new(serial: u32) -> Self {
        serial
    }
}

impl Tag for String {
    fn new(serial: u32) -> Self {
        serial.to_string()
    }
}

type Delay = fn(&mut Random) -> u64;

/// Both queues, with a caller's clock.
struct Pair<E> {
    wheel: Wheel<E>,
    reference: Reference<E>,
    random: Random,
    nodes: u32,
    now: u64,
    pushed: u32,
    pending: usize,
}

impl<E: Tag> Pair<E> {
    fn new(seed: u64, nodes: u32) -> Self {
        let (wheel, reference) = Default::default();
        let random = Random::seed_from_u64(seed);
        Self { wheel, reference, random, nodes, now: 0, pushed: 0, pending: 0 }
    }

    fn push_to(&mut self, node: u32, delay: u64) {
        let time = self.now.saturating_add(delay);
        let is_message = time > self.now && self.random.random_bool(0.5);
        let origin = self.random.random_range(0..3) + if is_message { 0 } else { LOCAL };
        self.pushed += 1;
        self.pending += 1;
        let entry = Entry { time, node, origin, event: E::new(self.pushed) };
        self.reference.push(entry.clone());
        if time == self.now && self.wheel.would_be_next(time, node) {
            assert_eq!(self.reference.peek(), Some(&entry));
        }
        if time > self.now { self.wheel.push(entry) } else { self.wheel.push_instant(entry) }
    }

    fn push(&mut self, count: usize, delay: Delay) {
        for _ in 0..count {
            let (node, delay) = (self.random.random_range(0..self.nodes), delay(&mut self.random));
            self.push_to(node, delay);
        }
    }

    /// Pops without moving the clock, as for a cancelled entry.
    fn discard(&mut self, limit: u64) -> Option<u64> {
        let entry = self.wheel.pop(limit);
        assert_eq!(entry, self.reference.pop(limit));
        self.pending -= usize::from(entry.is_some());
        entry.map(|entry| entry.time)
    }

    fn pop(&mut self, limit: u64) -> bool {
        self.discard(limit).map(|time| self.now = time).is_some()
    }

    fn drain(&mut self) {
        while self.pop(u64::MAX) {}
        assert_eq!(self.pending, 0);
    }

    fn sweep(&mut self) {
        let doomed = self.random.random_range(0..3);
        let keep = |entry: &Entry<E>| (entry.node ^ entry.origin) % 3 != doomed;
        let (mut seen, mut kept) = (0, 0);
        self.reference.retain(keep);
        self.wheel.retain(|entry| {
            seen += 1;
            kept += usize::from(keep(entry));
            keep(entry)
        });
        assert_eq!(seen, self.pending);
        self.pending = kept;
    }

    /// Keeps about `load` entries pending, with everything else a caller may do now and then.
    fn hold(&mut self, load: usize, steps: usize, delay: Delay) {
        for _ in 0..steps {
            let count = if self.pending < load { self.random.random_range(1..4) } else { 0 };
            self.push(count, delay);
            let limit = self.now.saturating_add(delay(&mut self.random) / 16);
            match self.random.random_range(0..2000) {
                0 => self.sweep(),
                1 => self.wheel = self.wheel.clone(),
                2..5 => self.push(20, |_| 0),
                5..8 => {
                    while self.pop(limit) {}
                    self.now = limit;
                }
                8 if self.pending < 100 => while self.discard(u64::MAX).is_some() {},
                9..30 => _ = self.pop(self.now.saturating_sub(1)),
                30..300 => _ = self.pop(limit),
                _ => _ = self.pop(u64::MAX),
            }
        }
    }
}

fn exponential(random: &mut Random) -> u64 {
    (-1e9 * libm::log(1.0 - random.random::<f64>())) as u64
}

fn log_uniform(random: &mut Random, bits: u32) -> u64 {
    random.random::<u64>() >> random.random_range(64 - bits..64)
}

/// Runs one shape of delays at loads that rise and fall a thousandfold.
fn compare(delay: Delay) {
    fn run<E: Tag>(seed: u64, nodes: u32, delay: Delay) {
        let mut pair = Pair::<E>::new(seed, nodes);
        for load in [2_usize, 8, 25, 50, 300, 10_000, 5, 1000] {
            pair.push(load.saturating_sub(pair.pending), delay);
            pair.hold(load, 2000 + pair.pending, delay);
        }
        pair.drain();
    }
    for seed in 0..2 {
        run::<u32>(seed, 3, delay);
        run::<String>(seed, 500, delay);
        run::<()>(seed, u32::MAX, delay);
    }
}

#[test]
fn exponential_delays() {
    compare(exponential);
}

#[test]
fn constant_delays() {
    compare(|_| 2_400_000_000);
}

#[test]
fn few_distinct_delays() {
    compare(|random| random.random_range(0..4) * 1000);
}

#[test]
fn delays_of_a_few_ticks() {
    compare(|random| random.random_range(0..40));
}

#[test]
fn delays_of_every_magnitude() {
    compare(|random| log_uniform(random, 40));
}

#[test]
fn tiny_delays_with_far_timeouts() {
    compare(|random| if random.random_bool(0.1) { 1 << 36 } else { exponential(random) >> 16 });
}

#[test]
fn mostly_instants() {
    compare(|random| if random.random_bool(0.9) { 0 } else { exponential(random) });
}

#[test]
fn times_up_to_the_last_tick() {
    compare(|random| if random.random_bool(0.01) { u64::MAX } else { log_uniform(random, 58) });
}

#[test]
fn ticks_gather_at_the_first_or_last_node() {
    for hub in [0, 5001] {
        let mut pair = Pair::<u32>::new(4, 1);
        (1..=5000).for_each(|node| pair.push_to(node, 0));
        for _ in 0..3 {
            for node in 1..=5000 {
                assert!(pair.pop(u64::MAX));
                pair.push_to(hub, 0);
                pair.push_to(node, 2_400_000_000);
                assert!(hub > 0 || pair.pop(pair.now));
            }
            while pair.pop(pair.now) {}
        }
        pair.drain();
    }
}

#[test]
fn pushes_may_precede_what_a_fruitless_pop_looked_at() {
    for seed in 0..20 {
        let mut pair = Pair::<u32>::new(seed, 10);
        pair.push(5000, |random| (1 << 40) + (1 << 20) + log_uniform(random, 24));
        assert!(!pair.pop((1 << 40) + (1 << 20) - 1));
        pair.now = (1 << 40) - (1 << (2 * seed));
        pair.push(300, |random| log_uniform(random, 42));
        pair.drain();
    }
}

#[test]
fn the_order_is_time_node_sender_and_pushing() {
    fn check(mut queue: impl Queue<char>) {
        let entry = |time, node, origin, event| Entry { time, node, origin, event };
        queue.push(entry(2, 0, 0, 'h'));
        queue.push(entry(1, 5, LOCAL + 9, 'e'));
        queue.push(entry(1, 5, LOCAL, 'f'));
        queue.push(entry(1, 5, 7, 'd'));
        queue.push(entry(1, 5, 6, 'c'));
        queue.push(entry(1, 4, LOCAL, 'a'));
        assert_eq!(queue.pop(0), None);
        assert_eq!(queue.pop(1).map(|entry| entry.event), Some('a'));
        queue.push_instant(entry(1, 5, LOCAL, 'g'));
        queue.push_instant(entry(1, 3, LOCAL, 'b'));
        let rest: String = std::iter::from_fn(|| queue.pop(2)).map(|entry| entry.event).collect();
        assert_eq!(rest, "bcdefgh");
    }
    check(Wheel::default());
    check(Reference::default());
}

#[test]
fn the_hint_names_a_coming_node() {
    let mut pair = Pair::<()>::new(6, 1);
    (0..10).for_each(|node| pair.push_to(node, 1));
    let hints = [0, 5, 10, usize::MAX].map(|ahead| pair.wheel.upcoming_node(ahead));
    assert_eq!(hints, [Some(0), Some(5), None, None]);
}
