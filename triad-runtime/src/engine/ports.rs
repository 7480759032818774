//! From a routine's poles and their indices to port numbers.

use crate::graph::{Direction, Pole};
use crate::{Error, Result};
use std::ops::Range;

/// What a pending message remembers of its arrival pole: `()` in a model without poles.
pub trait Port: Copy + Default + Send + 'static {
    /// Keeps the number, if there is room.
    fn new(number: u32) -> Self;
    /// The number, or 0.
    fn get(self) -> u32;
}

impl Port for () {
    #[inline(always)]
    fn new(_: u32) {}

    #[inline(always)]
    fn get(self) -> u32 {
        0
    }
}

impl Port for u32 {
    #[inline(always)]
    fn new(number: u32) -> u32 {
        number
    }

    #[inline(always)]
    fn get(self) -> u32 {
        self
    }
}

/// A single index as a range.
#[inline(always)]
pub fn one(index: i64) -> (i64, i64) {
    (index, index)
}

/// One of a routine's poles, with the ports of its elements.
#[derive(Debug)]
pub struct Ports {
    /// The pole as declared.
    pub pole: Pole,
    first: u32,
}

impl Ports {
    /// A pole whose elements are numbered from `first`.
    pub const fn new(
        name: &'static str,
        direction: Direction,
        bounds: &'static [(i64, i64)],
        first: u32,
    ) -> Self {
        Self { pole: Pole { name, bounds, direction }, first }
    }

    /// Every element.
    #[inline(always)]
    pub fn all(&self) -> Range<u32> {
        self.first
            ..self.first + self.pole.bounds.iter().map(|&it| length(it) as u32).product::<u32>()
    }

    /// The elements within a range in each dimension, row by row.
    #[inline(always)]
    pub fn select<const N: usize>(
        &self,
        ranges: [(i64, i64); N],
    ) -> Result<impl Iterator<Item = u32> + use<N>> {
        let first = self.first;
        let bounds = std::array::from_fn(|axis| self.pole.bounds[axis]);
        Ok(positions(self.pole.name, bounds, ranges)?.map(move |position| first + position as u32))
    }

    /// Whether [`select`](Self::select) would give `port`.
    #[inline(always)]
    pub fn selects<const N: usize>(&self, ranges: [(i64, i64); N], port: u32) -> Result<bool> {
        let bounds: [_; N] = std::array::from_fn(|axis| self.pole.bounds[axis]);
        check(self.pole.name, bounds, ranges)?;
        let mut rest = u64::from(port.wrapping_sub(self.first));
        let mut is_inside = self.all().contains(&port);
        for (bounds, (from, to)) in bounds.into_iter().zip(ranges).rev() {
            is_inside &= (from..=to).contains(&(bounds.0 + (rest % length(bounds)) as i64));
            rest /= length(bounds);
        }
        Ok(is_inside)
    }

    /// `polusIndex`, if `port` is one of these.
    #[inline(always)]
    pub fn first_index(&self, port: u32) -> Option<i64> {
        let (first, inner) = self.pole.bounds.split_first()?;
        let row: u64 = inner.iter().map(|&it| length(it)).product();
        self.all().contains(&port).then(|| first.0 + (u64::from(port - self.first) / row) as i64)
    }
}

#[inline(always)]
fn length((low, high): (i64, i64)) -> u64 {
    if high < low { 0 } else { high.abs_diff(low) + 1 }
}

#[inline(always)]
fn check<const N: usize>(name: &str, bounds: [(i64, i64); N], ranges: [(i64, i64); N]) -> Result {
    for ((low, high), (from, to)) in bounds.into_iter().zip(ranges) {
        if from <= to && (from < low || to > high) {
            return Err(out_of_range(name, if from < low { from } else { to }, low, high));
        }
    }
    Ok(())
}

/// Where the elements within `ranges` lie in an array with these `bounds`, row by row.
#[inline(always)]
pub(crate) fn positions<const N: usize>(
    name: &str,
    bounds: [(i64, i64); N],
    ranges: [(i64, i64); N],
) -> Result<impl Iterator<Item = usize> + use<N>> {
    check(name, bounds, ranges)?;
    Ok((0..ranges.into_iter().map(length).product()).map(move |mut rest: u64| {
        let (mut position, mut stride) = (0, 1);
        for axis in (1..N).rev() {
            let count = length(ranges[axis]);
            position += (ranges[axis].0.abs_diff(bounds[axis].0) + rest % count) * stride;
            (rest, stride) = (rest / count, stride * length(bounds[axis]));
        }
        (position + (ranges[0].0.abs_diff(bounds[0].0) + rest) * stride) as usize
    }))
}

#[cold]
fn out_of_range(name: &str, index: i64, low: i64, high: i64) -> Error {
    Error::new(format!("index {index} is out of range: `{name}` has indices {low}..{high}"))
}
