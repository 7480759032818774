//! Evaluating operands left to right in a way that Rust's borrow checker accepts.
//!
//! An expression that changes a variable is always bound to a name first, so what remains inline
//! only reads. An operand is also bound first if it needs what the call's receiver has borrowed,
//! or if a later one would otherwise overtake it or change what it reads.

use super::code::{Code, group};
use super::*;
use crate::builtins::{CONTEXT, EFFECT, Pass};

/// What a call borrows mutably before its operands are evaluated.
#[derive(Clone, Copy)]
pub enum Receiver<'e> {
    Nothing,
    Context,
    Routine,
    Place(&'e Expr),
}

fn has_trait(expr: &Expr, wanted: Traits) -> bool {
    expr.any(&|it| match it.kind {
        Kind::Operation(operation) => {
            has(operation.traits, wanted) || wanted == EFFECT && changed_place(it).is_some()
        }
        Kind::Call(_) | Kind::Build(_) => true,
        Kind::MessageAs(_) => wanted == CONTEXT,
        _ => false,
    })
}

/// Whether its order among other such expressions can be seen.
pub fn has_effect(expr: &Expr) -> bool {
    has_trait(expr, EFFECT)
}

pub fn changed_place(expr: &Expr) -> Option<&Expr> {
    matches!(expr.kind, Kind::Operation(it) if it.passing.first() == Some(&Pass::Place))
        .then(|| &expr.operands[0])
}

impl Code<'_> {
    fn is_member(&self, id: VariableId) -> bool {
        self.variable(id).storage == Storage::Member
    }

    fn uses_routine(&self, expr: &Expr) -> bool {
        expr.any(&|it| match it.kind {
            Kind::Variable(id) => self.is_member(id),
            Kind::Call(id) => self.g.program.functions[id].role == Role::Method,
            _ => false,
        })
    }

    /// Whether evaluating `expr` looks at the variable that `place` is in.
    pub fn touches(&self, expr: &Expr, place: &Expr) -> bool {
        let is_watched = |it: &Expr| matches!(it.kind, Kind::Watched | Kind::WatchedArray);
        let calls_method = |it: &Expr| matches!(it.kind, Kind::Call(id) if self.g.program.functions[id].role == Role::Method);
        place.root().is_some_and(|root| {
            expr.mentions(root) || self.is_member(root) && expr.any(&calls_method)
        }) || place.any(&is_watched) && expr.constant().is_none()
    }

    /// Whether evaluating `later` may change the value of `earlier`.
    pub fn disturbs(&self, later: &Expr, earlier: &Expr) -> bool {
        later.any(&|it| match (&it.kind, changed_place(it)) {
            (Kind::Call(id), _) => {
                self.g.program.functions[*id].writes && self.uses_routine(earlier)
            }
            (_, Some(place)) => {
                self.touches(earlier, place) || self.is_controlled() && self.uses_routine(earlier)
            }
            _ => false,
        })
    }

    fn conflicts(&self, expr: &Expr, receiver: Receiver) -> bool {
        match receiver {
            Receiver::Nothing => false,
            Receiver::Context => has_trait(expr, CONTEXT),
            Receiver::Routine => {
                !(self.g.is_copy(&expr.ty) && expr.root().is_some()) && self.uses_routine(expr)
            }
            Receiver::Place(place) => self.touches(expr, place),
        }
    }

    /// Whether `expr` must be evaluated ahead if `later` may be.
    pub fn goes_first<'e>(&self, expr: &Expr, later: impl IntoIterator<Item = &'e Expr>) -> bool {
        let is_ordered = has_effect(expr);
        later
            .into_iter()
            .any(|later| has_effect(later) && (is_ordered || self.disturbs(later, expr)))
    }

    pub fn operands(
        &mut self,
        operands: &[Expr],
        passing: impl IntoIterator<Item = Pass>,
        receiver: Receiver,
    ) -> Vec<TokenStream> {
        let effects: Vec<_> = (0..operands.len()).filter(|&i| has_effect(&operands[i])).collect();
        let written = operands.iter().zip(passing).enumerate().map(|(i, (expr, pass))| {
            let pass = match pass {
                Pass::Compare if expr.ty == Type::Text => Pass::Str,
                // A literal takes its type from the other side.
                Pass::Compare
                    if expr.constant().is_some() && operands[1 - i].constant().is_none() =>
                {
                    Pass::Value
                }
                pass => pass,
            };
            let later =
                effects[effects.partition_point(|&it| it <= i)..].iter().map(|&it| &operands[it]);
            if expr.constant().is_none()
                && (self.conflicts(expr, receiver) || self.goes_first(expr, later))
            {
                let name = self.named(expr);
                return if pass == Pass::Str { quote!(#name.as_str()) } else { name };
            }
            match pass {
                Pass::Value => self.value(expr),
                Pass::Str => self.text(expr),
                _ => self.read(expr),
            }
        });
        written.map(group).collect()
    }

    pub fn values(&mut self, operands: &[Expr]) -> Vec<TokenStream> {
        self.operands(operands, std::iter::repeat(Pass::Value), Receiver::Nothing)
    }

    /// Evaluates an expression ahead, into a variable of its own.
    pub fn named(&mut self, expr: &Expr) -> TokenStream {
        let value = self.value(expr);
        if self.changes_variables(expr) {
            return value;
        }
        let hint = match expr.kind {
            Kind::Message => "sent",
            Kind::Event(_) => "event",
            Kind::Join => "text",
            _ if expr.ty == Type::Graph => "graph",
            Kind::Operation(it) if *it == crate::builtins::operations::SOME => "delay",
            _ => "value",
        };
        let name = self.scope.fresh(hint);
        // An array takes the type of its items from where it goes, which may not say.
        let ty =
            matches!(expr.ty, Type::Array(..)).then(|| self.g.ty(&expr.ty)).map(|ty| quote!(: #ty));
        self.before.push(quote!(let #name #ty = #value;));
        quote!(#name)
    }

    /// Whether this very call, and not just an operand of it, changes a variable.
    pub fn changes_variables(&self, expr: &Expr) -> bool {
        changed_place(expr).is_some()
            || matches!(expr.kind, Kind::Call(id) if self.g.program.functions[id].writes)
    }

    /// Evaluates an expression ahead, and gives one that stands for its value.
    pub fn temporary(&mut self, expr: &Expr, hint: &str) -> Expr {
        let value = self.value(expr);
        let name = self.bind(hint, value);
        self.temporaries.push(name);
        Expr::leaf(Kind::Temporary(self.temporaries.len() - 1), expr.ty.clone())
    }
}
