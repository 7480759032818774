use libm::{erf, exp, lgamma, log, pow};

use super::*;
use crate::{Array, List, Result};

const DRAWS: usize = 20_000;

fn stream() -> Stream {
    Stream::new(1, 0, "Node[3]")
}

fn sorted_draws<T: crate::Value>(draw: impl Fn(&mut Stream) -> Result<T>) -> List<T> {
    let mut stream = stream();
    let mut draws: List<T> = (0..DRAWS).map(|_| draw(&mut stream).unwrap()).collect();
    draws.sort();
    draws
}

/// Kolmogorov's test at the 0.1% level, which is conservative for a distribution of integers.
#[track_caller]
fn assert_close(draws_so_far: usize, probability: f64) {
    let distance = (draws_so_far as f64 / DRAWS as f64 - probability).abs();
    assert!(distance < 1.95 / (DRAWS as f64).sqrt(), "off by {distance} at {probability}");
}

#[track_caller]
fn assert_cdf(draw: impl Fn(&mut Stream) -> Result<f64>, cdf: impl Fn(f64) -> f64) {
    for (rank, value) in sorted_draws(draw).into_iter().enumerate() {
        assert_close(rank + 1, cdf(value));
    }
}

#[track_caller]
fn assert_mass(draw: impl Fn(&mut Stream) -> Result<i64>, mass: impl Fn(f64) -> f64) {
    let draws: Vec<i64> = sorted_draws(draw).into_iter().collect();
    assert!(draws[0] >= 0);
    let mut probability = 0.0;
    for value in 0..=draws[DRAWS - 1] {
        probability += mass(value as f64);
        assert_close(draws.partition_point(|&draw| draw <= value), probability);
    }
}

fn normal_cdf(z: f64) -> f64 {
    0.5 + 0.5 * erf(z / 2_f64.sqrt())
}

fn poisson_mass(mean: f64, k: f64) -> f64 {
    exp(k * log(mean) - mean - lgamma(k + 1.0))
}

#[test]
fn reals_fit_their_distributions() {
    assert_cdf(random_real, |x| x);
    assert_cdf(|s| random_real_in(-1.0, 3.0, s), |x| (x + 1.0) / 4.0);
    assert_cdf(|s| uniform(2.0, 5.0, s), |x| (x - 2.0) / 3.0);
    assert_cdf(|s| exponential(2.5, s), |x| 1.0 - exp(-x / 2.5));
    assert_cdf(|s| normal(3.0, 2.0, s), |x| normal_cdf((x - 3.0) / 2.0));
    assert_cdf(|s| log_normal(1.0, 0.5, s), |x| normal_cdf((log(x) - 1.0) / 0.5));
    assert_cdf(|s| erlang(2, 6.0, s), |x| 1.0 - exp(-x / 3.0) * (1.0 + x / 3.0));
    assert_cdf(|s| gamma(0.5, 3.0, s), |x| erf((x / 3.0).sqrt()));
    assert_cdf(|s| weibull(1.5, 4.0, s), |x| 1.0 - exp(-pow(x / 4.0, 1.5)));
    assert_cdf(|s| pareto(2.0, 3.0, s), |x| 1.0 - pow(2.0 / x, 3.0));
    assert_cdf(|s| beta(2.0, 3.0, s), |x| x * x * (6.0 - 8.0 * x + 3.0 * x * x));
    assert_cdf(|s| beta(0.5, 1.0, s), f64::sqrt);
    assert_cdf(
        |s| triangular(1.0, 2.0, 5.0, s),
        |x| if x < 2.0 { pow(x - 1.0, 2.0) / 4.0 } else { 1.0 - pow(5.0 - x, 2.0) / 12.0 },
    );
}

#[test]
fn integers_fit_their_distributions() {
    assert_cdf(|s| Ok(random(s)? as f64), |x| x / f64::from(i32::MAX));
    assert_mass(|s| random_in(2, 7, s), |k| if k < 2.0 { 0.0 } else { 1.0 / 6.0 });
    assert_mass(|s| bernoulli(0.3, s).map(i64::from), |k| [0.7, 0.3][k as usize]);
    assert_mass(|s| geometric(0.2, s), |k| 0.2 * pow(0.8, k));
    for mean in [3.0, 80.0] {
        assert_mass(|s| poisson(mean, s), |k| poisson_mass(mean, k));
    }
    for (n, p) in [(10.0, 0.3), (200.0, 0.6)] {
        let ways = |k: f64| exp(lgamma(n + 1.0) - lgamma(k + 1.0) - lgamma(n - k + 1.0));
        assert_mass(|s| binomial(n as i64, p, s), |k| ways(k) * pow(p, k) * pow(1.0 - p, n - k));
    }
    assert_mass(|s| binomial(20_000_000_000_000_000, 1.5e-16, s), |k| poisson_mass(3.0, k));

    let list = List::from([1.0, 0.0, 3.0]);
    assert_mass(|s| discrete(&list, s), |k| [0.25, 0.0, 0.75][k as usize]);
    let array = Array::from([1.0, 3.0]).starting_at([1]).into_owned();
    assert_mass(|s| discrete_array(&array, s), |k| [0.0, 0.25, 0.75][k as usize]);
}

#[test]
fn degenerate_parameters_give_the_only_possible_value() {
    let s = &mut stream();
    let zeros = [exponential(0.0, s), erlang(3, 0.0, s), gamma(2.0, 0.0, s), weibull(1e-9, 0.0, s)];
    assert_eq!(zeros, [0.0; 4].map(Ok));
    let twos = [normal(2.0, 0.0, s), uniform(2.0, 2.0, s), triangular(2.0, 2.0, 2.0, s)];
    assert_eq!(twos, [2.0; 3].map(Ok));
    let counts = [poisson(0.0, s), binomial(5, 0.0, s), binomial(0, 0.5, s), geometric(1.0, s)];
    assert_eq!(counts, [0; 4].map(Ok));
    assert_eq!([binomial(5, 1.0, s), random_in(5, 5, s)], [5; 2].map(Ok));
    assert_eq!([bernoulli(0.0, s), bernoulli(1.0, s)], [false, true].map(Ok));
    assert_eq!(exponential(f64::INFINITY, s), Ok(f64::INFINITY));
}

#[test]
fn bad_parameters_show_the_call() {
    let s = &mut stream();
    for (error, call) in [
        (exponential(-1.0, s).err(), "Exponential(-1)"),
        (random_in(3, 2, s).err(), "RandomIn(3, 2)"),
        (uniform(1.0, f64::NAN, s).err(), "Uniform(1, NaN)"),
        (erlang(0, 1.5, s).err(), "Erlang(0, 1.5)"),
        (geometric(0.0, s).err(), "Geometric(0)"),
        (discrete(&[1.0, -2.0].into(), s).err(), "index 1 is -2"),
        (discrete(&List::<f64>::new(), s).err(), "Discrete"),
    ] {
        assert!(error.unwrap().message().contains(call), "{call}");
    }
}

#[test]
fn extreme_parameters_give_a_number_or_an_error() {
    let sizes = [0.0, 5e-324, 1e-100, 1e-9, 0.5, 1.0 - 1e-16, 1.0, 1e15, 1e100, f64::MAX];
    let extremes = [&sizes[..], &[-1.0, f64::MIN, f64::INFINITY, f64::NAN]].concat();
    let s = &mut stream();
    for (&a, &b) in extremes.iter().flat_map(|a| extremes.iter().map(move |b| (a, b))) {
        for _ in 0..20 {
            let draws =
                [uniform, normal, log_normal, gamma, weibull, pareto, beta].map(|f| f(a, b, s));
            let others = [triangular(a, a, b, s), erlang(a as i64, b, s), exponential(b, s)];
            for draw in draws.into_iter().chain(others).flatten() {
                assert!(!draw.is_nan() && !b.is_nan(), "{a} {b}");
            }
            let counts = [poisson(b, s), binomial(a as i64, b, s), geometric(b, s)];
            assert!(counts.into_iter().flatten().all(|count| count >= 0 && !b.is_nan()), "{a} {b}");
        }
    }
}

#[test]
fn each_argument_changes_the_stream() {
    for (seed, replication, name) in [(2, 0, "Node[3]"), (0, 1, "Node[3]"), (1, 0, "Node[4]")] {
        assert_ne!(Stream::new(seed, replication, name), stream());
    }
    assert_eq!(size_of::<Stream>(), 16);
}

/// A change here changes the results of every model, for example after a dependency's update.
#[test]
fn the_first_draws_are_pinned() {
    let s = &mut stream();
    let integers = [random(s), random_in(1, 1000, s), poisson(50.0, s), binomial(99, 0.4, s)];
    let reals = [random_real(s), exponential(1.0, s), normal(0.0, 1.0, s), gamma(0.5, 1.0, s)];
    assert_eq!(integers, [2134095534, 942, 53, 43].map(Ok));
    assert_eq!(
        reals,
        [0.20876329508463154, 0.3277651008629384, 1.300168471110628, 1.7331714453014626].map(Ok)
    );
}
