use super::*;

fn spelt(names: &Names) -> String {
    names.iter().unwrap().collect::<Vec<_>>().join(" ")
}

#[test]
fn ranges_are_inclusive_and_row_major() {
    let cells = name("C").index([Index::Range(-1, 0), Index::Number(7), Index::Letters('a', 'b')]);
    assert_eq!(spelt(&cells), "C[-1,7,a] C[-1,7,b] C[0,7,a] C[0,7,b]");
    let hosts = range("S", 1, 2).inner("H").index([Index::Text("kyiv".into()), Index::Letter('x')]);
    assert_eq!(spelt(&hosts), "S[1].H[kyiv,x] S[2].H[kyiv,x]");
    assert_eq!(spelt(&range("N", i64::MAX, i64::MAX)), "N[9223372036854775807]");
}

#[test]
fn a_reversed_range_empties_even_a_huge_one() {
    let names = name("N").index([Index::Range(i64::MIN, i64::MAX), Index::Letters('c', 'a')]);
    assert_eq!(spelt(&names), "");
}

#[test]
fn bad_names_are_refused() {
    assert_eq!(
        failure(range("N", 0, 50_000_000).iter()),
        "this needs 50000001 nodes or poles, but the limit is 50000000; \
         this limit is fixed: check the sizes, or model a smaller system"
    );
    assert!(failure(range("N", i64::MIN, i64::MAX).iter()).contains("at least"));
    assert_eq!(
        failure(Graph::arc(End::new(range("N", 1, 3), None), end("A"))),
        "one name is needed here, but `N[…]` is 3 names"
    );
    assert!(failure(Graph::nodes(Names::from(&Node::default()).into())).contains("holds no node"));
    let crowded = Nodes::from(range("N", 1, 1_000_000)).with_poles([range("P", 1, 1000)]);
    assert!(failure(Graph::nodes(crowded)).contains("1000000000 poles"));
}

#[test]
fn a_missing_node_gets_a_suggestion_only_when_one_is_near() {
    let graph = arcs("Server>Node[1]");
    assert_eq!(graph.node(name("Server")).unwrap(), Node::named("Server".into()));
    let missing = |text| failure(graph.require(name(text)));
    assert_eq!(missing("Sevrer"), "the graph has no node `Sevrer`; did you mean `Server`?");
    assert_eq!(missing("Node"), "the graph has no node `Node`; did you mean `Node[1]`?");
    assert_eq!(missing("Printer"), "the graph has no node `Printer`");
}
