//! The workloads for NeXosim, each as one model on the single-threaded executor.

use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::{EventSource, InputFn};
use nexosim::simulation::{Mailbox, SimInit};
use nexosim::time::MonotonicTime;
use peers::{ARRIVAL_GAP, Customers, JOBS_PER_NODE, PERIOD, Random, finish};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// NeXosim refuses a delay of zero.
fn delay(seconds: f64) -> Duration {
    Duration::from_nanos(((seconds * 1e9) as u64).max(1))
}

/// Runs a model, and then its input `report`.
fn simulate<M, F, S>(model: M, until: f64, report: F)
where
    M: Model<Env: Default>,
    F: for<'a> InputFn<'a, M, (), S> + Clone + Sync,
    S: Send + Sync + 'static,
{
    let (mut bench, mailbox) = (SimInit::with_num_threads(1), Mailbox::new());
    let report = EventSource::new().connect(report, &mailbox).register(&mut bench);
    let mut simulation =
        bench.add_model(model, mailbox, "model").init(MonotonicTime::EPOCH).unwrap();
    simulation.step_until(delay(until)).unwrap();
    simulation.process_event(&report, ()).unwrap();
}

#[derive(Default, Serialize, Deserialize)]
struct Desk {
    customers: Customers,
}

#[Model(type Env = Random)]
impl Desk {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>, random: &mut Random) {
        Self::await_customer(cx, random);
    }

    #[nexosim(schedulable)]
    fn arrive(&mut self, _: (), cx: &Context<Self>, random: &mut Random) {
        Self::await_customer(cx, random);
        if self.customers.arrive(Self::now(cx)) {
            Self::serve(cx, random);
        }
    }

    #[nexosim(schedulable)]
    fn depart(&mut self, _: (), cx: &Context<Self>, random: &mut Random) {
        if self.customers.depart(Self::now(cx)) {
            Self::serve(cx, random);
        }
    }

    fn await_customer(cx: &Context<Self>, random: &mut Random) {
        let gap = delay(random.exponential(ARRIVAL_GAP));
        cx.schedule_event(gap, schedulable!(Self::arrive), ()).unwrap();
    }

    fn serve(cx: &Context<Self>, random: &mut Random) {
        cx.schedule_event(delay(random.exponential(1.0)), schedulable!(Self::depart), ()).unwrap();
    }

    fn now(cx: &Context<Self>) -> f64 {
        cx.time().duration_since(MonotonicTime::EPOCH).as_secs_f64()
    }

    fn report(&mut self) {
        self.customers.report()
    }
}

#[derive(Serialize, Deserialize)]
struct Hops {
    n: u32,
    count: u64,
}

#[Model(type Env = Random)]
impl Hops {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>, random: &mut Random) {
        (0..self.n * JOBS_PER_NODE).for_each(|job| Self::send(job / JOBS_PER_NODE, cx, random));
    }

    #[nexosim(schedulable)]
    fn arrive(&mut self, _node: u32, cx: &Context<Self>, random: &mut Random) {
        self.count += 1;
        Self::send(random.node(self.n), cx, random);
    }

    fn send(node: u32, cx: &Context<Self>, random: &mut Random) {
        cx.schedule_event(delay(random.hop_delay()), schedulable!(Self::arrive), node).unwrap();
    }

    fn report(&mut self) {
        finish(self.count as f64)
    }
}

#[derive(Serialize, Deserialize)]
struct Generators {
    n: u32,
    received: u64,
}

#[Model]
impl Generators {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>) {
        let (first, period) = (delay(0.0), delay(PERIOD));
        for node in 0..self.n {
            cx.schedule_periodic_event(first, period, schedulable!(Self::repeat), node).unwrap();
        }
    }

    #[nexosim(schedulable)]
    fn repeat(&mut self, _node: u32) {
        self.received += 1;
    }

    fn report(&mut self) {
        finish(self.received as f64)
    }
}

fn main() {
    peers::main(
        |until| simulate(Desk::default(), until, Desk::report),
        |n, until| simulate(Hops { n, count: 0 }, until, Hops::report),
        |n, until| simulate(Generators { n, received: 0 }, until, Generators::report),
    );
}
