//! Spreads facts about functions to their callers, and finds the ones that call themselves.

use crate::builtins::RECURSION;
use crate::diagnostic::Diagnostic;
use crate::ir::{Program, Role};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

pub fn analyse(program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
    let functions = &mut program.functions;
    let calls = functions.iter().enumerate().flat_map(|(caller, function)| {
        function.calls.iter().map(move |&(callee, _)| (caller as u32, callee as u32))
    });
    // The components come callees first, so one pass carries every fact all the way up.
    for component in kosaraju_scc(&DiGraph::<(), ()>::from_edges(calls)) {
        let members: Vec<_> = component.iter().map(|node| node.index()).collect();
        let callees = members.iter().flat_map(|&id| &functions[id].calls).map(|call| call.0);
        let recursive = members.len() > 1 || callees.clone().any(|callee| callee == members[0]);
        let reached = callees.chain(members.iter().copied()).map(|id| &functions[id]);
        let writes = reached.clone().any(|function| function.writes);
        let needs_node = reached.clone().find_map(|function| function.needs_node);
        for id in members {
            let function = &mut functions[id];
            (function.recursive, function.writes) = (recursive, writes);
            function.needs_node = needs_node.filter(|_| function.role != Role::Body);
        }
        program.uses |= if recursive { RECURSION } else { 0 };
    }
    for caller in functions.iter().filter(|it| matches!(it.role, Role::Body | Role::Monitor)) {
        for &(callee, span) in &caller.calls {
            let callee = &functions[callee];
            if let Some(builtin) = callee.needs_node {
                let name = &callee.name;
                let message = format!("`{name}` uses `{builtin}`, so only a routine can call it");
                diagnostics.push(Diagnostic::error(span, message));
            }
        }
    }
}
