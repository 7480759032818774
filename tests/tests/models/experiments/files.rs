//! The four kinds of file.

use super::*;

#[test]
fn the_results_file_is_still_format_1() {
    let folder = Folder::new();
    folder.ends(0, "desk --sweep rate=0.5,0.8 --replications 3 --warmup 100 --json r.json");
    let wanted = fs::read_to_string(root().join("tests/fixtures/results-format-1.json")).unwrap();
    assert_eq!(folder.read("r.json"), wanted);
}

#[test]
fn csv_files_are_tidy_and_hold_no_formula() {
    let folder = Folder::new();
    folder.ends(0, "stairs --set label==1+1,\"x\" --set base=-1 --csv c --series s");
    let (figures, parameters) =
        ("count,sum,mean,sd,min,max,rate,p50,p90,p95,p99", r#"0,-1,4,10,"'=1+1,""x""",0"#);
    let start = "point,base,width,last,label,replication,statistic";
    let ends = |file| {
        let rows: Vec<_> = folder.read(file).lines().map(String::from).collect();
        (rows[0].clone(), rows.len(), rows[rows.len() - 1].clone())
    };
    let last = format!("{parameters},steps,20,10,empty,20,,,,,,2,,,,");
    assert_eq!(ends("c"), (format!("{start},events,end_time,stop,{figures}"), 6, last));
    let last = format!("{parameters},steps,8,10,4,,,,,,2,,,,");
    assert_eq!(ends("s"), (format!("{start},start,time,{figures}"), 13, last));

    folder.ends(0, "desk --until 1 --csv c");
    assert!(ends("c").0.starts_with("point,rate,") && ends("c").0.contains(",result_rate,"));
}

fn trace(status: i32, line: &str) -> Value {
    let folder = Folder::new();
    folder.ends(status, &format!("{line} --trace t"));
    folder.read("t").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

#[test]
fn a_trace_has_a_line_for_each_chosen_event() {
    let all = trace(0, "chatter");
    assert_eq!(column(&all, "time"), json!([1, 1, 1, 2, 2, 2, 3, 3, 3]));
    assert_eq!(all[0], json!({"time": 1, "node": "Mouth", "event": "Talk"}));
    let value = "Note(a \"b\"\n, 1)";
    let message =
        json!({"time": 1, "node": "Ear[1]", "event": "input", "from": "Mouth", "value": value});
    assert_eq!(all[1], message);

    let some = trace(0, "chatter --trace-nodes Ear --trace-from 2 --trace-until 2");
    assert_eq!(some, json!([all[4], all[5]]));
    let several = trace(0, "chatter --until 1 --trace-nodes Ear[2],Mouth --replications 2");
    assert_eq!(column(&several, "node"), json!(["Mouth", "Ear[2]", "Mouth", "Ear[2]"]));
    assert_eq!(column(&several, "replication"), json!([0, 0, 1, 1]));
    assert_eq!(column(&trace(0, "search --until 1"), "simulate"), json!([null, 1]));
    assert_eq!(trace(1, "chatter --set risk=1"), json!([all[0]]));
}

#[test]
fn a_failed_run_leaves_the_old_results() {
    let folder = Folder::new();
    fs::write(folder.path("r"), "old").unwrap();
    folder.ends(1, "chatter --set risk=1 --json r --csv new");
    folder.ends(2, "chatter --trace r --csv nowhere/new");
    assert_eq!(folder.read("r"), "old");
    folder.ends(0, "chatter --json r");
    assert_eq!(folder.json("r")["format"], 1);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_source_is_never_overwritten() {
    let folder = Folder::new();
    fs::copy(root().join("tests/models/experiments/desk.tri"), folder.path("renamed")).unwrap();
    fs::write(folder.path("other.tri"), "").unwrap();
    folder.fails(2, "desk --trace renamed", "source of a model");
    folder.fails(2, "desk --json other.tri", "source of a model");
}

#[test]
fn a_data_file_is_never_overwritten() {
    let folder = Folder::new();
    let data = fs::read_to_string(root().join("examples/cities.csv")).unwrap();
    fs::write(folder.path("cities.csv"), &data).unwrap();
    for option in ["--csv", "--trace"] {
        let mut command = crate::model("examples/network.tri");
        let output = command.current_dir(folder.path("")).args([option, "./cities.csv"]).output();
        let output = output.unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(text(&output.stderr).contains("which the model reads"));
        assert_eq!(folder.read("cities.csv"), data);
    }
}

#[cfg(unix)]
#[test]
fn links_and_standard_streams_are_written_through() {
    let folder = Folder::new();
    let piped = folder.ends(0, "desk --json /dev/stdout --csv /dev/stderr --series /dev/null");
    assert!(text(&piped.stderr).starts_with("point,rate,"));

    fs::write(folder.path("real"), "").unwrap();
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.ends(0, "desk --json link");
    assert_eq!(folder.read("real"), text(&piped.stdout));
    folder.fails(2, "desk --json link --csv real", "writes there too");

    let redirected = fs::File::create(folder.path("out")).unwrap();
    folder.command("chatter --json out").stdout(redirected).output().unwrap();
    assert!(folder.read("out").contains("line 3") && folder.read("out").ends_with("}\n"));
}
