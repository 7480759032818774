//! Random sequences of operations, checked against plain lists.

use rand::RngExt;
use std::collections::BTreeSet;

use super::*;
use crate::Line;

/// A node and its pole, if it has one.
type Place = (String, Option<String>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Naive {
    nodes: Vec<(String, Option<u32>)>,
    poles: Vec<(Place, Option<()>)>,
    arcs: Vec<([Place; 2], Option<f64>)>,
}

fn unite<K: Clone + PartialEq, V: Copy>(ours: &mut Vec<(K, Option<V>)>, theirs: &[(K, Option<V>)]) {
    for (key, value) in theirs {
        match ours.iter_mut().find(|(other, _)| other == key) {
            Some((_, old)) => *old = value.or(*old),
            None => ours.push((key.clone(), *value)),
        }
    }
}

fn intersect<K: Clone + PartialEq, V: Copy>(
    ours: &mut Vec<(K, Option<V>)>,
    theirs: &[(K, Option<V>)],
) {
    ours.retain_mut(|(key, value)| {
        let found = theirs.iter().find(|(other, _)| other == key);
        found.inspect(|(_, new)| *value = new.or(*value)).is_some()
    });
}

impl Naive {
    fn of(graph: &Graph) -> Self {
        let store = &graph.store;
        let place = |it: Terminal| {
            (store.nodes[it.node].to_string(), store.pole_name(it).map(String::from))
        };
        let node = |slot| {
            let state =
                store.placements.get(slot).and_then(|it| it.instance.state().downcast_ref());
            (store.nodes[slot].to_string(), state.copied())
        };
        let poles = store.poles.iter().map(|(pole, &(node, _))| place(Terminal { node, pole }));
        let arcs = store.links.iter().map(|(slot, arc)| {
            ([place(arc.from), place(arc.to)], store.delays.get(slot).map(|it| it.units))
        });
        Self {
            nodes: store.order().into_iter().map(node).collect(),
            poles: poles.map(|pole| (pole, None)).collect(),
            arcs: arcs.collect(),
        }
    }

    fn add_arc(&mut self, ends: [Place; 2]) {
        for place in &ends {
            unite(&mut self.nodes, &[(place.0.clone(), None)]);
            if place.1.is_some() {
                unite(&mut self.poles, &[(place.clone(), None)]);
            }
        }
        unite(&mut self.arcs, &[(ends, None)]);
    }

    fn remove(&mut self, pattern: &Place) {
        self.nodes.retain(|(node, _)| !fits(pattern, &(node.clone(), None)));
        self.poles.retain(|(pole, _)| !fits(pattern, pole));
        self.arcs.retain(|(ends, _)| !ends.iter().any(|end| fits(pattern, end)));
    }
}

fn fits(pattern: &Place, place: &Place) -> bool {
    pattern.0 == place.0 && (pattern.1.is_none() || pattern.1 == place.1)
}

fn any_place(rng: &mut Stream) -> Place {
    let pole = rng.random_bool(0.5).then(|| format!("P{}", rng.random_range(0..2)));
    (format!("N{}", rng.random_range(0..5)), pole)
}

/// Applies one random operation to both forms of a graph.
fn step(
    (mut graph, mut naive): (Graph, Naive),
    (other, naive_other): &(Graph, Naive),
    rng: &mut Stream,
) -> Result<(Graph, Naive)> {
    let (one, two) = (any_place(rng), any_place(rng));
    let end = |(node, pole): &Place| End::new(name(node), pole.as_deref().map(name));
    let mark: u32 = rng.random_range(0..100);
    match rng.random_range(0..16) {
        0..4 => {
            graph = graph.with_arc(end(&one), end(&two))?;
            naive.add_arc([one, two]);
        }
        4..8 => {
            graph = graph.with_edge(end(&one), end(&two))?;
            naive.add_arc([one.clone(), two.clone()]);
            naive.add_arc([two, one]);
        }
        8 | 9 => {
            graph = graph.union(other)?;
            unite(&mut naive.nodes, &naive_other.nodes);
            unite(&mut naive.poles, &naive_other.poles);
            unite(&mut naive.arcs, &naive_other.arcs);
        }
        10 => {
            graph = graph.intersection(other)?;
            intersect(&mut naive.nodes, &naive_other.nodes);
            intersect(&mut naive.poles, &naive_other.poles);
            intersect(&mut naive.arcs, &naive_other.arcs);
        }
        11 => {
            graph = graph.without_links(other)?;
            for ([from, to], _) in &naive_other.arcs {
                naive.arcs.retain(|(ends, _)| !(fits(from, &ends[0]) && fits(to, &ends[1])));
            }
        }
        12 | 13 => {
            let nodes = Nodes::from(name(&one.0)).with_poles(one.1.as_deref().map(name));
            graph = graph.without_nodes(nodes)?;
            naive.remove(&one);
        }
        14 => {
            graph = graph.with_delay(mark.into(), Line(1))?;
            naive.arcs.iter_mut().for_each(|(_, delay)| *delay = Some(mark.into()));
        }
        _ => {
            let placed = graph.put(&Instance::new(&PLAIN, mark), Some(name(&one.0)), None);
            let node = naive.nodes.iter_mut().find(|(node, _)| *node == one.0);
            assert_eq!(placed.is_ok(), node.map(|(_, state)| *state = Some(mark)).is_some());
        }
    }
    Ok((graph, naive))
}

#[test]
fn the_algebra_agrees_with_plain_lists() -> Result {
    for seed in 0..40 {
        let mut rng = rng(seed);
        let mut pool = vec![<(Graph, Naive)>::default(); 3];
        for _ in 0..200 {
            let (target, other) = (rng.random_range(0..3), pool[rng.random_range(0..3)].clone());
            pool[target] = step(std::mem::take(&mut pool[target]), &other, &mut rng)?;
            // All of them, because a change must never show through a copy.
            for (graph, naive) in &pool {
                assert_eq!(&Naive::of(graph), naive, "seed {seed}");
            }
        }
    }
    Ok(())
}

fn any_graph(rng: &mut Stream) -> Result<Graph> {
    let mut both = <(Graph, Naive)>::default();
    for _ in 0..20 {
        let other = both.clone();
        both = step(both, &other, rng)?;
    }
    Ok(both.0)
}

/// The nodes, poles and arcs, without their order, routines or delays.
fn shape(graph: &Graph) -> (BTreeSet<String>, BTreeSet<Place>, BTreeSet<[Place; 2]>) {
    fn keys<K: Ord, V>(items: Vec<(K, V)>) -> BTreeSet<K> {
        items.into_iter().map(|(key, _)| key).collect()
    }
    let Naive { nodes, poles, arcs } = Naive::of(graph);
    (keys(nodes), keys(poles), keys(arcs))
}

#[test]
fn the_laws_of_the_algebra_hold() -> Result {
    let plus = |a: &Graph, b: &Graph| a.clone().union(b).unwrap();
    let times = |a: &Graph, b: &Graph| a.clone().intersection(b).unwrap();
    let minus = |a: &Graph, b: &Graph| a.clone().without_links(b).unwrap();
    let empty = &Graph::default();
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let (g, h, k) = (&any_graph(rng)?, &any_graph(rng)?, &any_graph(rng)?);
        let exact = [
            (plus(&plus(g, h), k), plus(g, &plus(h, k))),
            (times(&times(g, h), k), times(g, &times(h, k))),
            (plus(g, g), g.clone()),
            (times(g, g), g.clone()),
            (plus(g, empty), g.clone()),
            (plus(empty, g), g.clone()),
            (minus(g, empty), g.clone()),
            (times(g, empty), empty.clone()),
            (minus(&minus(g, h), k), minus(g, &plus(h, k))),
            (minus(&plus(g, h), k), plus(&minus(g, k), &minus(h, k))),
        ];
        for (law, (left, right)) in exact.iter().enumerate() {
            assert_eq!(Naive::of(left), Naive::of(right), "exact law {law}, seed {seed}");
        }
        let in_shape = [
            (plus(g, h), plus(h, g)),
            (times(g, h), times(h, g)),
            (plus(g, &times(g, h)), g.clone()),
            (times(g, &plus(g, h)), g.clone()),
            (times(g, &plus(h, k)), plus(&times(g, h), &times(g, k))),
            (plus(g, &times(h, k)), times(&plus(g, h), &plus(g, k))),
        ];
        for (law, (left, right)) in in_shape.iter().enumerate() {
            assert_eq!(shape(left), shape(right), "law {law} of shapes, seed {seed}");
        }
    }
    Ok(())
}

#[test]
fn a_sole_owner_changes_in_place_and_tombstones_stay_bounded() -> Result {
    let mut graph = star(&list(10))?;
    let mut moves = 0;
    for _ in 0..1000 {
        let address = Arc::as_ptr(&graph.store);
        graph = graph.with_edge(end("N[1]:P"), end("X"))?.without_nodes(name("X").into())?;
        moves += usize::from(Arc::as_ptr(&graph.store) != address);
    }
    // Only clearing out the tombstones makes a new store.
    assert!(moves < 250, "{moves} copies");
    assert_eq!(arcs_of(&graph), arcs_of(&star(&list(10))?));
    assert!(graph.store.nodes.end() + graph.store.links.end() < 60);
    Ok(())
}

#[test]
fn an_empty_range_of_poles_removes_nothing() -> Result {
    let graph =
        arcs("A:P>B").without_nodes(Nodes::from(name("A")).with_poles([range("P", 1, 0)]))?;
    assert_eq!(arcs_of(&graph), "A:P>B");
    Ok(())
}

#[test]
fn a_delay_is_a_number_from_zero() {
    let delayed = |delay| failure(arcs("A>B").with_delay(delay, Line(1)));
    assert_eq!(delayed(-1.0), "a link's delay must be 0 or more, but is -1");
    assert!(delayed(f64::NAN).ends_with("NaN"));
}
