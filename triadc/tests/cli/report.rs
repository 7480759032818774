//! `triadc report`, and the function behind it.

use crate::Sandbox;
use serde_json::{Value, json};
use std::process::Command;
use triadc::pictures::report;

const FIXTURE: &str = include_str!("../../../tests/fixtures/results-format-1.json");
const HOSTILE: &str = "</title></svg><script>alert(\"&\")</script>";

fn page(results: &Value) -> String {
    report(results.to_string().as_bytes()).unwrap()
}

/// A point with one run for each setting. Its statistic `wait` has this mean, give or take 0.25.
fn results(points: impl IntoIterator<Item = (Value, Option<f64>)>) -> Value {
    let points = points.into_iter().map(|(parameters, mean)| {
        json!({
            "parameters": parameters,
            "runs": [{"replication": 0, "events": 9, "end_time": 5, "stop": "until", "statistics": {}}],
            "summary": {"wait": {"mean": mean, "ci95": mean.map(|it| [it - 0.25, it + 0.25])}},
        })
    });
    json!({"format": 1, "model": "M", "seed": 1, "points": Vec::from_iter(points)})
}

fn captions(page: &str) -> Vec<&str> {
    page.split("<figcaption>").skip(1).map(|it| it.split_once('<').unwrap().0).collect()
}

#[test]
fn the_page_has_the_figures_and_every_kind_of_chart() {
    let sandbox = Sandbox::new();
    sandbox.write("r.json", &format!("\u{feff}{FIXTURE}"));
    sandbox.triadc(&["report", "r.json", "-o", "r.html"]).assert().success().stdout("").stderr("");
    let page = sandbox.read("r.html");
    assert!(page.contains(">2.01</td><td class=\"half\">± 0.55<"));
    for caption in [
        "Mean of stay by rate",
        "Quantiles by rate",
        "Mean of present over time",
        "Rate of arrivals by rate",
    ] {
        assert!(captions(&page).contains(&caption), "{:?}", captions(&page));
    }
    assert!(!["<script", "src=", "http:", "https:", "Partial"].iter().any(|it| page.contains(it)));
}

#[test]
fn swept_parameters_become_the_axis_the_curves_and_the_charts() {
    let points = (0..12).map(|it| {
        let (load, policy, cache) = (it % 3, ["near", "far"][it / 3 % 2], it >= 6);
        (json!({"cache": cache, "load": load, "policy": policy, "twice": 2 * load}), Some(1.0))
    });
    let page = page(&results(points));
    let expected = ["near", "far"].map(|it| format!("Mean of wait by load, at policy = {it}"));
    assert_eq!(captions(&page), expected);
    assert!(page.contains(">cache = true</li>") && !page.contains("twice ="));
}

#[test]
fn null_is_absent_and_partial_results_say_so() {
    let mut results = results([(json!({"n": 1}), None), (json!({"n": 2}), Some(3.0))]);
    results["points"][1]["runs"][0]["stop"] = json!("interrupted");
    let page = page(&results);
    assert!(page.contains(">1</th><td class=\"absent\""));
    assert!(page.contains("Partial results") && page.contains("2 <span class=\"tag\">cut short"));
}

#[test]
fn a_large_sweep_gives_a_small_page() {
    let points = (0..10_000).map(|it| (json!({"a": it / 100, "b": it % 100}), Some(it.into())));
    let page = page(&results(points));
    assert!(page.len() < 300_000 && page.contains("Showing 8 of 100 curves"), "{}", page.len());
}

#[test]
fn a_bad_file_is_explained_and_the_old_page_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("r.html", "old");
    let wrong_type = FIXTURE.replacen("2079", "\"many\"", 1);
    let renamed = FIXTURE.replacen("clerks", "desks", 1);
    for (text, phrase) in [
        ("", "it is empty"),
        ("a,b\n1,2", "bad JSON: expected value at line 1 column 1"),
        ("{\"name\": \"x\"}", "missing field `format`"),
        ("{\"format\": 2}", "the file has format 2"),
        (&FIXTURE[..300], "cut short at line"),
        (
            &wrong_type,
            "expected a whole number at line 15 column 26, in `points[0].runs[0].events`",
        ),
        (&renamed, "`points[1]` names other parameters"),
    ] {
        sandbox.write("r.json", text);
        sandbox.says(&["report", "r.json", "-o", "r.html"], 1, phrase);
    }
    assert_eq!(sandbox.read("r.html"), "old");
    sandbox.refuses(&["report", "absent.json", "-o", "r.html"], "cannot read `absent.json`");
    sandbox.refuses(&["report", "r.json", "-o", "./r.json"], "is the results file");
    sandbox.refuses(&["report", "r.json", "-o", "m.tri"], "is the source of a model");
    sandbox.refuses(&["report", "r.json", "-o", "."], "not an ordinary file");
}

#[test]
fn any_numbers_give_a_page_without_nan() {
    fn disturb(value: &mut Value, random: &mut fastrand::Rng, pool: &[f64]) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| disturb(it, random, pool)),
            Value::Object(fields) => fields.values_mut().for_each(|it| disturb(it, random, pool)),
            _ if value.is_f64() => *value = json!(random.choice(pool)),
            _ => {}
        }
    }
    let odd =
        [0.0, 5e-324, 1e-300, 0.1, 1.0, 1.0 + f64::EPSILON, 1e15, 1e15 + 0.5, 1e300, f64::MAX];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..80 {
        let mut results: Value = serde_json::from_str(FIXTURE).unwrap();
        let points = results["points"].as_array_mut().unwrap();
        points.extend(points.clone());
        points.truncate(1 + round % 4);
        let pool = [1.0, 1.0, 1.0, -1.0].map(|sign| sign * random.choice(odd).unwrap());
        let pool = &pool[..random.usize(1..=4)];
        disturb(&mut results, &mut random, pool);
        let page = page(&results);
        assert!(!page.contains("NaN") && !page.contains("inf"), "{pool:?}");
    }
}

/// Runs in the page, and leaves what the browser made of it in the title.
const PROBE: &str = "<script>document.title = ['probe', document.scripts.length,
    document.querySelectorAll('figure svg').length,
    [...document.querySelectorAll('figure svg')].every(chart =>
        [...chart.querySelectorAll('.poloto_plot path')].some(path =>
            path.getBBox().width > 50 && getComputedStyle(path).stroke != 'none')),
    document.body.scrollWidth <= document.body.clientWidth,
    document.querySelector('h1').textContent.length].join(' ')</script>";

#[test]
fn a_browser_draws_the_charts_on_a_narrow_screen_and_runs_no_text() {
    let sandbox = Sandbox::new();
    let quoted = Value::from(HOSTILE).to_string();
    let results = ["\"Queue\"", "\"stay\""]
        .iter()
        .fold(FIXTURE.into(), |all: String, it| all.replace(it, &quoted));
    let page = report(results.as_bytes()).unwrap();
    assert!(!page.contains("<script"));
    // The page forbids all scripts, the probe too.
    let probed = page
        .replace("Content-Security-Policy", "none")
        .replace("<body>", "<body style=\"width:360px\">");
    sandbox.write("r.html", &(probed + PROBE));

    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    #[cfg(unix)]
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let output = match chromium.arg(sandbox.path("r.html")).output() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            // The harness would hide what `eprintln!` says.
            let notice = b"skipped the browser test: there is no chromium on PATH\n";
            return std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
        }
        outcome => outcome.unwrap(),
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let title = dom.split_once("<title>").and_then(|it| it.1.split_once("</title>"));
    let expected = format!("probe 1 {} true true {}", captions(&page).len(), HOSTILE.len());
    assert_eq!(
        title.map(|it| it.0),
        Some(&*expected),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
