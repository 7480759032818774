//! Finds which parameters were swept, and groups the points by them.

use super::results::Point;
use crate::pictures::markup::shortened;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use std::cmp::Reverse;

pub struct Parameter<'r> {
    pub name: &'r str,
    /// Its distinct values, in order of appearance.
    pub values: IndexSet<String>,
    /// The same, if all are numbers.
    pub numbers: Option<Vec<f64>>,
    /// For each point, its position in `values`.
    pub choices: Vec<usize>,
}

impl<'r> Parameter<'r> {
    fn new(name: &'r str, points: &[Point]) -> Self {
        let (mut values, mut numbers, mut choices) = (IndexSet::new(), Vec::new(), Vec::new());
        for value in points.iter().map(|point| &point.parameters[name]) {
            let (choice, is_new) = values.insert_full(match value {
                Value::String(text) if !text.is_empty() => text.clone(),
                Value::Null => "nil".into(),
                other => other.to_string(),
            });
            numbers.extend(is_new.then(|| value.as_f64()));
            choices.push(choice);
        }
        Self { name, values, numbers: numbers.into_iter().collect(), choices }
    }

    pub fn is_swept(&self) -> bool {
        self.values.len() > 1
    }

    pub fn at(&self, point: usize) -> &str {
        &self.values[self.choices[point]]
    }
}

pub struct Sweep<'r> {
    pub parameters: Vec<Parameter<'r>>,
    /// The swept parameters, less those that only follow from others. The first makes the best
    /// horizontal axis.
    free: Vec<usize>,
}

impl<'r> Sweep<'r> {
    pub fn new(points: &'r [Point]) -> Self {
        let names = points.first().into_iter().flat_map(|point| point.parameters.keys());
        let parameters: Vec<_> = names.map(|name| Parameter::new(name, points)).collect();
        // A default can depend only on the parameters before it.
        let (mut groups, mut count) = (vec![0; points.len()], 1);
        let mut free: Vec<_> = (0..parameters.len()).collect();
        free.retain(|&it| {
            let mut finer = IndexSet::new();
            for (group, choice) in groups.iter_mut().zip(&parameters[it].choices) {
                *group = finer.insert_full((*group, choice)).0;
            }
            std::mem::replace(&mut count, finer.len()) < finer.len()
        });
        free.sort_by_key(|&it| {
            let Parameter { numbers, values, .. } = &parameters[it];
            Reverse((numbers.is_some() && values.len() > 2, values.len()))
        });
        Self { parameters, free }
    }

    pub fn swept(&self) -> impl Iterator<Item = &Parameter<'r>> {
        self.parameters.iter().filter(|it| it.is_swept())
    }

    pub fn free(&self) -> Vec<&Parameter<'r>> {
        self.free.iter().map(|&it| &self.parameters[it]).collect()
    }
}

/// The points that agree in all of `by`, with those values in words.
pub fn group(
    points: impl IntoIterator<Item = usize>,
    by: &[&Parameter],
) -> Vec<(String, Vec<usize>)> {
    let mut groups = IndexMap::<Vec<usize>, Vec<usize>>::new();
    for point in points {
        groups.entry(by.iter().map(|it| it.choices[point]).collect()).or_default().push(point);
    }
    let words = |point| {
        let each = by.iter().map(|it| format!("{} = {}", it.name, shortened(it.at(point), 40)));
        each.collect::<Vec<_>>().join(", ")
    };
    groups.into_values().map(|points| (words(points[0]), points)).collect()
}

/// At most so many of the items, evenly spread from the first to the last.
pub fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |it| &items[it * (items.len() - 1) / (count - 1).max(1)])
}
