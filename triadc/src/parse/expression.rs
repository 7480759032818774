//! Builds operands and types from their phrases.

use super::grammar::{Pair, Parts, Rule, first};
use super::precedence::Term;
use super::reader::{MAX_DEPTH, Reader};
use crate::source::Span;
use crate::syntax::{Binary, Expr, ExprKind, Index, Operation, Type, TypeKind};

impl<'a> Reader<'a> {
    pub fn value(&mut self, pair: Pair<'a>) -> Expr {
        self.nested_value(pair, 0)
    }

    pub fn values(&mut self, pairs: Parts<'a>) -> Vec<Expr> {
        self.nested_values(pairs, 0)
    }

    fn nested_values(&mut self, pairs: Parts<'a>, depth: usize) -> Vec<Expr> {
        pairs.map(|pair| self.nested_value(pair, depth)).collect()
    }

    pub fn too_deep_value(&mut self, span: Span) -> Expr {
        self.too_deep(span);
        Expr { kind: ExprKind::Nil, span }
    }

    pub fn nested_value(&mut self, pair: Pair<'a>, depth: usize) -> Expr {
        let span = self.span_of(&pair);
        if depth > MAX_DEPTH {
            return self.too_deep_value(span);
        }
        let kind = match pair.as_rule() {
            Rule::expression => {
                return self.group(Parts::of(pair).map(Term::Parsed).collect(), depth);
            }
            Rule::selection | Rule::place => return self.selection(pair, depth),
            Rule::parentheses => self.nested_value(first(pair), depth + 1).kind,
            Rule::collection => {
                ExprKind::Collection(self.nested_values(Parts::of(pair), depth + 1))
            }
            Rule::node => ExprKind::Node(Box::new(self.nested_value(first(pair), depth))),
            Rule::with_poles => self.with_poles(pair, depth),
            Rule::link => self.link(pair, depth + 1),
            Rule::number => self.number(span),
            Rule::bits => ExprKind::Bits(self.bits(&pair)),
            Rule::character => ExprKind::Char(self.character(span)),
            Rule::string => ExprKind::Text(self.text(span)),
            _ => match pair.as_str().trim_end() {
                "true" => ExprKind::Boolean(true),
                "false" => ExprKind::Boolean(false),
                "nil" => ExprKind::Nil,
                _ => ExprKind::Name(self.name(&pair).text),
            },
        };
        Expr { kind, span }
    }

    fn selection(&mut self, pair: Pair<'a>, depth: usize) -> Expr {
        let is_place = pair.as_rule() == Rule::place;
        // Each selector wraps those before it, so the first is the deepest.
        let mut depth = depth + pair.clone().into_inner().len() - 1;
        let mut parts = Parts::of(pair);
        let head = parts.required();
        let mut selected = if is_place {
            let name = self.name(&head);
            Expr { kind: ExprKind::Name(name.text), span: name.span }
        } else {
            self.nested_value(head, depth)
        };
        if depth > MAX_DEPTH {
            return self.too_deep_value(selected.span);
        }
        for selector in parts {
            let span = selected.span.to(self.span_of(&selector));
            let base = Box::new(selected);
            let kind = match selector.as_rule() {
                Rule::indices => ExprKind::Index(base, self.indices(selector, depth)),
                Rule::name => ExprKind::Field(base, self.name(&selector)),
                _ => ExprKind::Call(base, self.nested_values(Parts::of(selector), depth)),
            };
            selected = Expr { kind, span };
            depth -= 1;
        }
        selected
    }

    fn with_poles(&mut self, pair: Pair<'a>, depth: usize) -> ExprKind {
        let mut parts = Parts::of(pair);
        let node = self.nested_value(parts.required(), depth);
        let poles = self.nested_values(parts, depth + 1);
        if poles.is_empty() { node.kind } else { ExprKind::WithPoles(Box::new(node), poles) }
    }

    fn link(&mut self, pair: Pair<'a>, depth: usize) -> ExprKind {
        let operator = if pair.as_str().starts_with("edge") { Binary::Edge } else { Binary::Arc };
        let mut parts = Parts::of(pair);
        let from = self.nested_value(parts.required(), depth);
        let span = self.span_of(&parts.required());
        let operand = self.nested_value(parts.required(), depth);
        ExprKind::Chain(Box::new(from), vec![Operation { operator, span, operand }])
    }

    fn indices(&mut self, pair: Pair<'a>, depth: usize) -> Vec<Index> {
        let index = |index| {
            let mut ends = Parts::of(index);
            let from = self.nested_value(ends.required(), depth);
            Index { from, to: ends.next().map(|to| self.nested_value(to, depth)) }
        };
        Parts::of(pair).map(index).collect()
    }

    /// The `[…]` of an array type or a declared name, if it comes next.
    pub fn dimensions(&mut self, parts: &mut Parts<'a>) -> Option<Vec<Index>> {
        parts.optional(Rule::indices).map(|pair| self.indices(pair, 0))
    }

    pub fn ty(&mut self, pair: Pair<'a>) -> Type {
        let span = self.span_of(&pair);
        let mut parts = Parts::of(pair.clone());
        let dimensions = self.dimensions(&mut parts).unwrap_or_default();
        let mut inner = || Box::new(self.ty(parts.required()));
        let kind = match pair.as_rule() {
            Rule::array_type => TypeKind::Array(dimensions, inner()),
            Rule::list_type => TypeKind::List(inner()),
            Rule::set_type => TypeKind::Set(inner()),
            Rule::map_type => TypeKind::Map(inner(), inner()),
            _ => TypeKind::Named(self.name(&pair).text),
        };
        Type { kind, span }
    }
}

/// The type of a name that may be declared with dimensions after it.
pub fn with_dimensions(element: &Type, dimensions: Option<Vec<Index>>) -> Type {
    let element = element.clone();
    match dimensions {
        Some(sizes) => Type { span: element.span, kind: TypeKind::Array(sizes, Box::new(element)) },
        None => element,
    }
}
