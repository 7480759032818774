//! Running sums that keep their digits.

/// Weighted sums. Squares are taken about a recent mean, so that neither large values with a small
/// spread nor an outlying first value cancel them away.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sums {
    weight: f64,
    total: f64,
    /// What rounding has lost from `total`.
    residue: f64,
    centre: f64,
    /// The weight at which `centre` moves next. It doubles, so cancellation costs one bit at most.
    centred_until: f64,
    offsets: f64,
    squares: f64,
    min: f64,
    max: f64,
}

impl Default for Sums {
    fn default() -> Self {
        Self {
            weight: 0.0,
            total: 0.0,
            residue: 0.0,
            centre: 0.0,
            centred_until: 0.0,
            offsets: 0.0,
            squares: 0.0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
        }
    }
}

/// A figure that does not exist is NaN.
impl Sums {
    #[inline(always)]
    pub fn add(&mut self, value: f64, weight: f64) {
        if self.weight + weight > self.centred_until {
            self.recentre(value, weight);
        }
        self.weight += weight;
        // Knuth's two-sum.
        let (before, term) = (self.total, value * weight);
        self.total += term;
        let taken = self.total - before;
        self.residue += (before - (self.total - taken)) + (term - taken);

        let offset = value - self.centre;
        self.offsets += offset * weight;
        self.squares += offset * offset * weight;
        self.min = if value < self.min { value } else { self.min };
        self.max = if value > self.max { value } else { self.max };
    }

    /// Moves the centre to where the mean will be once `value` is added.
    #[cold]
    #[inline(never)]
    fn recentre(&mut self, value: f64, weight: f64) {
        let combined = self.weight + weight;
        self.centred_until = 2.0 * combined;
        if self.weight == 0.0 {
            self.centre = value;
            return;
        }
        let centre = self.centre + (self.offsets + (value - self.centre) * weight) / combined;
        let offset = self.offsets / self.weight - (centre - self.centre);
        self.squares = self.spread() + offset * offset * self.weight;
        (self.centre, self.offsets) = (centre, offset * self.weight);
    }

    /// The sum of squares about the mean.
    fn spread(&self) -> f64 {
        let spread = self.squares - self.offsets * (self.offsets / self.weight);
        if spread < 0.0 { 0.0 } else { spread }
    }

    pub fn weight(&self) -> f64 {
        self.weight
    }

    pub fn total(&self) -> f64 {
        if self.total.is_finite() { self.total + self.residue } else { self.total }
    }

    pub fn mean(&self) -> f64 {
        self.within_range(self.total() / self.weight)
    }

    /// Of a sample whose values all have weight 1.
    pub fn sample_sd(&self) -> f64 {
        if self.weight > 1.0 { (self.spread() / (self.weight - 1.0)).sqrt() } else { f64::NAN }
    }

    pub fn weighted_sd(&self) -> f64 {
        (self.spread() / self.weight).sqrt()
    }

    /// The nearest value between the least and the greatest that were added.
    pub fn within_range(&self, value: f64) -> f64 {
        if self.min <= self.max { value.clamp(self.min, self.max) } else { f64::NAN }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums(values: impl IntoIterator<Item = (f64, f64)>) -> Sums {
        let mut sums = Sums::default();
        values.into_iter().for_each(|(value, weight)| sums.add(value, weight));
        sums
    }

    fn assert_near(found: f64, wanted: f64) {
        assert!((found / wanted - 1.0).abs() < 1e-9, "{found} is not {wanted}");
    }

    #[test]
    fn large_values_keep_a_small_spread() {
        let sums = sums((0..1_000_000).map(|it| (1e15 + f64::from(it % 2), 1.0)));
        assert_eq!(sums.mean(), 1e15 + 0.5);
        assert_near(sums.weighted_sd(), 0.5);
    }

    #[test]
    fn an_outlying_first_value_spoils_nothing() {
        let small = std::iter::repeat_n((0.1, 1.0), 1_000_000);
        assert_near(
            sums([(1e17, 1.0)].into_iter().chain(small).chain([(-1e17, 1.0)])).total(),
            1e5,
        );

        let held = sums([(0.0, 1.0), (1e9 - 1.0, 5e17), (1e9 + 1.0, 5e17)]);
        assert_near(held.weighted_sd(), 2_f64.sqrt());
    }

    #[test]
    fn a_constant_is_exact_and_nothing_has_no_figures() {
        let constant = sums((1..100).map(|it| (0.1, f64::from(it))));
        assert_eq!((constant.mean(), constant.weighted_sd()), (0.1, 0.0));
        let none = sums([]);
        assert!([none.mean(), none.sample_sd(), none.weighted_sd()].iter().all(|it| it.is_nan()));
    }
}
