//! The figures of an `observe`, and the sums that they come from.

use crate::{Error, Result};

/// What one `observe` has found.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistic {
    /// Its name in the results.
    pub name: String,
    /// Each figure that its kind has, by name. One that does not exist, such as the mean of no
    /// observations, is `None`.
    pub figures: Vec<(&'static str, Option<f64>)>,
}

impl Statistic {
    pub(crate) fn find<'s>(all: &'s [Self], name: &str) -> Result<&'s Self> {
        all.iter().find(|it| it.name == name).ok_or_else(|| {
            let names: Vec<_> = all.iter().take(20).map(|it| format!("`{}`", it.name)).collect();
            let help = if all.is_empty() {
                "the model observes nothing".into()
            } else {
                format!("the model observes {}", names.join(", "))
            };
            Error::new(format!("there is no statistic `{name}`")).with_help(help)
        })
    }

    /// A figure by name, such as `mean`.
    pub fn figure(&self, name: &str) -> Result<f64> {
        let statistic = &self.name;
        match self.figures.iter().find(|figure| figure.0.eq_ignore_ascii_case(name)) {
            Some((_, Some(value))) => Ok(*value),
            Some(_) => {
                Err(Error::new(format!("`{statistic}` has too few observations for its `{name}`")))
            }
            None => {
                let names: Vec<_> = self.figures.iter().map(|figure| figure.0).collect();
                Err(Error::new(format!("`{statistic}` has no figure `{name}`"))
                    .with_help(format!("it has {}", names.join(", "))))
            }
        }
    }

    /// The number of observations, or of runs of the event.
    pub fn count(&self) -> u64 {
        self.figure("count").map_or(0, |count| count as u64)
    }

    /// The mean, if there is one.
    pub fn mean(&self) -> Option<f64> {
        self.figure("mean").ok()
    }
}

/// Weighted sums, taken from the first value so that a small spread of large values keeps its
/// digits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sums {
    pub count: u64,
    origin: f64,
    sum: f64,
    squares: f64,
    min: f64,
    max: f64,
}

impl Default for Sums {
    fn default() -> Self {
        Self {
            count: 0,
            origin: 0.0,
            sum: 0.0,
            squares: 0.0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
        }
    }
}

impl Sums {
    #[inline(always)]
    pub fn add(&mut self, value: f64, weight: f64) {
        if self.count == 0 && value.is_finite() {
            self.origin = value;
        }
        let offset = value - self.origin;
        self.count += 1;
        self.sum += offset * weight;
        self.squares += offset * offset * weight;
        self.min = if value < self.min { value } else { self.min };
        self.max = if value > self.max { value } else { self.max };
    }

    pub fn total(&self) -> f64 {
        self.origin * self.count as f64 + self.sum
    }

    /// The mean, sd, min and max, given the total weight and the divisor of the variance.
    pub fn figures(&self, weight: f64, freedom: f64) -> [(&'static str, Option<f64>); 4] {
        let known = |value: f64| (self.count > 0).then_some(value);
        let variance = (self.squares - self.sum * self.sum / weight) / freedom;
        let sd =
            known(if variance < 0.0 { 0.0 } else { variance.sqrt() }).filter(|_| freedom > 0.0);
        [
            ("mean", known(self.origin + self.sum / weight)),
            ("sd", sd),
            ("min", known(self.min)),
            ("max", known(self.max)),
        ]
    }
}
