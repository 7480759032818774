//! Processes under Open MPI, which talk through this machine's shared memory alone.

use super::*;

fn mpirun(name: &str, ranks: usize) -> Command {
    let program = model(name);
    let mut command = Command::new("mpirun");
    command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]);
    for (setting, value) in [("pml", "ob1"), ("btl", "self,vader"), ("oob_tcp_if_include", "lo")] {
        command.args(["--mca", setting, value]);
    }
    command.args(["--timeout", "120", "-n", &ranks.to_string()]).arg(program.get_program());
    command.env("TRIAD_MODEL", name).current_dir(program.get_current_dir().unwrap());
    command.stdin(Stdio::null());
    command
}

/// The process numbers of a job's ranks.
fn ranks_of(job: &Child) -> Vec<u32> {
    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", job.id())).unwrap();
    children.split_whitespace().map(|it| it.parse().unwrap()).collect()
}

#[test]
fn one_run_is_the_same_on_any_number_of_ranks() {
    for (name, options) in [
        (STORM, "--seed 1"),
        (STORM, "--seed 2 --set n=90 --until 9.5 --warmup 2.5 --trace -"),
        (SITES, "--seed 3"),
    ] {
        let wanted = Remains::sequential(name, options);
        for (ranks, how) in [(2, "steady"), (4, "restless")] {
            let options = format!("{options} --force-split {how}");
            let split = wanted.repeated(mpirun(name, ranks), &options);
            split.says(&format!("split over {ranks} ranks"));
            assert!(!split.said.contains("sequential"), "{}", split.said);
        }
    }
}

#[test]
fn the_examples_are_the_same_on_any_number_of_ranks() {
    for (name, options, can_split) in EXAMPLES.into_iter().filter(|it| is_built(it.0)) {
        let wanted = Remains::sequential(name, options);
        for ranks in [2, 4] {
            let split = wanted.repeated(mpirun(name, ranks), options);
            split.says(if can_split { "split over" } else { "sequential (" });
        }
    }
}

#[test]
fn replications_and_points_are_dealt_out() {
    for (options, ranks) in [
        ("--replications 3 --sweep n=9,30", 4),
        ("--replications 2", 4),
        ("--replications 5 --trace -", 2),
    ] {
        Remains::sequential(STORM, options).repeated(mpirun(STORM, ranks), options).says(" ranks");
    }
}

#[test]
fn the_error_is_the_one_that_a_sequential_run_meets() {
    let others = [("--sweep fault=none,assert,assert", "fault=assert"), ("--set n=x", "`n`")];
    for (options, words) in FAULTS.into_iter().chain(others) {
        let wanted = Remains::sequential(STORM, options);
        wanted.repeated(mpirun(STORM, 3), &format!("{options} --force-split steady")).says(words);
    }
}

#[test]
fn a_killed_rank_ends_the_job_with_no_whole_results() {
    for options in ["--force-split steady", "--replications 4"] {
        let folder = TempDir::new().unwrap();
        let job = endless(mpirun(SKEWED, 2), options, &folder);
        let victim = ranks_of(&job)[1];
        let output = signalled(job, "KILL", victim);
        assert!(!output.status.success() && !text(&output.stderr).contains("time limit"));
        let results = fs::read_to_string(folder.path().join("r.json"));
        assert!(results.is_err() || results.unwrap().contains("\"partial\": true"));
    }
}

#[test]
fn ctrl_c_saves_the_results_so_far() {
    for options in ["--force-split steady", "--replications 4"] {
        let folder = TempDir::new().unwrap();
        let job = endless(mpirun(SKEWED, 2), options, &folder);
        let launcher = job.id();
        assert!(!signalled(job, "INT", launcher).status.success());
        assert_partial(&folder);
    }
}
