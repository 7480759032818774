//! One run on several threads.

use super::*;

fn forced(options: &str, threads: usize, how: &str) -> String {
    format!("{options} --threads {threads} --force-split {how}")
}

/// Gives the sequential run.
#[track_caller]
fn assert_same_when_split(name: &str, options: &str) -> Remains {
    let wanted = Remains::sequential(name, options);
    for (threads, how) in [(2, "steady"), (3, "restless"), (8, "steady"), (2, "restless")] {
        let split = wanted.repeated(model(name), &forced(options, threads, how));
        if wanted.status == Some(0) {
            split.says(&format!("split over {threads} threads"));
            assert!(!split.said.contains("near a limit"), "{options}: {}", split.said);
        }
    }
    wanted
}

#[test]
fn models_full_of_ties_instants_and_cancels_keep_their_order() {
    for seed in 1..=6 {
        let ending = ["", "--until 7", "--until 9.5 --warmup 2.5"][seed % 3];
        let options = format!("--seed {seed} --set n={} {ending}", 20 + 12 * seed);
        assert_same_when_split(STORM, &options).says("events");
    }
}

#[test]
fn a_design_splits_each_simulate() {
    assert_same_when_split(SITES, "--seed 3").says("events");
    assert_same_when_split(SITES, "--replications 2 --until 5").says("2 runs");
}

#[test]
fn the_quickest_links_are_not_cut() {
    // The slow links take 1, so the two runs of 10 and 20 need about as many windows.
    let said = Remains::of(model(SITES), &forced("", 2, "steady")).said;
    let windows = said.split_once("threads (").unwrap().1.split(' ').next().unwrap();
    assert!(windows.parse::<u32>().unwrap() < 60, "{said}");
}

#[test]
fn a_trace_keeps_its_place_in_the_output() {
    assert_same_when_split(STORM, "--trace - --trace-from 2 --trace-until 6").says("events");
}

#[test]
fn the_error_is_the_one_that_a_sequential_run_meets() {
    for (options, words) in FAULTS {
        assert_same_when_split(STORM, options).says(words);
    }
}

#[test]
fn the_examples_are_the_same_on_any_number_of_threads() {
    for (name, options, can_split) in EXAMPLES.into_iter().filter(|it| is_built(it.0)) {
        let wanted = Remains::sequential(name, options);
        for threads in [2, 3, 8] {
            let split = wanted.repeated(model(name), &forced(options, threads, "steady"));
            split.says(if can_split { "split over" } else { "sequential (" });
        }
    }
}

#[test]
fn a_run_is_split_only_where_its_delays_are_proved() {
    let joined = "sequential (sends that may take no time join all the nodes)";
    for (settings, words) in [
        ("parameter", "split over 3"),
        ("parameter --set d=0", joined),
        ("drawn", "split over 3"),
        ("stored", "split over 3"),
        ("alone", "split over 3"),
        ("answering", "split over 3"),
        ("shrinking", joined),
        ("looping", joined),
        ("anyone", "sequential (an `out … to` may take no time)"),
    ] {
        let options = format!("--set kind={settings}");
        let wanted = Remains::sequential(DELAYS, &options);
        wanted.repeated(model(DELAYS), &forced(&options, 3, "restless")).says(words);
    }
}

#[test]
fn the_summary_says_why_a_run_is_sequential() {
    Remains::sequential(DELAYS, "--set kind=alone").says("sequential (it has one thread)");
    let short = Remains::of(model(DELAYS), "--set kind=alone --until 1 --threads 2");
    short.says("sequential (");
}

#[test]
fn an_uneven_load_is_moved() {
    let wanted = Remains::sequential(SKEWED, "--trace-until 1");
    let split = wanted.repeated(model(SKEWED), &forced("--trace-until 1", 2, "steady"));
    split.says("split over 2");
    assert!(!split.said.contains(" 0 moves"), "{}", split.said);
    // Left to itself, it may split, move and gather at any time.
    wanted.repeated(model(SKEWED), "--trace-until 1");
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_results_so_far() {
    let folder = TempDir::new().unwrap();
    let child = endless(model(SKEWED), "--threads 3 --force-split steady", &folder);
    let id = child.id();
    let output = signalled(child, "INT", id);
    assert_eq!(output.status.code(), Some(130));
    assert!(text(&output.stderr).contains("split over 3 threads"));
    assert_partial(&folder);
}
