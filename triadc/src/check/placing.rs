//! Putting routines on nodes, and opening nodes into models.

use super::node_names::{Path, segments};
use super::poles::name_and_indices;
use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Binding};

impl Checker<'_> {
    /// `routine(A, B[1..n]) := R`
    pub(super) fn place_routine(
        &mut self,
        targets: &[syntax::Expr],
        value: &syntax::Expr,
        span: Span,
        out: &mut Block,
    ) {
        let mut routine = match self.value(value) {
            model if model.ty == Type::Graph => {
                let error = Diagnostic::error(value.span, "expected a routine, found a model");
                self.report(
                    error.help("a node is opened into a model with `put Lan on M.Site <Gateway>`"),
                )
            }
            routine => self.coerce(routine, &Type::Instance, value.span),
        };
        if targets.len() > 1 {
            let shared = self.program.add_variable("instance", Type::Instance, Storage::Local);
            out.push(Statement::Let(
                shared,
                std::mem::replace(&mut routine, self.variable(shared)),
            ));
        } else if targets.is_empty() {
            self.error(span, "`routine(…)` needs a node, as in `routine(Server)`");
        }
        for target in targets {
            let Some((graph, nodes)) = self.nodes_to_change(target) else { continue };
            let nodes = self.optional(Some(nodes), span);
            out.push(self.perform(&PUT, [graph, routine.clone(), nodes], span));
        }
    }

    fn nodes_to_change(&mut self, written: &syntax::Expr) -> Option<(Expr, Expr)> {
        let Path { graph, segments } = self.path(written)?;
        Some((self.graph_to_change(graph, written.span), self.node_names(&segments)))
    }

    pub(super) fn put(
        &mut self,
        written: &syntax::Expr,
        target: &syntax::Expr,
        bindings: Option<&[Binding]>,
        span: Span,
        out: &mut Block,
    ) {
        // Inside a model, its name is the graph so far; a call of it builds a smaller one.
        let value = self.value(written);
        let (graph, nodes) = if self.is_graph(target) {
            (self.value(target), None)
        } else {
            let Some((graph, nodes)) = self.nodes_to_change(target) else { return };
            (graph, Some(nodes))
        };
        let bindings = bindings.map(|bindings| bindings.iter());
        match (&value.ty, nodes) {
            (Type::Error, _) => {}
            (Type::Instance, nodes) => {
                let nodes = self.optional(nodes, span);
                out.push(match bindings {
                    Some(bindings) => {
                        let poles = Expr::group(
                            bindings.map(|binding| self.pole_binding(binding, &value)).collect(),
                        );
                        self.perform(&PUT_BOUND, [graph, value, nodes, poles], span)
                    }
                    None => self.perform(&PUT, [graph, value, nodes], span),
                });
            }
            (Type::Graph, Some(nodes)) => {
                let gateways = Expr::group(
                    bindings.into_iter().flatten().map(|it| self.gateway(it)).collect(),
                );
                out.push(self.perform(&OPEN, [graph, value, nodes, gateways], span));
            }
            (Type::Graph, None) => {
                let message = "a model is put on a node, not on a whole graph";
                let help = "name the node to open, as in `M.Site`, or join two graphs with `+`";
                self.report(Diagnostic::error(target.span, message).help(help));
            }
            (ty, _) => drop(self.error(
                written.span,
                format!("expected a routine or a model, found `{}`", self.show(ty)),
            )),
        }
    }

    /// `P = Q`, or `P` for `P = P`.
    fn pole_binding(&mut self, binding: &Binding, routine: &Expr) -> Expr {
        let span = binding.inner.span;
        if let (Kind::Instance(id), Some((name, _))) =
            (&routine.kind, name_and_indices(&binding.inner))
            && self.program.routines[*id].poles.iter().all(|pole| pole.name != name)
        {
            return self.report(self.no_such_pole(*id, name, span));
        }
        let sides = [&binding.inner, binding.outer.as_ref().unwrap_or(&binding.inner)];
        let sides = sides.map(|side| self.pole_names(side));
        self.internal(&PAIR, sides, span)
    }

    /// `Gateway`, `Gateway = Up` or `Gateway.Wan = Up`.
    fn gateway(&mut self, binding: &Binding) -> Expr {
        let span = binding.inner.span;
        let Some(mut path) = segments(&binding.inner) else {
            return self.error(span, "expected a node of the inner model");
        };
        let pole = (path.len() > 1).then(|| path.split_off(path.len() - 1));
        let node = self.names(&path);
        let pole = pole.map(|pole| self.names(&pole));
        let outer = binding.outer.as_ref().map(|outer| self.pole_names(outer));
        let operands = [node, self.optional(pole, span), self.optional(outer, span)];
        self.internal(&GATEWAY, operands, span)
    }
}
