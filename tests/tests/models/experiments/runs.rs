//! Replications, sweeps, threads and limits.

use super::*;

#[test]
fn every_output_is_the_same_on_any_number_of_threads() {
    let outputs = [1, 2, 5].map(|threads| {
        let folder = Folder::new();
        let output = folder.ends(
            0,
            &format!(
                "chatter --until 3000 --replications 4 --sweep quiet=false,true --warmup 10 \
             --threads {threads} --json j --csv c --series s --trace t"
            ),
        );
        (output.stdout, ["j", "c", "s", "t"].map(|file| folder.read(file)))
    });
    assert_eq!(outputs[0].1[3].lines().count(), 8 * 9000);
    assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2]);
}

#[test]
fn the_error_is_the_one_that_the_order_of_runs_meets_first() {
    let [one, five] = [1, 5].map(|threads| {
        let options = "--until 1e9 --sweep risk=0.0001,0.5 --sweep hang=0,1 --replications 2";
        Folder::new().ends(1, &format!("chatter {options} --threads {threads}"))
    });
    assert!(one == five);
    assert!(text(&one.stderr).contains("in replication 0 with risk=0.0001, hang=0"));
}

#[test]
fn replication_0_is_the_single_run_and_the_seed_matters() {
    let first = |options: &str| points(&format!("desk {options}"))[0]["runs"][0].clone();
    assert_eq!(first("--replications 3"), first("--seed 1"));
    assert_ne!(first("--seed 2"), first(""));
}

#[test]
fn more_replications_leave_the_earlier_ones_alone() {
    let runs = |count| points(&format!("desk --until 50 --replications {count}"))[0]["runs"].take();
    assert_eq!(runs(3).as_array().unwrap()[..], runs(5).as_array().unwrap()[..3]);
}

#[test]
fn until_caps_each_run_of_a_design_and_lengthens_none() {
    let printed = |until| Folder::new().ends(0, &format!("search --until {until}")).stdout;
    assert!(text(&printed(5)).starts_with("starting\nfree 2\ncapped 1.4\n"));
    assert!(text(&printed(50)).starts_with("starting\nfree 4.5\ncapped 1.7\n"));
}

#[test]
fn help_lists_the_parameters() {
    let help = Folder::new().ends(0, "desk --help").stdout;
    assert!(text(&help).contains("rate: real [default: 0.5]\n  clerks: integer [default: 1]"));
}

#[test]
fn sweeps_give_every_combination_in_order() {
    let points = json!(points("desk --until 1 --sweep clerks=2,1 --sweep rate=0.1:0.3:0.1"));
    let parameters = column(&points, "parameters");
    assert_eq!(column(&parameters, "clerks"), json!([2, 2, 2, 1, 1, 1]));
    assert_eq!(column(&parameters, "rate"), json!([0.1, 0.2, 0.3, 0.1, 0.2, 0.3]));
}

#[test]
fn the_table_and_the_summary_line() {
    let output = Folder::new().ends(0, "stairs --sweep last=2,3 --replications 2");
    let wanted = fs::read_to_string(root().join("tests/fixtures/table.txt")).unwrap();
    assert_eq!(text(&output.stdout), wanted);
    let summary = "4 runs, 20 events, 0 messages dropped, end time 2 to 3 (empty), seed 1, ";
    assert!(text(&output.stderr).starts_with(summary), "{}", text(&output.stderr));
    assert_eq!(text(&output.stderr).lines().count(), 1);
}

#[test]
fn limits_can_be_set() {
    let folder = Folder::new();
    folder.fails(1, "chatter --max-pending 1", "--max-pending");
    folder.fails(1, "chatter --max-instant 2", "--max-instant");
    folder.fails(1, "chatter --set hang=1 --max-loop 5", "--max-loop");
}

#[test]
fn wrong_usage_is_refused_before_anything_runs() {
    for (options, words) in [
        ("--replications 0", "above 0"),
        ("--replications 1e12", "at most 10000000 runs"),
        ("--threads 0", "above 0"),
        ("--warmup -1", "0 or more"),
        ("--warmup 5 --until 5", "warm-up must end before"),
        ("--sweep rsk=1,2", "it has risk, quiet, hang"),
        ("--sweep risk=0:1:1e-9", "at most 100000 points"),
        ("--sweep risk=0:1:0.001 --sweep hang=3:1000:1", "at most 100000 points"),
        ("--sweep hang=0,0.5", "parameter `hang`"),
        ("--sweep risk=0,1 --set risk=0", "also given again"),
        ("--trace-from 1", "--trace <FILE>"),
        ("--trace t --trace-from 2 --trace-until 1", "is before"),
        ("--trace t --trace-nodes Mouht", "did you mean `Mouth`"),
        ("--json nowhere/r.json", "folder does not exist"),
        ("--csv .", "it is a folder"),
        ("--csv new/", "names a folder"),
        ("--json r --series ./r", "--json writes there too"),
    ] {
        let output = Folder::new().ends(2, &format!("chatter {options}"));
        assert!(text(&output.stderr).contains(words), "{options}: {}", text(&output.stderr));
        assert!(output.stdout.is_empty(), "{options}");
    }
}
