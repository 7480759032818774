//! Finds out whether a run can be split, and how far and how soon each routine can send.
//!
//! A delay often depends on parameters, so the result is a formula that the runtime works out for
//! each node. A run is split after its `initial` sections, so their delays play no part here.

mod range;
mod walk;

pub use range::Range;

use crate::builtins::operations::{END_OF_RUN, PRINT};
use crate::builtins::{Operation, TABLE, has};
use crate::ir::*;
use std::collections::BTreeSet;

/// An `out` statement.
#[derive(Clone, PartialEq)]
pub struct Send {
    pub route: Route,
    pub after: Range,
}

#[derive(Clone, PartialEq)]
pub enum Route {
    Everywhere,
    /// Through any element of the routine's pole with this index.
    Through(usize),
    To(Range),
}

/// What a routine's events may do that others notice.
pub struct Effects {
    pub sends: Vec<Send>,
    pub prints: bool,
}

/// The effects of each routine, or why no run of the program can be split.
pub fn effects(program: &Program) -> Result<Vec<Effects>, &'static str> {
    if !program.monitors.iter().all(|it| matches!(it.sections, MonitorSections::Procedure { .. })) {
        return Err("a simulation condition sees all nodes at once");
    }
    let types = program.routines.iter().flat_map(|routine| {
        let arguments = routine.events.iter().map(|it| &program.functions[it.function].parameters);
        arguments.flatten().chain(&routine.parameters).chain(&routine.variables)
    });
    let fields = program.records.iter().flat_map(|record| &record.fields);
    let mut types =
        types.chain(fields).map(|&id| &program.variables[id].ty).chain(&program.messages);
    if types.any(|ty| ty.mentions(&|it| matches!(it, Type::Graph | Type::Node | Type::Instance))) {
        return Err("a routine or a message holds a part of a graph");
    }
    let of_routine = |routine: &Routine| {
        let events: Vec<_> =
            routine.events.iter().map(|it| it.function).chain(routine.input).collect();
        let running = reached(program, &events);
        let all = reached(program, &[&events[..], &[routine.initial]].concat());
        if uses(program, &all, &|it| *it == END_OF_RUN) {
            return Err("`eor` stops all nodes at once");
        } else if all.iter().any(|&id| program.functions[id].role == Role::Extern) {
            return Err("an `extern` function may have effects");
        } else if uses(program, &running, &|it| has(it.traits, TABLE)) {
            return Err("an event reads a file");
        }
        let sends = walk::sends(program, &events, &running, true);
        let effects = Effects { sends, prints: uses(program, &running, &|it| *it == PRINT) };
        Ok((effects, walk::sends(program, &[routine.initial], &all, false)))
    };
    let found: Vec<_> = program.routines.iter().map(of_routine).collect::<Result<_, _>>()?;
    let mut sends = found.iter().flat_map(|it| &it.0.sends);
    let has_replies = sends.any(|it| it.route == Route::To(Range::Sender));
    let complete = |(mut effects, initial): (Effects, Vec<Send>)| {
        // What `initial` has sent is on its way, but a reply may come back along its route.
        let on_its_way = |send| Send { after: Range::exactly(f64::INFINITY), ..send };
        effects.sends.extend(initial.into_iter().filter(|_| has_replies).map(on_its_way));
        effects
    };
    Ok(found.into_iter().map(complete).collect())
}

/// These functions, and all that they call.
fn reached(program: &Program, roots: &[FunctionId]) -> BTreeSet<FunctionId> {
    let (mut found, mut waiting) = (BTreeSet::new(), roots.to_vec());
    while let Some(id) = waiting.pop() {
        if found.insert(id) {
            waiting.extend(program.functions[id].calls.iter().map(|call| call.0));
        }
    }
    found
}

fn uses(
    program: &Program,
    functions: &BTreeSet<FunctionId>,
    test: &dyn Fn(&Operation) -> bool,
) -> bool {
    let mut is_used = false;
    for &id in functions {
        visit(&program.functions[id].body, &mut |_| {}, &mut |expr| {
            is_used |= matches!(expr.kind, Kind::Operation(operation) if test(operation));
        });
    }
    is_used
}

/// Shows every statement and every expression of a routine's code, at any depth.
fn visit(
    block: &[Statement],
    statements: &mut dyn FnMut(&Statement),
    expressions: &mut dyn FnMut(&Expr),
) {
    for statement in block {
        statements(statement);
        let (mut waiting, blocks): (Vec<&Expr>, Vec<&Block>) = match statement {
            Statement::Let(_, value) | Statement::Allocate(_, value) => (vec![value], vec![]),
            Statement::Evaluate(value) => (vec![value], vec![]),
            Statement::Assign(target, value) => (vec![target, value], vec![]),
            Statement::If(arms, otherwise) => (
                arms.iter().map(|arm| &arm.0).collect(),
                arms.iter().map(|arm| &arm.1).chain([otherwise]).collect(),
            ),
            Statement::While { condition: head, body, .. }
            | Statement::Foreach { collection: head, body, .. } => (vec![head], vec![body]),
            Statement::Block(body) => (vec![], vec![body]),
            Statement::Return(value) => (value.iter().collect(), vec![]),
            Statement::Cancel { arguments, .. } => (arguments.iter().flatten().collect(), vec![]),
            Statement::Exit | Statement::Simulate(_) => (vec![], vec![]),
        };
        while let Some(expr) = waiting.pop() {
            expressions(expr);
            waiting.extend(&expr.operands);
        }
        blocks.into_iter().for_each(|block| visit(block, statements, expressions));
    }
}
