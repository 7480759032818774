//! The cache, with a script in cargo's place.

use crate::{MODEL, Sandbox};
use std::{fs, os::unix::fs::PermissionsExt, thread};

/// Builds a program that prints its arguments, and counts the builds.
const WORKING: &str = r#"
echo "[$CARGO_TARGET_DIR$CARGO_BUILD_TARGET]" >> "$0.calls"
printf '#!/bin/sh\necho "$@"\nexit 7\n' > "$0.program"
echo "{\"executable\": \"$0.program\"}"
"#;

/// Builds a program that prints the model's text. It is slow, so that builds would overlap.
const QUOTING: &str = r#"
while [ "$1" != --manifest-path ]; do shift; done
sleep 0.2
echo "$2" >> "$0.calls"
printf '#!/bin/sh\necho "%s"\n' "$(cat "$(dirname "$2")"/triad-model/*)" > "$0.program"
echo "{\"executable\": \"$0.program\"}"
"#;

fn with_cargo(build: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    install(&sandbox, "cargo", build);
    sandbox
}

fn install(sandbox: &Sandbox, tool: &str, script: &str) {
    sandbox.write("script", &format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}"));
    // A file that this process wrote may still be open in another test's fork, and so be busy.
    fs::create_dir_all(sandbox.path("bin")).unwrap();
    let mut install = assert_cmd::Command::new("install");
    install
        .args(["script", &format!("bin/{tool}")])
        .current_dir(sandbox.path(""))
        .assert()
        .success();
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
    fs::create_dir_all(sandbox.path("cache/triadc-cache")).unwrap();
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
fn simultaneous_models_of_one_name_each_get_their_own_program() {
    let sandbox = &with_cargo(QUOTING);
    thread::scope(|scope| {
        for number in 0..6 {
            scope.spawn(move || {
                let text = MODEL.replace('1', &(number % 3).to_string());
                sandbox.write(&format!("{number}/m.tri"), &text);
                let mut triadc = sandbox.triadc(&["run", "m.tri"]);
                triadc.current_dir(sandbox.path(&number.to_string()));
                triadc.env("TRIAD_CACHE", sandbox.path("cache"));
                triadc.assert().success().stdout(text + "\n");
            });
        }
    });
    assert_eq!(sandbox.read("bin/cargo.calls").lines().count(), 3);
}

#[test]
fn a_build_that_outlives_a_killed_triadc_spoils_nothing() {
    let sandbox = with_cargo(
        "kill -9 $PPID; sleep 0.5; echo half > \"$0.program\"; echo orphan >> \"$0.calls\"",
    );
    sandbox.triadc(&["run", "m.tri"]).assert().interrupted();
    install(&sandbox, "cargo", QUOTING);
    sandbox.triadc(&["run", "m.tri"]).assert().success().stdout(format!("{MODEL}\n"));
    assert!(sandbox.read("bin/cargo.calls").starts_with("orphan"), "the next build did not wait");
}

#[test]
fn includes_flags_and_the_compiler_are_part_of_a_program() {
    let sandbox = with_cargo(QUOTING);
    sandbox.write("m.tri", "include \"part.tri\"; model M def M := node A enddef");
    sandbox.write("part.tri", MODEL);
    let builds_after_a_run = |variable: &str| {
        sandbox.triadc(&["run", "m.tri"]).env(variable, "-g").assert().success();
        sandbox.read("bin/cargo.calls").lines().count()
    };
    assert_eq!(["UNRELATED", "OTHER"].map(builds_after_a_run), [1, 1]);
    sandbox.write("part.tri", &MODEL.replace('1', "2"));
    let variables = ["UNRELATED", "RUSTFLAGS", "CARGO_TARGET_ANY_RUSTFLAGS", "UNRELATED"];
    assert_eq!(variables.map(builds_after_a_run), [2, 3, 4, 4]);
    for builds in [5, 6] {
        install(&sandbox, "rustc", &format!("echo rustc {builds}"));
        assert_eq!(builds_after_a_run("UNRELATED"), builds);
    }
    let count = |part| fs::read_dir(sandbox.path(part)).unwrap().count();
    assert_eq!(count("cache/triadc-cache/builds"), 2);
    sandbox.triadc(&["clean"]).assert().success();
    assert_eq!(count("cache/triadc-cache"), 1, "only the lock stays");
}

#[test]
fn old_programs_make_room_for_new_ones() {
    let sandbox = with_cargo(QUOTING);
    let old = "cache/triadc-cache/programs/old";
    sandbox.write(old, "");
    fs::File::create(sandbox.path(old)).unwrap().set_len(256 << 20).unwrap();
    sandbox.triadc(&["run", "m.tri"]).assert().success();
    assert!(!sandbox.path(old).exists());
}

#[test]
fn a_full_disk_is_named_even_with_no_room_for_the_log() {
    let sandbox = with_cargo(
        r#"while [ "$1" != --manifest-path ]; do shift; done
        mkdir "$(dirname "$2")/cargo.log"; echo 'error: No space left on device' >&2; exit 101"#,
    );
    sandbox.write("program", "old");
    assert!(!sandbox.says(&["build", "m.tri", "-o", "program"], 1, "disk is full").contains("log"));
    assert_eq!(sandbox.read("program"), "old");
}

#[test]
fn mpi_is_a_build_of_its_own_and_no_option_of_the_program() {
    let sandbox = with_cargo(WORKING);
    sandbox.triadc(&["run", "m.tri", "--seed", "2"]).assert().stdout("--seed 2\n");
    sandbox.triadc(&["run", "--mpi", "m.tri", "--seed", "2"]).assert().stdout("--seed 2\n");
    sandbox.triadc(&["build", "m.tri", "--mpi", "-o", "program"]).assert().success();
    assert_eq!(sandbox.read("bin/cargo.calls").lines().count(), 2);
}
