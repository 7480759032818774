//! Triad as a Rust programmer uses it.
#![deny(warnings)]
#![forbid(unsafe_code)]

mod conformance;
mod consumer;
mod driving;
mod externs;
mod placement;

use triad_runtime::{Options, Output, Scenario};

fn capturing() -> Options {
    Options { output: Output::Capture, ..Options::default() }
}

fn printed(scenario: impl Scenario) -> String {
    scenario.run(&capturing()).unwrap().output
}

#[test]
fn errors_underline_the_offending_tokens() {
    trybuild::TestCases::new().compile_fail("tests/rejected/*.rs");
}
