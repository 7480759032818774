//! Each kind of `observe`, on a model whose figures can be worked out on paper.

use super::*;

fn statistics(options: &str) -> Value {
    points(&format!("stairs {options}"))[0]["runs"][0]["statistics"].clone()
}

#[test]
fn each_kind_has_its_figures_and_windows() {
    let all = statistics("");
    let series = |name: &str, figure| column(&all[name]["series"], figure);
    assert_eq!(series("assigned", "start"), json!([0, 4, 8]));
    assert_eq!(series("assigned", "time"), json!([4, 8, 10]));
    assert_eq!(series("assigned", "mean"), json!([2.5, 6.5, 9.5]));
    assert_eq!(series("assigned", "p50"), json!([2, 6, 9]));
    assert_eq!(series("held", "mean"), json!([1.5, 5.5, 8.5]));
    assert_eq!(series("final", "sum"), json!([12, 24, 30]));
    assert_eq!(series("steps", "count"), json!([8, 8, 4]));
    assert_eq!(series("steps", "rate"), json!([2, 2, 2]));

    let figures = |name: &str| json!(["mean", "min", "max", "p90"].map(|it| &all[name][it]));
    assert_eq!(figures("assigned"), json!([5.5, 1, 10, 9]));
    assert_eq!(figures("held"), json!([4.5, 0, 9, 8]));
    assert_eq!(figures("pooled"), json!([6.75, 0, 18, null]));
    assert_eq!(figures("final"), json!([15, 10, 20, null]));
    assert_near(&all["assigned"]["sd"], (82.5_f64 / 9.0).sqrt(), 1e-12);
    assert_near(&all["held"]["sd"], 8.25_f64.sqrt(), 1e-12);
}

#[test]
fn quiet_windows_hold_the_last_value() {
    let all = statistics("--until 22 --set base=-10");
    assert_eq!(column(&all["held"]["series"], "mean"), json!([-8.5, -4.5, -0.75, 0, 0, 0]));
    assert_eq!(column(&all["assigned"]["series"], "max"), json!([-6, -2, 0, null, null, null]));
    assert_eq!([&all["held"]["p50"], &all["assigned"]["p50"]], [0, -5]);
}

#[test]
fn windows_of_a_third_do_not_drift() {
    let all = statistics("--until 1 --set width=0.3333333333333333");
    assert_eq!(column(&all["steps"]["series"], "count"), json!([0, 0, 2]));
}

#[test]
fn statistics_start_after_the_warm_up() {
    let all = statistics("--warmup 4");
    assert_eq!([&all["assigned"]["count"], &all["assigned"]["min"]], [7, 4]);
    assert_eq!(all["held"]["mean"], 6.5);
    assert_eq!(column(&all["held"]["series"], "time"), json!([8, 10]));

    let all = statistics("--warmup 9.5 --until 10.5");
    assert_eq!([&all["held"]["mean"], &all["steps"]["rate"]], [9.5, 2.0]);
    assert_eq!(statistics("--warmup 15 --until 20")["held"]["mean"], 10);

    assert_eq!(statistics("--warmup 50")["steps"], json!({"count": 0, "rate": null, "series": []}));
    Folder::new().fails(0, "stairs --warmup 50", "1 run ended within the warm-up");
}

#[test]
fn a_run_of_no_length_has_only_final_values() {
    let all = statistics("--until 0 --set base=3");
    assert_eq!(all["pooled"], json!({"mean": null, "sd": null, "min": null, "max": null}));
    assert_eq!(all["final"]["mean"], 3);
    assert!(all["steps"]["rate"].is_null() && all["assigned"]["p50"].is_null());
}

#[test]
fn large_values_keep_their_spread() {
    let all = statistics("--set base=1e14");
    assert_eq!([&all["assigned"]["mean"], &all["assigned"]["p99"]], [1e14 + 5.5, 1e14 + 10.0]);
    assert_near(&all["assigned"]["sd"], (82.5_f64 / 9.0).sqrt(), 1e-9);
    assert_near(&all["held"]["sd"], 8.25_f64.sqrt(), 1e-9);
}

#[test]
fn senseless_windows_are_errors_on_their_line() {
    let folder = Folder::new();
    folder.fails(1, "stairs --set width=0", "at least one tick");
    folder.fails(1, "stairs --set width=-1", "stairs.tri:13");
    folder.fails(1, "stairs --set width=1e-8", "past 1000000 windows");
}

#[test]
fn a_design_reads_results_that_follow_a_procedures_assignments() {
    let printed = Folder::new().ends(0, "search").stdout;
    assert!(text(&printed).starts_with("starting\nfree 4.5\ncapped 1.7\n"), "{}", text(&printed));
    assert_eq!(points("search")[0]["summary"]["A.n"]["mean"], 1.7);
}
