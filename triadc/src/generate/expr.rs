//! Expressions.

use super::code::{Code, group, line_value, tried};
use super::operands::{Receiver, changed_place, has_effect};
use super::types::literal;
use super::*;
use crate::builtins::operations::{CHAR_AT, CURSOR_CHAR_AT, CURSOR_LENGTH};
use crate::builtins::{BORROWS, FAILS, METHOD, Operation, PLACED, Pass};

/// The longest text that `rt::Text::inline` takes.
const INLINE_TEXT: usize = 15;

fn is_place(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Variable(_) | Kind::Element | Kind::Field(_) | Kind::Temporary(_) => true,
        Kind::Watched => !expr.ty.is_scalar() || expr.ty == Type::Any,
        Kind::Operation(operation) => has(operation.traits, BORROWS),
        _ => false,
    }
}

/// Whether it is a literal collection of constants, which need be built only once.
fn is_table(expr: &Expr) -> bool {
    let is_constant = |it: &Expr| {
        matches!(
            it.kind,
            Kind::Constant(..) | Kind::Collection(_) | Kind::Record(_) | Kind::Default
        )
    };
    expr.ty.element().is_some() && !expr.operands.is_empty() && !expr.any(&|it| !is_constant(it))
}

impl Code<'_> {
    /// A value of its own.
    pub fn value(&mut self, expr: &Expr) -> TokenStream {
        let tokens = self.expression(expr, false);
        let is_shared = is_place(expr) && !self.g.is_copy(&expr.ty) && expr.ty != Type::Internal;
        if is_shared { group(quote!(#tokens.clone())) } else { tokens }
    }

    /// A value or a place, of a type that Rust can tell by itself.
    pub fn read(&mut self, expr: &Expr) -> TokenStream {
        if !is_table(expr) {
            return self.expression(expr, true);
        }
        let (name, ty, value) = (self.scope.fresh("TABLE"), self.g.ty(&expr.ty), self.value(expr));
        // In a block of its own, as a static would clash with any earlier variable of its name.
        let forced = quote!({
            static #name: std::sync::LazyLock<#ty> = std::sync::LazyLock::new(|| #value);
            std::sync::LazyLock::force(&#name)
        });
        let table = self.bind("table", forced);
        group(quote!(*#table))
    }

    /// A `&str`.
    pub fn text(&mut self, expr: &Expr) -> TokenStream {
        if let Kind::Constant(value, name) = &expr.kind {
            return self.constant(value, *name, false);
        }
        let text = self.read(expr);
        quote!(#text.as_str())
    }

    fn constant(&self, value: &Constant, name: Option<usize>, typed: bool) -> TokenStream {
        name.map_or_else(
            || literal(value, typed),
            |id| quote::ToTokens::to_token_stream(&self.g.names.constants[id]),
        )
    }

    fn expression(&mut self, expr: &Expr, typed: bool) -> TokenStream {
        let (g, operands) = (self.g, &expr.operands[..]);
        group(match &expr.kind {
            Kind::Constant(value, name) => match (value, self.constant(value, *name, typed)) {
                (Constant::Text(text), tokens) if text.len() <= INLINE_TEXT => {
                    quote!(rt::Text::inline(#tokens))
                }
                (Constant::Text(_), tokens) => quote!(rt::Text::from(#tokens)),
                (_, tokens) => tokens,
            },
            Kind::Default => g.start_value(&expr.ty, typed),
            Kind::TypeName => g.ty(&expr.ty),
            Kind::Variable(id) => self.variable_place(*id),
            Kind::Temporary(id) => quote::ToTokens::to_token_stream(&self.temporaries[*id]),
            Kind::Previous => quote::ToTokens::to_token_stream(&self.previous.last()),
            Kind::Element => self.element(expr),
            Kind::Field(id) => {
                let (base, name) = (self.read(&operands[0]), &g.names.fields[id]);
                quote!(#base.#name)
            }
            Kind::Take => {
                let place = self.place(&operands[0]);
                quote!(std::mem::take(&mut #place))
            }
            Kind::Watched => {
                let tap = self.read(&operands[0]);
                g.cell_value(quote!(watch.get(#tap)), &expr.ty, expr.line)
            }
            Kind::WatchedArray => {
                let element = expr.ty.element().unwrap_or(&Type::Any);
                let (taps, item) = (
                    self.read(&operands[0]),
                    group(g.cell_value(quote!(watch.get(*tap)), element, 0)),
                );
                let is_owned = element.is_scalar() && *element != Type::Any || g.is_copy(element);
                let item = if is_owned { item } else { quote!(#item.clone()) };
                tried(quote!(#taps.try_map(|tap| Ok(#item))), expr.line)
            }
            Kind::Record(id) => self.construct(
                &g.names.records[*id],
                &g.program.records[*id].fields,
                operands,
                false,
            ),
            Kind::Collection(lengths) => self.collection(expr, lengths),
            Kind::Convert => self.conversion(&operands[0], &expr.ty, expr.line),
            Kind::Lazy { is_and } => {
                let (left, right) = (self.value(&operands[0]), self.enclosed(&operands[1]));
                if *is_and { quote!(#left && #right) } else { quote!(#left || #right) }
            }
            Kind::Join => self.join(expr),
            Kind::Operation(_) | Kind::Call(_) if self.changes_variables(expr) => {
                let name = self.change(expr, true);
                quote!(#name)
            }
            Kind::Operation(operation) => self.operation(operation, expr),
            Kind::Call(id) => self.call(*id, expr),
            Kind::Instance(id) => {
                let (routine, name) = (&g.program.routines[*id], &g.names.routines[*id].ty);
                let state = self.construct(name, &routine.parameters, operands, g.has_state(*id));
                quote!(rt::graph::Instance::new(<#name as rt::Routine>::DECLARED, #state))
            }
            Kind::Build(id) => {
                let body = &g.program.functions[g.program.models[*id].body];
                let model =
                    group(self.construct(&g.names.models[*id], &body.parameters, operands, false));
                tried(quote!(#model.build(ctx)), if body.recursive { expr.line } else { 0 })
            }
            Kind::Attach(id) => {
                let monitor = &g.program.monitors[*id];
                let fields: Vec<_> = monitor
                    .parameters
                    .iter()
                    .copied()
                    .chain(monitor.objects.iter().map(|it| it.passed))
                    .collect();
                self.construct(
                    &g.names.monitors[*id],
                    &fields,
                    operands,
                    fields.len() < monitor.members.len(),
                )
            }
            Kind::Steps => self.steps(operands),
            Kind::Event(event) => self.event(*event, operands),
            Kind::Pole(pole) => {
                let name = self.routine.map(|id| &g.names.routines[id].poles[*pole]);
                quote!(Self::#name)
            }
            Kind::Message => g.message_value(operands.first().map(|it| (&it.ty, self.value(it)))),
            Kind::MessageIs(types) => g.message_is(types),
            Kind::MessageAs(types) => {
                g.message_as(types, self.function.is_some_and(|it| it.message_uses > 1), expr.line)
            }
            Kind::Subject(subject) => g.subject(subject, self.values(operands)),
        })
    }

    pub fn variable_place(&self, id: VariableId) -> TokenStream {
        let (variable, local) = (self.variable(id), self.local(id));
        match variable.storage {
            Storage::Member => {
                let name = &self.g.names.fields[&id];
                quote!(self.#name)
            }
            Storage::Argument if !self.g.is_copy(&variable.ty) => quote!(*#local),
            _ => quote!(#local),
        }
    }

    fn element(&mut self, expr: &Expr) -> TokenStream {
        let (collection, indices) = (&expr.operands[0], &expr.operands[1..]);
        // A variable is read where it stands, even if an index changes it: a copy could be huge.
        let base = if collection.root().is_none() && self.goes_first(collection, indices) {
            self.named(collection)
        } else if collection.root().is_some() && indices.iter().any(has_effect) {
            let collection = self.settled(collection, indices);
            self.read(&collection)
        } else {
            self.read(collection)
        };
        let indices = self.operands(
            indices,
            std::iter::repeat(index_passing(&collection.ty)),
            Receiver::Nothing,
        );
        let index = index_argument(&collection.ty, &indices);
        let element = group(tried(quote!(#base.get(#index)), expr.line));
        quote!(*#element)
    }

    fn construct(
        &mut self,
        name: &Ident,
        fields: &[VariableId],
        operands: &[Expr],
        has_more: bool,
    ) -> TokenStream {
        let values = self.values(operands);
        self.g.struct_value(
            name,
            fields.iter().copied().zip(values),
            has_more.then(|| quote!(..Default::default())),
        )
    }

    fn collection(&mut self, expr: &Expr, lengths: &[usize]) -> TokenStream {
        let (items, ty) = (self.values(&expr.operands), self.g.turbofish(&expr.ty));
        let lengths = lengths.iter().map(|&length| number(length));
        match expr.ty {
            Type::Internal => quote!([#(#items),*]),
            Type::Array(2.., _) => quote!(#ty::from_items([#(#lengths),*], [#(#items),*].into())),
            _ if items.is_empty() => quote!(#ty::default()),
            _ => quote!(#ty::from([#(#items),*])),
        }
    }

    fn conversion(&mut self, operand: &Expr, to: &Type, line: u32) -> TokenStream {
        use Type::*;
        let value = if operand.ty == Text { self.value(operand) } else { self.read(operand) };
        let target = self.g.ty(to);
        match (&operand.ty, to) {
            (_, Any) => quote!(rt::NoType::from(#value)),
            (_, Set(_)) => quote!(#value.widened()),
            (Any, _) => tried(self.g.cast_any(value, to), line),
            (Real, Integer) => tried(quote!(rt::math::truncate(#value)), line),
            (Integer, Char) => tried(quote!(rt::math::to_char(#value)), line),
            (Integer, Real | Bit) | (Char | Bit, Integer) => quote!(#value as #target),
            // The rest are rare, and `notype` has the rules.
            _ => tried(self.g.cast_any(quote!(rt::NoType::from(#value)), to), line),
        }
    }

    fn join(&mut self, expr: &Expr) -> TokenStream {
        /// A chain of calls is as deep as it is long, so a long one is cut.
        const PIECES_IN_A_CHAIN: usize = 24;
        let is_literal = |it: &Expr| matches!(it.constant(), Some(Constant::Text(_)));
        let is_taken = expr.operands[0].kind == Kind::Take;
        let passing =
            expr.operands.iter().map(|it| if is_literal(it) { Pass::Str } else { Pass::Read });
        let pieces = self.operands(&expr.operands, passing, Receiver::Nothing);
        let mut builder = quote!(rt::TextBuilder::new());
        for (count, (operand, piece)) in expr.operands.iter().zip(pieces).enumerate() {
            if count > 0 && count % PIECES_IN_A_CHAIN == 0 {
                let name = self.scope.fresh("text");
                self.before.push(quote!(let mut #name = std::mem::take(#builder);));
                builder = quote!(#name);
            }
            builder = match operand {
                _ if is_taken && count == 0 => quote!(rt::TextBuilder::from(#piece)),
                _ if is_literal(operand) => quote!(#builder.put(#piece)),
                _ => quote!(#builder.put(&#piece)),
            };
        }
        tried(quote!(#builder.finish()), expr.line)
    }

    fn steps(&mut self, steps: &[Expr]) -> TokenStream {
        let name = self.scope.fresh("partial");
        self.previous.push(name.clone());
        for step in steps {
            let value = self.value(step);
            self.before.push(quote!(let #name = #value;));
        }
        self.previous.pop();
        quote!(#name)
    }

    /// In a loop, `s[i]` and `Length(s)` go through a cursor that the outermost loop keeps for `s`.
    fn through_cursor(&mut self, operation: &Operation, expr: &Expr) -> Option<TokenStream> {
        let text = expr.operands.first().filter(|it| it.ty == Type::Text && is_place(it))?;
        let cursors = self.cursors.as_mut()?;
        let operation = match operation {
            _ if *operation == CHAR_AT => &CURSOR_CHAR_AT,
            _ if expr.calls("Length") => &CURSOR_LENGTH,
            _ => return None,
        };
        let position = cursors.iter().position(|it| it.0.same(text)).unwrap_or_else(|| {
            cursors.push((text.clone(), self.scope.lasting("cursor")));
            cursors.len() - 1
        });
        let mut operands = vec![quote::ToTokens::to_token_stream(&cursors[position].1)];
        let passing = operation.passing[1..].iter().copied();
        operands.extend(self.operands(&expr.operands, passing, Receiver::Nothing));
        Some(emit(operation, &operands, expr.line))
    }

    fn operation(&mut self, operation: &Operation, expr: &Expr) -> TokenStream {
        if let Some(tokens) = self.through_cursor(operation, expr) {
            return tokens;
        }
        let receiver =
            if has(operation.traits, METHOD) { Receiver::Context } else { Receiver::Nothing };
        let operands = self.operands(&expr.operands, operation.passing.iter().copied(), receiver);
        emit(operation, &operands, expr.line)
    }

    /// Writes a call that changes a variable as a statement of its own, and names its result.
    pub fn change(&mut self, expr: &Expr, keep: bool) -> Option<Ident> {
        let (fixed, replay) = match (&expr.kind, changed_place(expr)) {
            (Kind::Operation(operation), Some(_)) => self.call_with_replay(operation, expr).unzip(),
            _ => (None, None),
        };
        let expr = fixed.as_ref().unwrap_or(expr);
        let (call, place) = match (&expr.kind, changed_place(expr)) {
            // Each element is watched apart, so a copy is changed and then assigned.
            (Kind::Operation(operation), Some(place)) if place.kind == Kind::WatchedArray => {
                let (name, items) = (self.scope.fresh("items"), self.value(place));
                let call = emit(operation, &[quote!(#name)], expr.line);
                self.before.push(quote!(let mut #name = #items; #call;));
                self.temporaries.push(name);
                let copy = Kind::Temporary(self.temporaries.len() - 1);
                self.assign(place, &Expr::leaf(copy, place.ty.clone()));
                return None;
            }
            (Kind::Operation(operation), Some(place)) => {
                let place = self.settled(place, &expr.operands[1..]);
                let mut operands = self.operands(
                    &expr.operands[1..],
                    operation.passing[1..].iter().copied(),
                    Receiver::Place(&place),
                );
                operands.insert(0, self.place(&place));
                (emit(operation, &operands, expr.line), Some(place))
            }
            (Kind::Call(id), _) => (self.call(*id, expr), None),
            _ => (self.value(expr), None),
        };
        let name = keep.then(|| self.bind("value", call.clone()));
        if !keep {
            self.before.push(if expr.ty == Type::Void {
                quote!(#call;)
            } else {
                quote!(_ = #call;)
            });
        }
        place.inspect(|place| self.report_assignment(place, replay));
        name
    }

    fn call(&mut self, id: FunctionId, expr: &Expr) -> TokenStream {
        let (g, function) = (self.g, &self.g.program.functions[id]);
        let passing =
            expr.operands.iter().map(|it| if g.is_copy(&it.ty) { Pass::Value } else { Pass::Read });
        let receiver = if function.writes { Receiver::Routine } else { Receiver::Nothing };
        let arguments =
            self.operands(&expr.operands, passing, receiver).into_iter().zip(&expr.operands);
        let arguments =
            arguments.map(|(tokens, it)| if g.is_copy(&it.ty) { tokens } else { quote!(&#tokens) });
        let (name, line) =
            (g.names.functions.get(&id), if function.recursive { expr.line } else { 0 });
        match function.role {
            Role::Extern => {
                let (externs, name) = (&g.names.externs, names::identifier(&function.name));
                quote!(#externs::#name(#(#arguments),*))
            }
            Role::Method => tried(quote!(self.#name(#(#arguments,)* ctx)), line),
            _ => tried(quote!(#name(#(#arguments,)* ctx)), line),
        }
    }
}

fn emit(operation: &Operation, operands: &[TokenStream], line: u32) -> TokenStream {
    let call = (operation.emit)(operands, &line_value(line));
    match operation.traits {
        traits if has(traits, PLACED) => tried(call, 0),
        traits if has(traits, FAILS) => tried(call, line),
        _ => call,
    }
}

pub fn index_passing(collection: &Type) -> Pass {
    if matches!(collection, Type::Map(..)) { Pass::Read } else { Pass::Value }
}

/// The argument of `get` and `get_mut`.
pub fn index_argument(collection: &Type, indices: &[TokenStream]) -> TokenStream {
    match collection {
        Type::Array(..) => quote!([#(#indices),*]),
        Type::Map(..) => quote!(&#(#indices)*),
        _ => quote!(#(#indices)*),
    }
}
