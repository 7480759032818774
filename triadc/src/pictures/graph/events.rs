//! A routine's event graph as a diagram.

use super::{Diagram, FILLS, Link, Node, Outline, PLAIN};
use crate::events::{Action, EventGraph, Vertex};
use indexmap::IndexMap;

/// The most delays that are written on one arc.
const MAX_DELAYS: usize = 6;

impl From<&EventGraph> for Diagram {
    fn from(graph: &EventGraph) -> Self {
        let nodes = graph.vertices.iter().map(|vertex| {
            // No event's name has brackets or a space.
            let (id, name, fill, outline) = match vertex {
                Vertex::Initial => ("(initial)", "initial", PLAIN, Outline::Box),
                Vertex::Input => ("input event", "input event", FILLS[1], Outline::Box),
                Vertex::Event(name) => (&**name, &**name, FILLS[0], Outline::Oval),
            };
            Node { id: id.into(), lines: vec![name.into()], fill, outline, cluster: None }
        });
        let mut arcs = IndexMap::<_, Vec<String>>::new();
        for arc in &graph.arcs {
            let (is_dashed, text) = match &arc.action {
                Action::ScheduleIn(delay) => (false, delay.clone()),
                Action::ScheduleAt(time) => (false, format!("at {time}")),
                Action::Cancel => (true, "cancel".into()),
            };
            arcs.entry((arc.from, arc.to, is_dashed)).or_default().push(text);
        }
        let links = arcs.into_iter().map(|((from, to, is_dashed), mut lines)| {
            if lines.len() > MAX_DELAYS {
                let rest = lines.drain(MAX_DELAYS - 1..).count();
                lines.push(format!("and {rest} more"));
            }
            Link { from, to, lines, is_dashed, ..Link::default() }
        });
        Self {
            title: format!("Events of {}", graph.routine),
            caption: "An arrow schedules an event after the delay on it.".into(),
            nodes: nodes.collect(),
            links: links.collect(),
            clusters: Vec::new(),
            is_flow: true,
        }
    }
}
