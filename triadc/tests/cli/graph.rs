//! `triadc graph`, and the functions behind it.

use crate::Sandbox;
use serde_json::{Value, json};
use triadc::pictures::Structure;

const ROUTINES: &str = "
routine Link(real wait)
  function Arm(integer tries) if tries > 0 then Arm(tries - 1) endif; schedule Timeout in 2 *
     wait endfunc
  initial schedule Send, Timeout at 5 endi
  event; cancel Timeout; schedule Send in (wait + 1) / 2 ende
  event Send; Arm(1); Arm(2) ende
  event Timeout; cancel all; schedule Timeout in Length(\"<\\\\\") ende
endrout
Link := Link - (initial -> Timeout) + (Timeout -> Send in wait);
Patient := Link - Timeout;";

fn arcs(dot: &str) -> Vec<&str> {
    dot.lines().filter(|line| line.contains("\" -> \"")).map(str::trim).collect()
}

/// Nodes that run `R`, with links that take 0.5.
fn structure(names: &[String], links: &[[usize; 2]], is_two_way: bool) -> Structure {
    let nodes: Vec<_> = names.iter().map(|name| json!([name, "R"])).collect();
    let links: Vec<_> =
        links.iter().map(|ends| json!([ends, [null, null], 0.5, is_two_way])).collect();
    let dump: Value = json!({"model": "M", "nodes": nodes, "poles": [], "links": links});
    Structure::read(dump.to_string().as_bytes()).unwrap()
}

fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|it| format!("N[{it}]")).collect()
}

/// The centre and the size of each box of a class.
fn boxes(svg: &str, class: &str) -> Vec<[f64; 4]> {
    let area = |line: &str| {
        let [x, y, width, height] = [" x=\"", " y=\"", " width=\"", " height=\""].map(|name| {
            line.split_once(name).unwrap().1.split_once('"').unwrap().0.parse::<f64>().unwrap()
        });
        [x + width / 2.0, y + height / 2.0, width, height]
    };
    svg.lines()
        .filter(|line| line.starts_with(&format!("<g class=\"{class}\"")))
        .map(area)
        .collect()
}

fn centres(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<[f64; 4]> {
    boxes(&structure(&numbered(count), &Vec::from_iter(links), true).whole().svg(), "node")
}

#[test]
fn an_event_graph_follows_functions_and_operations_without_a_build() {
    let sandbox = Sandbox::new();
    sandbox.write("m.tri", ROUTINES);
    let draw = |routine, phrase| {
        sandbox.says(&["graph", "m.tri", "--routine", routine, "-o", "g.dot"], 0, phrase);
        sandbox.read("g.dot")
    };
    let mut expected = vec![
        r#""(initial)" -> "Send" [label="at 5"];"#,
        r#""(initial)" -> "Timeout" [label="at 5"];"#,
        r#""input event" -> "Timeout" [label="cancel", style=dashed];"#,
        r#""input event" -> "Send" [label="(wait + 1) / 2"];"#,
        r#""Send" -> "Timeout" [label="2 * wait"];"#,
        r#""Timeout" -> "Send" [label="cancel", style=dashed];"#,
        r#""Timeout" -> "Timeout" [label="cancel", style=dashed];"#,
        r#""Timeout" -> "Timeout" [label="Length(\"<\\\\\")"];"#,
    ];
    let assert_arcs = |dot: String, mut expected: Vec<&str>| {
        let mut found = arcs(&dot);
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
    };
    assert_arcs(draw("Link@1", ""), expected.clone());
    expected[1] = r#""Timeout" -> "Send" [label="wait"];"#;
    assert_arcs(draw("Link", "the last of 2 versions"), expected.clone());
    assert_arcs(draw("Patient", ""), vec![expected[0], expected[3]]);

    sandbox.says(&["graph", "m.tri", "--routine", "Link", "-o", "g.svg"], 0, "");
    assert!(sandbox.read("g.svg").contains(r">Length(&quot;&lt;\\&quot;)<"));
}

#[test]
fn wrong_usage_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("m.dot", crate::MODEL);
    sandbox.refuses(&["graph", "m.dot", "-o", "./m.dot"], "is a source of the model");
    sandbox.refuses(&["graph", "m.tri", "-o", "g.png"], "end it with .svg or .dot");
    sandbox.refuses(&["graph", "m.tri", "--full", "-o", "g.svg"], "only .dot");
    sandbox.refuses(&["graph", "m.tri", "--routine", "Q", "-o", "g.svg"], "the model has R");
    sandbox.refuses(&["graph", "m.tri", "--routine", "R@2", "-o", "g.svg"], "no version `R@2`");
}

#[test]
fn a_routine_too_large_to_read_is_refused_unless_all_is_asked_for() {
    let sandbox = Sandbox::new();
    let events: String =
        (0..200).map(|it| format!("event E{it}; schedule E0 in 1 ende\n")).collect();
    sandbox.write("m.tri", &format!("routine R {events} endrout"));
    sandbox.says(&["graph", "m.tri", "--routine", "R", "-o", "g.svg"], 1, "--full");
    sandbox.says(&["graph", "m.tri", "--routine", "R", "--full", "-o", "g.dot"], 0, "");
    assert_eq!(arcs(&sandbox.read("g.dot")).len(), 200);
}

#[test]
fn rings_stars_grids_and_trees_keep_their_shapes() {
    let is_round = |middle: [f64; 2], around: &[[f64; 4]]| {
        let radius = |it: &[f64; 4]| (it[0] - middle[0]).hypot(it[1] - middle[1]);
        around.iter().all(|it| (radius(it) - radius(&around[0])).abs() < 0.5)
    };
    let ring = centres(8, (0..8).map(|it| [it, (it + 1) % 8]));
    assert!(is_round([ring[0][0], ring[2][1]], &ring));
    let star = centres(8, (1..8).map(|it| [0, it]));
    assert!(is_round([star[0][0], star[0][1]], &star[1..]));
    let rows = (0..12).filter(|it| it % 4 < 3).map(|it| [it, it + 1]);
    let grid = centres(12, rows.chain((0..8).map(|it| [it, it + 4])));
    let is_level = |a: f64, b: f64| (a - b).abs() < 0.5;
    assert!(
        (0..12).all(|it| is_level(grid[it][0], grid[it % 4][0])
            && is_level(grid[it][1], grid[it / 4 * 4][1]))
    );
    let tree = centres(7, (1..7).map(|it| [(it - 1) / 2, it]));
    assert!(tree[0][1] < tree[1][1] && tree[1][1] < tree[3][1] && is_level(tree[3][1], tree[6][1]));
}

#[test]
fn no_two_boxes_overlap_in_a_random_structure() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        let count = random.usize(0..14);
        let prefixes = &["", "A.", "B.", "A.C."][..if round % 2 == 0 { 1 } else { 4 }];
        let names = numbered(count)
            .into_iter()
            .map(|it| format!("{}{it}", random.choice(prefixes).unwrap()));
        let names: Vec<_> = names.collect();
        let links = (0..random.usize(0..=2 * count)).map(|_| [0, 1].map(|_| random.usize(..count)));
        let links: Vec<_> = links.collect();
        let svg = structure(&names, &links, random.bool()).whole().svg();
        let boxes = boxes(&svg, "node");
        assert!(boxes.len() == count && !svg.contains("NaN"), "{names:?} {links:?}");
        for (position, a) in boxes.iter().enumerate() {
            let is_apart =
                |b: &[f64; 4]| (0..2).any(|it| 2.0 * (a[it] - b[it]).abs() > a[it + 2] + b[it + 2]);
            assert!(boxes[..position].iter().all(is_apart), "{names:?} {links:?}");
        }
    }
}

#[test]
fn a_summary_counts_families_and_their_links() {
    let mut names = vec!["Core".to_owned()];
    names.extend((0..1000).map(|it| format!("Site[{}].Host[{},x]", it / 250 + 1, it % 250)));
    let structure = structure(&names, &Vec::from_iter((1..=1000).map(|it| [0, it])), true);
    assert!(!structure.is_readable());
    let dot = structure.summary().dot();
    for part in
        [r#""Site[1..4]""#, r#""Host[0..249,x]\nR\n1000 nodes""#, r#""1000 links\ndelay 0.5""#]
    {
        assert!(dot.contains(part), "{dot}");
    }
}

#[test]
fn names_stay_text() {
    let names = ["N[<b>&amp;\"\\N]", "N[\u{1}]", "N[\u{2}]"].map(String::from);
    let diagram = structure(&names, &[[1, 2]], false).whole();
    let (svg, dot) = (diagram.svg(), diagram.dot());
    assert!(svg.contains(r">N[&lt;b&gt;&amp;amp;&quot;\N]<") && !svg.contains('\u{1}'));
    assert!(dot.contains(r#"label="N[<b>&amp;amp;\"\\N]\nR""#) && dot.contains("1 -> 2"), "{dot}");
}

#[test]
fn a_tangled_hierarchy_has_full_names_instead_of_frames() {
    let names: Vec<_> = (0..80).map(|it| format!("S[{}].N[{it}]", it / 5)).collect();
    let links = (1..80).map(|it| [it - 1, it]).chain((0..30).map(|it| [it, 79]));
    let svg = structure(&names, &Vec::from_iter(links), false).whole().svg();
    assert!(svg.contains(">S[1].N[5]</text>") && boxes(&svg, "cluster").is_empty());
}
