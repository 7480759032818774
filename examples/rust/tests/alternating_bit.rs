//! Checks the alternating bit protocol over many seeds. A failure names its seed, and the same seed
//! gives the same run again.
//!
//!     cargo test -p triad-examples --test alternating_bit

use triad_runtime::{Model, Result};

triad_macros::triad! {
    message Frame(boolean flag; integer payload);
    message Ack(boolean flag);

    routine Sender(integer count; real loss, jitter)
      initial
        integer confirmed;
        boolean flag;
        schedule Transmit in 0
      endi
      event Transmit;
        if not Bernoulli(loss) then out Frame(flag, confirmed) after 1 + jitter * RandomReal() endif;
        schedule Transmit in 3
      ende
      event (Ack ack);
        if ack.flag = flag and confirmed < count then
          cancel Transmit;
          confirmed := confirmed + 1;
          flag := not flag;
          if confirmed < count then schedule Transmit in 0 endif
        endif
      ende
    endrout

    routine Receiver(real loss)
      initial
        list of integer delivered;
        boolean expected
      endi
      event (Frame frame);
        if frame.flag = expected then
          ListAdd(delivered, frame.payload);
          expected := not expected
        endif;
        if not Bernoulli(loss) then out Ack(frame.flag) after 1 endif
      ende
    endrout

    model Channel(integer count := 20; real loss := 0.3; real jitter := 0) def
      Channel := Alice <-> Bob;
      routine(Alice) := Sender(count, loss, jitter);
      routine(Bob) := Receiver(loss)
    enddef
}

/// Whether Bob has a prefix of what was sent after every event, and all of it in the end.
fn is_correct(channel: &Channel, seed: u64) -> Result<bool> {
    let mut run = channel.start(seed)?;
    while run.step()? {
        let delivered = &run.routine::<Receiver>("Bob")?.delivered;
        if !delivered.iter().copied().eq(0..delivered.len() as i64) {
            return Ok(false);
        }
    }
    Ok(run.routine::<Receiver>("Bob")?.delivered.len() as i64 == channel.count)
}

#[test]
fn it_survives_loss() -> Result {
    for seed in 1..=500 {
        assert!(is_correct(&Channel::default(), seed)?, "seed {seed}");
    }
    Ok(())
}

/// One bit cannot tell a new frame from an old one that was overtaken.
#[test]
fn it_needs_a_channel_that_keeps_order() {
    let reordering = Channel { jitter: 20.0, ..Channel::default() };
    assert!((1..=500).any(|seed| !is_correct(&reordering, seed).unwrap()));
}
