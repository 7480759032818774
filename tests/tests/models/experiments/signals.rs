//! Ctrl-C and closed pipes.

use super::*;
use std::io::{self, Read};
use std::process::{Child, Stdio};

/// Starts a run, and waits until it has printed so many bytes.
fn started(folder: &Folder, line: &str, bytes: usize) -> Child {
    let mut child =
        folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut vec![0; bytes]).unwrap();
    child
}

fn press_ctrl_c(child: &Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// The results file of a run that is interrupted.
fn interrupted(line: &str, bytes: usize) -> Value {
    let folder = Folder::new();
    let mut child = started(&folder, &format!("{line} --json r --csv c"), bytes);
    press_ctrl_c(&child);
    io::copy(child.stdout.as_mut().unwrap(), &mut io::sink()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(text(&output.stderr).contains("partial"));
    assert!(folder.read("c").lines().next().unwrap().ends_with(",partial"));
    assert_eq!(folder.json("r")["partial"], true);
    folder.json("r")
}

#[test]
fn ctrl_c_writes_the_results_so_far() {
    let results = interrupted("chatter --until 1e9 --replications 9 --threads 2", 1);
    let point = &results["points"][0];
    assert_eq!(point["runs"][0]["stop"], "interrupted");
    assert!(point["runs"].as_array().unwrap().len() <= 2);
    assert!(point["summary"]["Ear.luck"]["mean"].is_f64());
}

#[test]
fn ctrl_c_ends_a_whole_design() {
    let results = interrupted("search --set span=1e10", 1);
    assert_eq!(column(&results["points"][0]["runs"], "stop"), json!(["interrupted"]));
}

#[test]
fn ctrl_c_keeps_finished_runs_when_others_are_stuck() {
    let results = interrupted("chatter --sweep hang=0,1,2 --threads 3", 1000);
    let runs = column(&results["points"], "runs");
    assert_eq!(
        (&runs[0][0]["stop"], &runs[1], &runs[2]),
        (&json!("until"), &json!([]), &json!([]))
    );
}

#[test]
fn another_ctrl_c_ends_a_program_whose_reader_has_stalled() {
    let folder = Folder::new();
    let mut child = started(&folder, "chatter --set hang=2", 1);
    while child.try_wait().unwrap().is_none() {
        press_ctrl_c(&child);
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for options in [
        "--until 1e9 --replications 3",
        "--until 1e9 --set quiet=true --trace -",
        "--replications 5000 --set quiet=true --csv -",
        "--replications 5000 --set quiet=true --json -",
    ] {
        let folder = Folder::new();
        let mut child = started(&folder, &format!("chatter {options}"), 1);
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""), "{options}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_what_is_printed() {
    let folder = Folder::new();
    let mut child = started(&folder, "chatter --set hang=2 --replications 4 --threads 4", 0);
    io::copy(&mut child.stdout.as_mut().unwrap().take(40 << 20), &mut io::sink()).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 80_000, "{peak}");
}
