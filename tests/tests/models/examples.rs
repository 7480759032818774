//! Each example gives the answer that its comment promises.

use super::*;
use serde_json::Value;

/// The summary of each point of an example's results.
fn summaries(example: &str, options: &str) -> Vec<Value> {
    let output = run(&format!("examples/{example}.tri"), &format!("{options} --json -"));
    assert!(output.status.success(), "{}", text(&output.stderr));
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    results["points"].as_array().unwrap().iter().map(|point| point["summary"].clone()).collect()
}

#[test]
fn generators_tick_up_to_the_end_time() {
    let tick = |time| [1, 2].map(|node| format!("{time}\tServer\ttick from Node[{node}]\n"));
    let output = run("examples/generators.tri", "--set n=2");
    assert_eq!(text(&output.stdout), [0.0, 2.4, 4.8, 7.2].map(tick).concat().concat());
}

#[test]
fn the_queue_matches_erlangs_formula() {
    let points = summaries("queue", "--set load=0.5 --sweep clerks=1,2 --replications 4");
    for (point, [stay, present]) in points.iter().zip([[2.0, 1.0], [4.0 / 3.0; 2]]) {
        assert_near(&point["stay"]["mean"], stay, 0.04);
        assert_near(&point["present"]["mean"], present, 0.04);
    }
}

#[test]
fn two_choices_beat_one() {
    let options = "--set load=0.7 --sweep policy=random,two --until 1000 --warmup 100";
    let points = summaries("load_balancer", options);
    assert_near(&points[0]["stay"]["mean"], 1.0 / 0.3, 0.05);
    let limit = [0, 2, 6, 14].map(|power| 0.7_f64.powi(power)).iter().sum();
    assert_near(&points[1]["stay"]["mean"], limit, 0.03);
}

#[test]
fn packets_arrive_as_often_as_their_routers_are_up() {
    let point = &summaries("network", "--replications 4")[0];
    assert_near(&point["up"]["mean"], 0.9, 0.01);
    // Six pairs of cities are one link apart, and four are two.
    assert_near(&point["arrived"]["mean"], (6.0 * 0.9 + 4.0 * 0.81) / 10.0, 0.015);
    // The six links take 26 ms, and the four longer routes 8 + 11 + 6 + 9.
    let latency = (0.026 * 0.9 + 0.034 * 0.81) / (6.0 * 0.9 + 4.0 * 0.81);
    assert_near(&point["latency"]["mean"], latency, 0.01);
}

#[test]
fn everybody_elects_the_highest_ticket() {
    let point = &summaries("election", "--replications 200")[0];
    assert_near(&point["sent"]["mean"], (1..=100).map(|k| 1.0 / f64::from(k)).sum(), 0.025);
    assert_eq!(point["leader"]["fields"]["min"]["mean"], 100);
}

#[test]
fn the_data_centre_adds_its_links_to_a_queue() {
    let point = &summaries("data_centre", "--warmup 200")[0];
    assert_near(&point["response"]["mean"], 6.2, 0.04);
    assert_near(&point["response"]["fields"]["min"]["mean"], 1.2, 0.001);
    assert_near(&point["busy"]["mean"], 0.6, 0.015);
}

#[test]
fn the_search_finds_the_cheapest_topology() {
    let output = run("examples/cheapest_topology.tri", "--sweep target=2.5,0.5");
    let tried = "ring: 16 links, latency 4.3\ngrid: 24 links, latency 2.7\n\
                 torus: 32 links, latency 2.1\ncomplete: 120 links, latency 1\n";
    let wanted = format!(
        "{tried}the cheapest that meets the target: torus\n{tried}no topology meets the target\n"
    );
    assert!(text(&output.stdout).starts_with(&wanted), "{}", text(&output.stdout));
}
