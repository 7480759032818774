//! The built-in questions about a graph. Nodes always come in node order, and paths follow arcs
//! in their direction.

use std::collections::BTreeSet;

use petgraph::visit::{Bfs, IntoNeighbors, Reversed, Visitable};

use super::node::Origin;
use super::store::Store;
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
    bare.edit(|store| (store.placements, store.observations) = Default::default());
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
    let path = topology.shortest_path(from, to).0;
    Ok(nodes_at(graph, path.into_iter().map(|node| topology.slots[node as usize]).collect()))
}

/// `GetGraphDiameter`: the longest shortest path, or -1 if some node cannot reach another.
pub fn get_graph_diameter(graph: &Graph) -> Result<i64> {
    let topology = graph.store.topology();
    Ok(*topology.diameter.get_or_init(|| diameter(topology).map_or(-1, i64::from)))
}

/// Each search bounds every node's eccentricity (Takes and Kosters), so most nodes of an
/// irregular graph need no search of their own.
fn diameter(topology: &Topology) -> Option<u32> {
    let forwards = &topology.successors;
    let is_symmetric = forwards == topology.predecessors();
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
        let outward = distances(topology, forwards.count(), pivot);
        let reversed =
            (!is_symmetric).then(|| distances(Reversed(topology), forwards.count(), pivot));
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

/// The fewest links from `start` to each of `count` nodes, or `NONE` where there is no path.
fn distances(
    graph: impl IntoNeighbors<NodeId = u32> + Visitable,
    count: u32,
    start: u32,
) -> Vec<u32> {
    let (mut distances, mut search) = (vec![NONE; count as usize], Bfs::new(graph, start));
    for distance in 0..count {
        // What waits in the search's queue now is the whole of one level.
        let level = search.stack.len();
        if level == 0 {
            break;
        }
        for node in std::iter::from_fn(|| search.next(graph)).take(level) {
            distances[node as usize] = distance;
        }
    }
    distances
}

/// `GetStronglyConnectedComponents`: each node's component. Components are numbered from 0 in the
/// order of their first nodes.
pub fn get_strongly_connected_components(graph: &Graph) -> Result<Vec<i64>> {
    let topology = graph.store.topology();
    Ok(topology.components.get_or_init(|| components(topology)).clone())
}

fn components(topology: &Topology) -> Vec<i64> {
    // Unlike `tarjan_scc` this does not recurse, so a long path cannot overflow the stack.
    let mut components = petgraph::algo::kosaraju_scc(topology);
    components.sort_by_cached_key(|nodes| nodes.iter().min().copied());
    let mut numbers = vec![0; topology.slots.len()];
    for (number, nodes) in (0..).zip(components) {
        nodes.iter().for_each(|node| numbers[*node as usize] = number);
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
    with_neighbours(node, sides, |_, _, slots| slots.len() as i64)
}

fn adjacent(node: &Node, sides: &[Side]) -> Result<Vec<Node>> {
    with_neighbours(node, sides, |origin, store, slots| {
        slots.into_iter().map(|slot| origin.node(store, slot)).collect()
    })
}

/// Walks the incident lists, which unlike the topology survive changes to the graph.
fn with_neighbours<T>(
    node: &Node,
    sides: &[Side],
    answer: impl FnOnce(&Origin, &Store, Vec<u32>) -> T,
) -> Result<T> {
    let &(ref origin, node) = node.origin()?;
    let (store, moment) = (origin.anchor.lock().clone().unwrap_or_default(), origin.moment);
    let incidence = store.incidence();
    let present = incidence.terminals(node).flat_map(|pole| incidence.links_at(pole));
    let since = (node, moment.removed)..(node + 1, 0);
    let former = store.former_links.iter().flat_map(|all| all.range(since.clone()));
    let mut slots = Vec::new();
    for link in present.chain(former.map(|(_, &link)| link)).filter(|&link| link < moment.made) {
        let (from, to) = (store.links[link].from.node, store.links[link].to.node);
        slots.extend(sides.iter().filter_map(|side| match side {
            Side::In => (to == node).then_some(from),
            Side::Out => (from == node).then_some(to),
        }));
    }
    store.sort_nodes(&mut slots);
    Ok(answer(origin, &store, slots))
}

fn number_in(graph: &Graph, node: &Node) -> Result<u32> {
    let slot = graph.store.existing_node(&Names::from(node).single()?)?;
    let has_gaps = graph.store.nodes.dead() > 0;
    Ok(if has_gaps { graph.store.topology().numbers[slot as usize] } else { slot })
}

fn nodes_at(graph: &Graph, slots: Vec<u32>) -> Vec<Node> {
    let origin = graph.origin();
    slots.into_iter().map(|slot| origin.node(&graph.store, slot)).collect()
}
