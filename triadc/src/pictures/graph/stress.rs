//! Places nodes so that their distances in the plane match their distances in links.

use super::geometry::{Point, point};
use std::collections::BTreeSet;

const ROUNDS: usize = 100;
/// In lengths of a link.
const LEAST_DISTANCE: f64 = 0.6;

/// Classical scaling finds the overall shape, and stress majorization evens it out.
pub fn places(count: usize, pairs: &BTreeSet<(usize, usize)>) -> Vec<Point> {
    let distances = distances(count, pairs);
    let first = principal_axis(&distances, &vec![0.0; count], 0.618);
    let second = principal_axis(&distances, &first, 0.414);
    // Nodes with the same neighbours would otherwise start at one place, and stay there.
    let nudge = |it: usize| point((it as f64 * 0.755).fract(), (it as f64 * 0.57).fract()) * 0.01;
    let mut places: Vec<_> =
        (0..count).map(|it| point(first[it], second[it]) + nudge(it)).collect();
    for _ in 0..ROUNDS {
        for (node, row) in distances.iter().enumerate() {
            let (mut sum, mut total) = (Point::default(), 0.0);
            for (other, &distance) in row.iter().enumerate().filter(|it| it.0 != node) {
                let wanted = places[other] + (places[node] - places[other]).direction() * distance;
                let weight = 1.0 / (distance * distance);
                (sum, total) = (sum + wanted * weight, total + weight);
            }
            places[node] = sum * (1.0 / total);
        }
    }
    for _ in 0..ROUNDS {
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let step = places[a] - places[b];
            let push = step.direction() * ((LEAST_DISTANCE - step.length()).max(0.0) / 2.0);
            (places[a], places[b]) = (places[a] + push, places[b] - push);
        }
    }
    places
}

/// In links. Parts that are not connected stand about as far apart as the largest is wide.
fn distances(count: usize, pairs: &BTreeSet<(usize, usize)>) -> Vec<Vec<f64>> {
    let mut graph = petgraph::graph::UnGraph::<(), ()>::default();
    let nodes: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(pairs.iter().map(|&(a, b)| (nodes[a], nodes[b])));
    let rows = nodes.iter().map(|&it| petgraph::algo::dijkstra(&graph, it, None, |_| 1_u32));
    let rows: Vec<_> = rows.collect();
    let apart = rows.iter().flat_map(|row| row.values()).max().map_or(1, |it| it + 1);
    let rows = rows
        .iter()
        .map(|row| nodes.iter().map(|it| f64::from(*row.get(it).unwrap_or(&apart))).collect());
    rows.collect()
}

/// The coordinates along the axis of greatest spread that is square to `taken`, by power iteration.
fn principal_axis(distances: &[Vec<f64>], taken: &[f64], seed: f64) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let squares: Vec<Vec<_>> =
        distances.iter().map(|row| row.iter().map(|it| -0.5 * it * it).collect()).collect();
    let count = distances.len();
    let mut axis: Vec<_> = (0..count).map(|it| ((it * it + it) as f64 * seed).fract()).collect();
    let mut spread = 0.0;
    for _ in 0..ROUNDS {
        // Adding the axis itself keeps a negative eigenvalue from winning.
        let next = squares.iter().zip(&axis).map(|(row, own)| dot(row, &axis) + own * spread / 2.0);
        axis = next.collect();
        let mean = axis.iter().sum::<f64>() / count as f64;
        let shared = dot(&axis, taken) / dot(taken, taken).max(1e-9);
        axis.iter_mut().zip(taken).for_each(|(it, taken)| *it -= mean + shared * taken);
        spread = dot(&axis, &axis).sqrt().max(1e-9);
        axis.iter_mut().for_each(|it| *it /= spread);
    }
    axis.iter().map(|it| it * (spread / 2.0).sqrt()).collect()
}
