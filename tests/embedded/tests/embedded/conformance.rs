//! The conformance cases through both macros. `consumer.rs` has those that must not compile.

use std::{fs, path::Path, process::Command};

/// They hold `«` or `–`.
const UNREADABLE_TO_RUST: [&str; 2] = ["remove_event.tri", "ring_by_edges.tri"];
pub const REJECTED: [&str; 4] =
    ["forgotten_endif.tri", "real_into_integer.tri", "two_input_events.tri", "unknown_event.tri"];

/// The number of the line marked `// error: TEXT`, and that text in lower case.
pub fn expected_error(text: &str) -> Option<(usize, String)> {
    let mut lines = (1..).zip(text.lines());
    lines.find_map(|(number, line)| Some((number, line.split_once("// error: ")?.1.to_lowercase())))
}

fn check(name: &str, form: &str, extension: &str) {
    let text = fs::read_to_string(name).unwrap();
    let options = text.lines().next().and_then(|line| line.strip_prefix("// run:"));
    let output = Command::new(env!("CARGO_BIN_EXE_conformance"))
        .envs([("TRIAD_MODEL", name), ("TRIAD_FORM", form)])
        .args(options.unwrap_or_default().split_whitespace())
        .args(["--max-instant", "100000"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr).to_lowercase();
    if let Some((line, words)) = expected_error(&text) {
        let is_placed =
            [":", "\n"].iter().any(|end| said.contains(&format!("{extension}:{line}{end}")));
        assert!(is_placed && said.contains(&words), "{name}: {said}");
        assert_eq!(output.status.code(), Some(1), "{name}");
    } else {
        let expected = fs::read_to_string(Path::new(name).with_extension("out")).unwrap();
        assert!(output.status.success(), "{name}: {said}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{name}");
    }
}

fn cases(except: &[&str]) -> Vec<String> {
    let paths = glob::glob("../conformance/*/*.tri").unwrap();
    let mut names: Vec<_> =
        paths.map(|it| it.unwrap().to_str().unwrap().replace('\\', "/")).collect();
    assert!(!names.is_empty());
    let filter = option_env!("TRIAD_CASES").unwrap_or_default();
    names.retain(|name| filter.split(',').any(|part| name.contains(part)));
    names.retain(|name| !REJECTED.iter().chain(except).any(|it| name.ends_with(it)));
    names
}

#[test]
fn through_include_triad() {
    cases(&[]).iter().for_each(|name| check(name, "file", ".tri"));
}

#[test]
fn through_triad() {
    cases(&UNREADABLE_TO_RUST).iter().for_each(|name| check(name, "text", ".rs"));
}
