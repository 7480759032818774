//! The conversions that happen by themselves, casts, and the types of `[…]` literals.
//!
//! A literal is checked as a set, but keeps its items in order, so it can still become the array,
//! list or map that its target turns out to be.

use super::*;
use crate::syntax;

pub(super) fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Collection(_)) && matches!(expr.ty, Type::Set(_))
}

/// The value as a `ty`, if it becomes one without a cast.
pub(super) fn converted(expr: &Expr, ty: &Type) -> Option<Expr> {
    fits(expr, ty).then(|| convert(expr.clone(), ty))
}

pub(super) fn fits(expr: &Expr, ty: &Type) -> bool {
    if expr.ty == *ty || expr.ty.is_error() || ty.is_error() {
        return true;
    }
    match (&expr.ty, ty) {
        (_, Type::Map(..)) => is_literal(expr) && expr.operands.is_empty(),
        (_, Type::Array(dimensions, element)) if is_literal(expr) => rows(expr, *dimensions)
            .is_some_and(|(_, items)| items.iter().all(|item| fits(item, element))),
        (_, Type::List(element) | Type::Set(element)) if is_literal(expr) => {
            expr.operands.iter().all(|item| fits(item, element))
        }
        (Type::Set(from), Type::Set(to)) => from.is_scalar() && **to == Type::Any,
        (from, Type::Any) => from.is_scalar(),
        (from, to) => (from, to) == (&Type::Integer, &Type::Real),
    }
}

/// The lengths and the items of a literal nested `dimensions` deep, if its rows are alike.
fn rows(literal: &Expr, dimensions: usize) -> Option<(Vec<usize>, Vec<&Expr>)> {
    let (mut lengths, mut items) = (Vec::new(), vec![literal]);
    for _ in 0..dimensions {
        let length = items.first().map_or(0, |row| row.operands.len());
        if !items.iter().all(|row| is_literal(row) && row.operands.len() == length) {
            return None;
        }
        lengths.push(length);
        items = items.into_iter().flat_map(|row| &row.operands).collect();
    }
    Some((lengths, items))
}

/// Converts without asking whether that is allowed.
pub(super) fn convert(expr: Expr, ty: &Type) -> Expr {
    let line = expr.line;
    if expr.ty == *ty {
        expr
    } else if expr.ty.is_error() || ty.is_error() {
        Expr::error()
    } else if let Some(value) = fold::conversion(&expr, ty) {
        value.into()
    } else if let (true, Some(element)) = (is_literal(&expr), ty.element()) {
        let dimensions = if let Type::Array(dimensions, _) = ty { *dimensions } else { 1 };
        let (lengths, items) = rows(&expr, dimensions).unwrap_or_default();
        let items = items.into_iter().map(|item| convert(item.clone(), element)).collect();
        Expr::new(Kind::Collection(lengths), items, ty.clone(), line)
    } else {
        Expr::new(Kind::Convert, vec![expr], ty.clone(), line)
    }
}

/// The type that both become. A literal gives way first, and an empty one before any other.
pub(super) fn common_type(a: &Expr, b: &Expr) -> Option<Type> {
    let firmness =
        |expr: &Expr| (!is_literal(expr), !expr.operands.is_empty() || !is_literal(expr));
    let (firm, loose) = if firmness(a) >= firmness(b) { (a, b) } else { (b, a) };
    [(loose, firm), (firm, loose)]
        .into_iter()
        .find(|(from, to)| fits(from, &to.ty))
        .map(|(_, to)| to.ty.clone())
}

impl Checker<'_> {
    pub(super) fn expect(&mut self, written: &syntax::Expr, ty: &Type) -> Expr {
        let value = if *ty == Type::Node { self.node_value(written) } else { self.value(written) };
        self.coerce(value, ty, written.span)
    }

    pub(super) fn coerce(&mut self, value: Expr, ty: &Type, span: Span) -> Expr {
        if fits(&value, ty) {
            return convert(value, ty);
        }
        let message = format!("expected `{}`, found `{}`", self.show(ty), self.show(&value.ty));
        let help = match (&value.ty, ty) {
            (Type::Real, Type::Integer) => {
                Some("`(integer)x` cuts a real and `Round(x)` rounds it; `/` always gives a real, and `div` an integer".into())
            }
            (from, Type::Text) if from.is_scalar() && *from != Type::Any => Some("`ToStr(x)` gives a value as text".into()),
            (Type::Text, Type::Integer) => Some("`StrToInt(s)` reads an integer from text".into()),
            (Type::Text, Type::Real) => Some("`StrToReal(s)` reads a real from text".into()),
            (Type::Integer | Type::Real, Type::Boolean) => Some("compare it, as in `x != 0`".into()),
            (from, to) if can_cast(from, to) => Some(format!("a cast converts it: `({})x`", self.show(to))),
            (_, Type::Array(2.., _)) if is_literal(&value) => Some("write rows of one length, as in `[[1, 2], [3, 4]]`".into()),
            (from, to) if from.element().is_some() && to.element().is_some() && !is_literal(&value) => {
                Some("copy the elements one by one, with `foreach`".into())
            }
            _ => None,
        };
        self.report(Diagnostic { help, ..Diagnostic::error(span, message) })
    }

    pub(super) fn cast(
        &mut self,
        written: &syntax::Type,
        operand: &syntax::Expr,
        span: Span,
    ) -> Expr {
        let (ty, value) = (self.ty(written), self.value(operand));
        if fits(&value, &ty) || can_cast(&value.ty, &ty) {
            return Expr { line: self.line(span), ..convert(value, &ty) };
        }
        let message = format!("`{}` cannot be cast to `{}`", self.show(&value.ty), self.show(&ty));
        let error = Diagnostic::error(span, message);
        let is_text = value.ty == Type::Text || ty == Type::Text;
        self.report(if is_text {
            error.help("`ToStr`, `StrToInt` and `StrToReal` convert text")
        } else {
            error
        })
    }

    pub(super) fn literal(&mut self, written: &[syntax::Expr], span: Span) -> Expr {
        let items: Vec<_> = written.iter().map(|item| self.value(item)).collect();
        let element = item_type(items.iter().collect());
        let items = items.into_iter().zip(written);
        let items = items.map(|(item, it)| self.coerce(item, &element, it.span)).collect();
        Expr::new(
            Kind::Collection(Vec::new()),
            items,
            Type::Set(Box::new(element)),
            self.line(span),
        )
    }
}

/// The type that the items of a literal become. Literals among them are looked at together, so
/// that an empty one takes its type from the others.
fn item_type(items: Vec<&Expr>) -> Type {
    let widest = items.iter().copied().filter(|item| !is_literal(item)).reduce(|widest, item| {
        if fits(item, &widest.ty) || !fits(widest, &item.ty) { widest } else { item }
    });
    match widest {
        Some(widest)
            if widest.ty.is_scalar()
                && items.iter().any(|item| item.ty.is_scalar() && !fits(item, &widest.ty)) =>
        {
            Type::Any
        }
        Some(widest) => widest.ty.clone(),
        None if items.is_empty() => Type::Any,
        None => {
            let inner = items.into_iter().flat_map(|literal| &literal.operands);
            Type::Set(Box::new(item_type(inner.collect())))
        }
    }
}

fn can_cast(from: &Type, to: &Type) -> bool {
    let is_numeric = |ty: &Type| matches!(ty, Type::Integer | Type::Real | Type::Char | Type::Bit);
    is_numeric(from) && is_numeric(to) || *from == Type::Any && to.is_scalar()
}
