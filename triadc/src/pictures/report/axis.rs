//! Chooses an axis's range and ticks.

use crate::pictures::markup::shortened;
use crate::pictures::number::{at_most_to_place, brief, magnitude};

/// Beyond this, differences would overflow.
const LARGEST: f64 = 1e300;

#[derive(Clone)]
pub struct Axis {
    low: f64,
    high: f64,
    pub is_logarithmic: bool,
    /// At least two values, ascending, with their labels.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// From 0 at its start to 1 at its end.
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.log10() } else { value };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Starts at zero unless that would flatten the values.
    pub fn vertical(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        Self::linear(if low > 0.0 && low < high * 0.7 { 0.0 } else { low }, high, 6, 0.0)
    }

    pub fn horizontal(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let axis = Self::linear(low, high, 6, 0.0);
        if axis.longest_label() > 7 { Self::linear(low, high, 3, 0.0) } else { axis }
    }

    /// For values that are numbered, such as replications.
    pub fn whole(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        Self::linear(low, high, 10, 1.0)
    }

    /// Logarithmic if the values were chosen by multiplying, as in 1, 10, 100.
    pub fn swept(values: &[f64]) -> Self {
        let mut sorted: Vec<_> = values.iter().map(|it| it.clamp(-LARGEST, LARGEST)).collect();
        sorted.sort_by(f64::total_cmp);
        let (low, high) = extent(values.iter().copied());
        let median = sorted[(sorted.len() - 1) / 2];
        let is_logarithmic =
            sorted.len() > 2 && low > 0.0 && high >= 30.0 * low && median < high / 5.0;
        let mut axis = Self::horizontal(values.iter().copied());
        if is_logarithmic {
            let powers = low.log10().floor() as i32..=high.log10().ceil() as i32;
            let step = powers.clone().count().div_ceil(6);
            axis.ticks = powers.step_by(step).map(ten_to).map(|it| (it, brief(it))).collect();
            (axis.low, axis.high) = (axis.ticks[0].0.log10().max(-324.0), high.log10().ceil());
            axis.is_logarithmic = true;
        }
        // A few values are their own best ticks, if their labels have room.
        let own = sorted.iter().map(|&it| (it, brief(it))).collect();
        let (low, high) = if is_logarithmic { (low.log10(), high.log10()) } else { (low, high) };
        let margin = (high - low) * 0.04;
        let own = Self { low: low - margin, high: high + margin, is_logarithmic, ticks: own };
        let has_room = |pair: &[(f64, String)]| {
            let letters = (pair[0].1.chars().count() + pair[1].1.chars().count()) as f64 / 2.0;
            pair[0].1 != pair[1].1
                && own.place(pair[1].0) - own.place(pair[0].0) > (letters + 1.5) * 0.022
        };
        if own.ticks.windows(2).all(has_room) { own } else { axis }
    }

    /// Two names or more, at 0, 1, 2 and so on. Of many, only some are written.
    pub fn categories(names: &[&str]) -> Self {
        let step = names.len().div_ceil(12);
        let ticks = names.iter().enumerate().step_by(step);
        let ticks = ticks.map(|(at, name)| (at as f64, shortened(name, 20))).collect();
        Self { low: -0.5, high: names.len() as f64 - 0.5, is_logarithmic: false, ticks }
    }

    /// In characters.
    pub fn longest_label(&self) -> usize {
        self.ticks.iter().map(|tick| tick.1.chars().count()).max().unwrap_or(0)
    }

    /// Round steps, at most about `steps` of them, that cover the range.
    fn linear(low: f64, high: f64, steps: u8, least_step: f64) -> Self {
        let size = low.abs().max(high.abs());
        let (low, high) = match size {
            _ if high - low > (size * 1e-13).max(1e-290) => (low, high),
            ..1e-280 => (0.0, 1.0),
            _ => (low - size / 2.0, high + size / 2.0),
        };
        let rough = ((high - low) / f64::from(steps)).max(least_step);
        let place = magnitude(rough);
        let factor = [1, 2, 5].into_iter().find(|&it| f64::from(it) * ten_to(place) >= rough);
        let factor = i64::from(factor.unwrap_or(10));
        let step = factor as f64 * ten_to(place);
        let first = (low / step + 1e-9).floor() as i64;
        let last = ((high / step - 1e-9).ceil() as i64).max(first + 1);
        let ticks = (first..=last).map(|it| decimal(it * factor, place));
        let ticks: Vec<_> = ticks.map(|it| (it, at_most_to_place(it, place))).collect();
        Self { low: ticks[0].0, high: ticks[ticks.len() - 1].0, is_logarithmic: false, ticks }
    }
}

/// The double nearest to the decimal, which multiplying would miss.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().expect("this is a number")
}

fn ten_to(power: i32) -> f64 {
    decimal(1, power)
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values = values.map(|it| it.clamp(-LARGEST, LARGEST)).map(|it| (it, it));
    values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(labels(Axis::vertical([0.12, 0.58].into_iter())), "0 0.1 0.2 0.3 0.4 0.5 0.6");
        assert_eq!(
            labels(Axis::horizontal([9000.0011, 9000.0029].into_iter())),
            "9000.001 9000.002 9000.003"
        );
        assert_eq!(labels(Axis::swept(&[0.9, 0.5, 0.7])), "0.5 0.7 0.9");
        assert!(Axis::swept(&[1.0, 10.0, 100.0]).is_logarithmic);
        assert!(!Axis::swept(&[1.0, 50.0, 100.0]).is_logarithmic);
    }
}
