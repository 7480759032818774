//! Any bytes give a page without scripts, or a short reason.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match triadc::pictures::report(bytes) {
        Ok(page) => assert!(!page.contains("<script")),
        Err(reason) => assert!(reason.chars().count() < 500),
    }
});
