//! Workloads made of timers. Each gives the answer that its model does.

use crate::sim::Sim;
use rand::Rng;

pub fn timeouts(until: f64) -> f64 {
    enum Event {
        Ask,
        Answer,
        Timeout(u32),
    }
    const N: usize = 10_000;
    let mut sim = Sim::new(until);
    let (mut generations, mut answered) = (vec![0; N], 0_u64);
    for node in 0..N as u32 {
        sim.schedule_exponential(1.0, (node, Event::Ask));
    }
    while let Some((node, event)) = sim.pop() {
        let generation = &mut generations[node as usize];
        match event {
            Event::Ask => {
                sim.schedule(30.0, (node, Event::Timeout(*generation)));
                if sim.rng.random::<f64>() < 0.999 {
                    sim.schedule_exponential(0.2, (node, Event::Answer));
                }
                continue;
            }
            Event::Answer => (*generation, answered) = (*generation + 1, answered + 1),
            Event::Timeout(armed) if armed != *generation => continue,
            Event::Timeout(_) => {}
        }
        sim.schedule_exponential(1.0, (node, Event::Ask));
    }
    answered as f64 / N as f64
}

pub fn scales(until: f64) -> f64 {
    const SCALES: [f64; 8] = [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0];
    const N: usize = 10_000;
    let mut sim = Sim::new(until);
    let mut ticks = vec![0_u64; N];
    (0..N as u32).for_each(|node| sim.schedule_exponential(1.0, node));
    while let Some(node) = sim.pop() {
        ticks[node as usize] += 1;
        let delay = SCALES[sim.rng.random_range(0..8)] * sim.rng.random_range(0.5..1.5);
        sim.schedule(delay, node);
    }
    ticks.iter().sum::<u64>() as f64 / N as f64
}

pub fn surge(until: f64) -> f64 {
    let mut sim = Sim::new(until);
    let mut finished = 0_u64;
    sim.schedule(0.0, true);
    while let Some(is_call) = sim.pop() {
        if is_call {
            sim.schedule_exponential(5.0, false);
            let is_busy = (sim.now / 100.0) as u64 % 4 == 1;
            sim.schedule_exponential(if is_busy { 0.00005 } else { 0.05 }, true);
        } else {
            finished += 1;
        }
    }
    finished as f64
}

pub fn watched(until: f64) -> f64 {
    let mut sim = Sim::new(until);
    let (mut busy, mut changes, mut first) = ([0_i64; 100], 0_u64, (0.0, 0.0));
    (0..100).for_each(|node| sim.schedule_exponential(1.0, (node, true)));
    while let Some((node, arrives)) = sim.pop() {
        busy[node] += if arrives { 1 } else { -1 };
        changes += 1;
        if node == 0 {
            first = (first.0 + busy[0] as f64, first.1 + 1.0);
        }
        if arrives {
            sim.schedule_exponential(5.0, (node, false));
            sim.schedule_exponential(1.0, (node, true));
        }
    }
    changes as f64 + first.0 / first.1
}
