//! Runs the random program that `TRIAD_PROGRAM` names, as its own program would.

// A warning about generated code is a fault of the compiler.
#![deny(warnings)]
// A model with names outside ASCII allows these in its module, but they count only here.
#![allow(unused_attributes, confusable_idents, mixed_script_confusables, uncommon_codepoints)]

use std::process::ExitCode;

type Program = (&'static str, fn(&[&str]) -> ExitCode);

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

fn main() -> ExitCode {
    let wanted = std::env::var("TRIAD_PROGRAM").expect("TRIAD_PROGRAM names a program");
    let (_, main) = PROGRAMS.iter().find(|it| it.0 == wanted).expect("the program has been built");
    // With no source to quote, errors read the same in both spellings.
    main(&[])
}
