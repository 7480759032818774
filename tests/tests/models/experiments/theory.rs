//! Results against queueing theory.

use super::*;

const LONG: &str = "desk --until 20000 --warmup 200 --replications 8";

#[test]
fn one_clerk_matches_its_closed_forms() {
    let summary = &points(LONG)[0]["summary"];
    assert_near(&summary["stay"]["mean"], 2.0, 0.04);
    assert_near(&summary["present"]["mean"], 1.0, 0.04);
    assert_near(&summary["present"]["fields"]["sd"]["mean"], 2_f64.sqrt(), 0.05);
    assert_near(&summary["arrivals"]["mean"], 0.5, 0.01);
    // The stay is exponential, and the number present geometric.
    assert_near(&summary["stay"]["fields"]["p50"]["mean"], 2.0 * 2_f64.ln(), 0.04);
    assert_near(&summary["stay"]["fields"]["p95"]["mean"], 2.0 * 20_f64.ln(), 0.05);
    assert_eq!(summary["present"]["fields"]["p90"]["mean"], 3);
}

#[test]
fn three_clerks_match_erlangs_formula_and_littles_law() {
    let summary = &points(&format!("{LONG} --set clerks=3 --set rate=2"))[0]["summary"];
    assert_near(&summary["stay"]["mean"], 1.0 + 4.0 / 9.0, 0.02);
    let [stay, rate] = ["stay", "arrivals"].map(|name| summary[name]["mean"].as_f64().unwrap());
    assert_near(&summary["present"]["mean"], stay * rate, 0.001);
}

#[test]
fn the_interval_is_students() {
    let point = &points("desk --replications 5 --until 100")[0];
    let means = [0, 1, 2, 3, 4].map(|run| &point["runs"][run]["statistics"]["stay"]["mean"]);
    let means = means.map(|mean| mean.as_f64().unwrap());
    let mean = means.iter().sum::<f64>() / 5.0;
    let variance = means.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 4.0;
    let half = 2.776_445_105 * (variance / 5.0).sqrt();
    assert_near(&point["summary"]["stay"]["ci95"][0], mean - half, 1e-5);
    assert_near(&point["summary"]["stay"]["ci95"][1], mean + half, 1e-5);
}
