//! Builds statements and the heads of blocks from their phrases.

use super::expression::with_dimensions;
use super::grammar::{Pair, Parts, Rule, first};
use super::reader::Reader;
use crate::syntax::{
    Binding, EventCall, Expr, Invocation, Label, Name, Observe, ObserveMode, Parameter, Route,
    StatementKind,
};

/// The rule for what follows a statement's keyword.
pub fn rule_after(keyword: &str) -> Rule {
    match keyword {
        "if" | "ELSIF" => Rule::if_head,
        "while" => Rule::while_head,
        "for" => Rule::for_head,
        "foreach" => Rule::foreach_head,
        "return" => Rule::optional_value,
        "print" => Rule::print,
        "assert" => Rule::assert,
        "schedule" => Rule::schedule,
        "cancel" => Rule::cancel,
        "out" => Rule::out,
        "interlock" | "available" => Rule::poles,
        "let" => Rule::let_be,
        "put" => Rule::put,
        "observe" => Rule::observe,
        "simulate" => Rule::simulate,
        _ => Rule::nothing,
    }
}

impl<'a> Reader<'a> {
    /// A loop comes with an empty body.
    pub fn statement(&mut self, keyword: &str, phrase: Pair<'a>) -> StatementKind {
        let rule = phrase.as_rule();
        let mut parts = Parts::of(phrase);
        let body = Vec::new();
        match rule {
            Rule::variables => self.variables(parts),
            Rule::call => StatementKind::Call {
                call: self.invocation(parts.required()),
                result: self.last_value(parts),
            },
            Rule::while_head => {
                StatementKind::While { condition: self.next_value(&mut parts), body }
            }
            Rule::for_head => StatementKind::For {
                variable: self.name(&parts.required()),
                from: self.next_value(&mut parts),
                step: self.clause_value(&mut parts, Rule::step),
                downward: parts.optional(Rule::downto).is_some(),
                to: self.next_value(&mut parts),
                body,
            },
            Rule::foreach_head => StatementKind::Foreach {
                variable: self.name(&parts.required()),
                collection: self.next_value(&mut parts),
                body,
            },
            Rule::optional_value => StatementKind::Return(self.last_value(parts)),
            Rule::print => StatementKind::Print(self.values(parts)),
            Rule::assert => StatementKind::Assert {
                condition: self.next_value(&mut parts),
                text: self.last_value(parts),
            },
            Rule::schedule => StatementKind::Schedule {
                events: self.event_calls(&mut parts),
                absolute: parts.optional(Rule::at).is_some(),
                time: self.next_value(&mut parts),
            },
            Rule::cancel => StatementKind::Cancel(self.event_calls(&mut parts)),
            Rule::out => StatementKind::Out {
                value: parts.optional(Rule::expression).map(|value| self.value(value)),
                route: self.route(&mut parts),
                after: self.clause_value(&mut parts, Rule::after),
            },
            Rule::poles if keyword == "interlock" => StatementKind::Interlock(self.values(parts)),
            Rule::poles => StatementKind::Available(self.values(parts)),
            Rule::let_be => StatementKind::Let {
                value: self.next_value(&mut parts),
                target: self.next_value(&mut parts),
            },
            Rule::put => StatementKind::Put {
                value: self.next_value(&mut parts),
                target: self.next_value(&mut parts),
                bindings: parts.next().map(|list| self.bindings(list)),
            },
            Rule::observe => StatementKind::Observe(self.observe(parts)),
            Rule::simulate => StatementKind::Simulate {
                model: self.next_value(&mut parts),
                conditions: parts.all_of(Rule::invocation).map(|on| self.invocation(on)).collect(),
                until: self.last_value(parts),
            },
            _ if keyword == "exit" => StatementKind::Exit,
            _ => StatementKind::EndOfRun,
        }
    }

    pub fn labels(&mut self, phrase: Pair<'a>) -> Vec<Label> {
        let label = |label| {
            let span = self.span_of(&label);
            let mut parts = Parts::of(label);
            let prefix = parts.optional(Rule::lead).map(|lead| self.ty(first(lead)));
            Label { prefix, subject: self.last_value(parts), span }
        };
        Parts::of(phrase).map(label).collect()
    }

    fn next_value(&mut self, parts: &mut Parts<'a>) -> Expr {
        self.value(parts.required())
    }

    fn last_value(&mut self, mut parts: Parts<'a>) -> Option<Expr> {
        parts.next().map(|value| self.value(value))
    }

    fn clause_value(&mut self, parts: &mut Parts<'a>, rule: Rule) -> Option<Expr> {
        parts.optional(rule).map(|clause| self.value(first(clause)))
    }

    fn variables(&mut self, mut parts: Parts<'a>) -> StatementKind {
        let element = self.ty(parts.required());
        let variable = |declarator| {
            let mut parts = Parts::of(declarator);
            let name = self.name(&parts.required());
            let ty = with_dimensions(&element, self.dimensions(&mut parts));
            Parameter { name, ty, default: self.last_value(parts) }
        };
        StatementKind::Declare(parts.map(variable).collect())
    }

    fn invocation(&mut self, pair: Pair<'a>) -> Invocation {
        let mut parts = Parts::of(pair);
        let callee = self.next_value(&mut parts);
        Invocation { callee, outputs: parts.next().map(|outputs| self.values(Parts::of(outputs))) }
    }

    fn event_calls(&mut self, parts: &mut Parts<'a>) -> Vec<EventCall> {
        let event_call = |call| {
            let mut parts = Parts::of(call);
            let name = self.name(&parts.required());
            EventCall { name, arguments: parts.next().map(|list| self.values(Parts::of(list))) }
        };
        parts.all_of(Rule::event_call).map(event_call).collect()
    }

    fn route(&mut self, parts: &mut Parts<'a>) -> Route {
        match parts.optional(Rule::through) {
            Some(poles) => Route::Through(self.values(Parts::of(poles))),
            None => self.clause_value(parts, Rule::to).map_or(Route::Everywhere, Route::To),
        }
    }

    fn bindings(&mut self, list: Pair<'a>) -> Vec<Binding> {
        let binding = |binding| {
            let mut sides = Parts::of(binding);
            Binding { inner: self.next_value(&mut sides), outer: self.last_value(sides) }
        };
        Parts::of(list).map(binding).collect()
    }

    fn observe(&mut self, mut parts: Parts<'a>) -> Observe {
        let target = self.next_value(&mut parts);
        let (mut mode, mut every, mut quantiles, mut alias) = (None, None, false, None);
        for clause in parts {
            let span = self.span_of(&clause);
            let repeats = match clause.as_rule() {
                Rule::over_time => mode.replace(ObserveMode::OverTime).is_some(),
                Rule::at_end => mode.replace(ObserveMode::AtEnd).is_some(),
                Rule::every => every.replace(self.value(first(clause))).is_some(),
                Rule::quantiles => std::mem::replace(&mut quantiles, true),
                _ => alias.replace(self.alias(&first(clause))).is_some(),
            };
            if repeats {
                self.error(span, "this `observe` already has a clause of this kind");
            }
        }
        Observe { target, mode: mode.unwrap_or(ObserveMode::Plain), every, quantiles, alias }
    }

    fn alias(&mut self, pair: &Pair<'a>) -> Name {
        let span = self.span_of(pair);
        match pair.as_rule() {
            Rule::string => Name { text: self.text(span), span },
            _ => self.name(pair),
        }
    }
}
