//! Weighted quantiles in bounded memory.

use sketches_ddsketch::{Config, DDSketch};

/// Leaves room within 1% for rounding the answer.
const RELATIVE_ERROR: f64 = 0.004;
/// Larger values count as infinite, and those below the inverse as 0.
const LARGEST: f64 = 1e300;
/// Enough for that whole range, so that bins never merge. Only the range in use takes memory.
const MOST_BINS: u32 = 1 << 18;
/// The ticks of many nodes can add up to more than the sketch's 64-bit counts hold.
const MOST_WEIGHT: u128 = 1 << 63;
const COARSER_BY: u32 = 16;

#[derive(Clone)]
pub(super) struct Sketch {
    bins: DDSketch,
    /// In the sketch's counts, each of which stands for two to the power `scale`.
    weight: u64,
    scale: u32,
    /// Weight that has not yet made up a count.
    carried: u128,
    is_whole: bool,
}

impl Sketch {
    pub fn new() -> Self {
        Self { bins: empty_bins(), weight: 0, scale: 0, carried: 0, is_whole: true }
    }

    pub fn add(&mut self, value: f64, weight: u64) {
        if value.is_nan() {
            return;
        }
        self.is_whole &= value == value as i64 as f64;
        self.carried += u128::from(weight);
        if u128::from(self.weight) + (self.carried >> self.scale) > MOST_WEIGHT {
            self.coarsen();
        }
        let count = (self.carried >> self.scale) as u64;
        self.carried -= u128::from(count) << self.scale;
        self.weight += count;
        self.bins.add_with_count(value.clamp(-2.0 * LARGEST, 2.0 * LARGEST), count);
    }

    /// Counts in a larger unit. The library cannot scale its bins, so they are sampled.
    #[cold]
    fn coarsen(&mut self) {
        const SAMPLES: u32 = 1 << 14;
        let share = (self.weight >> COARSER_BY) / u64::from(SAMPLES);
        let fine = std::mem::replace(&mut self.bins, empty_bins());
        for sample in 0..SAMPLES {
            if let Ok(Some(value)) = fine.quantile((f64::from(sample) + 0.5) / f64::from(SAMPLES)) {
                self.bins.add_with_count(value, share);
            }
        }
        (self.weight, self.scale) = (share * u64::from(SAMPLES), self.scale + COARSER_BY);
    }

    /// The least value that `percent` of the weight does not exceed, or NaN.
    pub fn percentile(&self, percent: u32) -> f64 {
        let rank = (u128::from(self.weight) * u128::from(percent)).div_ceil(100) as f64;
        let position = ((rank - 0.5) / (self.weight as f64 - 1.0)).clamp(0.0, 1.0);
        match self.bins.quantile(position) {
            Ok(Some(value)) if value.abs() > LARGEST => value * f64::INFINITY,
            // The least and the greatest value are known exactly.
            Ok(Some(value)) if position == 0.0 || position == 1.0 => value,
            Ok(Some(value)) if self.is_whole && value.abs() < 1e4 => value.round(),
            // Further digits mean nothing, and depend on the platform's logarithm.
            Ok(Some(value)) => format!("{value:.3e}").parse().unwrap_or(value),
            _ => f64::NAN,
        }
    }
}

fn empty_bins() -> DDSketch {
    DDSketch::new(Config::new(RELATIVE_ERROR, MOST_BINS, 1.0 / LARGEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_within_one_percent_at_any_sign_and_size() {
        let value = |it: i32| f64::from(it.signum()) * libm::pow(1.37, f64::from(it.abs() - 900));
        let mut sketch = Sketch::new();
        (0..2000).for_each(|it| sketch.add(value(it * 7 % 2000 - 999), 1));
        for percent in 1..=100 {
            let (found, wanted) = (sketch.percentile(percent), value(percent as i32 * 20 - 1000));
            assert!((found - wanted).abs() <= wanted.abs() * 0.01, "{found} is not {wanted}");
        }
    }

    #[test]
    fn weights_may_add_up_past_64_bits() {
        let mut sketch = Sketch::new();
        (1..=100).for_each(|value| sketch.add(f64::from(value % 7), u64::MAX / 9));
        assert_eq!([50, 80, 99].map(|percent| sketch.percentile(percent)), [3.0, 5.0, 6.0]);
    }

    #[test]
    fn odd_values_are_survived() {
        let mut sketch = Sketch::new();
        assert!(sketch.percentile(50).is_nan());
        [f64::NAN, 5e-324, 0.0, f64::INFINITY].into_iter().for_each(|value| sketch.add(value, 1));
        assert_eq!([50, 99].map(|percent| sketch.percentile(percent)), [0.0, f64::INFINITY]);
    }
}
