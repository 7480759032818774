//! Rebuilds the `source` feature's copy of `src` when a file is added or removed.

fn main() {
    let watched = if cfg!(feature = "source") { "src" } else { "build.rs" };
    println!("cargo::rerun-if-changed={watched}");
}
