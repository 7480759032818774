//! Any text gives a library or an error that can be drawn.
#![no_main]

use std::io::ErrorKind;
use triadc::source::{Origin, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // Form feeds divide the input into files, which includes take in turn.
    let mut texts = text.split('\x0c');
    let mut load = |path: &std::path::Path| {
        let text = texts.next().ok_or(ErrorKind::NotFound)?.to_owned();
        Ok(Source { path: path.to_owned(), text, origin: Origin::File })
    };
    let main = load("main.tri".as_ref()).expect("there is always a first part");
    let compilation = triadc::compile(main, &mut load);
    let drawn = triadc::render::plain(&compilation.sources, &compilation.diagnostics);
    match compilation.program {
        Some(program) => assert!(!program.library().is_empty()),
        None => assert!(drawn.contains("error")),
    }
});
