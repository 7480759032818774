//! Handing arrays of watched objects from a `simulate` to a condition, and on to its procedures.

use super::Tap;
use crate::engine::positions;
use crate::{Array, Error, Result};

/// The one object that a header wants.
pub fn only_tap(taps: Array<Tap>) -> Result<Tap> {
    match taps.as_slice() {
        [tap] => Ok(*tap),
        several => Err(wrong_count(1, several.len())),
    }
}

/// The objects that were passed, in the shape that a header declares.
pub fn shape_taps<const N: usize>(
    taps: &Array<Tap>,
    shape: Array<Tap, N>,
) -> Result<Array<Tap, N>> {
    if taps.len() != shape.len() {
        return Err(wrong_count(shape.len(), taps.len()));
    }
    let mut taps = taps.iter().copied();
    shape.try_map(|_| Ok(taps.next().unwrap_or_default()))
}

fn wrong_count(wanted: usize, given: usize) -> Error {
    Error::new(format!("the number of objects passed is {given}, but the header declares {wanted}"))
}

/// An array of objects, row by row.
pub fn all_taps<const N: usize>(taps: &Array<Tap, N>) -> Array<Tap> {
    taps.iter().copied().collect()
}

/// The objects within a range in each dimension, row by row.
pub fn select_taps<const N: usize>(
    taps: &Array<Tap, N>,
    ranges: [(i64, i64); N],
) -> Result<Array<Tap>> {
    Ok(positions("the watched array", taps.bounds(), ranges)?
        .map(|position| taps.as_slice()[position])
        .collect())
}

/// Which taps an arm of a `case` lists, by their numbers.
pub fn mark_taps(taps: &Array<Tap>) -> Array<bool> {
    let mut marks = vec![false; taps.iter().map(|tap| tap.0 as usize + 1).max().unwrap_or(0)];
    taps.iter().for_each(|tap| marks[tap.0 as usize] = true);
    marks.into()
}

/// Whether [`mark_taps`] was given this tap.
#[inline(always)]
pub fn is_marked(marks: &Array<bool>, tap: Tap) -> bool {
    marks.as_slice().get(tap.0 as usize) == Some(&true)
}
