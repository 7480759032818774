//! Runs both builds of each program that `build.rs` has written.

use std::process::Command;

const SEEDS: &[u64] = include!(concat!(env!("OUT_DIR"), "/seeds.rs"));
const FOLDER: &str = env!("OUT_DIR");
const OPTIONS: [&str; 4] = [
    "--json -",
    "--seed 2 --warmup 0.5 --replications 2",
    "--seed 3 --trace -",
    "--seed 4 --json - --threads 2 --force-split restless",
];

struct Outcome {
    status: Option<i32>,
    /// What it printed, its results, and its summary or its error.
    text: String,
}

fn run(build: &str, seed: u64, options: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_random-programs"));
    command.env("TRIAD_PROGRAM", format!("{build}_{seed}")).args(options.split(' '));
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let before_wall_time = text.rsplit_once(", seed").map_or(&*text, |it| it.0);
    Outcome { status: output.status.code(), text: before_wall_time.to_owned() }
}

fn fault(tuned: &Outcome, reference: &Outcome) -> Option<String> {
    if !matches!(tuned.status, Some(0 | 1)) {
        return Some(format!("ends with status {:?}", tuned.status));
    }
    let [ours, theirs] = [tuned, reference].map(|it| it.text.lines().chain(["(the end)"]));
    let (ours, theirs) = ours.zip(theirs).find(|(ours, theirs)| ours != theirs)?;
    Some(format!("prints\n  {ours}\nwhere the reference prints\n  {theirs}"))
}

#[test]
fn well_typed_programs_are_accepted() {
    let refusals = include_str!(concat!(env!("OUT_DIR"), "/refusals.txt"));
    assert!(refusals.is_empty(), "{refusals}");
}

#[test]
fn shortcuts_change_nothing_that_a_program_prints() {
    let (mut faults, mut finished) = (Vec::new(), 0);
    for &seed in SEEDS {
        let mut has_finished = true;
        for options in OPTIONS {
            let sequential =
                options.split(" --threads").next().unwrap().to_owned() + " --threads 1";
            let (tuned, reference) =
                (run("tuned", seed, options), run("reference", seed, &sequential));
            let fault = fault(&tuned, &reference);
            faults.extend(fault.map(|it| format!("{FOLDER}/tuned_{seed}.tri {options}: {it}")));
            has_finished &= tuned.status == Some(0);
        }
        finished += usize::from(has_finished);
    }
    println!("{} programs ran, {finished} of them with no run-time error", SEEDS.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(SEEDS.len() < 10 || 2 * finished > SEEDS.len(), "too many stop early to prove much");
}
