//! `schedule`, `cancel` and `out`.

use super::*;
use crate::builtins::operations::*;
use crate::events::Action;
use crate::syntax::{self, EventCall, Name, Route};

impl Checker<'_> {
    pub(super) fn is_in_routine(&mut self, word: &str, span: Span) -> bool {
        if self.frame.routine.is_none() {
            let error = Diagnostic::error(span, format!("`{word}` works only in a routine"));
            let help = (self.frame.site == Site::Function)
                .then(|| "move this function between the routine's sections".into());
            self.report(Diagnostic { help, ..error });
        }
        self.frame.routine.is_some()
    }

    fn event(&mut self, name: &Name) -> Option<usize> {
        let events = &self.frame.announced.events;
        let found = events.get(&name.text).copied();
        if found.is_none() {
            let message = format!("there is no event `{}` in this routine", name.text);
            let error = Diagnostic::error(name.span, message)
                .help(format!("declare it with `event {}; … ende`", name.text));
            self.report(error.suggest(&name.text, self.to_offer(events.keys().map(|it| &**it))));
        }
        found
    }

    fn event_arguments(&mut self, event: usize, call: &EventCall) -> Vec<Expr> {
        let function = self.current_routine().events[event].function;
        let parameters = self.program.functions[function].parameters.clone();
        let written: Vec<_> = call.arguments.iter().flatten().collect();
        self.arguments(&call.name.text, &parameters, &written, call.name.span)
    }

    /// A span of model time. A constant one must be close to a whole number of ticks.
    pub(super) fn delay(&mut self, written: &syntax::Expr) -> Expr {
        let delay = self.expect(written, &Type::Real);
        if let Some(&Constant::Real(value)) = delay.constant() {
            let resolution = self.program.resolution;
            let ticks = value / 10_f64.powi(resolution);
            // What is left of `0.1 + 0.2 - 0.3` is zero, but a literal means what it says.
            let is_noise = value < 1e-15 && matches!(written.kind, syntax::ExprKind::Chain(..));
            if value > 0.0 && !is_noise && (ticks.round() - ticks).abs() > ticks * 0.001 {
                let message = format!(
                    "the clock's resolution of 1e{resolution} changes this time by more than 0.1%"
                );
                let finer = (value.log10().floor() as i32 - 3).max(-18);
                self.report(Diagnostic::error(written.span, message).help(format!(
                    "write `resolution 1e{finer};` at top level, or use a smaller unit of time"
                )));
            }
        }
        delay
    }

    pub(super) fn schedule(
        &mut self,
        calls: &[EventCall],
        time: &syntax::Expr,
        absolute: bool,
        span: Span,
        out: &mut Block,
    ) {
        if !self.is_in_routine("schedule", span) {
            return;
        }
        let removed = self.frame.part.map_or(&[][..], |part| &part.unscheduled);
        let mut events = Vec::new();
        for call in calls.iter().filter(|call| !removed.contains(&call.name.text.as_str())) {
            if let Some(event) = self.event(&call.name) {
                let action = Action::schedule(self.text(time.span), absolute);
                self.note(|function| function.actions.push((event, action)));
                events.push(Expr::new(
                    Kind::Event(event),
                    self.event_arguments(event, call),
                    Type::Internal,
                    0,
                ));
            }
        }
        let mut time = self.delay(time);
        self.note(|function| function.writes = true);
        // An event is made last of all, since a function that gives its time may cancel its kind.
        if events.len() > 1 || time.any(&|it| matches!(it.kind, Kind::Call(_))) {
            for argument in events.iter_mut().flat_map(|event| &mut event.operands) {
                self.evaluate_once("argument", argument, out);
            }
            self.evaluate_once("delay", &mut time, out);
        }
        let operation = if absolute { &SCHEDULE_AT } else { &SCHEDULE };
        out.extend(
            events.into_iter().map(|event| self.perform(operation, [event, time.clone()], span)),
        );
    }

    /// Moves a value into a variable of its own.
    fn evaluate_once(&mut self, name: &str, value: &mut Expr, out: &mut Block) {
        if value.constant().is_none() {
            let id = self.program.add_variable(name, value.ty.clone(), Storage::Local);
            out.push(Statement::Let(id, std::mem::replace(value, self.variable(id))));
        }
    }

    pub(super) fn cancel(&mut self, calls: &[EventCall], span: Span, out: &mut Block) {
        if !self.is_in_routine("cancel", span) {
            return;
        }
        self.note(|function| function.writes = true);
        let removed = self.frame.part.map_or(&[][..], |part| &part.uncancelled);
        for call in calls.iter().filter(|call| !removed.contains(&call.name.text.as_str())) {
            let name = &call.name.text;
            let is_all = name.eq_ignore_ascii_case("all")
                && call.arguments.is_none()
                && !self.frame.announced.events.contains_key(name);
            let events = if is_all {
                (0..self.frame.announced.events.len()).collect()
            } else {
                Vec::from_iter(self.event(&call.name))
            };
            for event in events {
                let arguments = call
                    .arguments
                    .as_ref()
                    .map(|_| self.event_arguments(event, call))
                    .filter(|it| !it.is_empty());
                let cancelled = &mut self.current_routine().events[event].cancelled;
                *cancelled = (*cancelled).max(if arguments.is_some() {
                    Cancelled::ByArguments
                } else {
                    Cancelled::Whole
                });
                self.note(|function| function.actions.push((event, Action::Cancel)));
                out.push(Statement::Cancel { event, arguments });
            }
        }
    }

    pub(super) fn send(
        &mut self,
        value: Option<&syntax::Expr>,
        route: &Route,
        after: Option<&syntax::Expr>,
        span: Span,
        out: &mut Block,
    ) {
        if !self.is_in_routine("out", span) {
            return;
        }
        let value = match (value, self.frame.part.and_then(|part| part.message)) {
            (Some(value), _) => Some(self.value(value)),
            (None, Some((value, scope))) => {
                let own = std::mem::replace(&mut self.frame.scope, scope);
                // It may name a variable of any routine that was joined into this one.
                let revealed = self.frame.variables.reveal_joined();
                let value = self.value(value);
                self.frame.variables.hide(&revealed);
                self.frame.scope = own;
                Some(value)
            }
            (None, None) => None,
        };
        value.iter().for_each(|value| self.carry(&value.ty));
        let mut operands = vec![Expr::new(Kind::Message, Vec::from_iter(value), Type::Internal, 0)];
        let (operation, target) = match route {
            Route::Everywhere => (&OUT, None),
            Route::Through(poles) => (&OUT_THROUGH, Some(self.ports(poles, true))),
            Route::To(node) => (&OUT_TO, Some(self.node_number(node))),
        };
        operands.extend(target);
        let after = after.map(|after| self.delay(after));
        operands.push(self.optional(after, span));
        out.push(self.perform(operation, operands, span));
    }

    fn node_number(&mut self, written: &syntax::Expr) -> Expr {
        let value = self.value(written);
        if value.ty == Type::Text {
            let error = Diagnostic::error(written.span, "`to` takes a node's number, not its name");
            return self.report(error.help("`NodeNumber(name)` gives the number"));
        }
        self.coerce(value, &Type::Integer, written.span)
    }

    /// Makes room for a type in the program's messages.
    fn carry(&mut self, ty: &Type) {
        if self.carried.insert(ty.clone()) {
            self.program.messages.push(ty.clone());
        }
    }

    /// The types of message that a receiver of `ty` takes, where others take those in `claimed`.
    pub(super) fn accepted(&mut self, ty: &Type, claimed: &[Type]) -> Vec<Type> {
        use Type::*;
        self.note(|input| input.message_uses += 1);
        let narrower: &[Type] = match ty {
            Real => &[Integer],
            Any => &[Integer, Real, Boolean, Char, Text, Bit],
            _ => &[],
        };
        let types: Vec<_> = [ty]
            .into_iter()
            .chain(narrower.iter().filter(|it| !claimed.contains(it)))
            .cloned()
            .collect();
        types.iter().for_each(|ty| self.carry(ty));
        types
    }

    pub(super) fn message_as(&mut self, ty: &Type, claimed: &[Type], span: Span) -> Expr {
        Expr::new(
            Kind::MessageAs(self.accepted(ty, claimed)),
            Vec::new(),
            ty.clone(),
            self.line(span),
        )
    }
}
