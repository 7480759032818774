//! Choices, from the thread's seeded random numbers.

use std::ops::RangeInclusive;

pub fn one_in(count: u32) -> bool {
    fastrand::u32(..count) == 0
}

pub fn pick<T: Clone>(options: &[T]) -> T {
    pick_any(options.iter().cloned()).expect("there is something to choose from")
}

pub fn pick_any<T>(options: impl IntoIterator<Item = T>) -> Option<T> {
    let mut options: Vec<_> = options.into_iter().collect();
    let last = (options.len() as u32).checked_sub(1)?;
    Some(options.swap_remove(fastrand::u32(..=last) as usize))
}

pub fn several<T>(count: RangeInclusive<u32>, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(fastrand::u32(count) as usize).collect()
}

/// The first attempt that succeeds.
pub fn retry<T>(attempt: impl FnMut() -> Option<T>) -> T {
    std::iter::repeat_with(attempt).flatten().next().expect("the attempts never run out")
}
