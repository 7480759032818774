use super::*;
use crate::Line;
use crate::network::Network;

fn lone(node: &str) -> Gateway {
    (name(node), None, None)
}

#[test]
fn inner_nodes_take_the_opened_nodes_place_at_any_depth() -> Result {
    let mut graph = arcs("A>S:Up S>S S>B").with_delay(2.0, Line(1))?;
    graph.open(&arcs("G>H"), name("S"), &[lone("G")])?;
    assert_eq!(arcs_of(&graph), "S.G>S.H A>S.G:Up S.G>S.G S.G>B");
    graph.open(&arcs("X>Y"), name("S").inner("G"), &[lone("Y")])?;
    graph = graph.with_nodes(name("Last").into())?;
    assert_eq!(nodes_of(&graph), "A S.G.X S.G.Y S.H B Last");
    let network = Network::new(&graph, &mut |delay| Ok(delay as u64))?;
    assert_eq!(nodes_of(network.graph()), nodes_of(&graph));
    assert_eq!((network.delay_to(0, 2), network.delay_to(1, 2)), (2, 0));
    Ok(())
}

#[test]
fn a_range_opens_each_node_and_keeps_the_links_between_them() -> Result {
    let mut graph = dpath(&list(2))?;
    graph.open(&arcs("G>H"), range("N", 1, 2), &[lone("G")])?;
    assert_eq!(nodes_of(&graph), "N[1].G N[1].H N[2].G N[2].H");
    assert_eq!(arcs_of(&graph), "N[1].G>N[1].H N[2].G>N[2].H N[1].G>N[2].G");
    Ok(())
}

#[test]
fn gateways_take_links_by_pole() -> Result {
    let open = |gateways: &[Gateway]| {
        let mut graph = arcs("S:Up>A S:Spare>B S>C");
        graph.open(&arcs("G:Wan>H"), name("S"), gateways).map(|()| arcs_of(&graph))
    };
    let wan = |inner, outer: Option<&str>| (name("G"), Some(name(inner)), outer.map(name));
    let spare = (name("H"), None, Some(name("Spare")));
    let all = open(&[wan("Wan", Some("Up")), spare, lone("G")])?;
    assert_eq!(all, "S.G:Wan>S.H S.G:Wan>A S.H>B S.G>C");
    assert_eq!(open(&[wan("Wan", None)])?, "S.G:Wan>S.H S.G:Wan>A S.G:Wan>B S.G:Wan>C");
    assert!(failure(open(&[wan("Wan", Some("Up"))])).starts_with("the link at `S.Spare` has no"));
    assert!(failure(open(&[wan("Van", None)])).ends_with("did you mean `Wan`?"));
    assert!(failure(open(&[wan("Wan", Some("Spar"))])).ends_with("did you mean `Spare`?"));
    assert_eq!(failure(open(&[lone("Z")])), "the graph has no node `Z`");
    Ok(())
}

#[test]
fn observations_follow_their_nodes() -> Result {
    let mut inner = arcs("G>H");
    inner.observe(name("H"), Arc::new("inner"))?;
    let mut graph = dpath(&list(4))?;
    graph.observe(range("N", 1, 4), Arc::new("all"))?;
    graph.observe(name("N[1]"), Arc::new("gone"))?;
    assert!(graph.observe(name("N[5]"), Arc::new("missing")).is_err());
    graph = graph.clone().union(&graph)?.without_nodes(name("N[1]").into())?;
    graph.open(&inner, range("N", 2, 3), &[lone("G")])?;
    graph.observe(name("N[3]").inner("G"), Arc::new("late"))?;
    let network = Network::new(&graph, &mut |_| Ok(0))?;
    let found = network.observations().map(|(prefix, request, nodes)| {
        format!("{prefix}{} {nodes:?}", request.downcast_ref::<&str>().unwrap())
    });
    let expected = ["all [4]", "gone []", "N[2].inner [1]", "N[3].inner [3]", "late [2]"];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    Ok(())
}
