//! "Did you mean" for names that do not exist.

use crate::Error;

/// Keeps an error about a huge graph quick.
const MOST_CANDIDATES: usize = 1 << 20;

/// An error that suggests the candidate nearest to `wanted`, if one is near enough to be a slip.
#[cold]
pub(super) fn missing(
    message: String,
    wanted: &str,
    candidates: &mut dyn Iterator<Item = crate::Text>,
) -> Error {
    let wanted = wanted.to_lowercase();
    let length = wanted.chars().count();
    let tolerance = length.div_ceil(3).min(3).min(length.saturating_sub(1));
    let nearest = candidates
        .take(MOST_CANDIDATES)
        .filter_map(|name| {
            let lower = str::to_lowercase(&name);
            if lower.split_once('[').is_some_and(|(stem, _)| stem == wanted) {
                return Some((1, name));
            }
            let comparable = lower.chars().count().abs_diff(length) <= tolerance;
            let distance = comparable.then(|| strsim::osa_distance(&wanted, &lower))?;
            (distance <= tolerance).then_some((distance, name))
        })
        .min_by_key(|(distance, _)| *distance);
    match nearest {
        Some((_, name)) => Error::new(message).with_help(format!("did you mean `{name}`?")),
        None => Error::new(message),
    }
}
