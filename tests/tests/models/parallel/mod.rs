//! A run that is split gives the bytes of one that is not.

#[cfg(feature = "mpi")]
mod ranks;
mod threads;

use super::*;
use std::fs;
use std::io::{self, Read};
use std::process::{Child, Stdio};
use tempfile::TempDir;

const STORM: &str = "tests/models/parallel/storm.tri";
const SITES: &str = "tests/models/parallel/sites.tri";
const DELAYS: &str = "tests/models/parallel/delays.tri";
const SKEWED: &str = "tests/models/parallel/skewed.tri";

/// Ways for the storm to go wrong, each with words of its error.
const FAULTS: [(&str, &str); 6] = [
    ("--set fault=assert", "unlucky"),
    ("--set fault=assert --seed 2 --set n=300", "unlucky"),
    ("--set fault=standstill --max-instant 2000", "time stands still"),
    ("--set fault=flood --max-pending 2000", "more than 2000 events are pending"),
    ("--set fault=coarse --until 30", "changed"),
    ("--set fault=overrun", "all that is left"),
];

/// Short runs of the examples, and whether each can be split.
const EXAMPLES: [(&str, &str, bool); 7] = [
    ("examples/cheapest_topology.tri", "--until 3", true),
    ("examples/data_centre.tri", "--until 20", true),
    ("examples/election.tri", "", true),
    ("examples/generators.tri", "", false),
    ("examples/load_balancer.tri", "--until 10", false),
    ("examples/network.tri", "--until 2", true),
    ("examples/queue.tri", "--until 50", false),
];

/// All that a run leaves behind.
struct Remains {
    status: Option<i32>,
    /// Standard output, and then the files.
    written: Vec<Vec<u8>>,
    said: String,
}

impl Remains {
    fn of(mut command: Command, options: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let files = ["json", "csv", "series", "trace"].map(|it| (it, folder.path().join(it)));
        for (option, path) in &files {
            command.arg(format!("--{option}")).arg(path);
        }
        let output = command.args(options.split_whitespace()).output().unwrap();
        let files = files.map(|file| fs::read(file.1).unwrap_or_default());
        let (status, said) = (output.status.code(), text(&output.stderr).to_owned());
        Self { status, written: [output.stdout].into_iter().chain(files).collect(), said }
    }

    fn sequential(name: &str, options: &str) -> Self {
        Self::of(model(name), &format!("{options} --threads 1"))
    }

    /// Runs `command` and checks it against this run. A launcher may add words to an error.
    #[track_caller]
    fn repeated(&self, command: Command, options: &str) -> Self {
        let other = Self::of(command, options);
        assert_eq!(other.status, self.status, "{options}: {}", other.said);
        let said = self.said.split(", seed").next().unwrap();
        assert!(other.said.contains(said), "{options}: {}is not\n{said}", other.said);
        for (found, wanted) in other.written.iter().zip(&self.written) {
            let differing = text(found).lines().zip(text(wanted).lines()).find(|it| it.0 != it.1);
            assert!(found == wanted, "{options}: {differing:?}");
        }
        other
    }

    #[track_caller]
    fn says(&self, words: &str) {
        assert!(self.said.contains(words), "`{words}` is not in: {}", self.said);
    }
}

/// Starts a run that never ends, and waits until it has printed.
fn endless(mut command: Command, options: &str, folder: &TempDir) -> Child {
    command.args(format!("--until 1e9 --json r.json {options}").split(' ')).current_dir(folder);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

/// Sends a signal to a process of the job, and waits for the job to end.
fn signalled(mut job: Child, signal: &str, process: u32) -> Output {
    let kill = format!("kill -{signal} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    io::copy(job.stdout.as_mut().unwrap(), &mut io::sink()).unwrap();
    job.wait_with_output().unwrap()
}

/// The results of an interrupted run of the skewed model, which must have all its nodes.
fn assert_partial(folder: &TempDir) {
    let results = fs::read(folder.path().join("r.json")).unwrap();
    let results: serde_json::Value = serde_json::from_slice(&results).unwrap();
    let run = &results["points"][0]["runs"][0];
    assert_eq!((&results["partial"], &run["stop"]), (&true.into(), &"interrupted".into()));
    assert_eq!(run["statistics"]["N.sum"]["count"], 64);
}

#[cfg(not(feature = "mpi"))]
#[test]
#[ignore = "needs MPI: cargo test -p triad-tests --features mpi parallel::ranks"]
fn ranks() {}
