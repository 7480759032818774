//! Groups a flat run of operators and operands into a tree.

use super::grammar::{Pair, Rule, first};
use super::reader::{MAX_DEPTH, Reader};
use crate::syntax::{Binary, Expr, ExprKind, Operation, Unary};
use std::collections::VecDeque;

/// An operator or an operand.
pub enum Term<'a> {
    Parsed(Pair<'a>),
    /// An inline event, which no phrase can hold.
    Built(Expr),
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Any,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Link,
    Power,
}

fn binary(operator: &Pair<'_>) -> (Binary, Level) {
    match operator.as_str().trim_end() {
        "^" => (Binary::Power, Level::Power),
        "<->" | "«" => (Binary::Edge, Level::Link),
        "->" => (Binary::Arc, Level::Link),
        "*" => (Binary::Multiply, Level::Product),
        "/" => (Binary::Divide, Level::Product),
        "%" | "mod" => (Binary::Remainder, Level::Product),
        "div" => (Binary::Quotient, Level::Product),
        "&" => (Binary::BitAnd, Level::Product),
        "+" => (Binary::Add, Level::Sum),
        "-" => (Binary::Subtract, Level::Sum),
        "|" => (Binary::BitOr, Level::Sum),
        "=" => (Binary::Equal, Level::Comparison),
        "!=" | "<>" => (Binary::NotEqual, Level::Comparison),
        "<" => (Binary::Less, Level::Comparison),
        "<=" => (Binary::LessOrEqual, Level::Comparison),
        ">" => (Binary::Greater, Level::Comparison),
        ">=" => (Binary::GreaterOrEqual, Level::Comparison),
        "in" => (Binary::In, Level::Comparison),
        "and" => (Binary::And, Level::And),
        _ => (Binary::Or, Level::Or),
    }
}

fn operator_at<'t, 'a>(terms: &'t VecDeque<Term<'a>>, index: usize) -> Option<&'t Pair<'a>> {
    match terms.get(index)? {
        Term::Parsed(pair) if pair.as_rule() == Rule::operator => Some(pair),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    /// `depth` counts the brackets, selectors and prefix operators around the run.
    pub fn group(&mut self, mut terms: VecDeque<Term<'a>>, depth: usize) -> Expr {
        self.tighter_than(Level::Any, &mut terms, depth)
    }

    fn tighter_than(&mut self, floor: Level, terms: &mut VecDeque<Term<'a>>, depth: usize) -> Expr {
        let mut left = self.operand(floor, terms, depth);
        while let Some((_, level)) = operator_at(terms, 0).map(binary)
            && level > floor
        {
            let mut operations = Vec::new();
            let mut whole = left.span;
            while let Some(pair) = operator_at(terms, 0)
                && let (operator, next_level) = binary(pair)
                && next_level == level
            {
                let span = self.span_of(pair);
                terms.pop_front();
                let operand = self.tighter_than(level, terms, depth);
                whole = whole.to(operand.span);
                operations.push(Operation { operator, span, operand });
            }
            left = Expr { kind: ExprKind::Chain(Box::new(left), operations), span: whole };
        }
        left
    }

    fn operand(&mut self, floor: Level, terms: &mut VecDeque<Term<'a>>, depth: usize) -> Expr {
        let pair = match terms.pop_front().expect("an operand follows every operator") {
            Term::Parsed(pair) => pair,
            Term::Built(built) => return built,
        };
        if !matches!(pair.as_rule(), Rule::unary | Rule::cast) {
            return self.nested_value(pair, depth);
        }
        let span = self.span_of(&pair);
        if depth >= MAX_DEPTH {
            terms.clear();
            return self.too_deep_value(span);
        }
        let (unary, level) = match pair.as_str().trim_end() {
            "not" => (Some(Unary::Not), Level::And),
            "-" => (Some(Unary::Minus), Level::Link),
            "!" => (Some(Unary::Invert), Level::Power),
            _ => (None, Level::Power),
        };
        if unary == Some(Unary::Minus)
            && let Some(Term::Parsed(number)) = terms.front()
            && number.as_rule() == Rule::number
            && number.as_str().trim_end().parse() == Ok(i64::MIN.unsigned_abs())
            && operator_at(terms, 1).is_none_or(|next| binary(next).1 != Level::Power)
        {
            let span = span.to(self.span_of(number));
            terms.pop_front();
            return Expr { kind: ExprKind::Integer(i64::MIN), span };
        }
        let floor = if floor > level { floor } else { level };
        let operand = Box::new(self.tighter_than(floor, terms, depth + 1));
        let span = span.to(operand.span);
        let kind = match unary {
            Some(unary) => ExprKind::Unary(unary, operand),
            None => ExprKind::Cast(self.ty(first(pair)), operand),
        };
        Expr { kind, span }
    }
}
