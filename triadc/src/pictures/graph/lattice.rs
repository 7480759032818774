//! Recognises grids and tori, whose nodes are numbered row by row.

use super::geometry::{Point, point};
use std::collections::BTreeSet;

/// Each node's column and row, if the pairs are exactly the links of a grid or a torus.
pub fn places(count: usize, pairs: &BTreeSet<(usize, usize)>) -> Option<Vec<Point>> {
    let fits = |&columns: &usize| {
        let rows = count / columns;
        let links = |wraps: bool| {
            let right = |it: usize| {
                (it % columns + 1 < columns || wraps)
                    .then(|| it - it % columns + (it + 1) % columns)
            };
            let down =
                |it: usize| (it / columns + 1 < rows || wraps).then(|| (it + columns) % count);
            let all = (0..count)
                .flat_map(|it| [right(it), down(it)].into_iter().flatten().map(move |to| (it, to)));
            all.map(|(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>()
        };
        count.is_multiple_of(columns) && (links(false) == *pairs || links(true) == *pairs)
    };
    let columns = match pairs.is_empty() {
        true => (count as f64).sqrt().ceil() as usize,
        false => (2..=count / 2).find(fits)?,
    };
    Some((0..count).map(|it| point((it % columns) as f64, (it / columns) as f64)).collect())
}
