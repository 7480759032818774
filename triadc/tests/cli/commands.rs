//! Usage, `check` and exit statuses.

use crate::{MODEL, Sandbox};
use std::{io, process::Command};

#[test]
fn help_and_version_succeed() {
    let sandbox = Sandbox::new();
    let version = format!("triadc {}\n", env!("CARGO_PKG_VERSION"));
    sandbox.triadc(&["--version"]).assert().success().stdout(version);
    for arguments in [&["--help"][..], &["run", "--help"]] {
        let outcome = sandbox.triadc(arguments).assert().success();
        assert!(String::from_utf8_lossy(&outcome.get_output().stdout).contains("Usage: triadc"));
    }
}

#[test]
fn wrong_usage_is_status_2() {
    let sandbox = Sandbox::new();
    sandbox.refuses(&[], "Usage");
    sandbox.refuses(&["m.tri"], "--output");
    sandbox.refuses(&["build", "m.tri"], "--output");
    sandbox.refuses(&["check"], "MODEL");
    sandbox.refuses(&["run"], "MODEL");
    sandbox.refuses(&["run", "--seed", "1"], "no model file");
    sandbox.refuses(&["run", "absent.tri"], "cannot read `absent.tri`");
}

#[test]
fn check_is_silent_on_good_files_and_goes_on_after_a_bad_one() {
    let sandbox = Sandbox::new();
    sandbox.write("моя модель.txt", MODEL);
    sandbox.triadc(&["check", "m.tri", "моя модель.txt"]).assert().success().stdout("").stderr("");
    let said = sandbox.says(&["check", "a.tri", "m.tri", "b.tri"], 2, "`a.tri`");
    assert!(said.contains("`b.tri`"));
}

#[test]
fn build_replaces_neither_a_source_nor_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/file", "");
    sandbox.refuses(&["build", "m.tri", "-o", "folder/../m.tri"], "is a source of the model");
    sandbox.refuses(&["build", "m.tri", "-o", "folder"], "not an ordinary file");
}

#[test]
fn missing_cargo_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.says(&["run", "m.tri"], 1, "https://rustup.rs");
    sandbox.says(&["build", "m.tri", "-o", "m"], 1, "cannot find `cargo`");
}

#[test]
fn a_closed_pipe_leaves_the_status_alone() {
    let sandbox = Sandbox::new();
    for (arguments, status) in
        [("m.tri -o out", 0), ("check absent.tri", 2), ("--help", 0), ("completions zsh", 0)]
    {
        let (_, pipe) = io::pipe().unwrap();
        let mut triadc = Command::new(env!("CARGO_BIN_EXE_triadc"));
        triadc.args(arguments.split(' ')).current_dir(sandbox.path(""));
        triadc.stdout(pipe.try_clone().unwrap()).stderr(pipe);
        assert_eq!(triadc.status().unwrap().code(), Some(status));
    }
}

#[test]
fn new_writes_a_sound_model_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    for (name, file, typed) in [
        ("net", "net.tri", "net.tri"),
        ("ring.tri", "ring.tri", "ring.tri"),
        ("v1.2", "v1.2.tri", "v1.2.tri"),
        ("a/моя сеть", "a/моя сеть.tri", "'a/моя сеть.tri'"),
    ] {
        sandbox.triadc(&["new", name]).assert().success().stdout(format!("triadc run {typed}\n"));
        sandbox.triadc(&["check", file]).assert().success().stderr("");
    }
    sandbox.refuses(&["new", "m"], "`m.tri` exists already");
    sandbox.refuses(&["new", "a/"], "names a folder");
    sandbox.refuses(&["new", "."], "names a folder");
}

#[test]
fn completions_know_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let outcome = sandbox.triadc(&["completions", shell]).assert().success();
        let script = String::from_utf8_lossy(&outcome.get_output().stdout);
        assert!(["report", "clean", "routine"].iter().all(|word| script.contains(word)), "{shell}");
    }
    sandbox.refuses(&["completions", "dos"], "possible values");
}
