//! Workloads made of messages. Each gives the answer that its model does.

use crate::sim::Sim;
use rand::Rng;

/// Each hop is an event, as it must be where a hop may meet others at its instant.
pub fn chain(until: f64) -> f64 {
    const N: usize = 40;
    let mut sim = Sim::new(until);
    let mut heard = [0_u64; N];
    (0..N).for_each(|node| sim.schedule_exponential(1.0, (node, None)));
    while let Some((node, message)) = sim.pop() {
        match message {
            Some(_) => heard[node] += 1,
            None => sim.schedule_exponential(1.0, (node, None)),
        }
        let left = message.map_or(50, |left: u32| left - 1);
        if left > 0 {
            let target = sim.rng.random_range(0..N);
            sim.schedule(0.0, (target, Some(left)));
        }
    }
    heard.iter().sum::<u64>() as f64 / N as f64
}

pub fn lockstep(until: f64) -> f64 {
    const SIDE: u32 = 100;
    let neighbours = |node: u32| {
        let (row, column) = (node / SIDE, node % SIDE);
        [(1, 0), (SIDE - 1, 0), (0, 1), (0, SIDE - 1)]
            .map(|(down, right)| (row + down) % SIDE * SIDE + (column + right) % SIDE)
    };
    let links: Vec<_> = (0..SIDE * SIDE).map(neighbours).collect();
    let mut visits = vec![0_u64; links.len()];
    let mut sim = Sim::new(until);
    let step = |sim: &mut Sim<u32>, node: usize| {
        let target = links[node][sim.rng.random_range(0..4)];
        sim.schedule(1.0, target);
    };
    (0..2 * links.len()).for_each(|token| step(&mut sim, token / 2));
    while let Some(node) = sim.pop() {
        visits[node as usize] += 1;
        step(&mut sim, node as usize);
    }
    visits.iter().sum::<u64>() as f64 / links.len() as f64
}

pub fn gossip(until: f64) -> f64 {
    const DIMENSIONS: u32 = 12;
    let mut peers = vec![(0_u64, 0); 1 << DIMENSIONS];
    let mut sim = Sim::new(until);
    (0..peers.len() as u32).for_each(|node| sim.schedule_exponential(1.0, (node, None)));
    while let Some((node, message)) = sim.pop() {
        if let Some(number) = message {
            let (heard, highest) = &mut peers[node as usize];
            (*heard, *highest) = (*heard + 1, u32::max(*highest, number));
        } else {
            (0..DIMENSIONS).for_each(|bit| sim.schedule(0.05, (node ^ 1 << bit, Some(node))));
            sim.schedule_exponential(1.0, (node, None));
        }
    }
    peers.iter().map(|peer| peer.0).sum::<u64>() as f64 / peers.len() as f64
}

pub fn hub(until: f64) -> f64 {
    enum Event {
        Poll,
        Ask(u32),
        Reading([f64; 10]),
    }
    let mut serials = vec![0.0; 20_000];
    let (mut sim, mut total) = (Sim::new(until), 0.0);
    sim.schedule(0.0, Event::Poll);
    while let Some(event) = sim.pop() {
        match event {
            Event::Poll => {
                (0..serials.len() as u32).for_each(|sensor| sim.schedule(0.01, Event::Ask(sensor)));
                sim.schedule(1.0, Event::Poll);
            }
            Event::Ask(sensor) => {
                serials[sensor as usize] += 1.0;
                let (x, delay) = (sim.rng.random(), sim.rng.random_range(0.1..0.9));
                let reading =
                    [sim.now, x, x, x, x, x, x, x, sensor.into(), serials[sensor as usize]];
                sim.schedule(delay, Event::Reading(reading));
            }
            Event::Reading(reading) => total += reading[1] + reading[7],
        }
    }
    total
}

pub fn strings(until: f64) -> f64 {
    const N: u32 = 1000;
    let mut delivered = vec![0_u64; N as usize];
    let mut sim = Sim::<(u32, Option<(u32, String)>)>::new(until);
    (0..N).for_each(|node| sim.schedule_exponential(1.0, (node, None)));
    while let Some((node, message)) = sim.pop() {
        let (step, left) = match message {
            Some((step, text)) => {
                let hops = text.split('p').nth(1).and_then(|it| it.parse::<u32>().ok());
                (step, hops.expect("a number of hops") - 1)
            }
            None => {
                sim.schedule_exponential(1.0, (node, None));
                (if sim.rng.random() { 1 } else { N - 1 }, 8)
            }
        };
        if left == 0 {
            delivered[node as usize] += 1;
        } else {
            sim.schedule_exponential(0.1, ((node + step) % N, Some((step, format!("hop{left}")))));
        }
    }
    delivered.iter().sum::<u64>() as f64 / f64::from(N)
}
