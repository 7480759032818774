//! Repeats a change to a watched collection on its copy, so that it costs what is changed and not
//! a copy of the whole.

use super::code::Code;
use super::*;
use crate::builtins::operations::{DIFFERENCE, UNION, WITH, WITHOUT};
use crate::builtins::{CONTEXT, Operation};

/// `expr` with `copy` in place of the variable that its first operands lead to.
fn on_copy(expr: &Expr, copy: &Expr) -> Expr {
    let mut expr = expr.clone();
    match expr.operands.first_mut() {
        Some(first) => *first = on_copy(first, copy),
        None => expr.kind = copy.kind.clone(),
    }
    expr
}

impl Code<'_> {
    /// Writes the assignment, if it is one that is worth repeating.
    pub fn assign_with_replay(&mut self, place: &Expr, value: &Expr) -> bool {
        let is_update = matches!(value.kind, Kind::Operation(it) if [&WITH, &WITHOUT, &UNION, &DIFFERENCE].contains(&it))
            && value.operands[0].same(place)
            && place.operands.is_empty()
            && !self.disturbs(value, place);
        if !self.has_sole_copy(place) || place.operands.is_empty() && !is_update {
            return false;
        }
        let place = self.with_fixed_operands(place);
        let value = if is_update { self.with_fixed_operands(value) } else { self.fixed(value) };
        self.store(&place, &value);
        let replay = self.replay(|this, copy| {
            let value = if is_update { on_copy(&value, copy) } else { value };
            this.store(&on_copy(&place, copy), &value);
        });
        self.report_assignment(&place, Some(replay));
        true
    }

    /// For a built-in that changes its first operand, a call that can be made twice, and the
    /// second making of it.
    pub fn call_with_replay(
        &mut self,
        operation: &Operation,
        call: &Expr,
    ) -> Option<(Expr, TokenStream)> {
        let place = &call.operands[0];
        if has(operation.traits, CONTEXT) || place.ty == Type::Graph || !self.has_sole_copy(place) {
            return None;
        }
        let call = self.with_fixed_operands(call);
        let replay = self.replay(|this, copy| _ = this.change(&on_copy(&call, copy), false));
        Some((call, replay))
    }

    /// Evaluates ahead everything but the variable that the first operands lead to.
    fn with_fixed_operands(&mut self, expr: &Expr) -> Expr {
        let operands = expr.operands.iter().enumerate().map(|(position, operand)| {
            if position == 0 { self.with_fixed_operands(operand) } else { self.fixed(operand) }
        });
        Expr::new(expr.kind.clone(), operands.collect(), expr.ty.clone(), expr.line)
    }

    fn fixed(&mut self, expr: &Expr) -> Expr {
        match expr.kind {
            Kind::Constant(..) | Kind::Default => expr.clone(),
            Kind::Collection(_) if expr.ty == Type::Internal => {
                Expr::group(expr.operands.iter().map(|item| self.fixed(item)).collect())
            }
            _ => self.temporary(expr, "operand"),
        }
    }

    /// A closure from the old copy to the new one.
    fn replay(&mut self, write: impl FnOnce(&mut Self, &Expr)) -> TokenStream {
        let name = self.scope.fresh("copy");
        self.temporaries.push(name.clone());
        let copy = Expr::leaf(Kind::Temporary(self.temporaries.len() - 1), Type::Internal);
        let (statements, ()) = self.apart(|this| write(this, &copy));
        quote!(|mut #name| { #(#statements)* Ok(#name) })
    }
}
