//! Follows the numbers through a routine's events to its `out` statements.

use super::{Range, Route, Send, visit};
use crate::builtins::Pass;
use crate::builtins::operations::{OUT, OUT_THROUGH, OUT_TO};
use crate::ir::*;
use std::collections::{BTreeMap, BTreeSet};

/// The most variables that are followed at once.
const MOST_KNOWN: usize = 32;
/// After so many statements, or calls so deep, a function is read once for any arguments.
const MOST_STEPS: usize = 20_000;
const MOST_DEPTH: usize = 8;

/// What the code so far has assigned.
type Known = BTreeMap<VariableId, Range>;

struct Walk<'p> {
    program: &'p Program,
    /// For each member that events change, all that they may put in it.
    stored: BTreeMap<VariableId, Range>,
    /// The same, as this pass finds it.
    storing: BTreeMap<VariableId, Range>,
    known: Known,
    /// For each call being followed, what it has returned.
    results: Vec<Option<Range>>,
    /// The functions that a call was not followed into.
    unfollowed: BTreeSet<FunctionId>,
    steps: usize,
    sends: Vec<Send>,
}

/// The sends of `events`, where only the functions in `running` change variables. If `is_followed`,
/// the code runs after the split, so a variable holds what it held then or what the code stores.
pub fn sends(
    program: &Program,
    events: &[FunctionId],
    running: &BTreeSet<FunctionId>,
    is_followed: bool,
) -> Vec<Send> {
    let changed = running.iter().flat_map(|&id| changed(&program.functions[id].body));
    let mut stored: BTreeMap<_, _> = changed.map(|id| (id, Range::Unknown)).collect();
    let first = Walk::new(program, stored.clone()).through(events);
    if is_followed {
        stored.extend(first.storing);
    }
    Walk::new(program, stored).through(events).sends
}

/// The variables that these statements themselves change, in whole or in part.
fn changed(block: &[Statement]) -> Vec<VariableId> {
    let (mut assigned, mut passed) = (Vec::new(), Vec::new());
    let mut statements = |statement: &Statement| match statement {
        Statement::Let(id, _) | Statement::Allocate(id, _) => assigned.push(*id),
        Statement::Foreach { variable, .. } => assigned.push(*variable),
        Statement::Assign(target, _) => assigned.extend(target.root()),
        _ => {}
    };
    visit(block, &mut statements, &mut |expr| passed.extend(changed_in_place(expr)));
    [assigned, passed].concat()
}

fn changed_in_place(expr: &Expr) -> impl Iterator<Item = VariableId> {
    let passing = if let Kind::Operation(operation) = expr.kind { operation.passing } else { &[] };
    let places = expr.operands.iter().zip(passing).filter(|it| *it.1 == Pass::Place);
    places.filter_map(|it| it.0.root())
}

fn either(mut a: Known, mut b: Known) -> Known {
    a.retain(|id, _| b.contains_key(id));
    a.into_iter().filter_map(|(id, range)| Some((id, range.or(b.remove(&id)?)))).collect()
}

impl<'p> Walk<'p> {
    fn new(program: &'p Program, stored: BTreeMap<VariableId, Range>) -> Self {
        let (storing, known, results, unfollowed, sends) = Default::default();
        Self { program, stored, storing, known, results, unfollowed, steps: 0, sends }
    }

    fn through(mut self, events: &[FunctionId]) -> Self {
        let mut read = BTreeSet::new();
        self.unfollowed.extend(events);
        while let Some(id) = self.unfollowed.pop_first() {
            if read.insert(id) {
                self.known.clear();
                self.block(&self.program.functions[id].body);
            }
        }
        self
    }

    fn is_member(&self, id: VariableId) -> bool {
        self.program.variables[id].storage == Storage::Member
    }

    fn assign(&mut self, id: VariableId, range: Range) {
        if self.is_member(id) {
            let before = self.storing.remove(&id).unwrap_or(range.clone());
            self.storing.insert(id, before.or(range.clone()));
        }
        self.known.remove(&id);
        if self.known.len() < MOST_KNOWN && range != Range::Unknown {
            self.known.insert(id, range);
        }
    }

    fn read(&self, id: VariableId) -> Range {
        let is_numeric = match &self.program.variables[id].ty {
            Type::Array(_, item) | Type::List(item) => item.is_number(),
            ty => ty.is_number(),
        };
        match self.known.get(&id) {
            Some(range) => range.clone(),
            None if is_numeric && self.is_member(id) => {
                self.stored.get(&id).cloned().into_iter().fold(Range::Held(id), Range::or)
            }
            None => Range::Unknown,
        }
    }

    fn forget_members(&mut self) {
        let variables = &self.program.variables;
        self.known.retain(|&id, _| variables[id].storage != Storage::Member);
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    /// `exit` and `return` are read as if the code went on, which can only add cases.
    fn statement(&mut self, statement: &Statement) {
        self.steps += 1;
        match statement {
            Statement::Let(id, value)
            | Statement::Assign(Expr { kind: Kind::Variable(id), .. }, value) => {
                let range = self.value(value);
                self.assign(*id, range);
            }
            Statement::Assign(target, value) => {
                self.value(target);
                self.value(value);
                target.root().into_iter().for_each(|id| self.assign(id, Range::Unknown));
            }
            Statement::Allocate(id, value) => {
                self.value(value);
                self.assign(*id, Range::Unknown);
            }
            Statement::Evaluate(value) => drop(self.value(value)),
            Statement::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (condition, body) in arms {
                    self.value(condition);
                    let before = self.known.clone();
                    self.block(body);
                    ends.push(std::mem::replace(&mut self.known, before));
                }
                self.block(otherwise);
                self.known = ends.into_iter().fold(std::mem::take(&mut self.known), either);
            }
            Statement::While { condition, body, .. } => self.repeat(statement, |walk| {
                walk.value(condition);
                walk.block(body);
            }),
            Statement::Foreach { variable, collection, body, .. } => {
                let element = self.value(collection);
                self.repeat(statement, |walk| {
                    walk.assign(*variable, element);
                    walk.block(body);
                });
            }
            Statement::Block(body) => self.block(body),
            Statement::Return(value) => {
                let range = value.as_ref().map_or(Range::Unknown, |value| self.value(value));
                if let Some(result) = self.results.last_mut() {
                    *result = Some(result.take().into_iter().fold(range, Range::or));
                }
            }
            Statement::Cancel { arguments, .. } => {
                arguments.iter().flatten().for_each(|argument| drop(self.value(argument)));
            }
            Statement::Exit | Statement::Simulate(_) => {}
        }
    }

    /// Reads one pass of a loop, knowing only what no pass changes.
    fn repeat(&mut self, whole: &Statement, pass: impl FnOnce(&mut Self)) {
        let (whole, mut calls_writer) = (std::slice::from_ref(whole), false);
        visit(whole, &mut |_| {}, &mut |expr| {
            calls_writer |=
                matches!(expr.kind, Kind::Call(id) if self.program.functions[id].writes);
        });
        if calls_writer {
            self.forget_members();
        }
        changed(whole).iter().for_each(|id| drop(self.known.remove(id)));
        let before = self.known.clone();
        pass(self);
        self.known = before;
    }

    /// The range of a collection is that of its elements.
    fn value(&mut self, expr: &Expr) -> Range {
        let operands: Vec<_> = expr.operands.iter().map(|operand| self.value(operand)).collect();
        changed_in_place(expr).for_each(|id| self.assign(id, Range::Unknown));
        match (&expr.kind, &expr.operands[..]) {
            (Kind::Constant(Constant::Real(value), _), _) if !value.is_nan() => {
                Range::exactly(*value)
            }
            (Kind::Constant(Constant::Integer(value), _), _) => {
                i32::try_from(*value).map_or(Range::Unknown, |it| Range::exactly(it.into()))
            }
            (Kind::Default, _) if expr.ty.is_number() => Range::exactly(0.0),
            (Kind::Variable(id), _) => self.read(*id),
            (Kind::Element, [collection, ..]) if !matches!(collection.ty, Type::Map(..)) => {
                operands[0].clone()
            }
            (Kind::Convert, [from]) if from.ty == Type::Integer && expr.ty == Type::Real => {
                operands[0].clone()
            }
            (Kind::Call(id), _) => self.call(*id, operands),
            (Kind::Operation(operation), _)
                if [&OUT, &OUT_TO, &OUT_THROUGH].contains(operation) =>
            {
                self.send(expr, &operands);
                Range::Unknown
            }
            (Kind::Operation(operation), _) => Range::of(operation, operands, &expr.ty),
            _ => Range::Unknown,
        }
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Range>) -> Range {
        let function = &self.program.functions[id];
        let mut result = None;
        if function.recursive || self.steps > MOST_STEPS || self.results.len() > MOST_DEPTH {
            self.unfollowed.insert(id);
        } else {
            let outside = self.known.clone();
            self.known.retain(|&id, _| self.program.variables[id].storage == Storage::Member);
            function.parameters.iter().zip(arguments).for_each(|(&id, it)| self.assign(id, it));
            self.results.push(None);
            self.block(&function.body);
            (result, self.known) = (self.results.pop().flatten(), outside);
        }
        if function.writes {
            self.forget_members();
        }
        result.unwrap_or(Range::Unknown)
    }

    fn send(&mut self, out: &Expr, operands: &[Range]) {
        let mut routes = Vec::new();
        if out.kind == Kind::Operation(&OUT_TO) {
            routes.push(Route::To(operands[1].clone()));
        } else if out.kind == Kind::Operation(&OUT_THROUGH) {
            let ports = [Statement::Evaluate(out.operands[1].clone())];
            visit(&ports, &mut |_| {}, &mut |expr| {
                if let Kind::Pole(pole) = expr.kind {
                    routes.push(Route::Through(pole));
                }
            });
        } else {
            routes.push(Route::Everywhere);
        }
        for route in routes {
            let send = Send { route, after: operands[operands.len() - 1].clone() };
            if !self.sends.contains(&send) {
                self.sends.push(send);
            }
        }
    }
}
