//! The lower bounds of arrays, which belong to a declaration and not to a type. An array takes them
//! on when it is passed, returned or put into a collection.

use super::*;
use crate::builtins::operations::STARTING_AT;
use crate::syntax::{self, TypeKind};

/// For a declared type and then each type of element within it, the constant lower bounds if it is
/// an array that has them.
pub(super) type Lows = Vec<Option<Vec<i64>>>;

impl Checker<'_> {
    pub(super) fn declared_lows(&mut self, written: &syntax::Type) -> Lows {
        let (own, element) = match &written.kind {
            TypeKind::Named(_) => return Vec::new(),
            TypeKind::List(it) | TypeKind::Set(it) | TypeKind::Map(_, it) => (None, it),
            TypeKind::Array(dimensions, element) => {
                let lows = dimensions.iter().map(|dimension| match dimension.to {
                    Some(_) => self.integer_if_constant(&dimension.from),
                    None => Some(0),
                });
                (lows.collect::<Option<Vec<_>>>().filter(|lows| !lows.is_empty()), element)
            }
        };
        [vec![own], self.declared_lows(element)].concat()
    }

    pub(super) fn note_lows(&mut self, variable: VariableId, written: &syntax::Type) {
        self.program.variables[variable].lows = self.declared_lows(written);
    }

    /// What was declared for a variable, or for a part of one.
    pub(super) fn lows_of(&self, place: &Expr) -> &[Option<Vec<i64>>] {
        match place.kind {
            Kind::Variable(id) | Kind::Field(id) => &self.program.variables[id].lows,
            Kind::Element => self.lows_of(&place.operands[0]).get(1..).unwrap_or_default(),
            _ => &[],
        }
    }

    pub(super) fn with_declared_lows(
        &mut self,
        value: Expr,
        variable: VariableId,
        span: Span,
    ) -> Expr {
        self.with_lows(value, &self.program.variables[variable].lows.clone(), span)
    }

    pub(super) fn with_lows(
        &mut self,
        mut value: Expr,
        lows: &[Option<Vec<i64>>],
        span: Span,
    ) -> Expr {
        let Some((own, inner)) = lows.split_first() else { return value };
        let is_literal = matches!(value.kind, Kind::Collection(_));
        if is_literal {
            let items = value.operands.into_iter();
            value.operands = items.map(|item| self.with_lows(item, inner, span)).collect();
        }
        match own {
            Some(own) if !is_literal || own.iter().any(|&low| low != 0) => {
                let (ty, own) = (value.ty.clone(), own.iter().map(|&low| low.into()).collect());
                self.apply(&STARTING_AT, [value, Expr::group(own)], ty, span)
            }
            _ => value,
        }
    }
}
