use rand::RngExt;

use super::*;

fn names(nodes: Result<Vec<Node>>) -> String {
    nodes.unwrap().iter().map(Node::name).collect::<Vec<_>>().join(" ")
}

#[test]
fn regular_graphs_have_their_known_measures() -> Result {
    let measures = |graph: Graph| -> Result<_> {
        Ok((get_graph_diameter(&graph)?, get_node_degree(&graph.node(name("N[1]"))?)?))
    };
    assert_eq!(measures(torus(4, 5, &list(20))?)?, (4, 4));
    assert_eq!(measures(grid(4, 5, &list(20))?)?, (7, 2));
    assert_eq!(measures(hypercube(4, &list(16))?)?, (4, 4));
    assert_eq!(measures(bipart(2, 3, &list(5))?.intersection(&cycle(&list(5))?)?)?, (-1, 1));
    assert_eq!(get_graph_diameter(&Graph::default())?, 0);
    Ok(())
}

#[test]
fn the_diameter_is_the_longest_of_all_shortest_paths() -> Result {
    let mut rng = rng(1);
    for round in 0..300 {
        let mut graph = [dcycle, path, dpath][round % 3](&list(12))?;
        for _ in 0..round % 11 {
            let [from, to] = [(); 2].map(|()| end(&format!("N[{}]", rng.random_range(1..=12))));
            graph = graph.with_arc(from, to)?;
        }
        let nodes = get_node_set(&graph)?;
        let pairs = nodes.iter().flat_map(|from| nodes.iter().map(move |to| (from, to)));
        let mut lengths: Vec<_> =
            pairs.map(|(from, to)| find_shortest_path(&graph, from, to).unwrap().len()).collect();
        lengths.sort_unstable();
        let longest = if lengths[0] == 0 { -1 } else { lengths[143] as i64 - 1 };
        assert_eq!(get_graph_diameter(&graph)?, longest, "{}", arcs_of(&graph));
    }
    Ok(())
}

#[test]
fn answers_are_in_node_order_and_follow_changes() -> Result {
    let mut graph = arcs("X>A A>S A:P>C A>C S>D C>D D>A");
    assert_eq!(get_strongly_connected_components(&graph)?, [0, 1, 1, 1, 1]);
    let before = graph.node(name("A"))?;
    graph.open(&arcs("G>H"), name("S"), &[(name("G"), None, None)])?;
    graph = graph.without_nodes(name("X").into())?;
    let (a, d) = (graph.node(name("A"))?, Node::named("D".into()));
    assert_eq!(get_node_names(&graph)?, ["A", "S.G", "S.H", "C", "D"]);
    assert_eq!((get_node_count(&graph)?, get_node_index(&graph, &d)?), (5, 4));
    assert_eq!(get_strongly_connected_components(&graph)?, [0, 0, 1, 0, 0]);
    assert_eq!(names(find_shortest_path(&graph, &a, &d)), "A S.G D");
    assert_eq!(names(get_adjacent_nodes(&a)), "S.G C D");
    assert_eq!(names(get_adjacent_nodes_out(&a)), "S.G C");
    assert_eq!(names(get_adjacent_nodes_in(&before)), "X D");
    assert_eq!((get_node_degree_in(&a)?, get_node_degree_out(&a)?), (1, 2));
    assert!(failure(get_node_degree(&d)).contains("not taken from a graph"));
    assert!(failure(get_node_index(&graph, &Node::default())).contains("holds no node"));
    Ok(())
}

#[test]
fn nodes_are_found_by_their_routines() -> Result {
    let mut graph = path(&list(3))?;
    graph.put(&Instance::new(&PLAIN, ()), Some(range("N", 2, 3)), None)?;
    assert_eq!(names(get_nodes(&graph, &["Plain".into()])), "N[2] N[3]");
    assert_eq!(names(get_nodes(&graph, &["Other".into()])), "");
    assert_eq!(names(get_nodes(&get_graph_without_routines(&graph)?, &["Plain".into()])), "");
    Ok(())
}
