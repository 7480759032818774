//! The variables, events and poles that procedures and conditions watch.

use super::convert::fits;
use super::node_names::segments;
use super::poles::name_and_indices;
use super::*;
use crate::builtins::operations::*;
use crate::builtins::{CONTEXT, has};
use crate::syntax::{self, Index, Label, TypeKind, Watched, WatchedKind};

fn taps() -> Type {
    Type::Array(1, Box::new(Type::Tap))
}

impl Checker<'_> {
    pub(super) fn declare_object(&mut self, written: &Watched) -> Object {
        let (kind, dimensions): (_, Option<&[Index]>) = match &written.kind {
            WatchedKind::In(ty) | WatchedKind::Passive(ty) => match &ty.kind {
                TypeKind::Array(dimensions, element) => {
                    (ObjectKind::Variable(self.ty(element)), Some(dimensions))
                }
                _ => (ObjectKind::Variable(self.ty(ty)), None),
            },
            WatchedKind::Event(dimensions) => {
                (ObjectKind::Event, Some(&dimensions[..]).filter(|it| !it.is_empty()))
            }
            WatchedKind::Pole(dimensions) => {
                (ObjectKind::Pole, Some(&dimensions[..]).filter(|it| !it.is_empty()))
            }
        };
        let span = written.name.span;
        let ty =
            dimensions.map_or(Type::Tap, |it| Type::Array(it.len().max(1), Box::new(Type::Tap)));
        let (handle, _) = self.declare(&written.name, ty.clone(), Storage::Member);
        let (mut passed, mut bounds) = (handle, None);
        if let Some(dimensions) = dimensions.filter(|it| !it.is_empty()) {
            if dimensions.len() > 1 {
                passed = self.program.add_variable(
                    &format!("{}_passed", written.name.text),
                    taps(),
                    Storage::Member,
                );
                self.frame.members.push(passed);
            }
            bounds = self.constant_bounds(dimensions);
            let shape = self.filled_array(dimensions, Expr::leaf(Kind::Default, Type::Tap), span);
            let shaped = self.apply(&SHAPED_TAPS, [self.variable(passed), shape], ty, span);
            self.frame.prepare.push(Statement::Let(handle, shaped));
        }
        Object {
            handle,
            passed,
            bounds,
            kind,
            triggers: !matches!(written.kind, WatchedKind::Passive(_)),
        }
    }

    pub(super) fn object_named(&self, name: &str) -> Option<&Object> {
        let id = self.frame.variables.get(name)?;
        self.frame.objects.iter().find(|object| object.handle == id)
    }

    /// The value of a variable that is a watched object.
    pub(super) fn watched(&mut self, id: VariableId, span: Span) -> Option<Expr> {
        let object = self.frame.objects.iter().find(|object| object.handle == id)?;
        let handle = self.variable(id);
        let (kind, ty) = match (object.kind.clone(), &handle.ty) {
            (ObjectKind::Variable(ty), Type::Array(dimensions, _)) => {
                (Kind::WatchedArray, Type::Array(*dimensions, Box::new(ty)))
            }
            (ObjectKind::Variable(ty), _) => (Kind::Watched, ty),
            _ => return Some(self.error(span, "a watched event or pole has no value")),
        };
        Some(Expr::new(kind, vec![handle], ty, self.line(span)))
    }

    /// One of the present objects, or part of an array of them: a tap, or a flat array of taps.
    fn own_object(&mut self, written: &syntax::Expr) -> Option<(Object, Expr)> {
        let (name, indices) = name_and_indices(written).unwrap_or_default();
        let Some(object) = self.object_named(name).cloned() else {
            let known =
                self.frame.objects.iter().map(|it| self.program.variables[it.handle].name.as_str());
            let message = "expected one of the watched objects in the header";
            let error = Diagnostic::error(written.span, message)
                .help("the header lists them, as in `(in real v; event e; polus p)`");
            self.report(error.suggest(name, known));
            return None;
        };
        let (handle, span) = (self.variable(object.handle), written.span);
        let value = match indices {
            None if handle.ty == Type::Tap => handle,
            None => self.apply(&ALL_TAPS, [handle], taps(), span),
            Some(indices) => {
                self.indexing(&handle.ty, indices.len(), span)?;
                let mut ranges = self.ranges(indices);
                if indices.iter().any(|index| index.to.is_some()) {
                    self.apply(&SOME_TAPS, [handle, ranges], taps(), span)
                } else {
                    let indices = ranges.operands.iter_mut().map(|one| one.operands.remove(0));
                    Expr::new(
                        Kind::Element,
                        [handle].into_iter().chain(indices).collect(),
                        Type::Tap,
                        self.line(span),
                    )
                }
            }
        };
        Some((object, value))
    }

    /// One tap or an array of them, whichever `formal` takes.
    fn fitted(&mut self, value: Expr, formal: &Object, span: Span) -> Expr {
        match (value.ty == Type::Tap, self.program.variables[formal.handle].ty == Type::Tap) {
            (true, false) => self.apply(&LONE_TAP, [value], taps(), span),
            (false, true) => self.apply(&ONLY_TAP, [value], Type::Tap, span),
            _ => value,
        }
    }

    fn is_assigned(&self, object: &Object) -> bool {
        self.program.variables[object.handle].assignments > 0
    }

    fn describe_object(&self, kind: &ObjectKind) -> String {
        match kind {
            ObjectKind::Variable(ty) => format!("a variable of type `{}`", self.show(ty)),
            ObjectKind::Event => "an event".to_owned(),
            ObjectKind::Pole => "a pole".to_owned(),
        }
    }

    /// An object that a condition hands on to a procedure.
    pub(super) fn passed_object(
        &mut self,
        written: &syntax::Expr,
        formal: &Object,
        is_standard: bool,
    ) -> Expr {
        let Some((actual, value)) = self.own_object(written) else { return Expr::error() };
        let agrees = match (&actual.kind, &formal.kind) {
            (ObjectKind::Variable(_), ObjectKind::Variable(Type::Any)) if is_standard => true,
            (ObjectKind::Variable(from), ObjectKind::Variable(to)) => {
                can_watch(from, to, self.is_assigned(formal))
            }
            (actual, formal) => actual == formal,
        };
        if !agrees {
            let (wanted, found) =
                (self.describe_object(&formal.kind), self.describe_object(&actual.kind));
            let error =
                Diagnostic::error(written.span, format!("expected {wanted}, found {found}"));
            let is_variable = matches!(actual.kind, ObjectKind::Variable(_));
            return self.report(match is_variable && self.is_assigned(formal) {
                true => error.help("the procedure assigns it, so the types must be the same"),
                false => error,
            });
        }
        self.program.variables[actual.handle].assignments += usize::from(self.is_assigned(formal));
        self.fitted(value, formal, written.span)
    }

    /// An object of the simulated model, for a condition. The path may start with `graph`'s name.
    pub(super) fn tapped_object(
        &mut self,
        written: &syntax::Expr,
        formal: &Object,
        graph: Option<&str>,
    ) -> Expr {
        let span = written.span;
        let Some(mut path) = segments(written).filter(|path| path.len() > 1) else {
            return self.error(span, "expected a node and something in it, as in `Server.queue`");
        };
        let is_inner = |rest| formal.kind == ObjectKind::Pole || self.is_in_routines(rest);
        if path.len() > 2 && Some(path[0].name) == graph && is_inner(&path[1..]) {
            path.remove(0);
        }
        let all = match &formal.kind {
            ObjectKind::Pole => {
                let (node, pole) = path.split_at(path.len() - 1);
                let operands = [self.node_names(node), self.names(pole)];
                self.apply(&TAP_POLES, operands, taps(), span)
            }
            ObjectKind::Event => self.tap(&path, formal, &Type::Void, span),
            ObjectKind::Variable(ty) => self.tap(&path, formal, ty, span),
        };
        self.fitted(all, formal, span)
    }

    fn tap(
        &mut self,
        path: &[node_names::Segment],
        formal: &Object,
        ty: &Type,
        span: Span,
    ) -> Expr {
        let Some(mut found) = self.find_in_routines(path, span) else { return Expr::error() };
        let is_assigned = self.is_assigned(formal);
        let mut elements = Vec::new();
        // A whole array stands for the elements that the header's bounds name.
        if let Some(bounds) = &formal.bounds
            && !found.candidates.iter().any(|it| can_watch(&it.ty, ty, is_assigned))
        {
            for candidate in &mut found.candidates {
                if let (ProbeTarget::Variable(_, steps), Type::Array(dimensions, element)) =
                    (&mut candidate.target, &candidate.ty)
                    && *dimensions == bounds.len()
                {
                    steps.push(Step::Element(*dimensions));
                    candidate.ty = (**element).clone();
                }
            }
            elements.extend(
                bounds
                    .iter()
                    .map(|&(low, high)| self.internal(&KEYS, [low.into(), high.into()], span)),
            );
        }
        let wanted = self.describe_object(&formal.kind);
        if !self.narrow(&mut found, &wanted, span, |actual| can_watch(actual, ty, is_assigned)) {
            return Expr::error();
        }
        let nodes = self.node_names(found.node);
        let subject = self.subject(
            &found,
            if is_assigned { Purpose::Control } else { Purpose::Watch },
            elements,
            span,
        );
        let start =
            Expr::leaf(Kind::Default, if *ty == Type::Void { Type::Any } else { ty.clone() });
        let start = self.internal(
            if start.ty.is_scalar() { &SCALAR_CELL } else { &COMPOSITE_CELL },
            [start],
            span,
        );
        self.apply(&TAP, [nodes, subject, start], taps(), span)
    }

    pub(super) fn trigger_test(&mut self, label: &Label) -> Expr {
        let Some(subject) = &label.subject else {
            return self
                .error(label.span, "expected `in`, `event` or `polus`, and a watched object");
        };
        let Some((object, value)) = self.own_object(subject) else { return Expr::error() };
        let words: &[&str] = match object.kind {
            ObjectKind::Variable(_) => &["in", "passive"],
            ObjectKind::Event => &["event"],
            ObjectKind::Pole => &["polus"],
        };
        if let Some(prefix) =
            label.prefix.as_ref().filter(|it| !words.contains(&&*self.text(it.span).to_lowercase()))
        {
            let message = format!(
                "this is {}, so its keyword is `{}`",
                self.describe_object(&object.kind),
                words[0]
            );
            return self.error(prefix.span, message);
        }
        if !object.triggers {
            return Constant::Boolean(false).into();
        }
        let is_fixed = !value.any(&|it| match it.kind {
            Kind::Variable(id) => id != object.handle,
            Kind::Operation(operation) => has(operation.traits, CONTEXT),
            Kind::Call(_) | Kind::Watched | Kind::WatchedArray => true,
            _ => false,
        });
        let (operation, operand) = match value.ty {
            Type::Tap => (&TRIGGERED_BY, value),
            _ if is_fixed => (&TRIGGERED_MARKED, self.marks(value, label.span)),
            _ => (&TRIGGERED_AMONG, value),
        };
        self.apply(operation, [operand], Type::Boolean, label.span)
    }

    /// A member that marks these taps before the run, so that no trigger has to search them.
    fn marks(&mut self, taps: Expr, span: Span) -> Expr {
        let ty = Type::Array(1, Box::new(Type::Boolean));
        let id = self.program.add_variable("arm", ty.clone(), Storage::Member);
        let marks = self.apply(&MARKED_TAPS, [taps], ty, span);
        self.frame.members.push(id);
        self.frame.prepare.push(Statement::Let(id, marks));
        self.variable(id)
    }

    pub(super) fn interlock_watched(
        &mut self,
        poles: &[syntax::Expr],
        closed: Expr,
        span: Span,
        out: &mut Block,
    ) {
        if poles.is_empty() {
            let error = Diagnostic::error(span, "only a routine can close or open its whole node");
            self.report(error.help("name a watched pole, as in `interlock P`"));
        }
        for written in poles {
            let Some((object, mut value)) = self.own_object(written) else { continue };
            if object.kind != ObjectKind::Pole {
                self.error(
                    written.span,
                    format!("expected a pole, found {}", self.describe_object(&object.kind)),
                );
            }
            if value.ty == Type::Tap {
                value = self.apply(&LONE_TAP, [value], taps(), span);
            }
            out.push(self.perform(&CLOSE_TAPS, [value, closed.clone()], span));
        }
    }
}

/// A variable that is only read may be of a narrower scalar type than the header says.
fn can_watch(actual: &Type, formal: &Type, is_assigned: bool) -> bool {
    let widens = actual.is_scalar()
        && !is_assigned
        && fits(&Expr::leaf(Kind::Default, actual.clone()), formal);
    actual == formal || widens || actual.is_error() || formal.is_error()
}
