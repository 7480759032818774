//! A model that outgrows a limit is told which.

use super::*;

const MODEL: &str = "tests/models/limits.tri";

/// Runs in 1 GiB of address space, where growth that nothing stops would abort.
fn confined(which: &str, size: u64, options: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 1048576 && exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_models")]);
    shell.args([format!("--set=which={which}"), format!("--set=n={size}")]);
    shell.args(options.split_whitespace()).env("TRIAD_MODEL", MODEL).output().unwrap()
}

#[test]
fn a_small_model_runs_and_a_vast_one_is_refused() {
    for (which, size, options, limit) in [
        ("recursion", 1 << 40, "", "200000 calls"),
        ("hierarchy", 3000, "", "inner node's name"),
        ("array", 1 << 40, "", "200,000,000 items"),
        ("nodes", 1 << 40, "", "limit is 50000000"),
        ("links", 1 << 20, "", "limit is 200000000"),
        ("windows", 1 << 21, "", "1000000 windows"),
        ("loop", 1 << 40, "--max-loop 100", "--max-loop"),
        ("instant", 1 << 40, "--max-instant 100", "--max-instant"),
        ("pending", 1 << 40, "--max-pending 100", "--max-pending"),
        ("hoards", 1 << 17, "", "limit of 409.60 MiB"),
        ("payloads", 1 << 40, "--max-memory 0.125", "limit of 128.00 MiB"),
        ("rows", 1 << 40, "--max-memory 0.125", "--max-memory"),
    ] {
        assert!(confined(which, 10, options).status.success(), "{which}");
        let Output { status, stderr, .. } = confined(which, size, options);
        let said = text(&stderr);
        let is_refused = status.code() == Some(1) && said.contains(limit) && said.contains("help:");
        assert!(is_refused, "{which}, {status}: {said}");
    }
}
