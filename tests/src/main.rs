//! Runs the test model that `TRIAD_MODEL` names, as its own program would.

// A model with names outside ASCII allows these in its module, but they count only here.
#![allow(unused_attributes, confusable_idents, mixed_script_confusables, uncommon_codepoints)]

use std::process::ExitCode;

type Model = (&'static str, fn() -> ExitCode);

include!(concat!(env!("OUT_DIR"), "/models.rs"));

fn main() -> ExitCode {
    let wanted = std::env::var("TRIAD_MODEL").expect("TRIAD_MODEL names a model");
    let (_, main) =
        MODELS.iter().find(|model| model.0 == wanted).expect("the model has been built");
    main()
}
