#![deny(warnings)]

triad_macros::triad! {
    model Net def Net := node Host[i] enddef
}

// Only a file that fails to compile has its messages compared.
const _: () = Net;

fn main() {}
