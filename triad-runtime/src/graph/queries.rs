//! The built-in questions about a graph. Nodes always come in node order, and paths follow arcs
//! in their direction.

use std::collections::BTreeSet;
use std::sync::Arc;

use petgraph::graph::DiGraph;

use super::tables::NONE;
use super::topology::Topology;
use super::{Graph, Names, Node};
use crate::{Result, Text};

/// `GetNodeCount`.
pub fn get_node_count(graph: &Graph) -> Result<i64> {
    Ok(graph.store.nodes.len() as i64)
}

/// `GetNodeSet`: every node.
pub fn get_node_set(graph: &Graph) -> Result<Vec<Node>> {
    Ok(nodes_at(graph, graph.store.order()))
}

/// `GetNodeNames`: every node's name.
pub fn get_node_names(graph: &Graph) -> Result<Vec<Text>> {
    Ok(graph.store.order().into_iter().map(|slot| graph.store.nodes[slot].clone()).collect())
}

/// `GetArrayOfNodeNames`: the same names as [`get_node_names`].
pub fn get_array_of_node_names(graph: &Graph) -> Result<Vec<Text>> {
    get_node_names(graph)
}

/// `GetGraphWithoutRoutines`. The observations go too, as they are of the routines' variables.
pub fn get_graph_without_routines(graph: &Graph) -> Result<Graph> {
    let mut bare = graph.clone();
    let store = Arc::make_mut(&mut bare.store);
    store.placements = Default::default();
    store.observations = Default::default();
    Ok(bare)
}

/// `GetNodes`: the nodes whose routine has one of these names.
pub fn get_nodes<'a>(
    graph: &Graph,
    routines: impl IntoIterator<Item = &'a Text>,
) -> Result<Vec<Node>> {
    Ok(nodes_running(graph, &routines.into_iter().map(Text::as_str).collect()))
}

fn nodes_running(graph: &Graph, routines: &BTreeSet<&str>) -> Vec<Node> {
    let mut slots = graph.store.order();
    slots.retain(|&slot| {
        let placement = graph.store.placements.get(slot);
        placement.is_some_and(|it| routines.contains(it.instance.routine().name))
    });
    nodes_at(graph, slots)
}

/// `GetNodeIndex`: the number, from 0, of the node of this name. It must exist in `graph`.
pub fn get_node_index(graph: &Graph, node: &Node) -> Result<i64> {
    number_in(graph, node).map(i64::from)
}

/// `FindShortestPath`: a path of fewest links with both its ends, or nothing if there is none.
/// Each step goes to the lowest-numbered node that will do, as `NextHop` does.
pub fn find_shortest_path(graph: &Graph, from: &Node, to: &Node) -> Result<Vec<Node>> {
    let (from, to) = (number_in(graph, from)?, number_in(graph, to)?);
    let topology = graph.store.topology();
    let distances = topology.predecessors().distances(to);
    let start = (distances[from as usize] != NONE).then_some(from);
    let path = std::iter::successors(start, |&node| {
        Some(topology.successors.row(node)[topology.step_towards(node, &distances)?])
    });
    Ok(nodes_at(graph, path.map(|node| topology.slots[node as usize]).collect()))
}

/// `GetGraphDiameter`: the longest shortest path, or -1 if some node cannot reach another.
pub fn get_graph_diameter(graph: &Graph) -> Result<i64> {
    let topology = graph.store.topology();
    Ok(*topology.diameter.get_or_init(|| diameter(topology).map_or(-1, i64::from)))
}

/// Each search bounds every node's eccentricity (Takes and Kosters), so most nodes of an
/// irregular graph need no search of their own.
fn diameter(topology: &Topology) -> Option<u32> {
    let (forwards, backwards) = (&topology.successors, topology.predecessors());
    let is_symmetric = forwards == backwards;
    let farthest = |distances: &[u32]| distances.iter().copied().max().filter(|&it| it != NONE);
    // The nodes that may still beat `longest`, with their lower and upper bounds.
    let mut open: Vec<_> = (0..forwards.count()).map(|node| (node, 0, NONE)).collect();
    let (mut longest, mut from_centre) = (0, false);
    loop {
        from_centre = !from_centre;
        let next = match from_centre {
            true => open.iter().min_by_key(|&&(node, lower, _)| {
                (lower, std::cmp::Reverse(forwards.row(node).len()))
            }),
            false => open.iter().max_by_key(|&&(_, _, upper)| upper),
        };
        let Some(&(pivot, ..)) = next else { return Some(longest) };
        let outward = forwards.distances(pivot);
        let reversed = (!is_symmetric).then(|| backwards.distances(pivot));
        let inward = reversed.as_ref().unwrap_or(&outward);
        let eccentricity = farthest(&outward)?;
        longest = longest.max(eccentricity).max(farthest(inward)?);
        open.retain_mut(|(node, lower, upper)| {
            let (there, back) = (outward[*node as usize], inward[*node as usize]);
            *lower = back.max(eccentricity - there).max(*lower);
            *upper = (back + eccentricity).min(*upper);
            *upper > longest
        });
    }
}

/// `GetStronglyConnectedComponents`: each node's component. Components are numbered from 0 in the
/// order of their first nodes.
pub fn get_strongly_connected_components(graph: &Graph) -> Result<Vec<i64>> {
    let topology = graph.store.topology();
    Ok(topology.components.get_or_init(|| components(topology)).clone())
}

fn components(topology: &Topology) -> Vec<i64> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in &topology.slots {
        graph.add_node(());
    }
    graph.extend_with_edges(topology.successors.arcs());
    // Unlike `tarjan_scc` this does not recurse, so a long path cannot overflow the stack.
    let mut components = petgraph::algo::kosaraju_scc(&graph);
    components.sort_by_cached_key(|nodes| nodes.iter().min().copied());
    let mut numbers = vec![0; topology.slots.len()];
    for (number, nodes) in (0..).zip(components) {
        nodes.iter().for_each(|node| numbers[node.index()] = number);
    }
    numbers
}

/// `GetNodeDegree`: how many distinct nodes are linked to or from this one.
pub fn get_node_degree(node: &Node) -> Result<i64> {
    degree(node, &[Side::In, Side::Out])
}

/// `GetNodeDegreeIn`: how many distinct nodes have a link to this one.
pub fn get_node_degree_in(node: &Node) -> Result<i64> {
    degree(node, &[Side::In])
}

/// `GetNodeDegreeOut`: how many distinct nodes this one has a link to.
pub fn get_node_degree_out(node: &Node) -> Result<i64> {
    degree(node, &[Side::Out])
}

/// `GetAdjacentNodes`: the nodes linked to or from this one.
pub fn get_adjacent_nodes(node: &Node) -> Result<Vec<Node>> {
    adjacent(node, &[Side::In, Side::Out])
}

/// `GetAdjacentNodesIn`: the nodes that have a link to this one.
pub fn get_adjacent_nodes_in(node: &Node) -> Result<Vec<Node>> {
    adjacent(node, &[Side::In])
}

/// `GetAdjacentNodesOut`: the nodes that this one has a link to.
pub fn get_adjacent_nodes_out(node: &Node) -> Result<Vec<Node>> {
    adjacent(node, &[Side::Out])
}

enum Side {
    In,
    Out,
}

fn degree(node: &Node, sides: &[Side]) -> Result<i64> {
    Ok(neighbours(node, sides)?.len() as i64)
}

fn adjacent(node: &Node, sides: &[Side]) -> Result<Vec<Node>> {
    Ok(nodes_at(node.graph()?, neighbours(node, sides)?))
}

/// Walks the incident lists, which unlike the topology survive changes to the graph.
fn neighbours(node: &Node, sides: &[Side]) -> Result<Vec<u32>> {
    let graph = node.graph()?;
    let (links, incidence) = (&graph.store.links, graph.store.incidence());
    let mut slots = Vec::new();
    for pole in incidence.terminals(slot_in(graph, node)?) {
        for side in sides {
            match side {
                Side::In => slots.extend(incidence.arriving(pole).map(|it| links[it].from.node)),
                Side::Out => slots.extend(incidence.leaving(pole).map(|it| links[it].to.node)),
            }
        }
    }
    graph.store.sort_nodes(&mut slots);
    Ok(slots)
}

fn slot_in(graph: &Graph, node: &Node) -> Result<u32> {
    graph.store.existing_node(&Names::from(node).single()?)
}

fn number_in(graph: &Graph, node: &Node) -> Result<u32> {
    let slot = slot_in(graph, node)?;
    let has_gaps = graph.store.nodes.dead() > 0;
    Ok(if has_gaps { graph.store.topology().numbers[slot as usize] } else { slot })
}

fn nodes_at(graph: &Graph, slots: Vec<u32>) -> Vec<Node> {
    slots.into_iter().map(|slot| Node::of(graph, slot)).collect()
}
