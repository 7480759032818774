triad_macros::triad! {
    routine Clock
      initial if 1 == 2 then print "never" endif endi
    endrout
}

triad_macros::triad! { const N := }

fn main() {}
