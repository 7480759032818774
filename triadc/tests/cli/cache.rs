//! The cache, with a script in cargo's place.

use crate::{MODEL, Sandbox};
use std::{fs, os::unix::fs::PermissionsExt};

/// Builds a program that prints its arguments, and counts the builds.
const WORKING: &str = r#"
echo "[$CARGO_TARGET_DIR$CARGO_BUILD_TARGET]" >> "$0.calls"
printf '#!/bin/sh\necho "$@"\nexit 7\n' > "$0.program"
echo "{\"executable\": \"$0.program\"}"
"#;

fn with_cargo(build: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("script", &format!("#!/bin/sh\n[ $1 = --version ] && exit\n{build}"));
    // A file that this process wrote may still be open in another test's fork, and so be busy.
    fs::create_dir(sandbox.path("bin")).unwrap();
    let mut install = assert_cmd::Command::new("install");
    install.args(["script", "bin/cargo"]).current_dir(sandbox.path("")).assert().success();
    sandbox
}

#[test]
fn cargo_runs_once_for_each_version_of_a_model() {
    let sandbox = with_cargo(WORKING);
    let builds_after_a_run = || {
        let mut triadc = sandbox.triadc(&["run", "m.tri", "--help"]);
        triadc.env("CARGO_TARGET_DIR", "elsewhere").env("CARGO_BUILD_TARGET", "other");
        triadc.assert().code(7).stdout("--help\n").stderr("");
        sandbox.read("bin/cargo.calls").matches("[]").count()
    };
    assert_eq!([builds_after_a_run(), builds_after_a_run()], [1, 1]);
    sandbox.write("m.tri", &MODEL.replace('1', "2"));
    assert_eq!(builds_after_a_run(), 2);
    sandbox.write("m.tri", MODEL);
    assert_eq!(builds_after_a_run(), 2);

    sandbox.write("cache/programs/mine", "mine");
    sandbox.triadc(&["clean"]).assert().success();
    assert_eq!(builds_after_a_run(), 3);
    assert_eq!(sandbox.read("cache/programs/mine"), "mine");
}

#[test]
fn build_leaves_an_executable_and_a_private_cache() {
    let sandbox = with_cargo(WORKING);
    sandbox.write("program", "old");
    sandbox.triadc(&["build", "m.tri", "-o", "program"]).assert().success();
    assert_cmd::Command::new(sandbox.path("program")).assert().code(7);
    let cache = fs::metadata(sandbox.path("cache/triadc-cache")).unwrap();
    assert_eq!(cache.permissions().mode() & 0o077, 0);
}

#[test]
fn a_failed_build_names_its_cause_and_its_log() {
    for (log, cause) in [
        ("error: failed to download from `x`", "network"),
        ("error: linker `cc` not found\nerror: could not compile `model`", "linker"),
        ("error: linking with `cc` failed\n = note: No space left on device", "disk is full"),
        ("error: rustc 1.85.0 is not supported by the following package", "too old"),
        ("12 | f(\"out of memory\")\nerror: could not compile `model`", "bug in triadc"),
        ("error: failed to run custom build command for `mpi-sys v0.2.4`", "libopenmpi-dev"),
        ("error: something new", "something new"),
    ] {
        let sandbox = with_cargo(&format!("echo '{log}' >&2; exit 101"));
        let said = sandbox.says(&["run", "m.tri"], 1, cause);
        let path = said.split_once("cargo's log is ").unwrap().1.trim();
        assert_eq!(sandbox.read(path).trim_end(), log);
    }
}

#[test]
fn mpi_is_a_build_of_its_own_and_no_option_of_the_program() {
    let sandbox = with_cargo(WORKING);
    sandbox.triadc(&["run", "m.tri", "--seed", "2"]).assert().stdout("--seed 2\n");
    sandbox.triadc(&["run", "--mpi", "m.tri", "--seed", "2"]).assert().stdout("--seed 2\n");
    sandbox.triadc(&["build", "m.tri", "--mpi", "-o", "program"]).assert().success();
    assert_eq!(sandbox.read("bin/cargo.calls").lines().count(), 2);
}
