//! Experiments, statistics and traces from Rust.

use std::sync::{Arc, Mutex};
use tests_models_experiments_desk::Queue;
use triad_runtime::{Experiment, Model, Options, Output, Trace, TraceFilter};

include!(concat!(env!("OUT_DIR"), "/tests_models_experiments_desk.mod.rs"));

const LIGHT: Queue = Queue { rate: 0.3, clerks: 1 };

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let covers = |&seed: &u64| {
        let experiment =
            Experiment::new(LIGHT).seed(seed).replications(4).warmup(20.0).until(400.0);
        let stay = experiment.run().unwrap().points[0].summary("stay").unwrap();
        let [low, high] = stay.ci95().unwrap();
        (low..=high).contains(&(1.0 / 0.7))
    };
    // The count's standard deviation is 7. A normal interval in place of Student's gives 855.
    let count = (0..1000).filter(covers).count();
    assert!((922..=972).contains(&count), "{count}");
}

#[test]
fn a_sweep_has_the_same_streams_at_every_point() {
    let points = [1, 2].map(|clerks| Queue { clerks, ..LIGHT });
    let results = Experiment::sweep(points).replications(3).output(Output::Capture).run().unwrap();
    let figures = |point: usize, name| -> Vec<_> {
        let runs = results.points[point].runs.iter();
        runs.map(|run| run.statistic(name).unwrap().figures).collect()
    };
    let alone = Experiment::new(Queue { clerks: 2, ..LIGHT }).replications(3).run().unwrap();
    assert_eq!(results.points[1], alone.points[0]);
    assert_ne!(figures(0, "stay"), figures(1, "stay"));
    assert_ne!(figures(0, "stay")[0], figures(0, "stay")[1]);
    assert!(results.points[0].summary("wait").unwrap_err().help().unwrap().contains("`stay`"));
}

#[test]
fn looking_at_a_run_does_not_change_it() {
    let mut run = LIGHT.start(1).unwrap();
    for time in [0.0, 999.0, 1000.0, 1500.0] {
        run.run_until(time).unwrap();
        run.statistic("present").unwrap();
        run.step().unwrap();
    }
    run.run_until(2000.0).unwrap();
    let whole = Experiment::new(LIGHT).run().unwrap();
    assert_eq!(run.statistics().unwrap(), whole.points[0].runs[0].statistics);

    let (stay, present) = (run.statistic("stay").unwrap(), run.statistic("present").unwrap());
    assert!(stay.min() < stay.p50() && stay.p99() <= stay.max() && stay.rate().is_none());
    assert_eq!(present.series.unwrap().iter().map(|it| it.time).collect::<Vec<_>>(), [1e3, 2e3]);
}

#[test]
fn a_listener_hears_every_event() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let shared = heard.clone();
    let trace = Trace::new(TraceFilter::default(), move |record| {
        shared.lock().unwrap().push(record.event);
        Ok(())
    });
    let mut run = LIGHT.start_with(&Options { trace: Some(trace), ..Options::default() }).unwrap();
    run.run_until(50.0).unwrap();
    let heard = heard.lock().unwrap();
    assert_eq!((heard.len() as u64, heard[0]), (run.events(), "Arrive"));
}
