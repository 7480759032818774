//! Unary and binary operators.

use super::convert::{common_type, convert, converted, is_literal};
use super::*;
use crate::builtins::Builtin;
use crate::builtins::operations::*;
use crate::syntax::{self, Binary, Unary};

/// A longer chain is cut into steps, so that no later pass, and not rustc, has to recurse deeply.
const OPERATORS_IN_A_STEP: usize = 12;

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &syntax::Expr, span: Span) -> Expr {
        let value = self.value(operand);
        let operation = match (operator, &value.ty) {
            (_, Type::Error) => return value,
            (Unary::Minus, Type::Integer) => &NEGATED,
            (Unary::Minus, Type::Real) => &NEGATE,
            (Unary::Invert, Type::Boolean | Type::Bit) | (Unary::Not, Type::Boolean) => &INVERT,
            (Unary::Minus, ty) => {
                return self.error(span, format!("`-` needs a number, not `{}`", self.show(ty)));
            }
            (_, ty) => {
                return self.error(
                    span,
                    format!("only a boolean can be negated, not `{}`", self.show(ty)),
                );
            }
        };
        let ty = value.ty.clone();
        self.apply(operation, [value], ty, span)
    }

    pub(super) fn chain(&mut self, first: &syntax::Expr, operations: &[syntax::Operation]) -> Expr {
        if matches!(operations[0].operator, Binary::Edge | Binary::Arc) {
            return self.linked(Expr::leaf(Kind::Default, Type::Graph), first, operations);
        }
        let start = self.value(first);
        self.in_steps(start, operations, |this, left, operation| {
            if left.ty == Type::Graph {
                return this.graph_operation(left, operation);
            }
            // What follows a mistake may be nodes, whose names are not declared.
            if left.ty == Type::Error && operation.operand.name().is_some() {
                return left;
            }
            let right = this.value(&operation.operand);
            this.binary(left, operation.operator, right, operation.span)
        })
    }

    pub(super) fn in_steps<T>(
        &mut self,
        start: Expr,
        operations: impl IntoIterator<Item = T>,
        mut operate: impl FnMut(&mut Self, Expr, T) -> Expr,
    ) -> Expr {
        let (mut steps, mut value) = (Vec::new(), start);
        for (count, operation) in operations.into_iter().enumerate() {
            let is_flat = matches!(value.kind, Kind::Constant(..) | Kind::Join);
            if count > 0 && count % OPERATORS_IN_A_STEP == 0 && !is_flat {
                let previous = Expr::leaf(Kind::Previous, value.ty.clone());
                steps.push(std::mem::replace(&mut value, previous));
            }
            value = operate(self, value, operation);
        }
        if steps.is_empty() {
            return value;
        }
        let (ty, line) = (value.ty.clone(), value.line);
        steps.push(value);
        Expr::new(Kind::Steps, steps, ty, line)
    }

    pub(super) fn binary(&mut self, left: Expr, operator: Binary, right: Expr, span: Span) -> Expr {
        if left.ty.is_error() || right.ty.is_error() {
            return Expr::error();
        }
        let types = (left.ty.clone(), right.ty.clone());
        let result = match (operator, common_type(&left, &right)) {
            (Binary::In, _) => self.membership(left, right, span),
            (_, Some(ty)) => self.alike(convert(left, &ty), operator, convert(right, &ty), span),
            (_, None) => None,
        };
        result.unwrap_or_else(|| self.wrong_operands(operator, types, span))
    }

    /// An operator on two values of one type.
    fn alike(&mut self, left: Expr, operator: Binary, right: Expr, span: Span) -> Option<Expr> {
        use {Binary::*, Type::*};
        let ty = left.ty.clone();
        let is_ordered = matches!(ty, Integer | Real | Char | Text | Bit);
        let (operation, result) = match (operator, &ty) {
            (Divide, Integer) => {
                return self.alike(convert(left, &Real), operator, convert(right, &Real), span);
            }
            (Add, Text) => return Some(self.join(vec![left, right], span)),
            (And | BitAnd, Boolean) => return Some(lazy(true, left, right)),
            (Or | BitOr, Boolean) => return Some(lazy(false, left, right)),
            // `s + [x]` builds no second set.
            (Add | Subtract, Set(_)) if is_literal(&right) && !right.operands.is_empty() => {
                let operation = if operator == Add { &WITH } else { &WITHOUT };
                return Some(self.apply(operation, [left, Expr::group(right.operands)], ty, span));
            }
            (Add, Integer) => (&PLUS, ty),
            (Subtract, Integer) => (&MINUS, ty),
            (Multiply, Integer) => (&TIMES, ty),
            (Quotient, Integer) => (&QUOTIENT, ty),
            (Remainder, Integer) => (&REMAINDER, ty),
            (Power, Integer) => (&POWER, ty),
            (Add, Real) => (&ADD, ty),
            (Subtract, Real) => (&SUBTRACT, ty),
            (Multiply, Real) => (&MULTIPLY, ty),
            (Divide, Real) => (&DIVIDE, ty),
            (Remainder, Real) => (&REAL_REMAINDER, ty),
            (Power, Real) => (&REAL_POWER, ty),
            (BitAnd, Bit) => (&BIT_AND, ty),
            (BitOr, Bit) => (&BIT_OR, ty),
            (Add, Set(_)) => (&UNION, ty),
            (Subtract, Set(_)) => (&DIFFERENCE, ty),
            (Multiply, Set(_)) => (&INTERSECTION, ty),
            (LessOrEqual, Set(_)) => (&SUBSET, Boolean),
            (GreaterOrEqual, Set(_)) => (&SUPERSET, Boolean),
            _ if ty.mentions(&|it| matches!(it, Graph | Instance)) => return None,
            (Equal, _) => (&EQUAL, Boolean),
            (NotEqual, _) => (&NOT_EQUAL, Boolean),
            (Less, _) if is_ordered => (&LESS, Boolean),
            (LessOrEqual, _) if is_ordered => (&LESS_OR_EQUAL, Boolean),
            (Greater, _) if is_ordered => (&GREATER, Boolean),
            (GreaterOrEqual, _) if is_ordered => (&GREATER_OR_EQUAL, Boolean),
            _ => return None,
        };
        Some(self.apply(operation, [left, right], result, span))
    }

    fn membership(&mut self, value: Expr, collection: Expr, span: Span) -> Option<Expr> {
        if is_literal(&collection) && collection.operands.is_empty() {
            let empty = convert(collection, &Type::Set(Box::new(value.ty.clone())));
            return Some(self.apply(&CONTAINS, [value, empty], Type::Boolean, span));
        }
        let mut element = collection.ty.element()?.clone();
        if is_literal(&collection) {
            element =
                common_type(&value, &Expr::leaf(Kind::Default, element.clone())).unwrap_or(element);
        }
        let value = converted(&value, &element)?;
        if collection.calls("Neighbors") {
            return Some(self.apply(&IS_NEIGHBOR, [value], Type::Boolean, span));
        }
        let collection = match is_literal(&collection) {
            true => Expr::group(convert(collection, &Type::List(Box::new(element))).operands),
            false => collection,
        };
        Some(self.apply(&CONTAINS, [value, collection], Type::Boolean, span))
    }

    /// Values as one text, with no text made for the pieces on the way.
    pub(super) fn join(&mut self, values: Vec<Expr>, span: Span) -> Expr {
        let to_str = &Builtin::named("ToStr")[0].operation;
        let mut pieces: Vec<Expr> = Vec::new();
        for value in values {
            match (&value.kind, pieces.last().and_then(Expr::constant)) {
                (Kind::Join, _) if pieces.is_empty() => pieces = value.operands,
                (Kind::Join, _) => pieces.extend(value.operands),
                (Kind::Operation(it), _) if *it == to_str => pieces.extend(value.operands),
                (Kind::Constant(Constant::Text(next), _), Some(Constant::Text(last)))
                    if last.len() < 4096 =>
                {
                    let joined = format!("{last}{next}");
                    pieces.pop();
                    pieces.push(joined.as_str().into());
                }
                _ => pieces.push(value),
            }
        }
        match &pieces[..] {
            [] => "".into(),
            [only] if only.ty == Type::Text => pieces.remove(0),
            _ => Expr::new(Kind::Join, pieces, Type::Text, self.line(span)),
        }
    }

    fn wrong_operands(
        &mut self,
        operator: Binary,
        (left, right): (Type, Type),
        span: Span,
    ) -> Expr {
        let either = |ty: Type| left == ty || right == ty;
        let help = match operator {
            Binary::Add if either(Type::Text) => {
                Some("`+` joins two strings; `ToStr(x)` makes one of any value")
            }
            Binary::In if right == Type::Text => Some("`StrContains(s, part)` searches a string"),
            Binary::BitAnd | Binary::BitOr if !either(Type::Bit) => Some(
                "`&` and `|` bind tighter than comparisons: write `(a < b) & (c < d)`, or use `and` and `or`",
            ),
            Binary::Quotient => Some("`div` divides integers, and `/` any numbers"),
            Binary::And | Binary::Or => Some("each side is a condition, such as `x != 0`"),
            Binary::Add | Binary::Subtract if left == Type::Set(Box::new(right.clone())) => {
                Some("put the element in brackets: `s + [x]`, `s - [x]`")
            }
            Binary::Add if matches!(left, Type::List(_)) => Some("`ListAdd(l, x)` adds to a list"),
            _ if either(Type::Text) && either(Type::Char) => Some(
                "a string has double quotes and a char single ones; `ToStr(c)` converts a char",
            ),
            Binary::Less | Binary::LessOrEqual | Binary::Greater | Binary::GreaterOrEqual
                if left == Type::Boolean && right.is_number() =>
            {
                Some("write `a < b < c` as `a < b and b < c`")
            }
            _ if either(Type::Any) => Some("read a `notype` value with a cast, as in `(integer)x`"),
            _ => None,
        };
        let (symbol, left, right) = (operator.symbol(), self.show(&left), self.show(&right));
        let error =
            Diagnostic::error(span, format!("`{symbol}` does not work on `{left}` and `{right}`"));
        self.report(Diagnostic { help: help.map(String::from), ..error })
    }
}

pub(super) fn lazy(is_and: bool, left: Expr, right: Expr) -> Expr {
    Expr::new(Kind::Lazy { is_and }, vec![left, right], Type::Boolean, 0)
}
