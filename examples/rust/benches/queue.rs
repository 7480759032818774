//! Times an M/M/1 queue at two loads.
//!
//!     cargo bench -p triad-examples --features criterion

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use triad_runtime::Model;

triad_macros::include_triad!("../../bench/mm1.tri");

fn events(rate: f64) -> u64 {
    let mut run = MM1 { rate }.start(1).unwrap();
    run.run_until(100_000.0).unwrap();
    run.events()
}

fn queue(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mm1");
    for rate in [0.5, 0.9] {
        // The seed is fixed, so every pass has the same events.
        group.throughput(Throughput::Elements(events(rate)));
        group
            .bench_function(BenchmarkId::from_parameter(rate), |timer| timer.iter(|| events(rate)));
    }
    group.finish();
}

criterion_group!(benches, queue);
criterion_main!(benches);
