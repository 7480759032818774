//! The lock file of generated crates, checked by cargo's resolver.

use crate::{MODEL, Sandbox};
use assert_cmd::Command;
use std::{env, fs, path::Path};
use toml_edit::DocumentMut;

/// Has cargo bring `out/Cargo.lock` in line with the manifests, keeping the versions in it.
fn resolve(sandbox: &Sandbox) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["update", "--workspace", "--offline"]).current_dir(sandbox.path("out"));
    cargo.assert().success();
    sandbox.read("out/Cargo.lock")
}

#[test]
fn lock_template_is_current() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sandbox = Sandbox::new();
    sandbox.export("m.tri", "out");
    let workspace = package.ancestors().map(|it| it.join("Cargo.lock")).find(|it| it.exists());
    fs::copy(workspace.unwrap(), sandbox.path("out/Cargo.lock")).unwrap();
    let mut lock: DocumentMut = resolve(&sandbox).parse().unwrap();
    let packages = lock["package"].as_array_of_tables_mut().unwrap();
    packages.retain(|package| package["name"].as_str() != Some("m"));

    let template = package.join("src/cli/project/runtime.lock");
    if env::var_os("TRIAD_REFRESH_LOCK").is_some() {
        fs::write(&template, lock.to_string()).unwrap();
    }
    assert!(
        fs::read_to_string(template).unwrap() == lock.to_string(),
        "run: TRIAD_REFRESH_LOCK=1 cargo test -p triadc --test cli lock_template"
    );
}

#[test]
fn cargo_leaves_the_lock_file_alone_even_inside_a_workspace() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]");
    for file in ["a.tri", "rand.tri", "rand_d.tri", "zz.tri"] {
        sandbox.write(file, MODEL);
        sandbox.export(file, "out");
        let written = sandbox.read("out/Cargo.lock");
        assert_eq!(resolve(&sandbox), written);
    }
}
