//! Rewrites what is uniform to generate into what a person would write.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprUnary, UnOp};

pub struct Tidy;

/// `*x` becomes `x`. Generated code dereferences nothing but references.
fn without_deref(expr: &mut Expr) {
    if let Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) = expr {
        *expr = take(inner);
    }
}

fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

impl VisitMut for Tidy {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Group(group) => *expr = take(&mut group.expr),
            Expr::Field(field) => without_deref(&mut field.base),
            Expr::MethodCall(call) => without_deref(&mut call.receiver),
            Expr::Reference(borrow) => {
                if let Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) =
                    &mut *borrow.expr
                {
                    *expr = take(inner);
                }
            }
            // `- -x` and `!!x`
            Expr::Unary(outer) => {
                if let Expr::Unary(inner) = &mut *outer.expr
                    && matches!(
                        (outer.op, inner.op),
                        (UnOp::Neg(_), UnOp::Neg(_)) | (UnOp::Not(_), UnOp::Not(_))
                    )
                {
                    *expr = take(&mut inner.expr);
                }
            }
            // `Ok(x?)`
            Expr::Call(call) if matches!(&*call.func, Expr::Path(it) if it.path.is_ident("Ok")) => {
                if let Some(Expr::Try(inner)) = call.args.first_mut() {
                    *expr = take(&mut inner.expr);
                }
            }
            _ => {}
        }
    }

    /// `Job { born: born }` becomes `Job { born }`.
    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        if matches!((&field.member, &field.expr), (syn::Member::Named(name), Expr::Path(it)) if it.path.is_ident(name))
        {
            field.colon_token = None;
        }
    }
}
