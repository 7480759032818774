//! Runs a workload through `include_triad!`.
//!
//!     cargo run --release -- mm1 20000000
//!     cargo run --release -- phold 300 16384
//!     cargo run --release -- star 7200

use std::error::Error;
use std::time::Instant;
use triad_runtime::Model;

triad_macros::include_triad!("../mm1.tri");
triad_macros::include_triad!("../phold.tri");
triad_macros::include_triad!("../star.tri");

fn time(model: impl Model, until: &str) -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let mut run = model.start(1)?;
    run.run_until(until.parse()?)?;
    println!("{} events in {:.3} s", run.events(), started.elapsed().as_secs_f64());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mm1", until] => time(MM1::default(), until),
        ["phold", until, n] => time(Phold { n: n.parse()? }, until),
        ["star", until] => time(System::default(), until),
        _ => Err("usage: embedded mm1 UNTIL | phold UNTIL NODES | star UNTIL".into()),
    }
}
