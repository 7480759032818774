//! Generators that tick every 2.4 units of time, and a server that counts their messages.
//!
//!     cargo run -p triad-examples --bin generators

use triad_runtime::{Model, Result};

triad_macros::triad! {
    routine Generator(real T)
      initial schedule(Repeat, 0.0) endi
      event Repeat; out; schedule(Repeat, T) ende
    endrout

    routine Counter
      initial integer received endi
      event; received := received + 1 ende
    endrout

    model System(integer n := 8) def
      System := star(Server, Node[1..n]);
      routine(Server) := Counter;
      routine(Node[1..n]) := Generator(2.4)
    enddef
}

/// What the server has received by each of these times, in one run.
fn received(system: &System, times: &[f64]) -> Result<Vec<i64>> {
    let mut run = system.start(1)?;
    let mut counts = Vec::new();
    for &time in times {
        run.run_until(time)?;
        counts.push(run.routine::<Counter>("Server")?.received);
    }
    Ok(counts)
}

fn main() -> Result {
    let times = [0.0, 12.0, 24.0];
    for n in [1, 8, 1000] {
        println!("n = {n}: {:?} messages by the times {times:?}", received(&System { n }, &times)?);
    }
    Ok(())
}

#[test]
fn ten_periods_end_at_exactly_24() {
    assert_eq!(received(&System::default(), &[0.0, 23.9, 24.0]).unwrap(), [8, 80, 88]);
}
