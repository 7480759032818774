//! Lays out rings, stars, grids and meshes in the plane, where layers would hide their shape.

use super::geometry::{Area, Layout, Point, Route, point};
use super::{Diagram, Link, lattice, stress};
use std::collections::{BTreeSet, HashMap};
use std::f64::consts::TAU;

/// The least space between two boxes.
const GAP: Point = Point { x: 16.0, y: 16.0 };
/// The most leaves that a star has around it.
const MAX_LEAVES: usize = 40;

/// The diagram has no clusters.
pub fn layout(diagram: &Diagram) -> Layout {
    let (count, pairs) = (diagram.nodes.len(), pairs(diagram));
    let is_ring = pairs.len() == count
        && (1..count).all(|it| pairs.contains(&(it - 1, it)))
        && pairs.contains(&(0, count.saturating_sub(1)));
    let is_dense = 3 * pairs.len() > count * count.saturating_sub(1);
    let places = match hub(diagram) {
        _ if count == 2 => vec![point(0.0, 0.0), point(1.0, 0.0)],
        Some(hub) => {
            let mut places = circle(count - 1);
            places.insert(hub, Point::default());
            places
        }
        None => lattice::places(count, &pairs).unwrap_or_else(|| match is_ring || is_dense {
            true => circle(count),
            false => stress::places(count, &pairs),
        }),
    };
    let scale = scale(diagram, &places);
    let nodes: Vec<_> = places.into_iter().map(|it| it * scale).collect();
    Layout { routes: routes(diagram, &nodes), clusters: Vec::new(), nodes }
}

/// The nodes that are linked, the lower first.
fn pairs(diagram: &Diagram) -> BTreeSet<(usize, usize)> {
    diagram.links.iter().filter(|it| it.from != it.to).map(pair).collect()
}

fn pair(link: &Link) -> (usize, usize) {
    (link.from.min(link.to), link.from.max(link.to))
}

/// The middle of a star or a wheel.
pub fn hub(diagram: &Diagram) -> Option<usize> {
    let leaves = diagram.nodes.len().checked_sub(1).filter(|it| (3..=MAX_LEAVES).contains(it))?;
    let pairs = pairs(diagram);
    let degree = |node| pairs.iter().filter(|it| it.0 == node || it.1 == node).count();
    (0..=leaves)
        .find(|&it| degree(it) == leaves)
        .filter(|_| [leaves, 2 * leaves].contains(&pairs.len()))
}

/// Clockwise from the top.
fn circle(count: usize) -> Vec<Point> {
    let angles = (0..count).map(|it| TAU * it as f64 / count as f64);
    angles.map(|angle| point(angle.sin(), -angle.cos())).collect()
}

/// The least factor at which no boxes touch, and each link has room for its labels.
fn scale(diagram: &Diagram, places: &[Point]) -> f64 {
    let sizes = diagram.footprints();
    let apart = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let apart =
        apart.map(|(a, b)| (places[a] - places[b]).times_within((sizes[a] + sizes[b]) * 0.5 + GAP));
    let labelled = diagram.links.iter().filter(|it| it.from != it.to).map(|link| {
        let step = places[link.to] - places[link.from];
        let ends = [link.from, link.to].map(|it| step.times_within(sizes[it] * 0.5));
        let labels = link.label_sizes().map(|it| step.times_within(it));
        ends.iter().chain(&labels).sum::<f64>() + 44.0 / step.length()
    });
    apart.chain(labelled).fold(1.0, f64::max).min(1e4)
}

/// Straight lines where possible. One bends to pass a box, or a link between the same nodes.
fn routes(diagram: &Diagram, centres: &[Point]) -> Vec<Route> {
    let boxes = diagram.nodes.iter().zip(centres);
    let boxes: Vec<_> = boxes.map(|(it, &centre)| Area { centre, size: it.size() }).collect();
    let mut parallel = HashMap::<_, (f64, f64)>::new();
    diagram.links.iter().for_each(|link| parallel.entry(pair(link)).or_default().1 += 1.0);
    let mut labelled = Vec::new();
    let routes = diagram.links.iter().map(|link| {
        if link.from == link.to {
            return Route::default();
        }
        let (low, high) = pair(link);
        let (rank, count) = parallel.entry((low, high)).or_default();
        let lane = *rank - (*count - 1.0) / 2.0;
        *rank += 1.0;
        let step = centres[high] - centres[low];
        let aside = point(step.y, -step.x).direction();
        let widest = link.label_sizes().into_iter().fold(point(20.0, 20.0), Point::max);
        let lanes = lane * (aside.x.abs() * widest.x + aside.y.abs() * widest.y + 8.0);
        let line = |bend: f64| {
            let offset = aside * (bend + lanes);
            let (from, to) = (centres[link.from], centres[link.to]);
            let corner = (48.0 / step.length()).min(0.3);
            let between = [corner, 1.0 - corner].map(|it| from.towards(to, it) + offset);
            diagram.line(link, centres, if offset == Point::default() { &[] } else { &between })
        };
        let others = || boxes.iter().enumerate().filter(|it| it.0 != low && it.0 != high);
        let is_clear = |points: &Vec<Point>| {
            let mut segments = points.windows(2);
            segments.all(|ends| others().all(|(_, &it)| !crosses(ends[0], ends[1], it)))
        };
        let clearance =
            (aside.x.abs() * boxes[low].size.x + aside.y.abs() * boxes[low].size.y) / 2.0 + 12.0;
        let bends = [0.0, 1.0, -1.0, 1.4, -1.4].map(|it| it * clearance);
        let points = bends.into_iter().map(line).find(is_clear).unwrap_or_else(|| line(0.0));
        Route { labels: labels(link, &points, &boxes, &mut labelled), points }
    });
    routes.collect()
}

fn crosses(from: Point, to: Point, area: Area) -> bool {
    let step = to - from;
    let span = Area { centre: from.towards(to, 0.5), size: point(step.x.abs(), step.y.abs()) };
    let (offset, half) = (area.centre - from, area.size * 0.5 + point(3.0, 3.0));
    let distance = (offset.x * step.y - offset.y * step.x).abs();
    span.overlaps(area) && distance < half.x * step.y.abs() + half.y * step.x.abs()
}

/// Poles go near their ends and the text in the middle, and each slides along to a free place.
fn labels(link: &Link, line: &[Point], boxes: &[Area], taken: &mut Vec<Area>) -> [Point; 3] {
    let (start, end) = (line[(line.len() - 2) / 2], line[line.len() / 2]);
    let step = end - start;
    let sizes = link.label_sizes();
    let margin = |size: Point| {
        step.times_within(size * 0.5) + if line.len() == 2 { 12.0 / step.length() } else { 0.0 }
    };
    let (first, last) = (margin(sizes[0]), 1.0 - margin(sizes[2]));
    let middle = (first + last + step.times_within(sizes[0] * 0.5)
        - step.times_within(sizes[2] * 0.5))
        / 2.0;
    let wishes = [
        (first, [0.06, 0.12, 0.2, 0.3]),
        (middle, [0.12, -0.12, 0.24, -0.24]),
        (last, [-0.06, -0.12, -0.2, -0.3]),
    ];
    std::array::from_fn(|at| {
        let (wish, slides) = wishes[at];
        let area = |slide: f64| Area { centre: start + step * (wish + slide), size: sizes[at] };
        if sizes[at] == Point::default() {
            return area(0.0).centre;
        }
        let is_free = |area: &Area| !boxes.iter().chain(taken.iter()).any(|it| it.overlaps(*area));
        let chosen = [0.0].into_iter().chain(slides).map(area).find(is_free).unwrap_or(area(0.0));
        taken.push(chosen);
        chosen.centre
    })
}
