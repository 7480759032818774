triad_macros::triad! { include "included/faulty.tri"; }
triad_macros::include_triad!("absent.tri");
triad_macros::include_triad!(net.tri);

fn main() {}
