//! What the models for simcore and NeXosim share: the command line, random numbers and statistics.

use rand::{Rng, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const ARRIVAL_GAP: f64 = 1.0 / 0.9;
pub const JOBS_PER_NODE: u32 = 4;
pub const PERIOD: f64 = 2.4;

/// The baseline's generator and distributions.
pub struct Random(Xoshiro256PlusPlus);

impl Default for Random {
    fn default() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(1))
    }
}

impl Random {
    pub fn exponential(&mut self, mean: f64) -> f64 {
        mean * self.0.sample::<f64, _>(Exp1)
    }

    pub fn hop_delay(&mut self) -> f64 {
        0.1 + self.exponential(0.9)
    }

    pub fn node(&mut self, n: u32) -> u32 {
        self.0.random_range(0..n)
    }
}

/// The customers of mm1, and the statistics of their stays.
#[derive(Serialize, Deserialize)]
pub struct Customers {
    arrivals: VecDeque<f64>,
    count: f64,
    sum: f64,
    squares: f64,
    min: f64,
    max: f64,
}

impl Default for Customers {
    fn default() -> Self {
        let arrivals = VecDeque::new();
        Self { arrivals, count: 0.0, sum: 0.0, squares: 0.0, min: f64::MAX, max: 0.0 }
    }
}

impl Customers {
    /// Tells whether a service starts.
    pub fn arrive(&mut self, now: f64) -> bool {
        self.arrivals.push_back(now);
        self.arrivals.len() == 1
    }

    /// Tells whether a service starts.
    pub fn depart(&mut self, now: f64) -> bool {
        let stay = now - self.arrivals.pop_front().expect("a customer is in service");
        self.count += 1.0;
        self.sum += stay;
        self.squares += stay * stay;
        (self.min, self.max) = (self.min.min(stay), self.max.max(stay));
        !self.arrivals.is_empty()
    }

    pub fn report(&self) -> ! {
        let Self { count, sum, squares, min, max, .. } = self;
        println!("{count} customers, squares {squares}, min {min}, max {max}");
        finish(*sum)
    }
}

/// Prints the answer and leaves, so that no time goes on taking the model apart.
pub fn finish(answer: f64) -> ! {
    println!("answer {answer}");
    std::process::exit(0)
}

/// Runs the workload that the command line names.
pub fn main(mm1: fn(f64), phold: fn(u32, f64), star: fn(u32, f64)) {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let size = |text: &str| text.parse().expect("a number of nodes");
    let time = |text: &str| text.parse().expect("an end time");
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mm1", until] => mm1(time(until)),
        ["phold", n, until] => phold(size(n), time(until)),
        ["star", n, until] => star(size(n), time(until)),
        _ => {
            eprintln!("arguments: mm1 UNTIL | phold N UNTIL | star N UNTIL");
            std::process::exit(2);
        }
    }
}
