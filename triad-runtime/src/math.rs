//! Arithmetic that reports its faults, and functions that give the same bits on every platform.

pub use libm::{
    acos, asin, atan, cos, exp, fmod as real_remainder, log as ln, log10 as log, pow, sin, tan,
};

use crate::value::shown;
use crate::{Error, Result};

/// The operators of `integer`. Overflow and division by zero are errors.
pub trait Integer: Sized {
    /// The model's `+`.
    fn plus(self, other: i64) -> Result<i64>;
    /// The model's `-`.
    fn minus(self, other: i64) -> Result<i64>;
    /// The model's `*`.
    fn times(self, other: i64) -> Result<i64>;
    /// The model's `div`, which rounds towards zero.
    fn quotient(self, other: i64) -> Result<i64>;
    /// The model's `mod`, which has the sign of `self`.
    fn remainder(self, other: i64) -> Result<i64>;
    /// The model's `^`. The exponent must not be negative.
    fn power(self, exponent: i64) -> Result<i64>;
    /// The model's unary `-`.
    fn negated(self) -> Result<i64>;
}

impl Integer for i64 {
    #[inline]
    fn plus(self, other: i64) -> Result<i64> {
        self.checked_add(other).ok_or_else(|| overflow(self, "+", other))
    }

    #[inline]
    fn minus(self, other: i64) -> Result<i64> {
        self.checked_sub(other).ok_or_else(|| overflow(self, "-", other))
    }

    #[inline]
    fn times(self, other: i64) -> Result<i64> {
        self.checked_mul(other).ok_or_else(|| overflow(self, "*", other))
    }

    #[inline]
    fn quotient(self, other: i64) -> Result<i64> {
        self.checked_div(other).ok_or_else(|| bad_division(self, "div", other))
    }

    #[inline]
    fn remainder(self, other: i64) -> Result<i64> {
        if other == 0 {
            Err(bad_division(self, "mod", other))
        } else {
            Ok(self.wrapping_rem(other))
        }
    }

    #[inline]
    fn power(self, exponent: i64) -> Result<i64> {
        if exponent < 0 {
            return Err(negative_exponent(self, exponent));
        }
        // Past 64 only 0, 1 and -1 do not overflow, and for them only the parity matters.
        let reduced = exponent.min(64 + exponent % 2) as u32;
        self.checked_pow(reduced).ok_or_else(|| overflow(self, "^", exponent))
    }

    #[inline]
    fn negated(self) -> Result<i64> {
        self.checked_neg().ok_or_else(|| overflow_in_call("-", self))
    }
}

#[cold]
fn too_large(expression: &str) -> Error {
    Error::new(format!("integer overflow: {expression} does not fit in 64 bits"))
}

#[cold]
fn overflow(left: i64, operator: &str, right: i64) -> Error {
    too_large(&format!("{left} {operator} {right}"))
}

#[cold]
fn overflow_in_call(function: &str, argument: i64) -> Error {
    too_large(&format!("{function}({argument})"))
}

#[cold]
fn bad_division(left: i64, operator: &str, right: i64) -> Error {
    match right {
        0 => Error::new(format!("division by zero in {left} {operator} 0")),
        _ => overflow(left, operator, right),
    }
}

#[cold]
fn negative_exponent(base: i64, exponent: i64) -> Error {
    Error::new(format!("an integer cannot have a negative exponent, as in {base} ^ {exponent}"))
        .with_help("make one side real, or use Pow")
}

#[cold]
fn no_integer(function: &str, argument: f64) -> Error {
    let call = format!("{function}({})", shown(&argument));
    if argument.is_nan() {
        Error::new(format!("{call} has no integer value"))
    } else {
        too_large(&call)
    }
}

/// `Sqrt`. IEEE 754 fixes its result, so the processor's instruction is portable.
#[inline]
pub fn sqrt(value: f64) -> f64 {
    value.sqrt()
}

/// `Abs` of a real.
#[inline]
pub fn abs_real(value: f64) -> f64 {
    value.abs()
}

/// `Abs` of an integer.
#[inline]
pub fn abs(value: i64) -> Result<i64> {
    value.checked_abs().ok_or_else(|| overflow_in_call("Abs", value))
}

/// `Sign`: -1, 0 or 1. NaN is an error.
#[inline]
pub fn sign(value: f64) -> Result<i64> {
    value.partial_cmp(&0.0).map(|order| order as i64).ok_or_else(|| no_integer("Sign", value))
}

/// Whether `value` is in the range of `integer`. Reals near its ends are whole, so no rounding
/// can take one out of it.
#[inline]
fn fits_integer(value: f64) -> bool {
    const END: f64 = -(i64::MIN as f64);
    (-END..END).contains(&value)
}

#[inline]
fn to_integer(function: &str, value: f64) -> Result<i64> {
    if fits_integer(value) { Ok(value as i64) } else { Err(no_integer(function, value)) }
}

/// `Round`: the nearest integer, and the even one from half-way.
#[inline]
pub fn round(value: f64) -> Result<i64> {
    to_integer("Round", value.round_ties_even())
}

/// `Floor`.
#[inline]
pub fn floor(value: f64) -> Result<i64> {
    to_integer("Floor", value).map(|cut| cut - i64::from(cut as f64 > value))
}

/// `Ceil`.
#[inline]
pub fn ceil(value: f64) -> Result<i64> {
    to_integer("Ceil", value).map(|cut| cut + i64::from((cut as f64) < value))
}

/// The cast `(integer)`, which cuts towards zero.
#[inline]
pub fn truncate(value: f64) -> Result<i64> {
    to_integer("(integer)", value)
}

/// `Min` of reals, which is NaN if either is.
#[inline]
pub fn min_real(a: f64, b: f64) -> f64 {
    if a <= b || a.is_nan() { a } else { b }
}

/// `Max` of reals, which is NaN if either is.
#[inline]
pub fn max_real(a: f64, b: f64) -> f64 {
    if a >= b || a.is_nan() { a } else { b }
}

/// The cast `(char)` of a code point.
#[inline]
pub fn to_char(code: i64) -> Result<char> {
    u32::try_from(code).ok().and_then(char::from_u32).ok_or_else(|| no_character(code))
}

#[cold]
fn no_character(code: i64) -> Error {
    Error::new(format!("{code} is not the code of a Unicode character"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_overflow_is_named() {
        let (min, max) = (i64::MIN, i64::MAX);
        let operators = [max.plus(1), min.minus(1), max.times(2), min.quotient(-1), 2.power(max)];
        let functions = [min.negated(), abs(min), round(1e19), truncate(max as f64)];
        for result in operators.into_iter().chain(functions) {
            assert!(result.unwrap_err().message().contains("overflow"));
        }
    }

    #[test]
    fn division_rounds_towards_zero() {
        assert_eq!(
            [(-7).quotient(2), (-7).remainder(3), i64::MIN.remainder(-1)],
            [-3, -1, 0].map(Ok)
        );
        assert_eq!(real_remainder(-7.5, 2.0), -1.5);
        assert_eq!(7.remainder(0).unwrap_err().message(), "division by zero in 7 mod 0");
    }

    #[test]
    fn small_bases_take_any_exponent() {
        let powers = [(-1).power(i64::MAX), (-1).power(1 << 40), 0.power(0), (-2).power(63)];
        assert_eq!(powers, [-1, 1, 1, i64::MIN].map(Ok));
        assert!(2.power(-1).unwrap_err().message().contains("2 ^ -1"));
    }

    #[test]
    fn reals_become_integers() {
        assert_eq!([round(2.5), round(3.5), truncate(-2.7), sign(-0.0)], [2, 4, -2, 0].map(Ok));
        assert_eq!([floor(-2.1), floor(2.0), ceil(-2.9), ceil(2.1)], [-3, 2, -2, 3].map(Ok));
        assert_eq!(floor(i64::MIN as f64), Ok(i64::MIN));
        assert!(ceil(f64::NAN).is_err() && sign(f64::NAN).is_err() && to_char(0xD800).is_err());
    }

    #[test]
    fn nan_passes_through_min_and_max() {
        for pick in [min_real, max_real] {
            assert!(pick(f64::NAN, 1.0).is_nan() && pick(1.0, f64::NAN).is_nan());
        }
        assert_eq!((min_real(1.0, 2.0), max_real(1.0, 2.0), log(1000.0)), (1.0, 2.0, 3.0));
    }
}
