//! `observe`, and finding what a path such as `Site[1].Desk.wait[k]` means in the routines.
//!
//! Which routine a node runs is known only at run time, so every routine that has something of
//! that name gets a probe for it.

use super::node_names::{Path, Segment, segments};
use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Index, ObserveMode};

/// What a path selects in one routine.
#[derive(Clone)]
pub(super) struct Candidate {
    pub routine: RoutineId,
    pub target: ProbeTarget,
    /// `Void` for an event.
    pub ty: Type,
    /// The type of each index on the way.
    keys: Vec<Type>,
    transient: bool,
}

/// A path cut where the node's name ends.
pub(super) struct Found<'s, 'e> {
    pub node: &'s [Segment<'e>],
    pub inner: &'s [Segment<'e>],
    pub candidates: Vec<Candidate>,
}

impl Checker<'_> {
    fn cut<'s, 'e>(&self, path: &'s [Segment<'e>]) -> Option<Found<'s, 'e>> {
        (1..path.len()).find_map(|cut| {
            let (node, inner) = path.split_at(cut);
            let routines = 0..self.program.routines.len();
            let candidates: Vec<_> = routines.flat_map(|id| self.candidates(id, inner)).collect();
            (!candidates.is_empty()).then_some(Found { node, inner, candidates })
        })
    }

    /// Whether the path is a node and then something that a routine has.
    pub(super) fn is_in_routines(&self, path: &[Segment]) -> bool {
        self.cut(path).is_some()
    }

    pub(super) fn find_in_routines<'s, 'e>(
        &mut self,
        path: &'s [Segment<'e>],
        span: Span,
    ) -> Option<Found<'s, 'e>> {
        if let Some(found) = self.cut(path) {
            return Some(found);
        }
        let program = &self.program;
        let variables =
            program.routines.iter().flat_map(|it| it.parameters.iter().chain(&it.variables));
        let events = program
            .routines
            .iter()
            .flat_map(|it| &it.events)
            .map(|it| &program.functions[it.function].name);
        let known: Vec<_> = variables
            .map(|&id| &program.variables[id].name)
            .chain(events)
            .map(String::as_str)
            .collect();
        let last = &path[path.len() - 1];
        let error = match path[1..].iter().find(|segment| known.contains(&segment.name)) {
            _ if path.len() == 1 => {
                Diagnostic::error(span, "expected a node and something in it, as in `Sink.wait`")
            }
            Some(it) => Diagnostic::error(
                it.span.to(span),
                format!("`{}` has no such element or field in any routine", it.name),
            )
            .help("fields can be named, and elements of arrays, lists and maps with scalar keys"),
            None => Diagnostic::error(
                last.span,
                format!("no routine has a variable or an event `{}`", last.name),
            )
            .suggest(last.name, known),
        };
        self.report(error);
        None
    }

    fn candidates(&self, id: RoutineId, inner: &[Segment]) -> Vec<Candidate> {
        let (program, name) = (&self.program, inner[0].name);
        let routine = &program.routines[id];
        let mut variables = routine.variables.iter().chain(&routine.parameters);
        let variable = variables.find(|&&it| program.variables[it].name == name);
        let event =
            routine.events.iter().position(|it| program.functions[it.function].name == name);
        let event =
            event.filter(|_| inner.len() == 1 && inner[0].indices.is_empty()).map(|event| {
                Candidate {
                    routine: id,
                    target: ProbeTarget::Event(event),
                    ty: Type::Void,
                    keys: Vec::new(),
                    transient: false,
                }
            });
        variable
            .and_then(|&variable| self.part_of(id, variable, inner))
            .into_iter()
            .chain(event)
            .collect()
    }

    fn part_of(
        &self,
        routine: RoutineId,
        variable: VariableId,
        inner: &[Segment],
    ) -> Option<Candidate> {
        let variables = &self.program.variables;
        let (mut ty, mut steps, mut keys, mut transient) =
            (&variables[variable].ty, Vec::new(), Vec::new(), false);
        for (position, segment) in inner.iter().enumerate() {
            if position > 0 {
                let Type::Record(record) = ty else { return None };
                let field = *self.program.records[*record]
                    .fields
                    .iter()
                    .find(|&&it| variables[it].name == segment.name)?;
                steps.push(Step::Field(field));
                ty = &variables[field].ty;
            }
            for indices in &segment.indices {
                transient |= !matches!(ty, Type::Array(..));
                let (count, key, element) = match ty {
                    Type::Array(dimensions, element) => (*dimensions, &Type::Integer, element),
                    Type::List(element) => (1, &Type::Integer, element),
                    Type::Map(key, value) if key.is_scalar() => (1, &**key, value),
                    _ => return None,
                };
                (count == indices.len()).then_some(())?;
                steps.push(Step::Element(count));
                keys.extend(std::iter::repeat_n(key.clone(), count));
                ty = element;
            }
        }
        Some(Candidate {
            routine,
            target: ProbeTarget::Variable(variable, steps),
            ty: ty.clone(),
            keys,
            transient,
        })
    }

    /// Keeps the candidates that pass, at most one for each routine, or reports what was `wanted`.
    pub(super) fn narrow(
        &mut self,
        found: &mut Found,
        wanted: &str,
        span: Span,
        passes: impl Fn(&Type) -> bool,
    ) -> bool {
        let first = found.candidates[0].ty.clone();
        found.candidates.retain(|candidate| passes(&candidate.ty) || candidate.ty.is_error());
        found.candidates.dedup_by_key(|candidate| candidate.routine);
        if found.candidates.is_empty() {
            let is = if first == Type::Void {
                "an event".to_owned()
            } else {
                format!("`{}`", self.show(&first))
            };
            let error = Diagnostic::error(span, format!("expected {wanted}, but this is {is}"));
            let help = match first {
                Type::Array(..) => {
                    Some("name an element, as in `A.x[0]`, or a range, as in `A.x[0:9]`")
                }
                Type::Record(_) => Some("name a field, as in `A.job.size`"),
                _ => None,
            };
            self.report(Diagnostic { help: help.map(String::from), ..error });
        }
        !found.candidates.is_empty()
    }

    /// Gives the candidates their probes. `more` selects further than the path does.
    pub(super) fn subject(
        &mut self,
        found: &Found,
        purpose: Purpose,
        more: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let first = &found.candidates[0];
        let indices = found.inner.iter().flat_map(|segment| &segment.indices).copied().flatten();
        let mut selectors: Vec<_> =
            indices.zip(&first.keys).map(|(index, ty)| self.selector(index, ty)).collect();
        selectors.extend(more);
        let mut probes = Vec::new();
        for candidate in found.candidates.iter().filter(|candidate| candidate.keys == first.keys) {
            let probe =
                Probe { routine: candidate.routine, target: candidate.target.clone(), purpose };
            probes.push(self.probe(probe));
        }
        let subject =
            Subject { name: found.inner[0].name.to_owned(), probes, transient: first.transient };
        Expr::new(Kind::Subject(subject), selectors, Type::Internal, self.line(span))
    }

    /// One probe serves all that read or assign a watched variable, so that they share its copy.
    fn probe(&mut self, probe: Probe) -> ProbeId {
        let all = &mut self.program.probes;
        let role = |it: &Probe| match it.purpose {
            Purpose::Control => Purpose::Watch,
            purpose => purpose,
        };
        let is_same = |known: &Probe| {
            (known.routine, &known.target, role(known))
                == (probe.routine, &probe.target, role(&probe))
        };
        let id = all.iter().position(is_same).unwrap_or(all.len());
        match all.get_mut(id) {
            Some(known) if probe.purpose == Purpose::Control => *known = probe,
            Some(_) => {}
            None => all.push(probe),
        }
        id
    }

    fn selector(&mut self, index: &Index, ty: &Type) -> Expr {
        let span = index.from.span;
        match &index.to {
            Some(to) if *ty == Type::Integer => {
                let ends = [self.expect(&index.from, ty), self.expect(to, ty)];
                self.internal(&KEYS, ends, span)
            }
            Some(to) => self.error(span.to(to.span), "only integer keys have ranges"),
            None => {
                let key = convert::convert(self.expect(&index.from, ty), &Type::Any);
                self.internal(&KEY, [key], span)
            }
        }
    }

    pub(super) fn observe(&mut self, written: &syntax::Observe, span: Span, out: &mut Block) {
        let target = written.target.span;
        let Some(mut path) = self.path(&written.target) else { return };
        let whole = segments(&written.target).unwrap_or_default();
        // A node may have the name of its model.
        if !self.is_in_routines(&path.segments) && self.is_in_routines(&whole) {
            path = Path { graph: None, segments: whole };
        }
        let Path { graph, segments } = path;
        let graph = self.graph_to_change(graph, span);
        let Some(mut found) = self.find_in_routines(&segments, target) else { return };
        let is_measurable = |ty: &Type| {
            ty.is_number()
                || matches!(ty, Type::Boolean | Type::List(_) | Type::Set(_) | Type::Map(..))
        };
        let is_event = written.mode == ObserveMode::Plain
            && !found.candidates.iter().any(|it| is_measurable(&it.ty));
        let wanted = match written.mode {
            ObserveMode::Plain => "a number, a boolean, a list, a set, a map or an event",
            _ => "a number, a boolean, a list, a set or a map",
        };
        if !self.narrow(&mut found, wanted, target, |ty| {
            if is_event { *ty == Type::Void } else { is_measurable(ty) }
        }) {
            return;
        }
        let (operation, purpose) = match written.mode {
            _ if is_event => (&OCCURRENCES, Purpose::Observe),
            ObserveMode::Plain => (&ASSIGNMENTS, Purpose::Observe),
            ObserveMode::OverTime => (&OVER_TIME, Purpose::Observe),
            ObserveMode::AtEnd => (&AT_END, Purpose::Final),
        };
        let nodes = self.node_names(found.node);
        let name = written.alias.as_ref().map_or_else(
            || self.statistic_name(&segments, span),
            |alias| alias.text.as_str().into(),
        );
        let subject = self.subject(&found, purpose, Vec::new(), span);
        let mut observation = self.internal(operation, [name, subject], span);
        if let Some(every) = &written.every {
            let window = self.delay(every);
            observation = self.internal(&EVERY, [observation, window], span);
        }
        if written.quantiles {
            if is_event {
                self.error(span, "an event has a count and a rate, but no quantiles");
            }
            observation = self.internal(&QUANTILES, [observation], span);
        }
        out.push(self.perform(&OBSERVE, [graph, nodes, observation], span));
    }

    /// The path with its indices' values. A range is left out, or is `*` beside single indices.
    fn statistic_name(&mut self, segments: &[Segment], span: Span) -> Expr {
        let mut pieces: Vec<Expr> = Vec::new();
        for segment in segments {
            pieces.extend((!pieces.is_empty()).then(|| ".".into()));
            pieces.push(segment.name.into());
            for indices in segment
                .indices
                .iter()
                .filter(|indices| indices.iter().any(|index| index.to.is_none()))
            {
                for (position, index) in indices.iter().enumerate() {
                    pieces.push(if position == 0 { "[" } else { "," }.into());
                    pieces.push(if index.to.is_some() {
                        "*".into()
                    } else {
                        self.index_value(&index.from)
                    });
                }
                pieces.push("]".into());
            }
        }
        self.join(pieces, span)
    }
}
