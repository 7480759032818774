//! A routine as a graph: its events, and what each does to the others.

use crate::Program;
use std::collections::HashSet;

/// One version of a routine.
pub struct EventGraph {
    /// The routine's name.
    pub routine: String,
    /// The named events, then `initial`, then the input event if there is one.
    pub vertices: Vec<Vertex>,
    /// Equal statements in one event give one arc.
    pub arcs: Vec<Arc>,
}

/// A section of a routine.
pub enum Vertex {
    /// The `initial` section.
    Initial,
    /// The input event.
    Input,
    /// A named event.
    Event(String),
}

/// A statement of one section, or of a function that it calls, about an event.
pub struct Arc {
    /// The section's position among the vertices.
    pub from: usize,
    /// The event's.
    pub to: usize,
    /// What the statement does.
    pub action: Action,
}

/// What a statement does to an event. Times are source text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    /// `schedule … in`.
    ScheduleIn(String),
    /// `schedule … at`.
    ScheduleAt(String),
    /// `cancel`.
    Cancel,
}

impl Action {
    pub(crate) fn schedule(written: &str, is_absolute: bool) -> Self {
        let time = written.split_whitespace().collect::<Vec<_>>().join(" ");
        if is_absolute { Self::ScheduleAt(time) } else { Self::ScheduleIn(time) }
    }
}

impl Program {
    /// The name of each routine as declared, and then of each result of an operation on routines.
    pub fn routine_names(&self) -> impl Iterator<Item = &str> {
        self.checked.routines.iter().map(|routine| routine.name.as_str())
    }

    /// The graph of the routine at this position in [`routine_names`](Self::routine_names).
    pub fn event_graph(&self, position: usize) -> EventGraph {
        let (routine, functions) = (&self.checked.routines[position], &self.checked.functions);
        let events = routine.events.iter().map(|event| event.function);
        let events =
            events.map(|function| (Vertex::Event(functions[function].name.clone()), function));
        let input = routine.input.map(|function| (Vertex::Input, function));
        let sections = events.chain([(Vertex::Initial, routine.initial)]).chain(input);
        let (vertices, bodies): (Vec<_>, Vec<_>) = sections.unzip();

        let mut arcs = Vec::new();
        for (from, body) in bodies.into_iter().enumerate() {
            let (mut waiting, mut reached, mut drawn) =
                (vec![body], HashSet::new(), HashSet::new());
            while let Some(function) = waiting.pop().map(|id| &functions[id]) {
                let actions = function.actions.iter().filter(|&it| drawn.insert(it));
                arcs.extend(actions.cloned().map(|(to, action)| Arc { from, to, action }));
                waiting
                    .extend(function.calls.iter().map(|it| it.0).filter(|&it| reached.insert(it)));
            }
        }
        EventGraph { routine: routine.name.clone(), vertices, arcs }
    }
}
