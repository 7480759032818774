triad_macros::triad! {
    routine Clock
      initial integer ticks; schedule Tock in 1 endi
      event Tick; ticks := (ticks + 1) / 2 ende
      event Tick; ende
    endrout
}

fn main() {}
