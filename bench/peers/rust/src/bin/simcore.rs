//! The workloads for simcore, with callbacks. Payloads are empty, so that none is allocated.

use peers::{ARRIVAL_GAP, Customers, JOBS_PER_NODE, PERIOD, Random, finish};
use serde::Serialize;
use simcore::{Event, EventHandler, Simulation, SimulationContext};
use std::{cell::RefCell, rc::Rc};

#[derive(Clone, Serialize)]
struct Arrive;

#[derive(Clone, Serialize)]
struct Depart;

struct Desk {
    context: SimulationContext,
    random: Random,
    customers: Customers,
}

impl EventHandler for Desk {
    fn on(&mut self, event: Event) {
        let starts_service = if event.data.is::<Arrive>() {
            self.context.emit_ordered_self(Arrive, self.random.exponential(ARRIVAL_GAP));
            self.customers.arrive(event.time)
        } else {
            self.customers.depart(event.time)
        };
        if starts_service {
            self.context.emit_self(Depart, self.random.exponential(1.0));
        }
    }
}

fn mm1(until: f64) {
    let mut simulation = Simulation::new(1);
    let (context, mut random) = (simulation.create_context("desk"), Random::default());
    context.emit_ordered_self(Arrive, random.exponential(ARRIVAL_GAP));
    let desk = Rc::new(RefCell::new(Desk { context, random, customers: Customers::default() }));
    simulation.add_handler("desk", desk.clone());
    simulation.step_until_time(until);
    desk.borrow().customers.report()
}

/// Makes `n` components, numbered from 0, that share one handler.
fn add_nodes<H: EventHandler + 'static>(
    simulation: &mut Simulation,
    n: u32,
    handler: impl FnOnce(SimulationContext) -> H,
) -> Rc<RefCell<H>> {
    let handler = Rc::new(RefCell::new(handler(simulation.create_context("0"))));
    for node in 0..n {
        simulation.add_handler(node.to_string(), handler.clone());
    }
    handler
}

struct Hops {
    context: SimulationContext,
    random: Random,
    n: u32,
    count: u64,
}

impl EventHandler for Hops {
    fn on(&mut self, _: Event) {
        self.count += 1;
        self.context.emit(Arrive, self.random.node(self.n), self.random.hop_delay());
    }
}

fn phold(n: u32, until: f64) {
    let mut simulation = Simulation::new(1);
    let hops = add_nodes(&mut simulation, n, |context| {
        let mut random = Random::default();
        for job in 0..n * JOBS_PER_NODE {
            context.emit(Arrive, job / JOBS_PER_NODE, random.hop_delay());
        }
        Hops { context, random, n, count: 0 }
    });
    simulation.step_until_time(until);
    finish(hops.borrow().count as f64)
}

#[derive(Clone, Serialize)]
struct Repeat;

struct Generators {
    context: SimulationContext,
    received: u64,
}

impl EventHandler for Generators {
    fn on(&mut self, event: Event) {
        self.received += 1;
        self.context.emit_ordered(Repeat, event.dst, PERIOD);
    }
}

fn star(n: u32, until: f64) {
    let mut simulation = Simulation::new(1);
    let generators = add_nodes(&mut simulation, n, |context| {
        for node in 0..n {
            context.emit_ordered_now(Repeat, node);
        }
        Generators { context, received: 0 }
    });
    simulation.step_until_time(until);
    finish(generators.borrow().received as f64)
}

fn main() {
    peers::main(mm1, phold, star);
}
