//! Weighted quantiles in bounded memory, whatever the order of the values.
//!
//! A value's bin is the leading bits of its size. The counts have 128 bits, because the ticks of
//! many nodes add up to more than 64.

use super::span::Span;

/// Leaves seven bits of the fraction, so the middle of a bin is within 0.4% of all of it.
const DROPPED_BITS: u32 = 45;

#[derive(Clone, Default)]
pub(super) struct Sketch {
    positive: Span<u128>,
    negative: Span<u128>,
    /// With the values that are too small to have all their digits.
    zeros: u128,
    has_fractions: bool,
}

crate::packed!(Sketch: positive, negative, zeros, has_fractions);

impl Sketch {
    pub fn add(&mut self, value: f64, weight: u64) {
        let key = (value.abs().to_bits() >> DROPPED_BITS) as usize;
        let bin = match value {
            _ if value >= f64::MIN_POSITIVE => self.positive.entry(key),
            _ if value <= -f64::MIN_POSITIVE => self.negative.entry(key),
            _ if value.is_nan() => return,
            _ => &mut self.zeros,
        };
        *bin += u128::from(weight);
        self.has_fractions |= value != value as i64 as f64;
    }

    pub fn merge(&mut self, other: &Self) {
        other.positive.iter().for_each(|(key, weight)| *self.positive.entry(key) += weight);
        other.negative.iter().for_each(|(key, weight)| *self.negative.entry(key) += weight);
        self.zeros += other.zeros;
        self.has_fractions |= other.has_fractions;
    }

    /// The least value that `percent` of the weight does not exceed, or NaN. The least and the
    /// greatest value are given as infinite, since the caller knows them exactly.
    pub fn percentile(&self, percent: u32) -> f64 {
        let middle = |key: usize| {
            f64::from_bits(
                ((2 * key as u64 + 1) << (DROPPED_BITS - 1)).min(f64::INFINITY.to_bits()),
            )
        };
        let mut bins = (self.negative.iter().rev().map(|(key, &weight)| (-middle(key), weight)))
            .chain([(0.0, self.zeros)])
            .chain(self.positive.iter().map(|(key, &weight)| (middle(key), weight)));
        let total: u128 = bins.clone().map(|bin| bin.1).sum();
        let (rank, mut seen) = ((total * u128::from(percent)).div_ceil(100), 0);
        let reaches = |bin: &(f64, u128)| {
            seen += bin.1;
            seen >= rank
        };
        match bins.find(reaches) {
            Some(_) if total == 0 => f64::NAN,
            Some(_) if rank == total => f64::INFINITY,
            Some(_) if rank == 1 => f64::NEG_INFINITY,
            // The bins of small whole numbers start at the number.
            Some((value, _)) if !self.has_fractions && value.abs() < 1e4 => value.trunc(),
            // Further digits mean nothing.
            Some((value, _)) => format!("{value:.3e}").parse().unwrap_or(value),
            None => f64::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_within_one_percent_at_any_sign_and_size() {
        let value = |it: i32| f64::from(it.signum()) * libm::pow(1.37, f64::from(it.abs() - 900));
        let mut sketch = Sketch::default();
        (0..2000).for_each(|it| sketch.add(value(it * 7 % 2000 - 999), 1));
        for percent in 1..100 {
            let (found, wanted) = (sketch.percentile(percent), value(percent as i32 * 20 - 1000));
            assert!((found - wanted).abs() <= wanted.abs() * 0.01, "{found} is not {wanted}");
        }
    }

    #[test]
    fn weights_may_add_up_past_64_bits() {
        let mut sketch = Sketch::default();
        (1..=100).for_each(|value| sketch.add(f64::from(value % 7), u64::MAX / 9));
        assert_eq!([50, 80, 99].map(|percent| sketch.percentile(percent)), [3.0, 5.0, 6.0]);
    }

    #[test]
    fn odd_values_are_survived() {
        let mut sketch = Sketch::default();
        assert!(sketch.percentile(50).is_nan());
        [f64::NAN, 5e-324, 0.0, f64::INFINITY].into_iter().for_each(|value| sketch.add(value, 1));
        assert_eq!([50, 99].map(|percent| sketch.percentile(percent)), [0.0, f64::INFINITY]);
    }
}
