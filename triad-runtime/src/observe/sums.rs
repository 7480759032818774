//! Exact sums, which therefore do not depend on the order of their terms or on who added them.
//!
//! A real is a whole number times a power of two. The whole numbers and their squares are added up
//! in a bin for each power, and rounded once, when a figure is asked for.

use super::span::Span;
use num_bigint::{BigInt, BigUint, Sign};

const FRACTION_BITS: u32 = 52;
const LEADING_ONE: u64 = 1 << FRACTION_BITS;
/// The bin with key `k` counts in units of two to the power `k - BIAS`.
const BIAS: i64 = 1075;

/// Enough for the squares of 2^32 nodes' values, each held for 2^64 ticks.
#[derive(Clone, Copy, Debug, Default)]
struct Wide {
    low: u128,
    high: u128,
}

impl Wide {
    #[inline(always)]
    fn add(&mut self, low: u128, high: u128) {
        let carries;
        (self.low, carries) = self.low.overflowing_add(low);
        self.high += high;
        if carries {
            self.carry();
        }
    }

    #[inline(always)]
    fn add_product(&mut self, value: u128, weight: u64) {
        if weight == 1 {
            return self.add(value, 0);
        }
        let [low, high] = [value as u64, (value >> 64) as u64];
        let [low, high] = [low, high].map(|half| u128::from(half) * u128::from(weight));
        let middle = high + (low >> 64);
        self.add(middle << 64 | u128::from(low as u64), middle >> 64);
    }

    #[cold]
    fn carry(&mut self) {
        self.high += 1;
    }

    fn big(self) -> BigUint {
        if self.high == 0 { self.low.into() } else { (BigUint::from(self.high) << 128) + self.low }
    }
}

#[derive(Clone, Debug, Default)]
struct Bin {
    sum: Wide,
    squares: Wide,
}

impl Bin {
    #[inline(always)]
    fn add(&mut self, whole: u64, weight: u64) {
        let whole = u128::from(whole);
        self.sum.add(whole * u128::from(weight), 0);
        self.squares.add_product(whole * whole, weight);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sums {
    positive: Span<Bin>,
    negative: Span<Bin>,
    /// The weight is the sum of these two, of which the first is quicker to raise.
    count: u64,
    weight: u128,
    /// The sum of the values that are not finite.
    beyond: f64,
    min: f64,
    max: f64,
}

crate::packed!(Wide: low, high);
crate::packed!(Bin: sum, squares);
crate::packed!(Sums: positive, negative, count, weight, beyond, min, max);

impl Default for Sums {
    fn default() -> Self {
        let (positive, negative) = Default::default();
        let (min, max) = (f64::INFINITY, f64::NEG_INFINITY);
        Self { positive, negative, count: 0, weight: 0, beyond: 0.0, min, max }
    }
}

impl Sums {
    #[inline(always)]
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.accumulate(value, 1);
    }

    #[inline(always)]
    pub fn add_weighted(&mut self, value: f64, weight: u64) {
        self.weight += u128::from(weight);
        self.accumulate(value, weight);
    }

    #[inline(always)]
    fn accumulate(&mut self, value: f64, weight: u64) {
        self.widen(value, value);
        let bits = value.to_bits();
        // The sign, zero and infinity all give keys that no bin has.
        match self.positive.get_mut((bits >> FRACTION_BITS) as usize) {
            Some(bin) => bin.add((bits % LEADING_ONE) | LEADING_ONE, weight),
            None if value == 0.0 => {}
            None => self.accumulate_rare(value, weight),
        }
    }

    #[cold]
    #[inline(never)]
    fn accumulate_rare(&mut self, value: f64, weight: u64) {
        if !value.is_finite() {
            self.beyond += value;
            return;
        }
        let bits = value.abs().to_bits();
        let (key, whole) = match (bits >> FRACTION_BITS) as usize {
            0 => (1, bits),
            key => (key, (bits % LEADING_ONE) | LEADING_ONE),
        };
        let side = if value > 0.0 { &mut self.positive } else { &mut self.negative };
        side.entry(key).add(whole, weight);
    }

    #[inline(always)]
    fn widen(&mut self, min: f64, max: f64) {
        if min < self.min {
            self.min = min;
        }
        if max > self.max {
            self.max = max;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let sides = [(&mut self.positive, &other.positive), (&mut self.negative, &other.negative)];
        for (own, others) in sides {
            for (key, Bin { sum, squares }) in others.iter() {
                let bin = own.entry(key);
                bin.sum.add(sum.low, sum.high);
                bin.squares.add(squares.low, squares.high);
            }
        }
        self.weight += other.weight + u128::from(other.count);
        self.beyond += other.beyond;
        self.widen(other.min, other.max);
    }

    /// The nearest value between the least and the greatest that were added, or NaN.
    pub fn within_range(&self, value: f64) -> f64 {
        // Adding zero hides which of 0 and -0 came first.
        if self.min <= self.max { value.clamp(self.min, self.max) + 0.0 } else { f64::NAN }
    }

    pub fn moments(&self) -> Moments {
        let signed = (self.positive.iter().map(|bin| (Sign::Plus, bin)))
            .chain(self.negative.iter().map(|bin| (Sign::Minus, bin)))
            .filter(|(_, (_, bin))| bin.sum.low != 0 || bin.sum.high != 0);
        let lowest = signed.clone().map(|(_, (key, _))| key).min().unwrap_or(0);
        let (mut sum, mut squares) = (BigInt::ZERO, BigUint::ZERO);
        for (sign, (key, bin)) in signed {
            sum += BigInt::from_biguint(sign, bin.sum.big() << (key - lowest));
            squares += bin.squares.big() << (2 * (key - lowest));
        }
        let (weight, unit) = (self.weight + u128::from(self.count), lowest as i64 - BIAS);
        let signed_ratio = |divisor: u128| {
            let (digits, power) = ratio(sum.magnitude(), &divisor.into());
            let size = libm::scalbn(digits, (power + unit) as i32);
            if sum.sign() == Sign::Minus { -size } else { size }
        };
        let spread = squares * weight - sum.magnitude() * sum.magnitude();
        let sd = |divisor: u128| {
            let (digits, power) = ratio(&spread, &(BigUint::from(weight) * divisor));
            let root = (digits * f64::from(1 + (power & 1) as u8)).sqrt();
            libm::scalbn(root, ((power >> 1) + unit) as i32)
        };
        let is_finite = self.beyond == 0.0;
        let or_beyond = |value: f64| if is_finite { value } else { self.beyond };
        let if_finite = |value: f64| if is_finite { value } else { f64::NAN };
        Moments {
            weight: weight as f64,
            total: or_beyond(signed_ratio(1)),
            mean: or_beyond(signed_ratio(weight)),
            sample_sd: if_finite(sd(weight.saturating_sub(1))),
            weighted_sd: if_finite(sd(weight)),
        }
    }
}

/// A figure that does not exist is NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub weight: f64,
    pub total: f64,
    pub mean: f64,
    /// Of a sample whose values all have weight 1.
    pub sample_sd: f64,
    pub weighted_sd: f64,
}

/// A quotient as a correctly rounded real, and the power of two to multiply that by.
fn ratio(dividend: &BigUint, divisor: &BigUint) -> (f64, i64) {
    if divisor.bits() == 0 {
        return (f64::NAN, 0);
    }
    let power = dividend.bits() as i64 - divisor.bits() as i64 - 62;
    let (dividend, divisor) = (dividend << (-power).max(0), divisor << power.max(0));
    let quotient = &dividend / &divisor;
    let is_inexact = &quotient * divisor != dividend;
    let digits = quotient.iter_u64_digits().next().unwrap_or(0) | u64::from(is_inexact);
    (digits as f64, power)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums(values: impl IntoIterator<Item = f64>) -> Sums {
        let mut sums = Sums::default();
        values.into_iter().for_each(|value| sums.add(value));
        sums
    }

    fn weighted(values: impl IntoIterator<Item = (f64, u64)>) -> Moments {
        let mut sums = Sums::default();
        values.into_iter().for_each(|(value, weight)| sums.add_weighted(value, weight));
        sums.moments()
    }

    #[test]
    fn large_values_keep_a_small_spread() {
        // So many squares overflow their low half.
        let moments = sums((0..6_000_000).map(|it| 9e15 + f64::from(it % 2 * 2))).moments();
        assert_eq!((moments.mean, moments.weighted_sd), (9e15 + 1.0, 1.0));
    }

    #[test]
    fn an_outlying_first_value_spoils_nothing() {
        assert_eq!(sums([1e300, 0.25, 5e-324, -1e300, -0.25]).moments().total, 5e-324);
        assert_eq!(sums([1e300, -1e300]).moments().weighted_sd, 1e300);
        let held = weighted([(1e9 - 1.0, u64::MAX), (1e9 + 1.0, u64::MAX)]);
        assert_eq!((held.mean, held.weighted_sd), (1e9, 1.0));
    }

    #[test]
    fn a_constant_is_exact_and_nothing_has_no_figures() {
        let constant = weighted((1..100).map(|it| (0.1, it)));
        assert_eq!((constant.mean, constant.weighted_sd), (0.1, 0.0));
        let none = sums([]).moments();
        assert!([none.mean, none.sample_sd, none.weighted_sd].iter().all(|it| it.is_nan()));
        let endless = sums([1.0, f64::INFINITY]).moments();
        assert!(endless.mean == f64::INFINITY && endless.sample_sd.is_nan());
    }

    #[test]
    fn neither_order_nor_merging_changes_a_digit() {
        let value = |it: i32| libm::sin(f64::from(it)) * libm::pow(1.1, f64::from(it % 300));
        let mut merged = sums((0..5000).rev().filter(|it| it % 3 == 0).map(value));
        merged.merge(&sums((0..5000).filter(|it| it % 3 != 0).map(value)));
        let whole = sums((0..5000).map(value));
        assert_eq!(format!("{:?}", merged.moments()), format!("{:?}", whole.moments()));
    }
}
