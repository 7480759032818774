//! Limits on declarations that build on one another, where a short text can mean something vast.

use super::*;
use crate::syntax::Name;

/// Of expressions and blocks, counted through the declarations that are checked on the way.
const MAX_OPEN_LEVELS: usize = 2000;
const MAX_CONSTANT_PARTS: usize = 100_000;
const MAX_CONSTANT_DEPTH: usize = 300;
/// A constant that is not a plain value is written out wherever it is used.
const MAX_COPIED_PARTS: usize = 1_000_000;
const MAX_RECORD_DEPTH: usize = 20;
const MAX_RECORD_FIELDS: usize = 10_000;

/// How much of each allowance is taken.
#[derive(Default)]
pub(super) struct Used {
    open_levels: usize,
    copied_parts: usize,
}

impl Checker<'_> {
    /// Runs `check` one level down, unless that is too deep.
    pub(super) fn deeper<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.used.open_levels == MAX_OPEN_LEVELS {
            let message = format!(
                "declarations wait for one another more than {MAX_OPEN_LEVELS} levels deep"
            );
            self.report(Diagnostic::error(span, message).help("declare each above its first use"));
            return None;
        }
        self.used.open_levels += 1;
        let checked = check(self);
        self.used.open_levels -= 1;
        Some(checked)
    }

    pub(super) fn limited_constant(&mut self, name: &Name, value: Expr) -> Expr {
        let limit = if parts(&value) > MAX_CONSTANT_PARTS {
            format!("{MAX_CONSTANT_PARTS} parts")
        } else if depth(&value) > MAX_CONSTANT_DEPTH {
            format!("{MAX_CONSTANT_DEPTH} levels, with the constants that it uses")
        } else {
            return value;
        };
        let error = Diagnostic::error(name.span, format!("a constant has at most {limit}"));
        self.report(error.help("compute it in a variable, or read it from a data file"))
    }

    pub(super) fn copy_of_constant(&mut self, id: DeclarationId, span: Span) -> Expr {
        if self.used.copied_parts > MAX_COPIED_PARTS {
            return Expr::error();
        }
        let value = self.constants[&id].clone();
        self.used.copied_parts += parts(&value) - 1;
        if self.used.copied_parts <= MAX_COPIED_PARTS {
            return value;
        }
        let message = format!("the uses of constants come to more than {MAX_COPIED_PARTS} parts");
        self.report(
            Diagnostic::error(span, message).help("put a large constant in a variable once"),
        )
    }

    /// `order` has each record after those that it holds.
    pub(super) fn refuse_vast_records(&mut self, order: impl Iterator<Item = RecordId>) {
        let count = self.program.records.len();
        let (mut depths, mut widths) = (vec![1; count], vec![1; count]);
        for id in order {
            let types = self.program.records[id].fields.iter();
            let types = types.map(|&field| &self.program.variables[field].ty);
            let width = |ty: &Type| if let Type::Record(inner) = ty { widths[*inner] } else { 1 };
            widths[id] = types.clone().map(width).sum();
            let inner = types.filter_map(held_record).map(|inner| depths[inner]);
            depths[id] = 1 + inner.max().unwrap_or(0);
            let limit = if widths[id] > MAX_RECORD_FIELDS {
                format!("{MAX_RECORD_FIELDS} fields, with those of the records in it")
            } else if depths[id] > MAX_RECORD_DEPTH {
                format!("{MAX_RECORD_DEPTH} levels of records")
            } else {
                continue;
            };
            let span = self.resolved.entries[self.record_declarations[id]].declaration.name.span;
            let error = Diagnostic::error(span, format!("a record has at most {limit}"));
            self.report(error.help("keep repeated parts in a list of one simpler record"));
            return;
        }
    }
}

/// The record that a value of this type is, or has as its elements.
fn held_record(ty: &Type) -> Option<RecordId> {
    match ty {
        Type::Record(id) => Some(*id),
        Type::Array(_, element) => held_record(element),
        _ => None,
    }
}

fn parts(expr: &Expr) -> usize {
    1 + expr.operands.iter().map(parts).sum::<usize>()
}

fn depth(expr: &Expr) -> usize {
    1 + expr.operands.iter().map(depth).max().unwrap_or(0)
}
