//! `case`, which becomes an `if` on the arrival pole, the message's type or the watched object.

use super::operators::lazy;
use super::poles::{Selection, name_and_indices};
use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Arm, Label};

impl Checker<'_> {
    pub(super) fn case(
        &mut self,
        arms: &[Arm],
        otherwise: &[syntax::Statement],
        span: Span,
    ) -> Statement {
        if !matches!(self.frame.site, Site::Input | Site::Handling) {
            let message = "`case` stands only in the input event, or in `handling`";
            let help =
                "it tells where a message came from; choose by a value with `if` and `elsif`";
            self.report(Diagnostic::error(span, message).help(help));
            return Statement::Block(Vec::new());
        }
        let labels = arms.iter().flat_map(|arm| &arm.labels);
        let claimed: Vec<_> = labels.filter_map(|label| self.label_type(label)).collect();
        let arms = arms.iter().map(|arm| self.in_block(|this| this.arm(arm, &claimed))).collect();
        Statement::If(arms, self.block(otherwise))
    }

    fn arm(&mut self, arm: &Arm, claimed: &[Type]) -> (Expr, Block) {
        let mut body = Vec::new();
        let mut tests = Vec::new();
        for label in &arm.labels {
            tests.push(match self.label_type(label) {
                Some(ty) => self.type_test(label, &ty, claimed, arm.labels.len() == 1, &mut body),
                None if self.frame.site == Site::Handling => self.trigger_test(label),
                None => self.pole_test(label),
            });
        }
        let mut tests = tests.into_iter();
        let first = tests.next().unwrap_or_else(Expr::error);
        let test = self.in_steps(first, tests, |_, left, right| lazy(false, left, right));
        body.extend(self.statements(&arm.body));
        (test, body)
    }

    /// The type that a label of the input event names, unless it names a pole.
    fn label_type(&mut self, label: &Label) -> Option<Type> {
        match (&label.prefix, &label.subject) {
            _ if self.frame.site == Site::Handling => None,
            (Some(ty), _) => Some(self.ty(ty)),
            (None, subject) => {
                let name = subject.as_ref()?.name()?;
                if self.find_pole(name).is_some() { None } else { self.named_type(name) }
            }
        }
    }

    fn type_test(
        &mut self,
        label: &Label,
        ty: &Type,
        claimed: &[Type],
        is_alone: bool,
        body: &mut Block,
    ) -> Expr {
        if let (Some(written), Some(subject)) = (&label.prefix, &label.subject) {
            let Some(name) = subject.name() else {
                return self.error(subject.span, "expected a name for the message, as in `Job j:`");
            };
            if !is_alone {
                self.error(subject.span, "an arm that names its message has only that one label");
            }
            let value = self.message_as(ty, claimed, label.span);
            let id = self.bind_local(
                &syntax::Name { text: name.to_owned(), span: subject.span },
                ty.clone(),
            );
            self.note_lows(id, written);
            body.push(Statement::Let(id, self.with_declared_lows(value, id, label.span)));
        }
        Expr::leaf(Kind::MessageIs(self.accepted(ty, claimed)), Type::Boolean)
    }

    fn pole_test(&mut self, label: &Label) -> Expr {
        let Some(subject) = &label.subject else { return Expr::error() };
        if let Some((name, None)) = name_and_indices(subject)
            && self.find_pole(name).is_none()
        {
            let poles = self.frame.routine.iter().flat_map(|&id| &self.program.routines[id].poles);
            let known = poles.map(|pole| pole.name.as_str()).chain(self.type_names());
            let message = format!("`{name}` is neither a pole of this routine nor a type");
            return self.report(
                Diagnostic::error(subject.span, message).suggest(name, self.to_offer(known)),
            );
        }
        match self.selection(subject) {
            Some(Selection { pole, ranges: Some(ranges), .. }) => {
                self.apply(&ARRIVED_IN, [pole, ranges], Type::Boolean, label.span)
            }
            Some(Selection { pole, .. }) => {
                self.apply(&ARRIVED_ON, [pole], Type::Boolean, label.span)
            }
            None => Expr::error(),
        }
    }
}
