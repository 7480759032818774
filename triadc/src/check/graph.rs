//! Graph expressions: nodes, links, constants, and `+`, `-` and `*`.

use super::calls::Call;
use super::node_names::{Path, segments};
use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Binary, ExprKind};

/// Each graph constant, with the types of the numbers that come before its nodes.
static CONSTANTS: [(&str, &Operation, &[Type]); 14] = [
    ("star", &STAR, &[]),
    ("dstar", &DSTAR, &[]),
    ("path", &PATH, &[]),
    ("dpath", &DPATH, &[]),
    ("cycle", &CYCLE, &[]),
    ("dcycle", &DCYCLE, &[]),
    ("compl", &COMPL, &[]),
    ("grid", &GRID, &[Type::Integer, Type::Integer]),
    ("torus", &TORUS, &[Type::Integer, Type::Integer]),
    ("tree", &TREE, &[Type::Integer]),
    ("hypercube", &HYPERCUBE, &[Type::Integer]),
    ("bipart", &BIPART, &[Type::Integer, Type::Integer]),
    ("random", &RANDOM_GRAPH, &[Type::Real]),
    ("scalefree", &SCALEFREE, &[Type::Integer]),
];

pub(super) fn graph_words<'w>() -> impl Iterator<Item = &'w str> {
    CONSTANTS.iter().map(|constant| constant.0).chain(["edge", "arc", "Delay"])
}

/// The first node and the links of `A <-> B -> C`.
fn as_links(written: &syntax::Expr) -> Option<(&syntax::Expr, &[syntax::Operation])> {
    let ExprKind::Chain(first, links) = &written.kind else { return None };
    matches!(links[0].operator, Binary::Edge | Binary::Arc).then_some((first, links))
}

impl Checker<'_> {
    pub(super) fn graph_operation(&mut self, graph: Expr, operation: &syntax::Operation) -> Expr {
        let start = std::iter::successors(Some(&graph), |it| it.operands.first()).last();
        let start = start.filter(|it| it.ty == Type::Graph).and_then(Expr::root);
        let outer = self.frame.extended;
        self.frame.extended = start.or(outer);
        let result = self.combined(graph, operation);
        self.frame.extended = outer;
        result
    }

    fn combined(&mut self, graph: Expr, operation: &syntax::Operation) -> Expr {
        let (operand, span) = (&operation.operand, operation.span);
        let is_node = segments(operand).is_some() && !self.names_graph(operand);
        let (operation, operand) = match (operation.operator, &operand.kind) {
            (Binary::Add, _) => return self.joined_to(graph, operand),
            (Binary::Subtract, ExprKind::Node(nodes)) => (&WITHOUT_NODES, self.nodes(nodes)),
            (Binary::Subtract, _) if is_node => (&WITHOUT_NODES, self.nodes(operand)),
            (Binary::Subtract, _) => return self.without(graph, operand, span),
            (Binary::Multiply, _) => (&COMMON, self.expect(operand, &Type::Graph)),
            (other, _) => {
                return self.error(
                    span,
                    format!("graphs combine with `+`, `-` and `*`, not `{}`", other.symbol()),
                );
            }
        };
        self.apply(operation, [graph, operand], Type::Graph, span)
    }

    /// Whether this is a graph variable, or a model or structure with its `[arguments]`.
    fn names_graph(&self, written: &syntax::Expr) -> bool {
        let name = Call::of(written).map(|call| call.name);
        let name = name.filter(|name| self.frame.variables.get(name).is_none());
        self.is_graph(written)
            || matches!(name.and_then(|name| self.symbol(name)), Some(Symbol::Declared(id))
                if matches!(self.meanings[id], Meaning::Model(_)))
    }

    /// `G - H` removes links, except that `G - (node A + node B)` can only mean the nodes.
    fn without(&mut self, graph: Expr, written: &syntax::Expr, span: Span) -> Expr {
        if let ExprKind::Chain(first, rest) = &written.kind
            && rest.iter().all(|it| it.operator == Binary::Add)
        {
            let terms = [&**first].into_iter().chain(rest.iter().map(|it| &it.operand));
            let nodes =
                terms.map(
                    |term| if let ExprKind::Node(nodes) = &term.kind { Some(nodes) } else { None },
                );
            if let Some(nodes) = nodes.collect::<Option<Vec<_>>>() {
                return self.in_steps(graph, nodes, |this, graph, nodes| {
                    let nodes = this.nodes(nodes);
                    this.apply(&WITHOUT_NODES, [graph, nodes], Type::Graph, span)
                });
            }
        }
        if let Some((first, links)) = as_links(written) {
            return self.along(graph, first, links, [&WITHOUT_EDGE, &WITHOUT_ARC]);
        }
        let links = self.expect(written, &Type::Graph);
        self.apply(&WITHOUT_LINKS, [graph, links], Type::Graph, span)
    }

    /// `graph + written`, building no second graph for a node or a link.
    pub(super) fn joined_to(&mut self, graph: Expr, written: &syntax::Expr) -> Expr {
        if let Some((first, links)) = as_links(written) {
            return self.linked(graph, first, links);
        }
        let (operation, operand) = match &written.kind {
            ExprKind::Node(nodes) => (&WITH_NODES, self.nodes(nodes)),
            _ => {
                let reported = self.diagnostics.len();
                let other = self.expect(written, &Type::Graph);
                if let (Some([error]), Some(_)) =
                    (self.diagnostics.get_mut(reported..), segments(written))
                {
                    error.help.get_or_insert_with(|| "a node is added as `G + node A`".to_owned());
                }
                (&UNION, other)
            }
        };
        self.apply(operation, [graph, operand], Type::Graph, written.span)
    }

    pub(super) fn linked(
        &mut self,
        graph: Expr,
        first: &syntax::Expr,
        links: &[syntax::Operation],
    ) -> Expr {
        self.along(graph, first, links, [&WITH_EDGE, &WITH_ARC])
    }

    /// Applies one operation for each edge of a chain, and another for each arc.
    fn along(
        &mut self,
        graph: Expr,
        first: &syntax::Expr,
        links: &[syntax::Operation],
        [for_edge, for_arc]: [&'static Operation; 2],
    ) -> Expr {
        let mut from = first;
        self.in_steps(graph, links, |this, graph, link| {
            let operation = if link.operator == Binary::Edge { for_edge } else { for_arc };
            let operands = [graph, this.end(from), this.end(&link.operand)];
            from = &link.operand;
            this.apply(operation, operands, Type::Graph, link.span)
        })
    }

    /// `A`, `A.P`, `G.A` or `G.A.P`. Only the graph knows whether `P` is a node inside `A`.
    fn end(&mut self, written: &syntax::Expr) -> Expr {
        let span = written.span;
        let Some(mut path) = self.path(written) else { return Expr::error() };
        self.refuse_ranges(&path.segments);
        if path.segments.len() == 1 || self.type_of_variable(&path.segments) == Some(&Type::Node) {
            let operands = [self.existing(path, span), self.optional(None, span)];
            return self.internal(&END, operands, span);
        }
        let last = path.segments.split_off(path.segments.len() - 1);
        let (node, last) = (self.node_names(&path.segments), self.names(&last));
        match (path.graph, self.frame.extended.or(self.frame.graph)) {
            (Some(graph), _) => self.internal(&EXISTING_END, [graph, node, last], span),
            (None, Some(id)) => self.internal(&END_OR_INNER, [self.variable(id), node, last], span),
            (None, None) => {
                let pole = self.optional(Some(last), span);
                self.internal(&END, [node, pole], span)
            }
        }
    }

    /// The names in a path, which must be in its graph if it has one.
    fn existing(&mut self, path: Path, span: Span) -> Expr {
        let names = self.node_names(&path.segments);
        match path.graph {
            Some(graph) => self.internal(&REQUIRE, [graph, names], span),
            None => names,
        }
    }

    fn nodes(&mut self, written: &syntax::Expr) -> Expr {
        let span = written.span;
        match &written.kind {
            ExprKind::Node(inner) => self.nodes(inner),
            ExprKind::WithPoles(nodes, poles) => {
                let nodes = self.nodes(nodes);
                let poles = Expr::group(poles.iter().map(|pole| self.pole_names(pole)).collect());
                if poles.operands.is_empty() {
                    nodes
                } else {
                    self.internal(&WITH_POLES, [nodes, poles], span)
                }
            }
            _ => {
                let Some(path) = self.path(written) else { return Expr::error() };
                let names = self.existing(path, span);
                self.internal(&NODES, [names], span)
            }
        }
    }

    /// `None` if the call is not of a graph constant or `Delay`.
    pub(super) fn graph_constant(&mut self, call: &Call) -> Option<Expr> {
        if call.name.eq_ignore_ascii_case("Delay") {
            let [graph, delay] = call.arguments()[..] else {
                return Some(self.error(
                    call.span,
                    "`Delay` takes a graph and a time, as in `Delay(A <-> B, 0.5)`",
                ));
            };
            let operands = [self.expect(graph, &Type::Graph), self.delay(delay)];
            return Some(self.apply(&DELAY, operands, Type::Graph, call.span));
        }
        let &(name, operation, types) =
            CONSTANTS.iter().find(|it| it.0.eq_ignore_ascii_case(call.name))?;
        let (numbers, nodes) = match &call.groups[..] {
            [] if name == "random" => return None,
            [only] if name == "random" && only.arguments.is_empty() => return None,
            [nodes] => (&[][..], nodes),
            [numbers, nodes] => (&numbers.arguments[..], nodes),
            _ => return Some(self.misused_constant(call, name, types)),
        };
        let is_counted = types.is_empty() && numbers.len() == 1;
        if numbers.len() != types.len() && !is_counted || nodes.arguments.is_empty() {
            return Some(self.misused_constant(call, name, types));
        }
        if self.frame.site == Site::Constant {
            return Some(self.not_constant(call));
        }
        let types = if is_counted { &[Type::Integer] } else { types };
        let mut operands: Vec<_> =
            numbers.iter().zip(types).map(|(number, ty)| self.expect(number, ty)).collect();
        operands.push(Expr::group(nodes.arguments.iter().map(|nodes| self.nodes(nodes)).collect()));
        if is_counted {
            operands = vec![self.internal(&COUNTED, operands, call.span)];
        }
        Some(self.apply(operation, operands, Type::Graph, call.span))
    }

    fn misused_constant(&mut self, call: &Call, name: &str, types: &[Type]) -> Expr {
        let (wanted, numbers) = match types {
            [] => ("one list of nodes", ""),
            [Type::Real] => ("a probability and then its nodes", "(0.1)"),
            [_] => ("a number and then its nodes", "(2)"),
            _ => ("two numbers and then its nodes", "(2, 3)"),
        };
        let error = Diagnostic::error(call.span, format!("`{name}` takes {wanted}"));
        self.report(error.help(format!("write it like `{name}{numbers}(Node[1..n])`")))
    }
}
