//! Runs the models that `build.rs` has compiled.

mod cases;
mod examples;
mod experiments;
mod faults;
mod manual;
mod order;
mod parallel;
mod pictures;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The program of a model, by its path from the project's root. It starts in the model's folder.
fn model(name: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_models"));
    command.env("TRIAD_MODEL", name).current_dir(root().join(name).parent().unwrap());
    command
}

fn run(name: &str, options: &str) -> Output {
    model(name).args(options.split_whitespace()).output().unwrap()
}

/// The models in a folder and below, as [`model`] names them.
fn models_in(folder: &str) -> Vec<String> {
    let pattern = format!("{}/{folder}/**/*.tri", glob::Pattern::escape(root().to_str().unwrap()));
    let name =
        |path: PathBuf| path.strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/");
    let mut names: Vec<_> = glob::glob(&pattern).unwrap().map(|path| name(path.unwrap())).collect();
    assert!(!names.is_empty(), "{folder} has no models");
    names.retain(|name| !name.contains("/included/") && is_built(name));
    names
}

/// Whether `TRIAD_CASES` has let a model into the build.
fn is_built(name: &str) -> bool {
    option_env!("TRIAD_CASES").unwrap_or_default().split(',').any(|part| name.contains(part))
}

/// The options on a model's first line, after `// run:`.
fn options_of(text: &str) -> &str {
    text.lines().next().and_then(|line| line.strip_prefix("// run:")).unwrap_or_default()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn assert_near(found: &serde_json::Value, wanted: f64, tolerance: f64) {
    let error = (found.as_f64().unwrap() / wanted - 1.0).abs();
    assert!(error <= tolerance, "{found} is not {wanted}");
}
