//! Interval arithmetic, for the least that a delay can be.
//!
//! Rounding never reverses an order, so the same operations on the ends bound the model's result.

/// The least and the greatest that a number can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub(super) low: f64,
    pub(super) high: f64,
}

/// A number of the model.
pub trait Number {
    /// As tight as reals allow.
    fn bounds(&self) -> Bounds;
}

impl Number for f64 {
    fn bounds(&self) -> Bounds {
        Bounds::between(*self, *self)
    }
}

impl Number for i64 {
    fn bounds(&self) -> Bounds {
        (*self as f64).bounds().whole()
    }
}

impl Bounds {
    /// Of a number about which nothing is known.
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// With both ends included.
    pub fn between(low: f64, high: f64) -> Self {
        if low <= high { Self { low, high } } else { Self::ANY }
    }

    /// Of any one of these.
    pub fn of<'n, N: Number + 'n>(numbers: impl IntoIterator<Item = &'n N>) -> Self {
        numbers.into_iter().map(N::bounds).reduce(Self::or).unwrap_or(Self::ANY)
    }

    /// Of one or the other.
    pub fn or(self, other: Self) -> Self {
        Self::between(self.low.min(other.low), self.high.max(other.high))
    }

    /// Of this or anything above it.
    pub fn or_more(self) -> Self {
        Self::between(self.low, f64::INFINITY)
    }

    /// Of an integer, which reals follow exactly only so far.
    pub fn whole(self) -> Self {
        const EXACT: f64 = (1_u64 << 52) as f64;
        let low = if self.low < -EXACT { f64::NEG_INFINITY } else { self.low.min(EXACT) };
        Self::between(low, if self.high > EXACT { f64::INFINITY } else { self.high.max(-EXACT) })
    }

    /// Of `-a`.
    pub fn negated(self) -> Self {
        Self::between(-self.high, -self.low)
    }

    /// Of `a + b`.
    pub fn plus(self, other: Self) -> Self {
        Self::between(self.low + other.low, self.high + other.high)
    }

    /// Of `a - b`.
    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    /// Of `a * b`.
    pub fn times(self, other: Self) -> Self {
        self.corners(other, |a, b| a * b)
    }

    /// Of `a / b`.
    pub fn over(self, other: Self) -> Self {
        let has_one_sign = other.low > 0.0 || other.high < 0.0;
        if has_one_sign { self.corners(other, |a, b| a / b) } else { Self::ANY }
    }

    /// Of `a mod b`.
    pub fn remainder(self, other: Self) -> Self {
        if self.low == self.high && other.low == other.high {
            (self.low % other.low).bounds()
        } else if self.low >= 0.0 {
            Self::between(0.0, self.high)
        } else {
            Self::ANY
        }
    }

    /// Of `Min(a, b)`, which is the other if one is not a number.
    pub fn min(self, other: Self) -> Self {
        self.or(other)
    }

    /// Of `Max(a, b)`.
    pub fn max(self, other: Self) -> Self {
        Self::between(self.low.max(other.low), self.high.max(other.high))
    }

    /// An infinite end stands for large numbers, so with zero it gives zero and not NaN.
    fn corners(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let corners = [self.low, self.high]
            .map(|a| [other.low, other.high].map(|b| operation(a, b)))
            .map(|row| row.map(|corner| if corner.is_nan() { 0.0 } else { corner }));
        Self::of(corners.as_flattened())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_lies_within_its_bounds() {
        let numbers = [-1e300, -7.0, -0.1, 0.0, 0.3, 2.0, 1e300];
        let ends = || [f64::NEG_INFINITY].into_iter().chain(numbers).chain([f64::INFINITY]);
        let around = |value: f64| {
            let highs = move |low| ends().filter(move |&it| it >= value).map(move |it| (low, it));
            ends().filter(move |&low| low <= value).flat_map(highs)
        };
        type Row = (fn(Bounds, Bounds) -> Bounds, fn(f64, f64) -> f64);
        let operations: [Row; 7] = [
            (Bounds::plus, |a, b| a + b),
            (Bounds::minus, |a, b| a - b),
            (Bounds::times, |a, b| a * b),
            (Bounds::over, |a, b| a / b),
            (Bounds::remainder, |a, b| a % b),
            (Bounds::min, f64::min),
            (Bounds::max, f64::max),
        ];
        let cases = || numbers.into_iter().flat_map(|it| around(it).map(move |ends| (it, ends)));
        for ((a, x), (b, y)) in cases().flat_map(|a| cases().map(move |b| (a, b))) {
            for (bound, exact) in operations {
                let found = bound(Bounds::between(x.0, x.1), Bounds::between(y.0, y.1));
                assert!(!(exact(a, b) < found.low || exact(a, b) > found.high), "{x:?} {y:?}");
            }
        }
    }
}
