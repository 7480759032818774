//! Runs the conformance case `TRIAD_MODEL`, in the form `TRIAD_FORM`: `file` or `text`.
#![deny(warnings)]
#![forbid(unsafe_code)]

use std::{env, process::ExitCode};

type Case = (&'static str, &'static str, fn() -> ExitCode);

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

fn main() -> ExitCode {
    let [name, form] = ["TRIAD_MODEL", "TRIAD_FORM"].map(|it| env::var(it).expect(it));
    let case = CASES.iter().find(|case| case.0 == name && case.1 == form);
    case.expect("the case has been built").2()
}
