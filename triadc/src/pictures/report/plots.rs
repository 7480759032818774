//! Chooses the charts of one statistic.

use super::axis::Axis;
use super::chart::{self, COLOURS, Chart, Curve, Mark, Style};
use super::results::{Estimate, Point};
use super::series;
use super::sweep::{Parameter, group, spread};
use crate::pictures::markup::Markup;
use crate::pictures::number::grouped;

const QUANTILES: [&str; 4] = ["p50", "p90", "p95", "p99"];
/// The most charts of one kind, and the most marks on a curve.
const MAX_PANELS: usize = 6;
const MAX_MARKS: usize = 500;

pub struct Plots<'r> {
    pub statistic: &'r str,
    /// `mean` or `rate`.
    pub figure: &'r str,
    pub points: &'r [Point],
    /// The first is the horizontal axis, the second has a curve for each value, and the others
    /// have a chart for each combination.
    pub swept: &'r [&'r Parameter<'r>],
}

impl Plots<'_> {
    pub fn draw(&self) -> Markup {
        let kinds = match self.swept.split_first() {
            Some((x, others)) => [self.sweep(x, others), self.swept_quantiles(x, others)],
            None => [self.replications(), self.quantiles()].map(Vec::from_iter),
        };
        let kinds = kinds.into_iter().chain([self.time_series()]);
        kinds.map(|charts| chart::draw(&charts)).collect()
    }

    fn estimate(&self, point: usize, figure: &str) -> Estimate {
        let summary = self.points[point].summary.get(self.statistic);
        summary.and_then(|it| it.figure(figure)).unwrap_or_default()
    }

    fn curve(&self, name: &str, x: &Parameter, points: &[usize], figure: &str) -> Curve {
        let mark = |&point: &usize| {
            let choice = x.choices[point];
            let x = x.numbers.as_ref().map_or(choice as f64, |numbers| numbers[choice]);
            Mark { x, y: self.estimate(point, figure) }
        };
        let mut marks: Vec<_> = points.iter().map(mark).collect();
        marks.sort_by(|a, b| a.x.total_cmp(&b.x));
        let style = if x.numbers.is_some() { Style::Line } else { Style::Dots };
        Curve { name: name.into(), style, marks: spread(&marks, MAX_MARKS).copied().collect() }
    }

    /// A chart against `x` for each combination of `others`.
    fn panels(
        &self,
        what: &str,
        x: &Parameter,
        others: &[&Parameter],
        curves: impl Fn(&[usize]) -> (Vec<Curve>, String),
    ) -> Vec<Chart> {
        let axis = match &x.numbers {
            Some(numbers) => Axis::swept(numbers),
            None => Axis::categories(&Vec::from_iter(x.values.iter().map(String::as_str))),
        };
        let panels = group(0..self.points.len(), others);
        let charts = spread(&panels, MAX_PANELS).map(|(setting, points)| {
            let (curves, note) = curves(points);
            Chart {
                title: format!("{what} by {}{}", x.name, at(setting)),
                note: note
                    + &selection(MAX_PANELS, panels.len(), "such charts")
                    + &selection(MAX_MARKS, x.values.len(), "values"),
                x_name: x.name.into(),
                x: axis.clone(),
                curves,
            }
        });
        charts.collect()
    }

    fn sweep(&self, x: &Parameter, others: &[&Parameter]) -> Vec<Chart> {
        let (coloured, others) = others.split_at(others.len().min(1));
        self.panels(&self.heading(), x, others, |points| {
            let groups = group(points.iter().copied(), coloured);
            let curves = spread(&groups, COLOURS.len());
            let curves = curves.map(|(name, points)| self.curve(name, x, points, self.figure));
            (curves.collect(), selection(COLOURS.len(), groups.len(), "curves"))
        })
    }

    fn swept_quantiles(&self, x: &Parameter, others: &[&Parameter]) -> Vec<Chart> {
        self.panels("Quantiles", x, others, |points| {
            (QUANTILES.map(|name| self.curve(name, x, points, name)).into(), String::new())
        })
    }

    fn quantiles(&self) -> Option<Chart> {
        let marks = (0..).zip(QUANTILES);
        let marks = marks.map(|(x, name)| Mark { x: x.into(), y: self.estimate(0, name) });
        Some(Chart {
            title: "Quantiles".into(),
            note: String::new(),
            x_name: "percentile".into(),
            x: Axis::categories(&QUANTILES),
            curves: vec![Curve { name: String::new(), style: Style::Dots, marks: marks.collect() }],
        })
    }

    fn replications(&self) -> Option<Chart> {
        let runs: Vec<_> = self.points[0].summarised_runs().collect();
        let marks = spread(&runs, MAX_MARKS).map(|run| {
            let mean = run.statistics.get(self.statistic).and_then(|it| it.mean.or(it.rate));
            Mark { x: run.replication as f64, y: Estimate { mean, ci95: None } }
        });
        let marks: Vec<_> = marks.collect();
        let [first, .., last] = marks[..] else { return None };
        let level = [first.x, last.x].map(|x| Mark { x, y: self.estimate(0, self.figure) });
        Some(Chart {
            title: format!("{} in each replication", self.heading()),
            note: selection(MAX_MARKS, runs.len(), "replications"),
            x_name: "replication".into(),
            x: Axis::whole(marks.iter().map(|mark| mark.x)),
            curves: vec![
                Curve { name: "average".into(), style: Style::Level, marks: level.into() },
                Curve { name: "one replication".into(), style: Style::Dots, marks },
            ],
        })
    }

    /// A curve for each value of the first swept parameter, and a chart for each of the others.
    fn time_series(&self) -> Vec<Chart> {
        let (coloured, others) = self.swept.split_at(self.swept.len().min(1));
        let length = |point: usize| series::windows_per_mark(&self.points[point], self.statistic);
        let panels = group((0..self.points.len()).filter(|&it| length(it) > 0), others);
        let charts = spread(&panels, MAX_PANELS).map(|(setting, points)| {
            let groups = group(points.iter().copied(), coloured);
            let shown = || spread(&groups, COLOURS.len());
            let pooled = shown().map(|(_, points)| length(points[0])).fold(1, usize::max);
            let curves = shown().map(|(name, points)| {
                let marks = series::marks(&self.points[points[0]], self.statistic, pooled);
                Curve { name: name.clone(), style: Style::Line, marks }
            });
            let curves: Vec<_> = curves.collect();
            let pooling =
                (pooled > 1).then(|| format!("Every {pooled} windows are pooled into one."));
            Chart {
                title: format!("{} over time{}", self.heading(), at(setting)),
                note: selection(COLOURS.len(), groups.len(), "curves")
                    + &selection(MAX_PANELS, panels.len(), "such charts")
                    + &pooling.unwrap_or_default(),
                x_name: "model time at the end of the window".into(),
                x: Axis::horizontal(curves.iter().flat_map(|it| &it.marks).map(|mark| mark.x)),
                curves,
            }
        });
        charts.collect()
    }

    fn heading(&self) -> String {
        format!("{} of {}", if self.figure == "rate" { "Rate" } else { "Mean" }, self.statistic)
    }
}

/// Says so if only `most` of `all` are drawn.
fn selection(most: usize, all: usize, what: &str) -> String {
    let all_text = grouped(&all.to_string());
    if all > most { format!("Showing {most} of {all_text} {what}. ") } else { String::new() }
}

fn at(setting: &str) -> String {
    if setting.is_empty() { String::new() } else { format!(", at {setting}") }
}
