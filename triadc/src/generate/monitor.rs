//! A struct for each information procedure and simulation condition.

use super::code::Code;
use super::*;

impl Generator<'_> {
    pub(super) fn condition_ids(&self) -> impl Iterator<Item = MonitorId> {
        let monitors = &self.program.monitors;
        (0..monitors.len())
            .filter(|&id| matches!(monitors[id].sections, MonitorSections::Condition { .. }))
    }

    fn monitor_method(&self, id: FunctionId, trigger: Option<TokenStream>) -> TokenStream {
        let (name, body) = (
            names::identifier(&self.program.functions[id].name),
            Code::new(self, Some(id), None).body(),
        );
        quote!(#[inline] fn #name(&mut self, #trigger watch: &mut rt::Watch, ctx: &mut rt::World) -> rt::Result { #body })
    }

    pub(super) fn monitor(&self, id: MonitorId) -> TokenStream {
        let (monitor, name) = (&self.program.monitors[id], &self.names.monitors[id]);
        let item = self.struct_item(name, &self.struct_fields("member", &monitor.members));
        let prepare = self.monitor_method(monitor.prepare, None);
        let (noun, methods) = match &monitor.sections {
            MonitorSections::Procedure { initial, handling, processing } => {
                let sections = [
                    (initial, None),
                    (handling, Some(quote!(trigger: rt::Tap,))),
                    (processing, None),
                ];
                (
                    "information procedure",
                    sections
                        .into_iter()
                        .map(|(id, trigger)| self.monitor_method(*id, trigger))
                        .collect(),
                )
            }
            MonitorSections::Condition { pass, procedures } => {
                ("simulation condition", self.condition_methods(*pass, procedures))
            }
            MonitorSections::Unchecked => return quote!(),
        };
        let doc = doc(format!("The {noun} `{}`.", monitor.name));
        quote! {
            #doc
            #[derive(Clone, Debug, Default)]
            #item
            impl #name { #prepare #methods }
        }
    }

    fn condition_methods(&self, pass: FunctionId, procedures: &[VariableId]) -> TokenStream {
        let fields: Vec<_> = procedures.iter().map(|id| &self.names.fields[id]).collect();
        let listeners: Vec<_> = (0..procedures.len()).map(number).collect();
        let listens =
            procedures.iter().zip(&fields).zip(&listeners).map(|((&id, field), listener)| {
                let Type::Monitor(monitor) = self.program.variables[id].ty else { return quote!() };
                let objects =
                    self.program.monitors[monitor].objects.iter().filter(|object| object.triggers);
                let calls = objects.map(|object| {
                    match (
                        &self.program.variables[object.handle].ty,
                        &self.names.fields[&object.handle],
                    ) {
                        (Type::Tap, handle) => {
                            quote!(watch.listen(#listener, [&self.#field.#handle]);)
                        }
                        (_, handles) => quote!(watch.listen(#listener, &self.#field.#handles);),
                    }
                });
                calls.collect()
            });
        let handle = match procedures {
            [] => quote!(Ok(())),
            _ => {
                quote!(match listener { #(#listeners => self.#fields.handling(trigger, watch, ctx),)* _ => Ok(()) })
            }
        };
        let pass = self.monitor_method(pass, None);
        quote! {
            fn start(&mut self, watch: &mut rt::Watch, ctx: &mut rt::World) -> rt::Result {
                self.prepare(watch, ctx)?;
                #(self.#fields.prepare(watch, ctx)?; #listens self.#fields.initial(watch, ctx)?;)*
                Ok(())
            }

            #[inline]
            fn handle(&mut self, listener: u32, trigger: rt::Tap, watch: &mut rt::Watch, ctx: &mut rt::World) -> rt::Result {
                #handle
            }

            #pass
        }
    }

    pub(super) fn conditions(&self) -> TokenStream {
        let (name, all): (_, Vec<_>) = (
            &self.names.condition,
            self.condition_ids().map(|id| &self.names.monitors[id]).collect(),
        );
        if all.is_empty() {
            return quote!();
        }
        let mut variants = names::Scope::default();
        all.iter().for_each(|it| drop(variants.lasting(&it.to_string())));
        let absent = variants.lasting("Absent");
        let methods = [
            (quote!(start), quote!(), quote!()),
            (quote!(pass), quote!(), quote!()),
            (quote!(handle), quote!(listener: u32, trigger: rt::Tap,), quote!(listener, trigger,)),
        ];
        let methods = methods.map(|(method, parameters, arguments)| quote! {
            #[inline]
            fn #method(&mut self, #parameters watch: &mut rt::Watch, ctx: &mut rt::World) -> rt::Result {
                match self {
                    Self::#absent => Ok(()),
                    #(Self::#all(condition) => condition.#method(#arguments watch, ctx),)*
                }
            }
        });
        quote! {
            /// The condition of a run.
            #[derive(Clone, Debug, Default)]
            pub enum #name {
                /// The run has none.
                #[default]
                #absent,
                #(
                    /// The condition of this name.
                    #all(#all),
                )*
            }

            impl rt::Condition for #name { #(#methods)* }
        }
    }
}
