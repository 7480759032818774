//! Draws curves with their intervals.

use super::axis::Axis;
use super::results::Estimate;
use crate::pictures::markup::{Markup, markup};
use poloto::build::{self, PlotIterator};
use poloto::ticks::TickDistribution;

/// Told apart by most colour-blind readers. No chart has more curves than this.
pub const COLOURS: [&str; 8] =
    ["#0b63b6", "#d55e00", "#009e73", "#b5499a", "#b88a00", "#3aa5dc", "#5b3fa8", "#59636e"];
const WIDTH: f64 = 440.0;
const PLOT_HEIGHT: f64 = 220.0;
/// The fixed margins that poloto leaves around a plot, which the view box crops.
const MARGIN: [f64; 2] = [150.0, 100.0];
const LETTER_WIDTH: f64 = 7.5;
/// With more marks than this, a line has no dots.
const MAX_DOTS: usize = 30;
/// Lifts the pen.
const GAP: (f64, f64) = (f64::NAN, f64::NAN);

#[derive(Clone, Copy)]
pub struct Mark {
    pub x: f64,
    pub y: Estimate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// A line with dots, in a band.
    Line,
    /// The same without dots.
    Level,
    /// Separate dots with whiskers.
    Dots,
}

pub struct Curve {
    /// For the legend, which leaves out a curve with none.
    pub name: String,
    pub style: Style,
    /// From left to right.
    pub marks: Vec<Mark>,
}

pub struct Chart {
    pub title: String,
    pub note: String,
    pub x_name: String,
    pub x: Axis,
    pub curves: Vec<Curve>,
}

/// Charts on one vertical scale, so that they can be compared. One with no values is left out.
pub fn draw(charts: &[Chart]) -> Markup {
    // The interval of a rare loss reaches just below zero, which is no reason for the axis to.
    let marks = charts.iter().flat_map(|chart| &chart.curves).flat_map(|curve| &curve.marks);
    let has_negatives = marks.filter_map(|mark| mark.y.mean).any(|mean| mean < 0.0);
    let values = || charts.iter().flat_map(Chart::values);
    let slight = if has_negatives { 0.0 } else { values().fold(0.0, f64::max) / 50.0 };
    let y = Axis::vertical(values().map(|it| if it < -slight { it } else { it.max(0.0) }));
    charts.iter().filter(|it| it.values().next().is_some()).map(|it| it.figure(&y)).collect()
}

/// poloto numbers the plots of a chart, and each curve is four of them.
pub fn style_sheet() -> Markup {
    let rules = COLOURS.iter().enumerate().map(|(curve, colour)| {
        let [band, whiskers, line, dots] = [0, 1, 2, 3].map(|layer| 4 * curve + layer);
        markup!(
            ".poloto{0} path{{fill:{4};fill-opacity:.16;stroke:none}}\
             .poloto{1} path{{stroke:{4};stroke-width:1.5}}.poloto{2} path{{stroke:{4};stroke-width:2}}\
             .poloto{3} path{{stroke:{4};stroke-width:7}}.key{5}::before{{background:{4}}}\n",
            band, whiskers, line, dots, colour, curve
        )
    });
    rules.collect()
}

impl Chart {
    fn values(&self) -> impl Iterator<Item = f64> {
        let marks = self.curves.iter().flat_map(|curve| &curve.marks);
        marks.flat_map(|mark| mark.y.mean.into_iter().chain(mark.y.ci95.into_iter().flatten()))
    }

    fn figure(&self, y: &Axis) -> Markup {
        let left = 18.0 + LETTER_WIDTH * y.longest_label() as f64;
        let width = WIDTH - left - 24.0;
        let longest = LETTER_WIDTH * self.x.longest_label() as f64;
        let is_slanted = longest > width / self.x.ticks.len() as f64
            && longest > 9.0 * LETTER_WIDTH
            || self.x.ticks.iter().map(|it| it.1.chars().count() + 1).sum::<usize>() > 50;
        let below = if is_slanted { 28.0 + longest * 0.48 } else { 26.0 };
        let baseline = MARGIN[1] + PLOT_HEIGHT;
        let labels = self.x.ticks.iter().map(|(value, label)| {
            let x = MARGIN[0] + width * self.x.place(*value);
            let turn = if is_slanted {
                r#"rotate(-35)" text-anchor="end"#
            } else {
                r#"" text-anchor="middle"#
            };
            let turn = Markup(turn.into());
            markup!(
                r#"<text transform="translate({} {}){}">{}</text>"#,
                x,
                baseline + 20.0,
                turn,
                label
            )
        });
        let keys = self.curves.iter().enumerate().filter(|(_, curve)| !curve.name.is_empty());
        let keys = keys.map(|(at, curve)| markup!(r#"<li class="key{}">{}</li>"#, at, curve.name));
        markup!(
            "<figure><figcaption>{0}</figcaption><ul class=\"legend\">{1}</ul>\
             <svg role=\"img\" aria-label=\"{0}\" viewBox=\"{2} {3} {4} {5}\">{6}{7}</svg>\
             <p class=\"axis\">{8}{9}</p><p class=\"note\">{10}</p></figure>\n",
            self.title,
            keys.collect::<Markup>(),
            MARGIN[0] - left,
            MARGIN[1] - 12.0,
            WIDTH,
            PLOT_HEIGHT + 12.0 + below,
            self.plot(y, width),
            labels.collect::<Markup>(),
            self.x_name,
            if self.x.is_logarithmic { " (logarithmic)" } else { "" },
            self.note,
        )
    }

    fn plot(&self, y: &Axis, width: f64) -> Markup {
        let mut plots = Vec::new();
        let dotted = self.curves.iter().filter(|it| it.style == Style::Dots).count() as f64;
        for (position, curve) in self.curves.iter().enumerate() {
            // Side by side, so that whiskers do not hide each other.
            let is_shifted = curve.style == Style::Dots && dotted > 1.0;
            let shift = if is_shifted {
                (position as f64 - (dotted - 1.0) / 2.0) * 0.6 / dotted.max(4.0)
            } else {
                0.0
            };
            let [band, whiskers, line, dots] =
                curve.layers(|x, value| (self.x.place(x + shift), y.place(value)));
            plots.extend([band, whiskers, line].map(|it| build::plot("").line(it.into_iter())));
            plots.push(build::plot("").scatter(dots.into_iter()));
        }
        let places = |axis: &Axis| Vec::from_iter(axis.ticks.iter().map(|it| axis.place(it.0)));
        let y_label = |place: &f64| {
            y.ticks.iter().find(|tick| y.place(tick.0) == *place).map_or("", |tick| &tick.1)
        };
        let svg = poloto::frame()
            .with_viewbox([width + 2.0 * MARGIN[0], PLOT_HEIGHT + 2.0 * MARGIN[1]])
            .with_tick_lines([false, true])
            .with_precision(1)
            .num_css_class(None)
            .build()
            .data(build::markers([0.0, 1.0], [0.0, 1.0]).chain(plots))
            .map_xticks(|_| TickDistribution::new(places(&self.x)).with_tick_fmt(|_| ""))
            .map_yticks(|_| TickDistribution::new(places(y)).with_tick_fmt(y_label))
            .build_and_label(("", "", ""))
            .headless()
            .render_string();
        // Each chart would repeat the same ids.
        Markup(
            svg.expect("writing to memory does not fail")
                .replace(" id=\"poloto_plot", " data-plot=\""),
        )
    }
}

impl Curve {
    /// The band, the whiskers, the line and the dots. A mark with no value breaks the line.
    fn layers(&self, place: impl Fn(f64, f64) -> (f64, f64)) -> [Vec<(f64, f64)>; 4] {
        let [mut band, mut whiskers, mut line, mut dots] = [const { Vec::new() }; 4];
        let is_joined = self.style != Style::Dots;
        for stretch in self.marks.split(|mark| mark.y.ci95.is_none()) {
            let end = |end: usize| {
                let place = &place;
                stretch.iter().filter_map(move |mark| Some(place(mark.x, mark.y.ci95?[end])))
            };
            if is_joined && stretch.len() > 1 {
                band.extend(end(0).chain(end(1).rev()).chain([GAP]));
            } else {
                whiskers.extend(end(0).zip(end(1)).flat_map(|(low, high)| [low, high, GAP]));
            }
        }
        for stretch in self.marks.split(|mark| mark.y.mean.is_none()) {
            let places = stretch.iter().filter_map(|mark| Some(place(mark.x, mark.y.mean?)));
            if is_joined && stretch.len() > 1 {
                line.extend(places.clone().chain([GAP]));
            }
            let is_sparse = self.style == Style::Line && self.marks.len() <= MAX_DOTS;
            if !is_joined || is_sparse || stretch.len() == 1 {
                dots.extend(places);
            }
        }
        [band, whiskers, line, dots]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_value_breaks_the_line() {
        let means = [Some(5.0), Some(6.0), None, Some(7.0)];
        let marks =
            (0..4).map(|x| Mark { x: x as f64, y: Estimate { mean: means[x], ci95: None } });
        let curve = Curve { name: String::new(), style: Style::Line, marks: marks.collect() };
        let [band, whiskers, mut line, dots] = curve.layers(|x, y| (x, y));
        line.retain(|it| !it.0.is_nan());
        assert!(band.is_empty() && whiskers.is_empty());
        assert_eq!(line, [(0.0, 5.0), (1.0, 6.0)]);
        assert_eq!(dots, [(0.0, 5.0), (1.0, 6.0), (3.0, 7.0)]);
    }
}
