//! Distributions of integers and booleans.

use rand::RngExt;
use rand::distr::uniform::{UniformInt, UniformSampler};
use rand_distr::{Binomial, Exp1, Poisson};

use super::continuous::scaled_draw;
use super::{Stream, bad_call, require};
use crate::value::shown;
use crate::{Array, Error, List, Result, math};

#[inline]
fn is_probability(p: f64) -> bool {
    (0.0..=1.0).contains(&p)
}

/// `Random()`: from 0 to 2^31 - 2.
#[inline]
pub fn random(stream: &mut Stream) -> Result<i64> {
    random_in(0, (1 << 31) - 2, stream)
}

/// `RandomIn(a, b)`, with both ends included.
#[inline(always)]
pub fn random_in(a: i64, b: i64, stream: &mut Stream) -> Result<i64> {
    UniformInt::<i64>::sample_single_inclusive(a, b, stream).map_err(|_| empty_range(a, b))
}

#[cold]
fn empty_range(a: i64, b: i64) -> Error {
    bad_call("RandomIn", &[a.into(), b.into()], "the first end must not be above the second")
}

/// `Bernoulli(p)`: true with probability `p`.
#[inline]
pub fn bernoulli(p: f64, stream: &mut Stream) -> Result<bool> {
    require!(is_probability(p), "Bernoulli", [p], "the probability must be from 0 to 1");
    Ok(stream.random::<f64>() < p)
}

/// `Poisson(mean)`. The mean is at most 1e15, below which reals hold every integer.
pub fn poisson(mean: f64, stream: &mut Stream) -> Result<i64> {
    require!((0.0..=1e15).contains(&mean), "Poisson", [mean], "the mean must be from 0 to 1e15");
    if mean == 0.0 { Ok(0) } else { Ok(scaled_draw(Poisson::new(mean), 1.0, stream)? as i64) }
}

/// `Binomial(n, p)`: the successes in `n` trials.
pub fn binomial(n: i64, p: f64, stream: &mut Stream) -> Result<i64> {
    let rule = "n must be at least 0, and the probability from 0 to 1";
    require!(n >= 0 && is_probability(p), "Binomial", [n, p], rule);
    if p < 1e-9 {
        // The sampler loses such a p when it computes 1 - p. Poisson's law is within p of exact.
        return Ok(poisson(n as f64 * p, stream)?.min(n));
    }
    let distribution = Binomial::new(n as u64, p).map_err(|error| Error::new(error.to_string()))?;
    Ok(stream.sample(distribution) as i64)
}

/// `Geometric(p)`: the failures before the first success.
pub fn geometric(p: f64, stream: &mut Stream) -> Result<i64> {
    require!(
        p > 0.0 && p <= 1.0,
        "Geometric",
        [p],
        "the probability must be above 0 and at most 1"
    );
    // A cut exponential needs no set-up, and stays exact for a tiny p.
    math::truncate(stream.sample::<f64, _>(Exp1) / -libm::log1p(-p))
        .map_err(|_| bad_call("Geometric", &[p.into()], "the count would overflow an integer"))
}

/// A number that `Discrete` can take.
pub trait Weight {
    /// Its value.
    fn real(&self) -> f64;
}

impl Weight for f64 {
    #[inline]
    fn real(&self) -> f64 {
        *self
    }
}

impl Weight for i64 {
    #[inline]
    fn real(&self) -> f64 {
        *self as f64
    }
}

/// `Discrete(weights)` of a list: an index, with a probability proportional to its weight.
pub fn discrete(weights: &List<impl Weight>, stream: &mut Stream) -> Result<i64> {
    weighted_index(weights.iter().map(Weight::real), 0, stream)
}

/// `Discrete(weights)` of an array: one of the array's own indices.
pub fn discrete_array(weights: &Array<impl Weight>, stream: &mut Stream) -> Result<i64> {
    weighted_index(weights.iter().map(Weight::real), weights.bounds()[0].0, stream)
}

/// Scans twice instead of building a table, as the weights may differ at every call.
fn weighted_index(
    weights: impl Iterator<Item = f64> + Clone,
    first_index: i64,
    stream: &mut Stream,
) -> Result<i64> {
    let weights = weights.zip(0..).map(|(weight, at)| (weight, first_index.saturating_add(at)));
    let mut total = 0.0;
    for (weight, index) in weights.clone() {
        if weight < 0.0 || !weight.is_finite() {
            return Err(bad_weight(weight, index));
        }
        total += weight;
    }
    if total == 0.0 || total.is_infinite() {
        return Err(bad_total(total));
    }

    let mut remaining = total * stream.random::<f64>();
    let mut chosen = first_index;
    // If rounding leaves a remainder, the last index that has any weight is chosen.
    for (weight, index) in weights.filter(|&(weight, _)| weight > 0.0) {
        chosen = index;
        remaining -= weight;
        if remaining < 0.0 {
            break;
        }
    }
    Ok(chosen)
}

#[cold]
fn bad_weight(weight: f64, index: i64) -> Error {
    let weight = shown(&weight);
    Error::new(format!(
        "Discrete needs finite weights of at least 0, but the one at index {index} is {weight}"
    ))
}

#[cold]
fn bad_total(total: f64) -> Error {
    let total = shown(&total);
    Error::new(format!("Discrete needs weights with a finite sum above 0, but theirs is {total}"))
}
