//! What an `observe` has found.

use super::Measure;
use crate::{Error, Result};
use std::fmt;
use std::ops::Deref;

/// What one `observe` has found. It has the methods of its [`Figures`], such as `mean`.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistic {
    /// Its name in the results.
    pub name: String,
    /// From the end of the warm-up to the end of the run.
    pub figures: Figures,
    /// With `every`, the same for each window.
    pub series: Option<Vec<Window>>,
}

/// One window of a time series. It has the methods of its [`Figures`].
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// When it starts. That instant belongs to the window before, if there is one.
    pub start: f64,
    /// When it ends.
    pub time: f64,
    /// Of this window alone.
    pub figures: Figures,
}

/// The numbers that describe some observations. One that does not exist, such as the mean of no
/// observations or the rate of a variable, is `None`.
#[derive(Clone, Copy)]
pub struct Figures {
    pub(super) measure: Measure,
    pub(super) has_quantiles: bool,
    /// In the order of [`Self::NAMES`], with NaN for none.
    pub(super) values: [f64; Self::NAMES.len()],
}

macro_rules! figures {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Option<f64> {
            self.get(stringify!($name))
        }
    )*};
}

impl Figures {
    /// Every figure that some kind of `observe` has, in the order of the results.
    pub const NAMES: [&str; 11] =
        ["count", "sum", "mean", "sd", "min", "max", "rate", "p50", "p90", "p95", "p99"];

    /// The kind of `observe`.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// Each figure that this kind has, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Option<f64>)> + use<> {
        let Self { measure, has_quantiles, values } = *self;
        let is_had = move |name: &str| match name {
            "count" => measure != Measure::OverTime,
            "sum" => matches!(measure, Measure::Assignments | Measure::AtEnd),
            "rate" => measure == Measure::Occurrences,
            "mean" | "sd" | "min" | "max" => measure != Measure::Occurrences,
            _ => has_quantiles,
        };
        let values = values.map(|value| (!value.is_nan()).then_some(value));
        Self::NAMES.into_iter().zip(values).filter(move |figure| is_had(figure.0))
    }

    /// A figure by name.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter().find(|figure| figure.0 == name)?.1
    }

    /// The number of observations, or of runs of the event. It is 0 for `over time`.
    pub fn count(&self) -> u64 {
        self.get("count").map_or(0, |count| count as u64)
    }

    figures! {
        /// The sum of the observations.
        sum,
        /// The mean.
        mean,
        /// The standard deviation: that of a sample, or for `over time` the weighted one.
        sd,
        /// The least value.
        min,
        /// The greatest value.
        max,
        /// An event's runs in one unit of time.
        rate,
        /// The median, under `with quantiles`.
        p50,
        /// The 90th percentile, under `with quantiles`.
        p90,
        /// The 95th percentile, under `with quantiles`.
        p95,
        /// The 99th percentile, under `with quantiles`.
        p99
    }
}

impl PartialEq for Figures {
    fn eq(&self, other: &Self) -> bool {
        self.measure == other.measure && self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Statistic {
    pub(crate) fn find<'s>(all: &'s [Self], name: &str) -> Result<&'s Self> {
        let names = all.iter().map(|it| it.name.as_str());
        all.iter().find(|it| it.name == name).ok_or_else(|| no_statistic(name, names))
    }

    /// A figure by name, as `Result` reads it in a design: the error says why there is none.
    pub fn figure(&self, name: &str) -> Result<f64> {
        let statistic = &self.name;
        match self.iter().find(|figure| figure.0.eq_ignore_ascii_case(name)) {
            Some((_, Some(value))) => Ok(value),
            Some(_) => Err(Error::new(format!("`{statistic}` has no `{name}` in this run"))
                .with_help("it has too few observations, or one that is not a number")),
            None => {
                let names: Vec<_> = self.iter().map(|figure| figure.0).collect();
                let is_quantile = Figures::NAMES.contains(&name) && name.starts_with('p');
                let advice = if is_quantile { "; `with quantiles` adds percentiles" } else { "" };
                Err(Error::new(format!("`{statistic}` has no figure `{name}`"))
                    .with_help(format!("it has {}{advice}", names.join(", "))))
            }
        }
    }
}

pub(crate) fn no_statistic<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Error {
    let names: Vec<_> = known.take(20).map(|name| format!("`{name}`")).collect();
    let observed = if names.is_empty() { "nothing".into() } else { names.join(", ") };
    Error::new(format!("there is no statistic `{name}`"))
        .with_help(format!("the model observes {observed}"))
}

impl Deref for Statistic {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

impl Deref for Window {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

crate::packed!(Statistic: name, figures, series);
crate::packed!(Window: start, time, figures);
crate::packed!(Figures: measure, has_quantiles, values);
crate::packed!(enum Measure: Assignments(), OverTime(), AtEnd(), Occurrences());
