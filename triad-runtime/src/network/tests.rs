use rand::RngExt;

use super::*;
use crate::graph::tests::{PLAIN, arcs, end, failure, list, name, range, rng};
use crate::graph::{self, Direction, Names, Pole, Routine};
use crate::{Error, Line};

static DEAF: Routine = Routine { name: "Deaf", kind: 1, poles: &[], receives: false };

/// Ports: 1 is `In`, 2 is `Out`, and 3 to 6 are `C[0,1]` to `C[1,2]`.
static HUB: Routine = Routine {
    name: "Hub",
    kind: 2,
    poles: &[
        Pole { name: "In", bounds: &[], direction: Direction::Input },
        Pole { name: "Out", bounds: &[], direction: Direction::Output },
        Pole { name: "C", bounds: &[(0, 1), (1, 2)], direction: Direction::InOut },
    ],
    receives: true,
};

fn finish(graph: &Graph) -> Network {
    Network::new(graph, &mut |delay| Ok(delay as u64)).unwrap()
}

/// `PLAIN` on every node but `H`, which gets `HUB`.
fn with_hub(text: &str, bindings: Option<&[(Names, Names)]>) -> Result<Network> {
    let mut graph = arcs(text);
    graph.put(&Instance::new(&PLAIN, ()), None, None)?;
    graph.put(&Instance::new(&HUB, ()), Some(name("H")), bindings)?;
    Ok(finish(&graph))
}

fn show(network: &Network, links: Range<usize>) -> String {
    let shown = network.links()[links].iter().map(|link| match link.port {
        Link::LOST => format!("{}:lost", network.name(link.to)),
        port => format!("{}:{port}", network.name(link.to)),
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn poles_bind_by_name_and_by_direction() -> Result {
    let text = "H:In>A H:Out>B:X H:Out>A H:C[1,1]>B H:Z>B H>B \
                A:Y>H:In A>H:Out A>H:C[0,2] A>H:C[2,2] A>H";
    let network = with_hub(text, None)?;
    let rows = (0..7).map(|port| show(&network, network.leaving_port(0, port)));
    assert_eq!(rows.collect::<Vec<_>>(), ["B:0", "", "A:0 B:0", "", "", "B:0", ""]);
    assert_eq!(show(&network, network.leaving(0)), "B:0 A:0 B:0 B:0");
    assert_eq!(show(&network, network.leaving(1)), "H:1 H:lost H:4 H:lost H:0");
    assert_eq!((network.ports(0), network.port_index(2, 0), network.port_count()), (0..7, 8, 9));
    let poles = (network.node_pole(1, "Y").ok(), network.node_pole(0, "In").ok());
    assert_eq!(network.link_poles(network.leaving(1).start), poles);
    assert_eq!(network.link_poles(0), (None, None));
    assert!((network.node_pole(0, "C[1, 1]")? as usize) < network.node_pole_count());
    assert!(failure(network.node_pole(0, "Oot")).ends_with("did you mean `Out`?"));
    Ok(())
}

#[test]
fn a_list_binds_pairwise_one_to_many_and_many_to_one() -> Result {
    let row = |first| name("C").index([graph::Index::Number(first), graph::Index::Range(1, 2)]);
    let bindings =
        [(row(0), range("P", 1, 2)), (name("Out"), range("P", 1, 2)), (row(1), name("Q"))];
    let network = with_hub("H:P[1]>A H:P[2]>B H:Q>A A>H:Q A>H:In", Some(&bindings))?;
    let rows = (2..7).map(|port| show(&network, network.leaving_port(0, port)));
    assert_eq!(rows.collect::<Vec<_>>(), ["A:0 B:0", "A:0", "B:0", "A:0", "A:0"]);
    assert_eq!(show(&network, network.leaving(0)), "A:0 A:0 B:0");
    assert_eq!(show(&network, network.leaving(1)), "H:5 H:6 H:lost");
    Ok(())
}

#[test]
fn bad_placements_are_refused() {
    let bind = |ours, theirs| failure(with_hub("H:Inlet>A", Some(&[(ours, theirs)])));
    assert_eq!(
        bind(name("In"), name("Inlt")),
        "node `H` has no pole `Inlt`; did you mean `Inlet`?"
    );
    assert_eq!(
        bind(name("out"), name("Inlet")),
        "routine `Hub` has no pole `out`; did you mean `Out`?"
    );
    let two = name("C").index([graph::Index::Range(0, 1), graph::Index::Number(1)]);
    assert!(bind(two, range("P", 1, 3)).starts_with("cannot bind 2 poles to 3 poles"));
    assert!(
        failure(arcs("A>B").put(&Instance::default(), None, None)).contains("holds no routine")
    );
}

#[test]
fn nodes_that_cannot_receive_lose_messages() -> Result {
    let mut graph = arcs("A>Bare A>Deaf Bare>A");
    graph.put(&Instance::new(&PLAIN, 7_i64), Some(name("A")), None)?;
    graph.put(&Instance::new(&DEAF, ()), Some(name("Deaf")), None)?;
    let network = finish(&graph);
    assert_eq!(show(&network, network.leaving(0)), "Bare:lost Deaf:lost");
    assert_eq!((network.leaving(1).len(), network.neighbors(1)), (0, &[0][..]));
    assert_eq!(network.instance(0).and_then(|it| it.state().downcast_ref()), Some(&7_i64));
    assert!(network.instance(1).is_none());
    Ok(())
}

#[test]
fn names_are_found_as_users_write_them() -> Result {
    let host = name("H").index([graph::Index::Text("a, b".into())]);
    let network = finish(&arcs("Cell[1,2]>B").with_nodes(host.into())?);
    assert_eq!((network.number("Cell[1, 2]"), network.number("H[a, b]")), (Some(0), Some(2)));
    assert!(failure(network.find("cell[1,2]")).ends_with("did you mean `Cell[1,2]`?"));
    Ok(())
}

#[test]
fn delays_stay_with_their_links() -> Result {
    let mut graph = arcs("A>B A>C A:P>B A>D");
    for (arc, delay) in [("A:P>B", 5.0), ("A>B", 3.0), ("A>C", 4.0)] {
        graph = graph.union(&arcs(arc).with_delay(delay, Line(delay as u32))?)?;
    }
    graph.put(&Instance::new(&PLAIN, ()), None, None)?;
    let network = finish(&graph);
    assert_eq!(network.leaving(0).map(|it| network.delay(it)).collect::<Vec<_>>(), [3, 5, 4, 0]);
    assert_eq!([0, 1, 2, 3].map(|to| network.delay_to(0, to)), [0, 3, 4, 0]);
    assert_eq!(network.neighbors(0), [1, 2, 3]);
    let refused = Network::new(&graph, &mut |_| Err(Error::new("too fine"))).unwrap_err();
    assert_eq!(refused.place().line, Some(3));
    Ok(())
}

#[test]
fn the_next_hop_is_the_lowest_neighbour_on_a_shortest_path() -> Result {
    let ring = finish(&graph::cycle(&list(6))?.with_arc(end("N[1]"), end("Sink"))?);
    let hops = [0, 1, 3, 4, 6].map(|target| ring.next_hop(0, target));
    assert_eq!(hops, [None, Some(1), Some(1), Some(5), Some(6)]);
    assert_eq!(ring.next_hop(6, 0), None);
    let star = finish(&graph::star(&list(300))?);
    for leaf in 2..300 {
        assert_eq!((star.next_hop(0, leaf), star.next_hop(1, leaf)), (Some(leaf), Some(0)));
    }
    Ok(())
}

#[test]
fn searches_and_tables_give_the_same_next_hops() -> Result {
    for seed in 0..20 {
        let mut random = rng(seed);
        let mut graph = Graph::nodes(list(30)[0].clone())?;
        for _ in 0..30 + 4 * seed {
            let mut any = || end(&format!("N[{}]", random.random_range(1..30)));
            graph = graph.with_arc(any(), any())?;
        }
        let topology = graph.store.topology();
        let (searches, tables) = (Routing::with_budget(30, 0), Routing::new(30));
        let pairs = || (0..900).map(|it| (it / 30, it % 30));
        let all = |routing: &Routing| -> Vec<_> {
            pairs().map(|(from, target)| routing.next_hop(topology, from, target)).collect()
        };
        // The first round earns every target its table.
        assert_eq!(all(&tables), all(&searches));
        assert_eq!(all(&tables), all(&searches));
    }
    Ok(())
}

#[test]
fn an_empty_network_can_go_to_another_thread() {
    let network = std::sync::Arc::new(finish(&Graph::default()));
    let sizes = std::thread::spawn(move || (network.node_count(), network.port_count()));
    assert_eq!(sizes.join().unwrap(), (0, 0));
}
