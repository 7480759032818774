//! A structure, as a built program describes it, turned into a diagram.

use super::{Cluster, Diagram, FILLS, Link, Node, Outline, PLAIN};
use crate::pictures::number::brief;
use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;

/// The most unlinked poles that are listed in a box.
const MAX_SPARE_POLES: usize = 4;

/// The nodes, poles and links of a model.
#[derive(Deserialize)]
pub struct Structure {
    pub(super) model: String,
    /// Each name, with its routine's.
    pub(super) nodes: Vec<(String, Option<String>)>,
    /// Each node and name.
    poles: Vec<(usize, String)>,
    pub(super) links: Vec<Wire>,
}

#[derive(Deserialize)]
pub(super) struct Wire {
    pub nodes: [usize; 2],
    poles: [Option<usize>; 2],
    pub delay: Option<f64>,
    pub is_two_way: bool,
}

impl Structure {
    /// Reads what a program prints under its hidden option `--structure`.
    pub fn read(json: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json)
    }

    /// Whether [`whole`](Self::whole) would be small enough to read.
    pub fn is_readable(&self) -> bool {
        super::is_readable(self.nodes.len(), self.links.len())
    }

    /// Its size in words.
    pub fn size(&self) -> String {
        super::size(self.nodes.len(), self.links.len())
    }

    /// A box for each node, and a line for each link.
    pub fn whole(&self) -> Diagram {
        let mut is_linked = vec![false; self.poles.len()];
        self.links.iter().flat_map(|it| it.poles).flatten().for_each(|it| is_linked[it] = true);
        let mut spare = vec![Vec::new(); self.nodes.len()];
        for ((node, name), _) in self.poles.iter().zip(is_linked).filter(|it| !it.1) {
            spare[*node].push(name.as_str());
        }
        let mut boxes = Boxes::default();
        for ((name, routine), mut spare) in self.nodes.iter().zip(spare) {
            if spare.len() > MAX_SPARE_POLES {
                spare.splice(MAX_SPARE_POLES - 2..spare.len() - 1, ["…"]);
            }
            let poles = (!spare.is_empty()).then(|| format!("<{}>", spare.join(", ")));
            boxes.add(name.clone(), name, routine.as_deref(), poles, Outline::Box);
        }
        let links = self.links.iter().map(|wire| Link {
            from: wire.nodes[0],
            to: wire.nodes[1],
            lines: Vec::from_iter(wire.delay.map(|delay| delay_text(delay, delay))),
            poles: self.pole_names(wire).map(String::from),
            is_two_way: wire.is_two_way,
            is_dashed: false,
        });
        boxes.diagram(&self.model, self.size(), links.collect())
    }

    /// Empty for the unnamed pole.
    pub(super) fn pole_names(&self, wire: &Wire) -> [&str; 2] {
        wire.poles.map(|pole| pole.map_or("", |pole| &self.poles[pole].1))
    }
}

/// Gives each routine a colour, and each opened node a cluster.
#[derive(Default)]
pub(super) struct Boxes<'s> {
    nodes: Vec<Node>,
    routines: IndexSet<&'s str>,
    clusters: IndexSet<(Option<usize>, String)>,
}

impl<'s> Boxes<'s> {
    pub fn add(
        &mut self,
        id: String,
        name: &str,
        routine: Option<&'s str>,
        detail: Option<String>,
        outline: Outline,
    ) {
        let mut path = path(name);
        let own = path.pop().unwrap_or_default();
        let cluster = path
            .into_iter()
            .fold(None, |parent, name| Some(self.clusters.insert_full((parent, name.into())).0));
        let fill = routine.map_or(PLAIN, |it| FILLS[self.routines.insert_full(it).0 % FILLS.len()]);
        let lines = [own].into_iter().chain(routine).map(String::from).chain(detail).collect();
        self.nodes.push(Node { id, lines, fill, outline, cluster });
    }

    pub fn diagram(self, title: &str, caption: String, links: Vec<Link>) -> Diagram {
        let clusters = self.clusters.into_iter().map(|(parent, name)| Cluster { name, parent });
        let (title, nodes, clusters) = (title.into(), self.nodes, clusters.collect());
        Diagram { title, caption, nodes, links: merge_loops(links), clusters, is_flow: false }
    }
}

/// A node's links to itself share one loop, with a line of text for each.
fn merge_loops(links: Vec<Link>) -> Vec<Link> {
    let (loops, mut links): (Vec<_>, Vec<_>) = links.into_iter().partition(|it| it.from == it.to);
    let mut merged = IndexMap::<_, Vec<String>>::new();
    for Link { from, mut lines, poles: [tail, head], is_two_way, .. } in loops {
        if !tail.is_empty() || !head.is_empty() {
            let arrow = if is_two_way { "↔" } else { "→" };
            lines.insert(0, format!("{tail} {arrow} {head}").trim().into());
        }
        merged.entry((from, is_two_way)).or_default().extend(lines);
    }
    links.extend(merged.into_iter().map(|((from, is_two_way), lines)| Link {
        from,
        to: from,
        lines,
        is_two_way,
        ..Link::default()
    }));
    links
}

/// The parts of `Site[1].Rack[a.b].Cpu`.
fn path(name: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_separator = |letter| {
        match letter {
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == '.' && depth == 0
    };
    name.split(is_separator).collect()
}

pub(super) fn delay_text(least: f64, most: f64) -> String {
    if least == most { brief(least) } else { format!("{} to {}", brief(least), brief(most)) }
}
