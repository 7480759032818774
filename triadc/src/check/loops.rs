//! `while`, `for` and `foreach`.

use super::*;
use crate::builtins::Builtin;
use crate::builtins::operations::*;
use crate::syntax::{self, Binary, ExprKind, Name};

pub(super) struct Range<'e> {
    pub from: &'e syntax::Expr,
    pub step: Option<&'e syntax::Expr>,
    pub to: &'e syntax::Expr,
    pub downward: bool,
}

impl Checker<'_> {
    /// Also says whether the body may change one of `inputs`.
    fn loop_body(&mut self, written: &[syntax::Statement], inputs: &[VariableId]) -> (Block, bool) {
        let changes = |this: &Self| -> usize {
            let calls = this.frame.function.map_or(0, |id| this.program.functions[id].calls.len());
            let inputs = inputs.iter().map(|&id| &this.program.variables[id]);
            inputs
                .map(|it| it.assignments + calls * usize::from(it.storage == Storage::Member))
                .sum()
        };
        let before = changes(self);
        self.frame.loops += 1;
        let body = self.block(written);
        self.frame.loops -= 1;
        (body, changes(self) != before)
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &syntax::Expr,
        body: &[syntax::Statement],
        span: Span,
    ) -> Statement {
        let condition = self.expect(condition, &Type::Boolean);
        Statement::While {
            condition,
            body: self.loop_body(body, &[]).0,
            guard: Some(self.line(span)),
        }
    }

    fn number(&mut self, written: &syntax::Expr) -> Expr {
        let value = self.value(written);
        if value.ty.is_number() { value } else { self.coerce(value, &Type::Integer, written.span) }
    }

    /// The declared variable of a loop, if there is one.
    fn declared_counter(&mut self, name: &Name) -> Option<Expr> {
        let is_index = self.frame.site == Site::Input && name.text == "polusIndex";
        let written = syntax::Expr { kind: ExprKind::Name(name.text.clone()), span: name.span };
        (is_index || self.frame.variables.get(&name.text).is_some()).then(|| self.value(&written))
    }

    pub(super) fn for_loop(
        &mut self,
        name: &Name,
        range: Range,
        body: &[syntax::Statement],
        span: Span,
    ) -> Statement {
        self.in_block(|this| {
            let from = this.number(range.from);
            let step = range.step.map_or(1.into(), |step| this.number(step));
            let mut block = Vec::new();
            let natural = if step.ty == Type::Real { Type::Real } else { from.ty.clone() };
            let place = match this.declared_counter(name) {
                Some(counter)
                    if matches!(
                        counter.ty,
                        Type::Integer | Type::Real | Type::Any | Type::Error
                    ) =>
                {
                    let from = this.coerce(from, &counter.ty, range.from.span);
                    block.push(this.assignment(counter.clone(), from, name.span));
                    counter
                }
                Some(counter) => this.error(
                    name.span,
                    format!(
                        "a loop counts in a number, but `{}` is declared as `{}`",
                        name.text,
                        this.show(&counter.ty)
                    ),
                ),
                None => {
                    let from = convert::convert(from, &natural);
                    let id = this.bind_local(name, natural.clone());
                    block.push(Statement::Let(id, from));
                    this.variable(id)
                }
            };
            let counter = match place.ty {
                Type::Any => {
                    Expr { line: this.line(span), ..convert::convert(place.clone(), &natural) }
                }
                _ => place.clone(),
            };
            let step_span = range.step.map_or(span, |step| step.span);
            let step = this.coerce(step, &counter.ty, step_span);
            let step = this.positive_step(step, step_span, &mut block);
            let bound = this.number(range.to);
            let bound_may_move = bound.ty == Type::Real
                || bound.any(&|it| matches!(it.kind, Kind::Call(_) | Kind::Watched))
                || place.root().is_some_and(|id| bound.mentions(id));
            let mut inputs = Vec::from_iter(place.root());
            bound.add_variables(&mut inputs);
            let (test, advance) = match range.downward {
                true => (Binary::GreaterOrEqual, Binary::Subtract),
                false => (Binary::LessOrEqual, Binary::Add),
            };
            let condition = this.binary(counter.clone(), test, bound, span);
            let (mut body, is_reset) = this.loop_body(body, &inputs);
            let may_not_end = is_reset || bound_may_move || counter.ty == Type::Real;
            let next = this.binary(counter, advance, step, span);
            body.push(this.assignment(place.clone(), convert::convert(next, &place.ty), name.span));
            block.push(Statement::While {
                condition,
                body,
                guard: may_not_end.then(|| this.line(span)),
            });
            Statement::Block(block)
        })
    }

    /// Evaluates the step once, and checks it.
    fn positive_step(&mut self, step: Expr, span: Span, out: &mut Block) -> Expr {
        let is_positive = match step.constant() {
            Some(Constant::Integer(value)) => *value > 0,
            Some(Constant::Real(value)) => *value > 0.0,
            _ => {
                let ty = step.ty.clone();
                let id = self.program.add_variable("step", ty.clone(), Storage::Local);
                out.push(Statement::Let(id, self.apply(&STEP, [step], ty, span)));
                return self.variable(id);
            }
        };
        let error = Diagnostic::error(span, "the step of a loop must be positive")
            .help("count down with `downto`");
        if is_positive { step } else { self.report(error) }
    }

    pub(super) fn foreach(
        &mut self,
        name: &Name,
        written: &syntax::Expr,
        body: &[syntax::Statement],
    ) -> Statement {
        let mut collection = self.value(written);
        if collection.ty == Type::Text {
            let characters = &Builtin::named("StrToCharArray")[0].operation;
            collection = self.apply(
                characters,
                [collection],
                Type::Array(1, Box::new(Type::Char)),
                written.span,
            );
        }
        let element = match (&collection.ty, collection.ty.element()) {
            (_, Some(element)) => element.clone(),
            (Type::Error, _) => Type::Error,
            (ty, _) => {
                self.error(
                    written.span,
                    format!("`foreach` needs a collection, not `{}`", self.show(ty)),
                )
                .ty
            }
        };
        self.in_block(|this| {
            let mut block = Vec::new();
            let variable = match this.declared_counter(name) {
                Some(counter) => {
                    let is_empty = convert::is_literal(&collection) && collection.operands.is_empty();
                    let element = if is_empty { counter.ty.clone() } else { element };
                    if is_empty {
                        collection = convert::convert(collection.clone(), &Type::List(Box::new(element.clone())));
                    }
                    let item = this.program.add_variable("item", element, Storage::Local);
                    let value = this.coerce(this.variable(item), &counter.ty, name.span);
                    block.push(this.assignment(counter, value, name.span));
                    item
                }
                None => this.bind_local(name, element),
            };
            let (body, snapshot) = this.loop_body(body, collection.root().as_slice());
            let is_own_counter = matches!(&block[..], [Statement::Assign(counter, _)] if counter.root() == collection.root());
            block.extend(body);
            Statement::Foreach { variable, collection, body: block, snapshot: snapshot || is_own_counter }
        })
    }
}
