//! Distributions of reals.

use rand::RngExt;
use rand_distr::{Beta, Distribution, Exp1, Gamma, Pareto, StandardNormal, Triangular, Weibull};

use super::{Stream, require};
use crate::{Error, Result};

const SHAPE_AND_SCALE: &str = "the shape must be above 0, the scale at least 0, and both finite";

#[inline]
fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}

#[inline]
fn is_scale(value: f64) -> bool {
    value >= 0.0 && value.is_finite()
}

/// Draws from a distribution whose parameters have been checked, and multiplies by `scale`.
#[inline]
pub(super) fn scaled_draw(
    distribution: std::result::Result<impl Distribution<f64>, impl ToString>,
    scale: f64,
    stream: &mut Stream,
) -> Result<f64> {
    let draw = distribution.map_err(|error| Error::new(error.to_string()))?.sample(stream);
    // A heavy tail can reach Infinity, which times 0 would be NaN.
    Ok(if scale == 0.0 { 0.0 } else { draw * scale })
}

/// `RandomReal()`: at least 0 and below 1.
#[inline]
pub fn random_real(stream: &mut Stream) -> Result<f64> {
    Ok(stream.random())
}

#[inline]
fn between(function: &str, a: f64, b: f64, stream: &mut Stream) -> Result<f64> {
    require!(
        is_scale(b - a),
        function,
        [a, b],
        "the ends must be in order, a finite distance apart"
    );
    Ok(a + (b - a) * stream.random::<f64>())
}

/// `RandomRealIn(a, b)`.
#[inline]
pub fn random_real_in(a: f64, b: f64, stream: &mut Stream) -> Result<f64> {
    between("RandomRealIn", a, b, stream)
}

/// `Uniform(a, b)`.
#[inline]
pub fn uniform(a: f64, b: f64, stream: &mut Stream) -> Result<f64> {
    between("Uniform", a, b, stream)
}

/// `Exponential(mean)`. An infinite mean, which is a rate of 0, gives `Infinity`.
#[inline(always)]
pub fn exponential(mean: f64, stream: &mut Stream) -> Result<f64> {
    require!(mean >= 0.0, "Exponential", [mean], "the mean must be at least 0");
    Ok(mean * Distribution::<f64>::sample(&Exp1, stream))
}

#[inline]
fn gaussian(function: &str, mean: f64, sd: f64, stream: &mut Stream) -> Result<f64> {
    let rule = "the standard deviation must be at least 0, and both parameters finite";
    require!(mean.is_finite() && is_scale(sd), function, [mean, sd], rule);
    Ok(mean + sd * Distribution::<f64>::sample(&StandardNormal, stream))
}

/// `Normal(mean, sd)`.
#[inline]
pub fn normal(mean: f64, sd: f64, stream: &mut Stream) -> Result<f64> {
    gaussian("Normal", mean, sd, stream)
}

/// `LogNormal(mu, sigma)`, whose logarithm is `Normal(mu, sigma)`.
#[inline]
pub fn log_normal(mu: f64, sigma: f64, stream: &mut Stream) -> Result<f64> {
    gaussian("LogNormal", mu, sigma, stream).map(libm::exp)
}

/// `Erlang(k, mean)`: the sum of `k` exponential phases, which together have that mean.
pub fn erlang(k: i64, mean: f64, stream: &mut Stream) -> Result<f64> {
    let rule = "k must be at least 1, and the mean finite and at least 0";
    require!(k >= 1 && is_scale(mean), "Erlang", [k, mean], rule);
    gamma(k as f64, mean / k as f64, stream)
}

/// `Gamma(shape, scale)`.
pub fn gamma(shape: f64, scale: f64, stream: &mut Stream) -> Result<f64> {
    require!(is_positive(shape) && is_scale(scale), "Gamma", [shape, scale], SHAPE_AND_SCALE);
    scaled_draw(Gamma::new(shape, 1.0), scale, stream)
}

/// `Weibull(shape, scale)`.
pub fn weibull(shape: f64, scale: f64, stream: &mut Stream) -> Result<f64> {
    require!(is_positive(shape) && is_scale(scale), "Weibull", [shape, scale], SHAPE_AND_SCALE);
    scaled_draw(Weibull::new(1.0, shape), scale, stream)
}

/// `Pareto(minimum, shape)`.
pub fn pareto(minimum: f64, shape: f64, stream: &mut Stream) -> Result<f64> {
    let rule = "the minimum and the shape must be finite and above 0";
    require!(is_positive(minimum) && is_positive(shape), "Pareto", [minimum, shape], rule);
    scaled_draw(Pareto::new(1.0, shape), minimum, stream)
}

/// `Triangular(min, mode, max)`.
pub fn triangular(min: f64, mode: f64, max: f64, stream: &mut Stream) -> Result<f64> {
    let width = max - min;
    let rule = "it needs min <= mode <= max, a finite distance apart";
    require!(min <= mode && mode <= max && width.is_finite(), "Triangular", [min, mode, max], rule);
    // Drawn between 0 and 1, because the formula squares the width, which could overflow.
    let peak = if width > 0.0 { (mode - min) / width } else { 0.0 };
    Ok(min + scaled_draw(Triangular::new(0.0, 1.0, peak), width, stream)?)
}

/// `Beta(a, b)`.
pub fn beta(a: f64, b: f64, stream: &mut Stream) -> Result<f64> {
    // The sampler multiplies and divides the two, which must not overflow.
    let usable = 1e-100..=1e100;
    let rule = "both parameters must be above 0, from 1e-100 to 1e100";
    require!(usable.contains(&a) && usable.contains(&b), "Beta", [a, b], rule);
    scaled_draw(Beta::new(a, b), 1.0, stream)
}
