//! The graph constants. Each lists its nodes, and links them by their positions in that list.

use crate::Stream;
use rand::RngExt;

use super::algebra::Join;
use super::store::Store;
use super::{Graph, Nodes, limits};
use crate::{Error, Result};

/// How a constant joins two of its nodes.
#[derive(Clone, Copy)]
struct Style {
    join: Join,
    arcs_per_link: u64,
    /// Which of its first two poles the earlier node uses. The later one uses its first.
    outgoing: usize,
}

const EDGES: Style = Style { join: Store::add_edge, arcs_per_link: 2, outgoing: 0 };
const ARCS: Style = Style { join: Store::add_arc, arcs_per_link: 1, outgoing: 0 };
const CHAINED_EDGES: Style = Style { outgoing: 1, ..EDGES };
const CHAINED_ARCS: Style = Style { outgoing: 1, ..ARCS };

/// `links` is how many `pairs` there are, so that too many are refused before any work.
fn build(
    nodes: &[Nodes],
    style: Style,
    links: u64,
    pairs: &mut dyn Iterator<Item = (u64, u64)>,
) -> Result<Graph> {
    let arcs = limits::ARCS.check(links * style.arcs_per_link)?;
    Graph::default().reshaped(|store| {
        let mut members = Vec::new();
        for nodes in nodes {
            store.add_nodes(nodes, &mut |poles| members.push(poles))?;
        }
        store.links.reserve(arcs);
        for (from, to) in pairs {
            (style.join)(store, members[from as usize][style.outgoing], members[to as usize][0])?;
        }
        Ok(())
    })
}

fn count(nodes: &[Nodes]) -> Result<u64> {
    let count = nodes.iter().map(|it| Ok(it.names.count()? as u64)).sum::<Result<u64>>()?;
    limits::NODES.check(count)?;
    Ok(count)
}

fn at_least(least: i64, value: i64, what: &str) -> Result<u64> {
    if value < least {
        return Err(Error::new(format!("{what} must be {least} or more, but is {value}")));
    }
    Ok(value as u64)
}

/// The number of nodes, which must be `needed`. `None` is a number too large to hold.
fn exactly(needed: Option<u64>, nodes: &[Nodes], constant: &str) -> Result<u64> {
    let listed = count(nodes)?;
    if needed == Some(listed) {
        return Ok(listed);
    }
    let needed = needed.map_or_else(|| "far more".to_owned(), |needed| needed.to_string());
    Err(Error::new(format!("{constant} needs {needed} nodes, but its list has {listed}")))
}

/// The `(n)` of `cycle(n)(…)`: gives `nodes` back if there are `n` of them.
pub fn counted(n: i64, nodes: &[Nodes]) -> Result<&[Nodes]> {
    let size = at_least(0, n, "the size of a graph constant")?;
    exactly(Some(size), nodes, "this graph constant").map(|_| nodes)
}

/// An edge from the first node to each other one.
pub fn star(nodes: &[Nodes]) -> Result<Graph> {
    branching(nodes, EDGES, u64::MAX)
}

/// An arc from the first node to each other one.
pub fn dstar(nodes: &[Nodes]) -> Result<Graph> {
    branching(nodes, ARCS, u64::MAX)
}

/// An edge from each node to the next.
pub fn path(nodes: &[Nodes]) -> Result<Graph> {
    branching(nodes, CHAINED_EDGES, 1)
}

/// An arc from each node to the next.
pub fn dpath(nodes: &[Nodes]) -> Result<Graph> {
    branching(nodes, CHAINED_ARCS, 1)
}

/// A tree filled level by level, in which a node has up to `k` children.
pub fn tree(k: i64, nodes: &[Nodes]) -> Result<Graph> {
    branching(nodes, CHAINED_EDGES, at_least(1, k, "the number of children in `tree`")?)
}

fn branching(nodes: &[Nodes], style: Style, children: u64) -> Result<Graph> {
    let links = count(nodes)?.saturating_sub(1);
    build(nodes, style, links, &mut (0..links).map(|link| (link / children, link + 1)))
}

/// A [`path`] with an edge from the last node to the first. A lone node is linked to itself.
pub fn cycle(nodes: &[Nodes]) -> Result<Graph> {
    ring(nodes, CHAINED_EDGES)
}

/// A [`dpath`] with an arc from the last node to the first. A lone node is linked to itself.
pub fn dcycle(nodes: &[Nodes]) -> Result<Graph> {
    ring(nodes, CHAINED_ARCS)
}

fn ring(nodes: &[Nodes], style: Style) -> Result<Graph> {
    let n = count(nodes)?;
    build(nodes, style, n, &mut (0..n).map(|node| (node, (node + 1) % n)))
}

/// An edge between every two nodes.
pub fn compl(nodes: &[Nodes]) -> Result<Graph> {
    let n = count(nodes)?;
    build(nodes, EDGES, pair_count(n), &mut all_pairs(n))
}

fn pair_count(n: u64) -> u64 {
    n * n.saturating_sub(1) / 2
}

fn all_pairs(n: u64) -> impl Iterator<Item = (u64, u64)> {
    (0..n).flat_map(move |one| (one + 1..n).map(move |other| (one, other)))
}

/// Nodes laid out row by row, with edges along the rows and the columns.
pub fn grid(rows: i64, columns: i64, nodes: &[Nodes]) -> Result<Graph> {
    lattice(rows, columns, nodes, false)
}

/// A [`grid`] whose rows and columns wrap around, unless they hold a single node.
pub fn torus(rows: i64, columns: i64, nodes: &[Nodes]) -> Result<Graph> {
    lattice(rows, columns, nodes, true)
}

fn lattice(rows: i64, columns: i64, nodes: &[Nodes], wraps: bool) -> Result<Graph> {
    let name = if wraps { "torus" } else { "grid" };
    let rows = at_least(0, rows, &format!("the number of rows in `{name}`"))?;
    let columns = at_least(0, columns, &format!("the number of columns in `{name}`"))?;
    let n = exactly(rows.checked_mul(columns), nodes, &format!("`{name}({rows}, {columns})`"))?;
    let steps = |length: u64| if wraps && length > 1 { length } else { length.saturating_sub(1) };
    let mut pairs = (0..n).flat_map(|node| {
        let (row, column) = (node / columns, node % columns);
        let right = (column < steps(columns)).then(|| row * columns + (column + 1) % columns);
        let below = (row < steps(rows)).then(|| (node + columns) % n);
        right.into_iter().chain(below).map(move |next| (node, next))
    });
    build(nodes, CHAINED_EDGES, rows * steps(columns) + columns * steps(rows), &mut pairs)
}

/// An edge between nodes whose positions, counted from 0, differ in one of `dimensions` bits.
pub fn hypercube(dimensions: i64, nodes: &[Nodes]) -> Result<Graph> {
    let bits = at_least(0, dimensions, "the dimension of `hypercube`")?;
    let n = exactly((bits < 64).then(|| 1 << bits), nodes, &format!("`hypercube({bits})`"))?;
    let pairs = (0..n).flat_map(|node| (0..bits).map(move |bit| (node, node | 1 << bit)));
    build(nodes, EDGES, n * bits / 2, &mut pairs.filter(|(one, other)| one != other))
}

/// An edge from each of the first `p` nodes to each of the other `q`.
pub fn bipart(p: i64, q: i64, nodes: &[Nodes]) -> Result<Graph> {
    let side = |size| at_least(0, size, "the size of a part in `bipart`");
    let (p, q) = (side(p)?, side(q)?);
    let n = exactly(p.checked_add(q), nodes, &format!("`bipart({p}, {q})`"))?;
    build(nodes, EDGES, p * q, &mut (0..p).flat_map(|one| (p..n).map(move |other| (one, other))))
}

/// Erdős–Rényi: every two nodes have an edge with probability `p`.
pub fn random(p: f64, nodes: &[Nodes], rng: &mut Stream) -> Result<Graph> {
    if !(0.0..=1.0).contains(&p) {
        let message = format!("the probability in `random` must be from 0 to 1, but is {p}");
        return Err(Error::new(message));
    }
    let n = count(nodes)?;
    // Batagelj and Brandes: draw the geometric gap to the next edge, not a coin for each pair.
    let log_miss = libm::log1p(-p);
    let (mut later, mut earlier) = (if p == 0.0 { n } else { 1 }, 0_u64);
    let mut pairs = std::iter::from_fn(|| {
        let gap = libm::log1p(-rng.random::<f64>()) / log_miss;
        earlier = earlier.saturating_add(gap as u64);
        while later < n && earlier >= later {
            earlier -= later;
            later += 1;
        }
        (later < n).then(|| {
            earlier += 1;
            (earlier - 1, later)
        })
    });
    build(nodes, EDGES, (p * pair_count(n) as f64) as u64, &mut pairs)
}

/// Barabási–Albert: the first `m + 1` nodes form a complete graph, and each later one gets edges
/// to `m` earlier nodes, chosen in proportion to their degrees.
pub fn scalefree(m: i64, nodes: &[Nodes], rng: &mut Stream) -> Result<Graph> {
    let m = at_least(1, m, "the number of links for each node in `scalefree`")?;
    let n = count(nodes)?;
    let core = n.min(m + 1);
    let links = pair_count(core) + (n - core) * m;
    // Both ends of every edge: a uniform draw from these is a draw by degree.
    let mut ends = Vec::with_capacity(limits::ARCS.check(2 * links)?);
    ends.extend(all_pairs(core).flat_map(|(one, other)| [one as u32, other as u32]));
    let mut chosen_by = vec![0; n as usize];
    for node in core as u32..n as u32 {
        let earlier = ends.len();
        while ends.len() < earlier + 2 * m as usize {
            let target = ends[rng.random_range(0..earlier as u32) as usize];
            if std::mem::replace(&mut chosen_by[target as usize], node) != node {
                ends.extend([target, node]);
            }
        }
    }
    let mut pairs = ends.chunks_exact(2).map(|edge| (edge[0].into(), edge[1].into()));
    build(nodes, EDGES, links, &mut pairs)
}
