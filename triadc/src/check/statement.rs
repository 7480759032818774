//! Statements that any code may hold.

use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Binary, ExprKind, StatementKind};

impl Checker<'_> {
    pub(super) fn block(&mut self, written: &[syntax::Statement]) -> Block {
        self.in_block(|this| this.statements(written))
    }

    pub(super) fn statements<'s>(
        &mut self,
        written: impl IntoIterator<Item = &'s syntax::Statement>,
    ) -> Block {
        let mut block = Vec::new();
        for statement in written {
            self.statement(statement, &mut block);
        }
        block
    }

    fn statement(&mut self, written: &syntax::Statement, out: &mut Block) {
        let span = written.span;
        match &written.kind {
            StatementKind::Declare(variables) => {
                variables.iter().for_each(|it| self.declaration(it, out))
            }
            StatementKind::Assign { target, value } | StatementKind::Let { value, target } => {
                self.assign(target, value, span, out);
            }
            StatementKind::Call { call, result } => self.call_statement(call, result.as_ref(), out),
            StatementKind::If { arms, otherwise } => {
                let arms = arms
                    .iter()
                    .map(|(test, body)| (self.expect(test, &Type::Boolean), self.block(body)));
                out.push(Statement::If(arms.collect(), self.block(otherwise)));
            }
            StatementKind::While { condition, body } => {
                out.push(self.while_loop(condition, body, span))
            }
            StatementKind::For { variable, from, step, to, downward, body } => {
                let range = loops::Range { from, step: step.as_ref(), to, downward: *downward };
                out.push(self.for_loop(variable, range, body, span));
            }
            StatementKind::Foreach { variable, collection, body } => {
                out.push(self.foreach(variable, collection, body))
            }
            StatementKind::Block(body) => out.push(Statement::Block(self.block(body))),
            StatementKind::Case { arms, otherwise } => out.push(self.case(arms, otherwise, span)),
            StatementKind::Exit if self.frame.loops == 0 => {
                self.report(
                    Diagnostic::error(span, "`exit` stands in no loop")
                        .help("`return` leaves an event or a function"),
                );
            }
            StatementKind::Exit => out.push(Statement::Exit),
            StatementKind::Return(value) => out.push(self.return_statement(value.as_ref(), span)),
            StatementKind::Print(values) => {
                let values = values.iter().map(|value| self.value(value)).collect();
                let text = self.join(values, span);
                out.push(self.perform(&PRINT, [text], span));
            }
            StatementKind::Assert { condition, text } => {
                out.push(self.assertion(condition, text.as_ref(), span))
            }
            StatementKind::Schedule { events, time, absolute } => {
                self.schedule(events, time, *absolute, span, out)
            }
            StatementKind::Cancel(events) => self.cancel(events, span, out),
            StatementKind::Out { value, route, after } => {
                self.send(value.as_ref(), route, after.as_ref(), span, out)
            }
            StatementKind::Interlock(poles) => self.interlock(poles, true, span, out),
            StatementKind::Available(poles) => self.interlock(poles, false, span, out),
            StatementKind::EndOfRun => self.end_of_run(span, out),
            StatementKind::Put { value, target, bindings } => {
                self.put(value, target, bindings.as_deref(), span, out)
            }
            StatementKind::Observe(observe) => self.observe(observe, span, out),
            StatementKind::Simulate { model, conditions, until }
                if self.frame.site == Site::Design =>
            {
                let graph = self.expect(model, &Type::Graph);
                self.simulate(graph, conditions, until.as_ref(), span, out);
            }
            StatementKind::Simulate { .. } => {
                drop(self.error(span, "`simulate` stands at top level or in a design"))
            }
        }
    }

    fn assign(&mut self, target: &syntax::Expr, value: &syntax::Expr, span: Span, out: &mut Block) {
        let callee = if let ExprKind::Call(callee, nodes) = &target.kind {
            callee.name().zip(Some(nodes))
        } else {
            None
        };
        let is_routine = |expr: &syntax::Expr| {
            let name = expr.name().filter(|name| self.frame.variables.get(name).is_none());
            matches!(name.and_then(|name| self.symbol(name)), Some(Symbol::Routine(_)))
        };
        // A link joins nodes, which may have the names of routines.
        let first = match &value.kind {
            ExprKind::Chain(_, rest) if matches!(rest[0].operator, Binary::Edge | Binary::Arc) => {
                None
            }
            ExprKind::Chain(first, _) => Some(&**first),
            _ => None,
        };
        match callee {
            Some((name, nodes)) if name.eq_ignore_ascii_case("routine") => {
                self.place_routine(nodes, value, span, out)
            }
            _ if is_routine(target)
                || first.is_some_and(is_routine)
                || callee.is_some_and(|it| it.0.eq_ignore_ascii_case("message")) =>
            {
                let error = Diagnostic::error(span, "this is not a valid operation on routines");
                self.report(error.help(
                    "such an operation gives a routine name a sum or difference of routines, and stands at top \
                     level or directly in a body, outside any `if` or loop",
                ));
            }
            _ => {
                let place = self.target(target);
                let value = self.expect(value, &place.ty);
                out.push(self.assignment(place, value, target.span));
            }
        }
    }

    /// The left side of an assignment.
    pub(super) fn target(&mut self, written: &syntax::Expr) -> Expr {
        let function = self.frame.function.map(|id| &self.program.functions[id]);
        if let (Some(name), Some(function)) = (written.name(), function)
            && matches!(function.role, Role::Free | Role::Method)
            && function.name == name
            && self.frame.variables.get(name).is_none()
        {
            let error = Diagnostic::error(
                written.span,
                format!("`{name}` is a function, and cannot be assigned"),
            );
            return self.report(error.help("give its result with `return`"));
        }
        self.value(written)
    }

    fn call_statement(
        &mut self,
        call: &syntax::Invocation,
        result: Option<&syntax::Expr>,
        out: &mut Block,
    ) {
        if self.procedure_call(call, result, out) {
            return;
        }
        let span = call.callee.span;
        let is_variable =
            call.callee.name().is_some_and(|name| self.frame.variables.get(name).is_some());
        let expr = if call.callee.name().is_some() && !is_variable {
            self.call(&call.callee)
        } else {
            self.expr(&call.callee)
        };
        match expr.kind {
            _ if expr.ty == Type::Error => {}
            _ if result.is_some() || call.outputs.is_some() => {
                self.error(span, "only a call of an information procedure has `{…}` or `: result`");
            }
            Kind::Call(_) | Kind::Operation(_) if calls::Call::of(&call.callee).is_some() => {
                out.push(Statement::Evaluate(expr))
            }
            _ => drop(self.error(span, "this is a value, not a statement")),
        }
    }

    fn return_statement(&mut self, value: Option<&syntax::Expr>, span: Span) -> Statement {
        let result =
            self.frame.function.map_or(Type::Void, |id| self.program.functions[id].result.clone());
        Statement::Return(match (value, &result) {
            _ if self.frame.site == Site::Model => {
                Some(self.error(span, "`return` leaves a function or an event, not a model"))
            }
            (None, Type::Void) => None,
            (None, _) => Some(self.error(
                span,
                format!("this function must return a value of type `{}`", self.show(&result)),
            )),
            (Some(value), Type::Void) => {
                let error = Diagnostic::error(value.span, "there is nothing to return a value to");
                Some(self.report(error.help("only a function with a result type, as in `function F(): integer`, returns one")))
            }
            (Some(value), _) => {
                let value = self.expect(value, &result);
                Some(self.with_lows(value, &self.frame.result_lows.clone(), span))
            }
        })
    }

    fn assertion(
        &mut self,
        condition: &syntax::Expr,
        text: Option<&syntax::Expr>,
        span: Span,
    ) -> Statement {
        let holds = self.expect(condition, &Type::Boolean);
        let fails = self.apply(&INVERT, [holds], Type::Boolean, span);
        let text = text.map_or(self.text(condition.span).into(), |text| self.value(text));
        let message = self.join(vec!["assertion failed: ".into(), text], span);
        Statement::If(vec![(fails, vec![self.perform(&FAIL, [message], span)])], Vec::new())
    }

    fn end_of_run(&mut self, span: Span, out: &mut Block) {
        if matches!(self.frame.site, Site::Function | Site::Model | Site::Design) {
            self.error(span, "`eor` ends a run, so it stands in a routine or a condition");
        }
        out.push(self.perform(&END_OF_RUN, [], span));
        if self.frame.site == Site::Condition {
            out.push(Statement::Return(None));
        }
    }
}
