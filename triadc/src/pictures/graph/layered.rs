//! Lays out flows, trees and clusters in layers, with dagre.

use super::geometry::{Area, LINE_HEIGHT, Layout, Point, Route, point, text_size};
use super::{Diagram, Link};
use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

/// A tree with more leaves would be too wide to grow downwards.
const MAX_LEAVES_ABREAST: usize = 16;
const CLUSTER_PADDING: f64 = 9.0;

pub fn layout(diagram: &Diagram) -> Layout {
    let is_downward = is_small_tree(diagram);
    let along = |size: Point| if is_downward { size.y } else { size.x };
    // A link's labels stand one after another along it, with some line between the two poles.
    let lengths = |link: &Link| {
        let [tail, own, head] = link.label_sizes().map(along);
        [tail, if tail + head > 0.0 { own + 24.0 } else { own }, head]
    };
    let options = GraphOptions { directed: true, multigraph: true, compound: true };
    let mut graph = Graph::<NodeLabel, EdgeLabel>::with_options(options);
    let cluster_key = |cluster: usize| format!("cluster {cluster}");
    let sizes = diagram.footprints();
    let clusters = diagram.clusters.iter().enumerate();
    let clusters = clusters.map(|(at, it)| (cluster_key(at), Point::default(), it.parent));
    let nodes = diagram.nodes.iter().enumerate().map(|(at, it)| {
        let name = it.cluster.map(|it| name_size(diagram, it)).unwrap_or_default();
        (at.to_string(), sizes[at].max(name), it.cluster)
    });
    for (key, Point { x: width, y: height }, parent) in clusters.chain(nodes) {
        graph.set_node(&key, Some(NodeLabel { width, height, ..NodeLabel::default() }));
        if let Some(parent) = parent {
            graph.set_parent(&key, Some(&cluster_key(parent)));
        }
    }
    let key = |at: usize, link: &Link| [link.from, link.to, at].map(|it| it.to_string());
    for (at, link) in diagram.links.iter().enumerate().filter(|(_, it)| it.from != it.to) {
        let length = lengths(link).iter().sum();
        let widest = link.label_sizes().into_iter().fold(Point::default(), Point::max);
        let (width, height) = if is_downward { (widest.x, length) } else { (length, widest.y) };
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        let [from, to, name] = key(at, link);
        graph.set_edge(from, to, Some(label), Some(&name));
    }
    let is_nested = !diagram.clusters.is_empty();
    let options = LayoutOptions {
        rankdir: if is_downward { RankDir::TB } else { RankDir::LR },
        nodesep: if diagram.is_flow { 30.0 } else { 14.0 },
        edgesep: if is_nested { 40.0 } else { 16.0 },
        ranksep: if is_nested { 36.0 } else { 70.0 },
        // Keeps siblings in the order of their numbers.
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let place = |x: Option<f64>, y: Option<f64>| x.zip(y).map(|(x, y)| point(x, y));
    let centre = |at: usize| graph.node(&at.to_string()).and_then(|it| place(it.x, it.y));
    let nodes: Vec<_> = (0..sizes.len()).map(|at| centre(at).unwrap_or_default()).collect();
    let routes = diagram.links.iter().enumerate().map(|(at, link)| {
        let [from, to, name] = key(at, link);
        let Some(edge) = graph.edge(&from, &to, Some(&name)) else { return Route::default() };
        let inner = edge.points.iter().skip(1).take(edge.points.len().saturating_sub(2));
        let mut between: Vec<_> = inner.map(|it| point(it.x, it.y)).collect();
        let middle = place(edge.x, edge.y).unwrap_or_default();
        let forwards = along(nodes[link.to] - nodes[link.from]).signum();
        let step = if is_downward { point(0.0, forwards) } else { point(forwards, 0.0) };
        let [tail, own, head] = lengths(link);
        let start = middle - step * ((tail + own + head) / 2.0);
        if let Some(at) = between.iter().position(|&it| it == middle && middle != start) {
            between.splice(at..=at, [start, start.towards(middle, 2.0)]);
        }
        let labels = [tail / 2.0, tail + own / 2.0, tail + own + head / 2.0];
        Route {
            points: diagram.line(link, &nodes, &between),
            labels: labels.map(|it| start + step * it),
        }
    });
    Layout { routes: routes.collect(), clusters: frames(diagram, &nodes), nodes }
}

fn name_size(diagram: &Diagram, cluster: usize) -> Point {
    text_size(std::slice::from_ref(&diagram.clusters[cluster].name), 13.0)
}

/// A frame around each cluster's contents, with room for its name at the top.
fn frames(diagram: &Diagram, centres: &[Point]) -> Vec<Area> {
    let mut contents = vec![Vec::new(); diagram.clusters.len()];
    for ((node, &centre), size) in diagram.nodes.iter().zip(centres).zip(diagram.footprints()) {
        node.cluster.into_iter().for_each(|it| contents[it].push(Area { centre, size }));
    }
    let frames = diagram.clusters.iter().enumerate().rev().map(|(at, cluster)| {
        let Area { centre, size } = Area::around(contents[at].drain(..));
        let padding = point(2.0 * CLUSTER_PADDING, 2.0 * CLUSTER_PADDING + LINE_HEIGHT);
        let size = size.max(name_size(diagram, at)) + padding;
        let frame = Area { centre: centre - point(0.0, LINE_HEIGHT / 2.0), size };
        cluster.parent.into_iter().for_each(|it| contents[it].push(frame));
        frame
    });
    let mut frames: Vec<_> = frames.collect();
    frames.reverse();
    frames
}

/// Whether it branches, and never joins.
fn is_small_tree(diagram: &Diagram) -> bool {
    let (mut parents, mut children) = (vec![0; diagram.nodes.len()], vec![0; diagram.nodes.len()]);
    for link in &diagram.links {
        parents[link.to] += 1;
        children[link.from] += 1;
    }
    let leaves = children.iter().filter(|&&it| it == 0).count();
    let is_tree = parents.iter().all(|&it| it <= 1) && children.iter().any(|&it| it > 1);
    !diagram.is_flow && diagram.clusters.is_empty() && is_tree && leaves <= MAX_LEAVES_ABREAST
}
