//! A diagram in Graphviz's language.

use super::{Diagram, Link, Node, Outline};
use crate::pictures::markup::shortened;

/// Graphviz refuses a quoted string of 16 KiB.
const MAX_TEXT: usize = 400;

impl Diagram {
    /// The text of a `.dot` file.
    pub fn dot(&self) -> String {
        let mut lines = vec![
            format!("digraph {} {{", quoted([&self.title])),
            format!("  label={}; labelloc=t; rankdir=LR;", quoted([&self.title, &self.caption])),
            "  graph [fontname=Helvetica];".into(),
            "  node [fontname=Helvetica, fontsize=12, style=\"filled,rounded\"];".into(),
            "  edge [fontname=Helvetica, fontsize=10];".into(),
        ];
        if self.clusters.is_empty() && self.is_spatial() {
            lines.push("  layout=neato; overlap=scale; splines=true;".into());
        }
        // What each cluster holds, after what stands in none.
        let slot = |cluster: Option<usize>| cluster.map_or(0, |it| it + 1);
        let mut contents = vec![Vec::new(); self.clusters.len() + 1];
        for (position, node) in self.nodes.iter().enumerate() {
            contents[slot(node.cluster)].push(node_statement(position, node));
        }
        let mut inner = vec![Vec::new(); contents.len()];
        for (position, cluster) in self.clusters.iter().enumerate().rev() {
            let mut block = vec![format!("subgraph cluster_{position} {{")];
            block.push(format!("  label={}; style=rounded;", quoted([&cluster.name])));
            block.extend(indented(&mut contents[position + 1], &mut inner[position + 1]));
            block.push("}".into());
            inner[slot(cluster.parent)].push(block);
        }
        lines.extend(indented(&mut contents[0], &mut inner[0]));
        lines.extend(self.links.iter().map(|link| self.link_statement(link)));
        lines.join("\n") + "\n}\n"
    }

    fn link_statement(&self, link: &Link) -> String {
        let [tail, head] = &link.poles;
        let attributes = [
            (!link.lines.is_empty()).then(|| format!("label={}", quoted(&link.lines))),
            (!tail.is_empty()).then(|| format!("taillabel={}", quoted([tail]))),
            (!head.is_empty()).then(|| format!("headlabel={}", quoted([head]))),
            link.is_two_way.then(|| "dir=none".into()),
            link.is_dashed.then(|| "style=dashed".into()),
        ];
        let attributes: Vec<_> = attributes.into_iter().flatten().collect();
        let [from, to] = [link.from, link.to].map(|it| identifier(it, &self.nodes[it]));
        match attributes.is_empty() {
            true => format!("  {from} -> {to};"),
            false => format!("  {from} -> {to} [{}];", attributes.join(", ")),
        }
    }
}

/// Takes a cluster's nodes, and its inner clusters, which were gathered from the last.
fn indented(nodes: &mut Vec<String>, inner: &mut Vec<Vec<String>>) -> Vec<String> {
    nodes.drain(..).chain(inner.drain(..).rev().flatten()).map(|it| format!("  {it}")).collect()
}

fn node_statement(position: usize, node: &Node) -> String {
    let shape = match node.outline {
        Outline::Box => "box",
        Outline::Oval => "ellipse",
        Outline::Stack => "box3d",
    };
    let (name, label) = (identifier(position, node), quoted(&node.lines));
    format!("{name} [label={label}, shape={shape}, fillcolor=\"{}\"];", node.fill)
}

/// The node's name, unless writing it would lose a part, and so could make two nodes one.
fn identifier(position: usize, node: &Node) -> String {
    match shortened(&node.id, MAX_TEXT) == node.id {
        true => quoted([&node.id]),
        false => position.to_string(),
    }
}

/// Graphviz reads both backslashes and HTML entities in a label.
fn quoted<'t>(lines: impl IntoIterator<Item = &'t String>) -> String {
    let escaped = |line: &String| {
        shortened(line, MAX_TEXT).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.into_iter().map(escaped).collect::<Vec<_>>().join("\\n"))
}
