//! `Cargo.toml` and `Cargo.lock` of a generated project.

use super::RUNTIME;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

/// The workspace's lock file, cut down by cargo to what the runtime needs. A test checks it, and
/// `TRIAD_REFRESH_LOCK=1 cargo test -p triadc --test cli lock_template` writes it again.
const LOCK: &str = include_str!("runtime.lock");

// The empty `[workspace]` lets the project stand inside another workspace. It also makes the
// runtime a member, so that one lock file is right for every choice of features.
const COMMON: &str = r#"[package]
name = ""
version = "0.1.0"
edition = "2024"
publish = false

[workspace]

[dependencies]
triad-runtime = { path = "triad-runtime", default-features = false }

[features]
mpi = ["triad-runtime/mpi"]
"#;

const FASTEST_PROGRAM: &str = r#"
[profile.release]
opt-level = 3
lto = "fat"
codegen-units = 1
panic = "abort"
"#;

const QUICK_REBUILD: &str = r#"
[profile.release]
opt-level = 3
lto = false
panic = "abort"
debug = false
incremental = false

[profile.release.build-override]
opt-level = 0

# These run once, or seldom, and optimising them would lengthen the first build.
[profile.release.package]
clap_builder.opt-level = 0
console.opt-level = 0
indicatif.opt-level = 0
rustix.opt-level = 0
signal-hook.opt-level = 0
sysinfo.opt-level = 0
tempfile.opt-level = 0
"#;

/// The manifest of a project that the user keeps.
pub fn standalone(name: &str, features: &[&str]) -> String {
    manifest(name, features, FASTEST_PROGRAM)
}

/// The cache's manifest. Its features do not depend on the model, so the runtime is compiled once.
pub fn cached(name: &str, with_mpi: bool) -> String {
    let front = if with_mpi { "mpi" } else { "cli" };
    manifest(name, &[front, "queries", "recursion", "tables"], QUICK_REBUILD)
}

fn manifest(name: &str, features: &[&str], profile: &str) -> String {
    let mut manifest = parse(&[COMMON, profile].concat());
    manifest["package"]["name"] = value(name);
    let runtime = &mut manifest["dependencies"][RUNTIME];
    runtime["features"] = value(Array::from_iter(features.iter().copied()));
    runtime.as_inline_table_mut().expect("it is written inline").fmt();
    manifest.to_string()
}

/// The runtime's manifest, without what refers to files outside `src`, as a packaged one does.
pub fn runtime() -> String {
    let mut manifest = parse(triad_runtime::source::MANIFEST);
    for section in ["test", "bench", "example", "dev-dependencies"] {
        manifest.remove(section);
    }
    manifest["package"]["build"] = value(false);
    manifest["package"]["readme"] = value(false);
    manifest.to_string()
}

/// The lock file for a project of this name, laid out as cargo would, so that cargo leaves it be.
pub fn lock(name: &str) -> String {
    let mut dependencies = Array::new();
    dependencies.push_formatted(toml_edit::Value::from(RUNTIME).decorated("\n ", ""));
    dependencies.set_trailing_comma(true);
    dependencies.set_trailing("\n");
    let project = Table::from_iter([
        ("name", value(name)),
        ("version", value("0.1.0")),
        ("dependencies", value(dependencies)),
    ]);

    let mut lock = parse(LOCK);
    let mut packages: Vec<_> = packages(&lock).cloned().chain([project]).collect();
    packages.sort_by(|left, right| left["name"].as_str().cmp(&right["name"].as_str()));
    packages.iter_mut().for_each(|package| package.set_position(None));
    lock["package"] = Item::ArrayOfTables(ArrayOfTables::from_iter(packages));
    lock.to_string()
}

/// Whether the runtime, or a library that it needs, has this name in Rust.
pub fn is_dependency(name: &str) -> bool {
    packages(&parse(LOCK))
        .filter_map(|package| package["name"].as_str())
        .any(|package| package.replace('-', "_") == name)
}

fn packages(lock: &DocumentMut) -> impl Iterator<Item = &Table> {
    lock["package"].as_array_of_tables().into_iter().flatten()
}

fn parse(text: &str) -> DocumentMut {
    text.parse().expect("built-in TOML is valid")
}
