//! What an experiment has found, and its averages over the replications.

use crate::observe::{Moments, Sums, no_statistic};
use crate::text::to_str;
use crate::{Measure, NoType, Result, Run, Stop};
use std::collections::HashMap;
use std::ops::Deref;

/// What an experiment has found.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// The name of the model or design.
    pub model: &'static str,
    /// The seed of all the runs.
    pub seed: u64,
    /// The time at which their statistics start.
    pub warmup: f64,
    /// Whether an interrupt cut some runs short, or kept them from starting.
    pub is_partial: bool,
    /// In the order that they were given.
    pub points: Vec<Point>,
    /// What the runs printed, under [`Output::Capture`](crate::Output).
    pub output: String,
}

impl Results {
    /// Every run of every point.
    pub fn runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.points.iter().flat_map(|point| &point.runs)
    }

    /// The positions of the parameters that differ between points.
    pub(crate) fn swept(&self) -> Vec<usize> {
        let text = |point: &Point, position: usize| to_str(&point.parameters[position].1);
        let Some((first, others)) = self.points.split_first() else { return Vec::new() };
        let differs = |&at: &usize| others.iter().any(|other| text(other, at) != text(first, at));
        (0..first.parameters.len()).filter(differs).collect()
    }
}

/// The runs at one setting of the parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// Every parameter by name. One that is not a scalar is given as text.
    pub parameters: Vec<(&'static str, NoType)>,
    /// In the order of the replications. For a design, each is its last `simulate`.
    pub runs: Vec<Run>,
}

impl Point {
    /// The runs that summaries cover: the complete ones, or if there are none, the interrupted.
    pub fn summarised_runs(&self) -> impl Iterator<Item = &Run> {
        let is_complete = |run: &Run| run.stop != Stop::Interrupted;
        let has_complete = self.runs.iter().any(is_complete);
        self.runs.iter().filter(move |run| is_complete(run) == has_complete)
    }

    /// Each statistic averaged over the replications.
    pub fn summaries(&self) -> Vec<Summary> {
        let (mut gathered, mut positions) = (Vec::new(), HashMap::new());
        for statistic in self.summarised_runs().flat_map(|run| &run.statistics) {
            let position = *positions.entry(&statistic.name).or_insert_with(|| {
                let figures = statistic.iter().map(|it| (it.0, Sums::default()));
                gathered.push((statistic, figures.collect::<Vec<_>>()));
                gathered.len() - 1
            });
            for (name, sums) in &mut gathered[position].1 {
                if let Some(value) = statistic.get(name) {
                    sums.add(value);
                }
            }
        }
        let summaries = gathered.into_iter().map(|(first, figures)| {
            let figures = figures.iter().map(|(name, sums)| (*name, Estimate(sums.moments())));
            Summary {
                name: first.name.clone(),
                measure: first.measure(),
                figures: figures.collect(),
            }
        });
        summaries.collect()
    }

    /// One statistic averaged over the replications.
    pub fn summary(&self, name: &str) -> Result<Summary> {
        let all = self.summaries();
        let found = all.iter().find(|it| it.name == name).cloned();
        found.ok_or_else(|| no_statistic(name, all.iter().map(|it| it.name.as_str())))
    }
}

/// A statistic over the replications. It has the methods of the [`Estimate`] of its main figure.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Its name in the results.
    pub name: String,
    measure: Measure,
    figures: Vec<(&'static str, Estimate)>,
}

impl Summary {
    /// The name of its main figure: `rate` for an event, and otherwise `mean`.
    pub fn main_figure(&self) -> &'static str {
        if self.measure == Measure::Occurrences { "rate" } else { "mean" }
    }

    /// Each figure that it has, by name.
    pub fn figures(&self) -> &[(&'static str, Estimate)] {
        &self.figures
    }

    /// A figure by name, such as `max` or `p99`.
    pub fn figure(&self, name: &str) -> Option<&Estimate> {
        self.figures.iter().find(|figure| figure.0 == name).map(|figure| &figure.1)
    }
}

impl Deref for Summary {
    type Target = Estimate;

    fn deref(&self) -> &Estimate {
        self.figure(self.main_figure()).expect("every kind of statistic has its main figure")
    }
}

/// One figure over the replications in which it exists.
#[derive(Clone, Copy)]
pub struct Estimate(Moments);

impl Estimate {
    /// How many those are.
    pub fn replications(&self) -> u64 {
        self.0.weight as u64
    }

    /// Their average.
    pub fn mean(&self) -> Option<f64> {
        Some(self.0.mean).filter(|mean| !mean.is_nan())
    }

    /// Half the width of Student's 95% interval, which takes two replications.
    pub fn half_width(&self) -> Option<f64> {
        let count = self.0.weight;
        let width = distrs::StudentsT::ppf(0.975, count - 1.0) * self.0.sample_sd / count.sqrt();
        Some(width).filter(|width| width.is_finite())
    }

    /// The ends of that interval.
    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.mean().zip(self.half_width()).map(|(mean, half)| [mean - half, mean + half])
    }
}

impl std::fmt::Debug for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Estimate").field("mean", &self.mean()).field("ci95", &self.ci95()).finish()
    }
}
