//! A struct for each routine, with a method for each event.

use super::code::Code;
use super::types::literal;
use super::*;
use crate::syntax::Direction;

impl Generator<'_> {
    /// Whether its struct holds more than its parameters.
    pub(super) fn has_state(&self, id: RoutineId) -> bool {
        let routine = &self.program.routines[id];
        !routine.variables.is_empty()
            || routine.events.iter().any(|event| event.cancelled != Cancelled::Never)
    }

    pub(super) fn is_empty(&self, function: FunctionId) -> bool {
        self.program.functions[function].body.is_empty()
    }

    pub(super) fn routine(&self, id: RoutineId) -> TokenStream {
        let (routine, names) = (&self.program.routines[id], &self.names.routines[id]);
        let (name, instances, written, program) =
            (&names.ty, &names.instances, &routine.name, &self.names.program);
        let mut fields = self.struct_fields("parameter", &routine.parameters);
        fields.extend(self.struct_fields("variable", &routine.variables));
        fields.extend(routine.events.iter().zip(&names.events).filter_map(
            |(event, (_, timer))| {
                let parameters = &self.program.functions[event.function].parameters;
                let key =
                    paired(parameters.iter().map(|&it| self.ty(&self.program.variables[it].ty)));
                match event.cancelled {
                    Cancelled::Never => None,
                    Cancelled::Whole => Some(quote!(#timer: rt::Timer)),
                    Cancelled::ByArguments => Some(quote!(#timer: rt::KeyedTimer<#key>)),
                }
            },
        ));
        let item = self.struct_item(name, &fields);
        let poles =
            routine.poles.iter().zip(&names.poles).map(|(pole, name)| pole_item(pole, name));
        let sections = [routine.prepare, routine.initial]
            .into_iter()
            .filter(|&it| !self.is_empty(it))
            .chain(routine.input);
        let functions = sections
            .chain(routine.events.iter().map(|it| it.function))
            .chain(routine.methods.iter().copied());
        let methods = functions.map(|function| self.method(function, id));
        let (probes, pole_names) = (self.probe_methods(id), &names.poles);
        let (doc, kind, receives) =
            (doc(format!("The routine `{written}`.")), number(id), routine.input.is_some());
        quote! {
            #doc
            #[derive(Clone, Debug, Default)]
            #item

            impl #name {
                const KIND: u32 = #kind;
                #(#poles)*
                #(#methods)*
                #probes
            }

            impl rt::Routine for #name {
                type Program = #program;
                const DECLARED: &'static rt::graph::Routine = &rt::graph::Routine {
                    name: #written,
                    kind: Self::KIND,
                    poles: &[#(Self::#pole_names.pole),*],
                    receives: #receives,
                };
                fn instances(program: &#program) -> &[Self] {
                    &program.#instances
                }
            }
        }
    }

    fn method(&self, id: FunctionId, routine: RoutineId) -> TokenStream {
        let (function, declared) = (&self.program.functions[id], &self.program.routines[routine]);
        let name = self
            .names
            .functions
            .get(&id)
            .cloned()
            .unwrap_or_else(|| names::identifier(&function.name));
        let mut code = Code::new(self, Some(id), Some(routine));
        let mut parameters = code.parameters();
        let (message, context) = (&self.names.message, &self.names.context);
        if declared.input == Some(id) {
            parameters.push(quote!(message: #message));
            parameters.extend((!declared.poles.is_empty()).then(|| quote!(port: u32)));
        }
        let receiver = if function.role == Role::Method && !function.writes {
            quote!(&self)
        } else {
            quote!(&mut self)
        };
        let (result, body) = (self.result(&function.result), code.body());
        let doc = (function.line > 0).then(|| doc(format!("Line {}.", function.line)));
        let inline = (function.line > 0).then(|| quote!(#[inline]));
        quote!(#doc #inline fn #name(#receiver, #(#parameters,)* ctx: &mut #context<'_>) -> #result { #body })
    }
}

fn pole_item(pole: &Pole, name: &Ident) -> TokenStream {
    let direction = match pole.direction {
        Direction::Input => quote!(Input),
        Direction::Output => quote!(Output),
        Direction::InOut => quote!(InOut),
    };
    let bounds = pole.bounds.iter().map(|&(low, high)| {
        let [low, high] = [low, high].map(|it| literal(&Constant::Integer(it), false));
        quote!((#low, #high))
    });
    let (written, first) = (&pole.name, number(pole.first_port));
    quote!(const #name: rt::Ports = rt::Ports::new(#written, rt::graph::Direction::#direction, &[#(#bounds),*], #first);)
}

/// `a`, `(a, b)`, `((a, b), c)`: an event's arguments, or their types, as one key.
pub fn paired(items: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    items.reduce(|left, right| quote!((#left, #right)))
}

impl Code<'_> {
    /// An event to be scheduled. One that can be cancelled carries its timer's generation.
    pub fn event(&mut self, event: usize, arguments: &[Expr]) -> TokenStream {
        let (g, routine) = (self.g, self.routine.unwrap_or_default());
        let ((variant, timer), events) = (&g.names.routines[routine].events[event], &g.names.event);
        let cancelled = g.program.routines[routine].events[event].cancelled;
        let (mut fields, key) = if cancelled == Cancelled::ByArguments {
            let arguments: Vec<_> =
                arguments.iter().map(|it| self.temporary(it, "argument")).collect();
            (self.values(&arguments), paired(self.values(&arguments).into_iter()))
        } else {
            (self.values(arguments), None)
        };
        fields.extend((cancelled != Cancelled::Never).then(|| quote!(self.#timer.arm(#key))));
        if fields.is_empty() {
            quote!(#events::#variant)
        } else {
            quote!(#events::#variant(#(#fields),*))
        }
    }

    pub fn cancel(&mut self, event: usize, arguments: Option<&[Expr]>) -> TokenStream {
        let timer = &self.g.names.routines[self.routine.unwrap_or_default()].events[event].1;
        let Some(arguments) = arguments else {
            return quote!(ctx.cancel(self.#timer.cancel_all()););
        };
        let arguments: Vec<_> = arguments.iter().map(|it| self.named(it)).collect();
        let key = paired(arguments.into_iter());
        quote!(ctx.cancel(self.#timer.cancel(#key));)
    }
}
