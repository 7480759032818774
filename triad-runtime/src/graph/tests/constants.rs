use super::*;

/// Each edge once, by the numbers of `N[…]`.
fn edges(graph: Result<Graph>) -> String {
    let arcs = arcs_of(&graph.unwrap()).replace(['N', '[', ']'], "");
    arcs.split(' ').step_by(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_constant_has_its_shape() {
    assert_eq!(edges(star(&list(3))), "1>2 1>3");
    assert_eq!(edges(path(&list(3))), "1>2 2>3");
    assert_eq!(edges(cycle(&list(3))), "1>2 2>3 3>1");
    assert_eq!(edges(compl(&list(3))), "1>2 1>3 2>3");
    assert_eq!(edges(tree(2, &list(6))), "1>2 1>3 2>4 2>5 3>6");
    assert_eq!(edges(grid(2, 3, &list(6))), "1>2 1>4 2>3 2>5 3>6 4>5 5>6");
    assert_eq!(edges(torus(2, 3, &list(6))), "1>2 1>4 2>3 2>5 3>1 3>6 4>5 5>6 6>4");
    assert_eq!(edges(torus(1, 3, &list(3))), "1>2 2>3 3>1");
    assert_eq!(edges(hypercube(2, &list(4))), "1>2 1>3 2>4 3>4");
    assert_eq!(edges(bipart(2, 2, &list(4))), "1>3 1>4 2>3 2>4");
}

#[test]
fn constants_link_by_the_first_two_poles() -> Result {
    let with =
        |node, poles: &[&str]| Nodes::from(name(node)).with_poles(poles.iter().map(|it| name(it)));
    let nodes = [with("A", &["I", "O", "X"]), with("B", &["P"]), with("C", &[])];
    assert_eq!(arcs_of(&dstar(&nodes)?), "A:I>B:P A:I>C");
    assert_eq!(arcs_of(&dpath(&nodes)?), "A:O>B:P B:P>C");
    assert_eq!(arcs_of(&dcycle(&nodes)?), "A:O>B:P B:P>C C>A:I");
    assert_eq!(dpath(&nodes)?.store.poles.len(), 4);
    Ok(())
}

#[test]
fn lists_may_be_empty_short_or_repeat_a_node() -> Result {
    for constant in [star, dstar, path, dpath, cycle, dcycle, compl] {
        assert_eq!(nodes_of(&constant(&list(0))?), "");
        assert_eq!(nodes_of(&constant(&list(1))?), "N[1]");
    }
    assert_eq!(nodes_of(&torus(i64::MAX, 0, &list(0))?), "");
    assert_eq!(arcs_of(&cycle(&list(1))?), "N[1]>N[1]");
    assert_eq!(arcs_of(&dpath(&["A", "B", "A", "B"].map(|it| name(it).into()))?), "A>B B>A");
    Ok(())
}

#[test]
fn wrong_sizes_are_refused() {
    assert_eq!(failure(grid(2, 3, &list(5))), "`grid(2, 3)` needs 6 nodes, but its list has 5");
    assert!(failure(counted(4, &list(5))).contains("needs 4 nodes"));
    assert!(failure(hypercube(64, &list(1))).contains("far more"));
    assert!(failure(bipart(-1, 2, &list(1))).contains("0 or more, but is -1"));
    assert!(failure(tree(0, &list(3))).contains("1 or more"));
    assert!(failure(random(f64::NAN, &list(3), &mut rng(1))).contains("from 0 to 1"));
    let million = list(1_000_000);
    for huge in [
        compl(&million),
        bipart(500_000, 500_000, &million),
        random(0.5, &million, &mut rng(1)),
        scalefree(1000, &million, &mut rng(1)),
    ] {
        assert!(failure(huge).contains("the limit is 200000000; this limit is fixed"));
    }
}

#[test]
fn random_gives_every_pair_the_same_chance() -> Result {
    let mut rng = rng(1);
    assert_eq!(random(0.0, &list(9), &mut rng)?.store.links.len(), 0);
    assert_eq!(random(1e-300, &list(9), &mut rng)?.store.links.len(), 0);
    assert_eq!(random(1.0, &list(9), &mut rng)?.store.links.len(), 72);
    let mut counts = [[0; 4]; 4];
    for _ in 0..2000 {
        for (_, arc) in random(0.3, &list(4), &mut rng)?.store.links.iter() {
            counts[arc.from.node as usize][arc.to.node as usize] += 1;
        }
    }
    for (from, to) in (0..16).map(|pair| (pair / 4, pair % 4)) {
        let expected = if from == to { 0..1 } else { 520..680 };
        assert!(expected.contains(&counts[from][to]), "{counts:?}");
    }
    Ok(())
}

#[test]
fn scalefree_grows_hubs() -> Result {
    let graph = scalefree(2, &list(3000), &mut rng(1))?;
    assert_eq!(graph.store.links.len(), 2 * (3 + 2 * 2997));
    let degrees = (0..3000).map(|node| graph.store.topology().successors.row(node).len());
    assert_eq!(degrees.clone().min(), Some(2));
    assert!(degrees.max() > Some(60));
    assert_eq!(edges(scalefree(i64::MAX, &list(3), &mut rng(1))), "1>2 1>3 2>3");
    Ok(())
}
