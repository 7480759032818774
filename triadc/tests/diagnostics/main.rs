//! Snapshots of what the checker says about wrong programs, as a modeller sees it.

mod language;
mod structures;

use std::io;
use std::path::Path;
use triadc::source::{Origin, Source};

/// Draws the errors and warnings of each program in turn. Each must have some.
fn diagnose(programs: &[&str]) -> String {
    let draw = |text: &&str| {
        let main = Source { path: "test.tri".into(), text: (*text).into(), origin: Origin::File };
        let compiled = triadc::compile(main, &mut |_: &Path| Err(io::ErrorKind::NotFound.into()));
        assert!(!compiled.diagnostics.is_empty(), "nothing is said about:\n{text}");
        triadc::render::plain(&compiled.sources, &compiled.diagnostics)
    };
    programs.iter().map(draw).collect()
}
