//! Tests of graphs, and the shorthand that they share with the tests of networks.

mod algebra;
mod constants;
mod hierarchy;
mod names;
#[cfg(feature = "queries")]
mod queries;

use crate::Stream;

use super::store::Terminal;
use super::*;

pub(crate) static PLAIN: Routine = Routine { name: "Plain", kind: 0, poles: &[], receives: true };

pub(crate) fn rng(seed: u64) -> Stream {
    Stream::new(seed, 0, "")
}

pub(crate) fn name(text: &str) -> Names {
    Names::new(text)
}

pub(crate) fn range(stem: &str, first: i64, last: i64) -> Names {
    Names::new(stem).index([Index::Range(first, last)])
}

/// `N[1..count]`.
pub(crate) fn list(count: i64) -> [Nodes; 1] {
    [range("N", 1, count).into()]
}

/// `A`, or `A:P` with a pole.
pub(crate) fn end(text: &str) -> End {
    let (node, pole) = text.split_once(':').map_or((text, None), |(node, pole)| (node, Some(pole)));
    End::new(name(node), pole.map(name))
}

/// A graph of arcs written `A:P>B`, apart by spaces.
pub(crate) fn arcs(text: &str) -> Graph {
    let ends = text.split_whitespace().map(|arc| arc.split_once('>').unwrap());
    ends.fold(Graph::default(), |graph, (from, to)| graph.with_arc(end(from), end(to)).unwrap())
}

/// The arcs of a graph in their order, as [`arcs`] reads them.
fn arcs_of(graph: &Graph) -> String {
    let store = &graph.store;
    let end = |end: Terminal| match store.pole_name(end) {
        Some(pole) => format!("{}:{pole}", store.nodes[end.node]),
        None => store.nodes[end.node].to_string(),
    };
    let arcs = store.links.iter().map(|(_, arc)| format!("{}>{}", end(arc.from), end(arc.to)));
    arcs.collect::<Vec<_>>().join(" ")
}

fn nodes_of(graph: &Graph) -> String {
    let names = graph.store.order().into_iter().map(|slot| graph.store.nodes[slot].as_str());
    names.collect::<Vec<_>>().join(" ")
}

/// The message of an error, and its help after a semicolon.
pub(crate) fn failure<T>(result: Result<T>) -> String {
    let error = result.err().expect("an error");
    error.help().map_or_else(|| error.to_string(), |help| format!("{error}; {help}"))
}
