//! Types as written, and the values that variables of them start with.

use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, Index, TypeKind};

const MAX_DIMENSIONS: usize = 16;
const MAX_ITEMS_IN_A_FIELD: i64 = 10_000_000;

const WORDS: [(&str, Type); 12] = [
    ("integer", Type::Integer),
    ("real", Type::Real),
    ("boolean", Type::Boolean),
    ("char", Type::Char),
    ("string", Type::Text),
    ("bit", Type::Bit),
    ("notype", Type::Any),
    ("graph", Type::Graph),
    ("structure", Type::Graph),
    ("model", Type::Graph),
    ("node", Type::Node),
    ("routine", Type::Instance),
];

/// What people type from other languages.
const FOREIGN_WORDS: [(&str, &str); 6] = [
    ("int", "integer"),
    ("float", "real"),
    ("double", "real"),
    ("bool", "boolean"),
    ("str", "string"),
    ("text", "string"),
];

impl Checker<'_> {
    pub(super) fn ty(&mut self, written: &syntax::Type) -> Type {
        match &written.kind {
            TypeKind::Named(name) => {
                let ty = self.named_type(name);
                ty.unwrap_or_else(|| self.report(self.unknown_type(name, written.span)).ty)
            }
            TypeKind::Array(dimensions, _) if dimensions.len() > MAX_DIMENSIONS => {
                self.error(
                    written.span,
                    format!("an array has at most {MAX_DIMENSIONS} dimensions"),
                )
                .ty
            }
            TypeKind::Array(dimensions, element) => {
                Type::Array(dimensions.len().max(1), Box::new(self.ty(element)))
            }
            TypeKind::List(element) => Type::List(Box::new(self.ty(element))),
            TypeKind::Set(element) => Type::Set(Box::new(self.ty(element))),
            TypeKind::Map(key, value) => {
                Type::Map(Box::new(self.ty(key)), Box::new(self.ty(value)))
            }
        }
    }

    pub(super) fn named_type(&self, name: &str) -> Option<Type> {
        if let Some(Symbol::Declared(id)) = self.resolved.lookup(self.frame.scope, name)
            && let Meaning::Record(record) = self.meanings[id]
        {
            return Some(Type::Record(record));
        }
        WORDS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(name)).map(|(_, ty)| ty)
    }

    pub(super) fn type_names(&self) -> impl Iterator<Item = &str> {
        let records = self.program.records.iter().map(|record| record.name.as_str());
        WORDS.iter().map(|(word, _)| *word).chain(records)
    }

    pub(super) fn unknown_type(&self, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::error(span, format!("there is no type `{name}`"));
        let foreign = FOREIGN_WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(name));
        match foreign {
            Some((_, word)) => error.help(format!("did you mean `{word}`?")),
            None if ["array", "list", "set", "map"].contains(&&*name.to_lowercase()) => error.help(
                "say what it holds: `array[n] of T`, `list of T`, `set of T` or `map of K to T`",
            ),
            None => error.suggest(name, self.to_offer(self.type_names())),
        }
    }

    /// The start value of an array with declared bounds. Other types have a default of their own.
    pub(super) fn start_value(&mut self, written: &syntax::Type, ty: &Type) -> Option<Expr> {
        let (TypeKind::Array(dimensions, written_element), Some(element)) =
            (&written.kind, ty.element())
        else {
            return None;
        };
        if dimensions.is_empty() {
            return None;
        }
        let fill = self.start_value(written_element, element);
        let fill = fill.unwrap_or(Expr::leaf(Kind::Default, element.clone()));
        Some(self.filled_array(dimensions, fill, written.span))
    }

    pub(super) fn filled_array(&mut self, dimensions: &[Index], fill: Expr, span: Span) -> Expr {
        let ty = Type::Array(dimensions.len(), Box::new(fill.ty.clone()));
        let has_bounds = dimensions.iter().any(|dimension| dimension.to.is_some());
        let mut extents = Vec::new();
        for dimension in dimensions {
            let first = self.expect(&dimension.from, &Type::Integer);
            let bounds = match &dimension.to {
                Some(to) => [first, self.expect(to, &Type::Integer)],
                None if has_bounds => {
                    [0.into(), self.apply(&MINUS, [first, 1.into()], Type::Integer, span)]
                }
                None => {
                    extents.push(first);
                    continue;
                }
            };
            extents.push(self.internal(&PAIR, bounds, span));
        }
        let operation = if has_bounds { &BOUNDED_ARRAY } else { &SIZED_ARRAY };
        self.apply(operation, [Expr::group(extents), fill], ty, span)
    }

    /// The value of an expression that ought to be a constant integer, with no error if it is not.
    pub(super) fn integer_if_constant(&mut self, written: &syntax::Expr) -> Option<i64> {
        let reported = self.diagnostics.len();
        let value = self.constant_expr(written, &Type::Integer).integer();
        // A mistake in a constant that this was the first to use must still be told.
        let here = written.span;
        let later = self.diagnostics.split_off(reported).into_iter();
        let inside = |at: Span| at.file == here.file && (here.start..=here.end).contains(&at.start);
        self.diagnostics.extend(later.filter(|diagnostic| !inside(diagnostic.span)));
        value
    }

    /// The inclusive bounds of dimensions, if they are all constant.
    pub(super) fn constant_bounds(&mut self, dimensions: &[Index]) -> Option<Vec<(i64, i64)>> {
        let bounds = dimensions.iter().map(|dimension| {
            let first = self.integer_if_constant(&dimension.from)?;
            match &dimension.to {
                Some(to) => Some((first, self.integer_if_constant(to)?)),
                None => Some((0, first.checked_sub(1)?)),
            }
        });
        bounds.collect()
    }

    /// A record is made without a running model, so nothing could report this later.
    pub(super) fn refuse_bad_size(&mut self, written: &syntax::Type) {
        let (mut ty, mut count) = (written, 1_i64);
        while let TypeKind::Array(dimensions, element) = &ty.kind {
            let bounds = self.constant_bounds(dimensions);
            let lengths = bounds
                .iter()
                .flatten()
                .map(|(low, high)| high.saturating_sub(*low).saturating_add(1));
            count = lengths.fold(
                count,
                |count, length| if length < 0 { -1 } else { count.saturating_mul(length) },
            );
            if bounds.is_none() || !(0..=MAX_ITEMS_IN_A_FIELD).contains(&count) {
                self.error(ty.span, format!("an array in a message has a constant size, from 0 to {MAX_ITEMS_IN_A_FIELD}"));
                return;
            }
            ty = element;
        }
    }
}
