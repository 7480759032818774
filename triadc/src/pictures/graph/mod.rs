//! Diagrams of a structure or of a routine's events, as DOT or SVG.

mod dot;
mod events;
mod families;
mod geometry;
mod lattice;
mod layered;
mod spatial;
mod stress;
mod structure;
mod svg;

use super::number::counted;
use petgraph::graph::DiGraph;
use petgraph::visit::{DfsEvent, depth_first_search};
pub use structure::Structure;

/// The most boxes and lines that a reader can follow, and that are laid out quickly.
pub const MAX_NODES: usize = 150;
/// See [`MAX_NODES`].
pub const MAX_LINKS: usize = 500;
/// Light enough for black text.
const FILLS: [&str; 8] =
    ["#dcebfa", "#fde6d2", "#d9f2e4", "#f6dff0", "#faf1c8", "#e5e0f7", "#d6f1f4", "#f9dcdc"];
const PLAIN: &str = "#ffffff";
/// The most characters in a line of text.
const MAX_LINE: usize = 60;

/// Boxes and lines, with no places yet.
#[derive(Clone)]
pub struct Diagram {
    title: String,
    /// Tells how to read it.
    caption: String,
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// Each comes after its parent.
    clusters: Vec<Cluster>,
    /// Whether it reads from causes to effects, whatever its shape.
    is_flow: bool,
}

#[derive(Clone)]
struct Node {
    /// Unique in the diagram.
    id: String,
    /// The name, then details.
    lines: Vec<String>,
    fill: &'static str,
    outline: Outline,
    cluster: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Box,
    Oval,
    /// Stands for many nodes.
    Stack,
}

#[derive(Clone, Default)]
struct Link {
    from: usize,
    to: usize,
    lines: Vec<String>,
    /// The pole at each end, or nothing.
    poles: [String; 2],
    is_two_way: bool,
    is_dashed: bool,
}

#[derive(Clone)]
struct Cluster {
    name: String,
    parent: Option<usize>,
}

fn is_readable(nodes: usize, links: usize) -> bool {
    nodes <= MAX_NODES && links <= MAX_LINKS
}

fn size(nodes: usize, links: usize) -> String {
    format!("{} and {}", counted(nodes, "node"), counted(links, "link"))
}

/// About how many layers all the arcs together would have to cross.
fn layers_crossed(graph: &DiGraph<(), ()>) -> usize {
    let mut heights = vec![0_usize; graph.node_count()];
    depth_first_search(graph, graph.node_indices(), |event| {
        if let DfsEvent::Finish(node, _) = event {
            let below = graph.neighbors(node).map(|it| heights[it.index()]).max();
            heights[node.index()] = 1 + below.unwrap_or(0);
        }
    });
    let arcs = graph.raw_edges().iter();
    arcs.map(|it| heights[it.source().index()].abs_diff(heights[it.target().index()])).sum()
}

impl Diagram {
    /// Whether it is small enough to read, and for [`svg`](Self::svg).
    pub fn is_readable(&self) -> bool {
        is_readable(self.nodes.len(), self.links.len())
    }

    /// Its size in words.
    pub fn size(&self) -> String {
        size(self.nodes.len(), self.links.len())
    }

    /// With each node's clusters in its name, and none around it.
    fn flattened(&self) -> Self {
        let mut flat = Self { clusters: Vec::new(), ..self.clone() };
        for node in &mut flat.nodes {
            while let Some(cluster) = node.cluster.map(|it| &self.clusters[it]) {
                node.lines[0] = format!("{}.{}", cluster.name, node.lines[0]);
                node.cluster = cluster.parent;
            }
        }
        flat
    }

    /// Whether its shape shows best in a plane, as a ring or a mesh does, and not in layers.
    fn is_spatial(&self) -> bool {
        let arcs = self.links.iter().filter(|it| it.from != it.to);
        let pairs = arcs.clone().map(|it| (it.from as u32, it.to as u32));
        let graph = DiGraph::<(), ()>::from_edges(pairs);
        let is_one_way = arcs.clone().all(|it| !it.is_two_way);
        let has_layers = match is_one_way {
            true => !petgraph::algo::is_cyclic_directed(&graph),
            false => !petgraph::algo::is_cyclic_undirected(&graph) && spatial::hub(self).is_none(),
        };
        // Layers take too long to untangle when lines are many or long.
        let count = arcs.count();
        let is_tangled = count > self.nodes.len() + 60 || layers_crossed(&graph) > 1200;
        is_tangled || !self.is_flow && self.clusters.is_empty() && (!has_layers || count == 0)
    }
}
