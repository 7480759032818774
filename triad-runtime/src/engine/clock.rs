//! Model time as a whole number of ticks.

use crate::text::to_str;
use crate::{Error, Line, Result};

/// The time of an event that is due past the last tick.
pub(crate) const NEVER: u64 = u64::MAX;
/// From this many ticks up, rounding changes a delay by at most 0.1%.
const FINE_FROM: u64 = 500;
/// Adding this to a smaller number leaves its nearest integer in the low bits.
const ROUNDER: f64 = (1_u64 << 52) as f64;

/// Converts between ticks and the model's unit of time.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    exponent: i32,
    /// Ten to the size of the exponent, which is exact where its inverse is not.
    power: f64,
}

impl Clock {
    /// A clock whose tick is ten to the power `exponent`.
    pub const fn new(exponent: i32) -> Self {
        Self { exponent, power: 10_u64.pow(exponent.unsigned_abs()) as f64 }
    }

    #[inline(always)]
    pub(crate) fn time(self, ticks: u64) -> f64 {
        // The signed conversion is one instruction, and the unsigned one five.
        let ticks = i64::try_from(ticks).map_or_else(|_| huge(ticks), |ticks| ticks as f64);
        if self.exponent <= 0 { ticks / self.power } else { ticks * self.power }
    }

    #[inline(always)]
    fn scaled(self, time: f64) -> f64 {
        if self.exponent <= 0 { time * self.power } else { time / self.power }
    }

    /// The ticks of a delay that needs no second look: positive, finely resolved and not huge.
    #[inline(always)]
    pub(crate) fn ordinary(self, delay: f64) -> Option<u64> {
        let ticks = (self.scaled(delay) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
        (ticks.wrapping_sub(FINE_FROM) < 1 << 51).then_some(ticks)
    }

    /// The nearest tick, or [`NEVER`]. `None` if that is negative or not a number.
    pub(crate) fn ticks(self, time: f64) -> Option<u64> {
        let rounded = self.scaled(time).round_ties_even();
        if rounded >= ROUNDER && self.exponent < 0 {
            // The product has lost its last digits, but those of its two parts are all there.
            let whole = (time as u64).saturating_mul(self.power as u64);
            return Some(whole.saturating_add(self.scaled(time.fract()).round_ties_even() as u64));
        }
        (rounded >= 0.0).then_some(rounded as u64)
    }

    fn advice(self, change: i32) -> String {
        let exponent = (self.exponent + change).clamp(-18, 9);
        format!("write `resolution 1e{exponent};` at top level, or use another unit of time")
    }

    pub(crate) fn overrun(self) -> Error {
        let last = to_str(&self.time(NEVER).floor());
        let resolution = self.exponent;
        Error::new(format!(
            "all that is left is due after time {last}, where a clock with resolution 1e{resolution} ends"
        ))
        .with_help(format!("give the run an end time with `until`, or {}", self.advice(3)))
    }
}

/// Counts the delays that rounding to ticks changed by more than 0.1%.
#[derive(Clone, Default)]
pub(crate) struct Rounding {
    coarse: u64,
    first: Option<(f64, Line)>,
}

crate::packed!(Rounding: coarse, first);

impl Rounding {
    /// Adds another worker's count. The delay that is blamed may then not be the first.
    pub fn absorb(&mut self, other: &Self) {
        (self.coarse, self.first) = (self.coarse + other.coarse, self.first.or(other.first));
    }

    /// Any delay in ticks. One that `travels` takes at least a tick if it is positive.
    #[cold]
    #[inline(never)]
    pub fn delay(
        &mut self,
        clock: Clock,
        now: u64,
        delay: f64,
        travels: bool,
        line: Line,
    ) -> Result<u64> {
        let Some(ticks) = clock.ticks(delay) else { return Err(bad_delay(delay).on_line(line)) };
        // What is left of subtracting two equal times is noise, not a delay.
        let noise = 4.0 * f64::EPSILON * clock.time(now).max(clock.time(1_000_000_000));
        if ticks >= FINE_FROM || ticks == 0 && delay <= noise {
            return Ok(ticks);
        }
        let (ticks, exact) = (ticks.max(travels.into()), clock.scaled(delay));
        if (ticks as f64 - exact).abs() > exact * 0.001 {
            self.coarse += 1;
            self.first.get_or_insert((delay, line));
        }
        Ok(ticks)
    }

    /// Fails if at least `least` delays, and one for each hundred events, were coarse.
    pub fn check(&self, clock: Clock, events: u64, least: u64) -> Result {
        match self.first {
            Some((delay, line)) if self.coarse >= least && self.coarse >= events.div_ceil(100) => {
                let (count, delay, exponent) = (self.coarse, to_str(&delay), clock.exponent);
                let message = format!(
                    "the clock's resolution of 1e{exponent} changed {count} delays by more than 0.1%, \
                     such as {delay} here"
                );
                Err(Error::new(message).with_help(clock.advice(-3)).on_line(line))
            }
            _ => Ok(()),
        }
    }
}

#[cold]
#[inline(never)]
fn huge(ticks: u64) -> f64 {
    ticks as f64
}

fn bad_delay(delay: f64) -> Error {
    if delay.is_nan() {
        return Error::new("the delay is not a number (NaN)");
    }
    Error::new(format!("the delay is negative: {}", to_str(&delay)))
}
