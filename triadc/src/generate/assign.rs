//! Assignments, and the places that they change.

use super::code::{Code, group, tried};
use super::expr::{index_argument, index_passing};
use super::operands::{Receiver, has_effect};
use super::*;
use crate::builtins::Pass;

impl Code<'_> {
    /// The place with each index that could not stay inline evaluated ahead, before `later`.
    pub fn settled(&mut self, place: &Expr, later: &[Expr]) -> Expr {
        let is_reported = self.is_probed(place);
        self.settle(place, place, later, is_reported)
    }

    fn settle(&mut self, part: &Expr, whole: &Expr, later: &[Expr], is_reported: bool) -> Expr {
        let Some((base, indices)) = part.operands.split_first() else { return part.clone() };
        let mut operands = vec![self.settle(base, whole, later, is_reported)];
        let has_effects = whole.operands.iter().any(has_effect);
        for index in indices {
            let is_simple = matches!(index.kind, Kind::Variable(_));
            let moves = has_effects
                || self.touches(index, whole)
                || self.goes_first(index, later)
                || is_reported && !is_simple;
            operands.push(if moves && index.constant().is_none() {
                self.temporary(index, "index")
            } else {
                index.clone()
            });
        }
        Expr { operands, kind: part.kind.clone(), ty: part.ty.clone(), line: part.line }
    }

    /// A settled place, borrowed mutably.
    pub fn place(&mut self, place: &Expr) -> TokenStream {
        let borrowed = match &place.kind {
            Kind::Field(id) => {
                let (base, name) = (self.place(&place.operands[0]), &self.g.names.fields[id]);
                return group(quote!(#base.#name));
            }
            Kind::Element => {
                let (collection, indices) = (&place.operands[0], &place.operands[1..]);
                let base = self.place(collection);
                let indices = self.operands(
                    indices,
                    std::iter::repeat(index_passing(&collection.ty)),
                    Receiver::Nothing,
                );
                let index = index_argument(&collection.ty, &indices);
                quote!(#base.get_mut(#index))
            }
            Kind::Watched => {
                let (tap, ty) = (self.read(&place.operands[0]), self.g.ty(&place.ty));
                quote!(watch.composite_mut::<#ty>(#tap))
            }
            _ => return self.read(place),
        };
        let borrowed = group(tried(borrowed, place.line));
        group(quote!(*#borrowed))
    }

    pub fn assign(&mut self, place: &Expr, value: &Expr) {
        if !self.assign_with_replay(place, value) {
            let place = self.store(place, value);
            self.report_assignment(&place, None);
        }
    }

    /// Assigns without telling what looks at the place, and gives the place as it was settled.
    pub fn store(&mut self, place: &Expr, value: &Expr) -> Expr {
        let in_place = self.in_place(place, value);
        let value = std::slice::from_ref(in_place.as_ref().unwrap_or(value));
        let place = self.settled(place, value);
        let value_for =
            |this: &mut Self, receiver| this.operands(value, [Pass::Value], receiver).remove(0);
        let statement = match (&place.kind, &place.operands[..]) {
            (Kind::Watched, [tap]) => {
                let (value, tap) = (self.named(&value[0]), self.read(tap));
                let cell = self.g.cell(value, &place.ty);
                quote!(watch.set(#tap, #cell);)
            }
            (Kind::WatchedArray, [taps]) => {
                let (values, taps) = (self.named(&value[0]), self.read(taps));
                let cell = match place.ty.element().is_some_and(Type::is_scalar) {
                    true => quote!(rt::Cell::scalar),
                    false => quote!(rt::Cell::composite),
                };
                let cells = quote!(#values.into_iter().map(#cell).collect());
                let set = tried(quote!(watch.set_all(#taps.as_slice(), #cells)), place.line);
                quote!(#set;)
            }
            (Kind::Element, [map, key]) if matches!(map.ty, Type::Map(..)) => {
                let (value, key, map) =
                    (value_for(self, Receiver::Place(&place)), self.value(key), self.place(map));
                let set = tried(quote!(#map.set(#key, #value)), place.line);
                quote!(#set;)
            }
            _ if matches!(place.ty, Type::Array(..)) && value[0].calls("Split") => {
                let (passing, receiver) = ([Pass::Str, Pass::Value], Receiver::Place(&place));
                let arguments = self.operands(&value[0].operands, passing, receiver);
                let array = self.place(&place);
                let split = quote!(rt::text::split_into(&mut #array, #(#arguments),*));
                let split = tried(split, value[0].line);
                quote!(#split;)
            }
            _ if matches!(place.ty, Type::Set(_)) && is_empty_literal(&value[0]) => {
                let set = self.place(&place);
                quote!(#set.clear();)
            }
            _ if matches!(place.ty, Type::Array(..)) => {
                let (value, array) = (value_for(self, Receiver::Place(&place)), self.place(&place));
                quote!(#array.assign(#value);)
            }
            _ => {
                let (value, place) = (value_for(self, Receiver::Nothing), self.place(&place));
                quote!(#place = #value;)
            }
        };
        self.before.push(statement);
        place
    }

    /// For `x := x + …`, the value with the old `x` moved into it, so that the assignment costs
    /// what is added and not a copy of the whole.
    fn in_place(&mut self, place: &Expr, value: &Expr) -> Option<Expr> {
        let can_grow = matches!(place.ty, Type::Text | Type::Set(_) | Type::Graph);
        if !can_grow
            || self.g.scheduler == Scheduler::Reference
            || has_effect(place)
            || place.any(&|it| it.kind == Kind::Watched)
            || self.disturbs(value, place)
        {
            return None;
        }
        let mut value = value.clone();
        let mut others = Vec::new();
        let first = spine(&mut value, &mut others);
        if !first.same(place) || others.is_empty() {
            return None;
        }
        *first =
            Expr::new(Kind::Take, vec![self.settled(place, &[])], place.ty.clone(), place.line);
        // The others may look at the place, which is empty once it has been taken.
        if others.iter().any(|other| self.touches(other, place)) {
            for other in others.into_iter().filter(|other| other.constant().is_none()) {
                *other = self.temporary(other, "added");
            }
        }
        Some(value)
    }
}

fn is_empty_literal(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Collection(_) | Kind::Default) && expr.operands.is_empty()
}

/// The operand that a chain of operations starts from and hands on by value. The other operands
/// go into `others`, in the order of evaluation.
fn spine<'e>(expr: &'e mut Expr, others: &mut Vec<&'e mut Expr>) -> &'e mut Expr {
    let hands_on = match &expr.kind {
        Kind::Join | Kind::Steps => true,
        Kind::Operation(operation) => operation.passing.first() == Some(&Pass::Value),
        _ => false,
    };
    if !hands_on || expr.operands[0].ty != expr.ty {
        return expr;
    }
    let is_steps = expr.kind == Kind::Steps;
    let (first, rest) = expr.operands.split_at_mut(1);
    let start = spine(&mut first[0], others);
    for operand in rest {
        if is_steps {
            spine(operand, others);
        } else {
            others.push(operand);
        }
    }
    start
}
