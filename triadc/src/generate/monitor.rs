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

    fn condition_methods(&self, pass: FunctionId, calls: &[VariableId]) -> TokenStream {
        let (mut starts, mut procedures) = (Vec::new(), Vec::new());
        for (path, monitor) in self.program.attached(calls) {
            let path = path.iter().map(|id| &self.names.fields[id]);
            let it = quote!(self #(.#path)*);
            starts.push(quote!(#it.prepare(watch, ctx)?;));
            if let MonitorSections::Procedure { .. } = monitor.sections {
                let listener = number(procedures.len());
                for object in monitor.objects.iter().filter(|object| object.triggers) {
                    let handle = &self.names.fields[&object.handle];
                    starts.push(match self.program.variables[object.handle].ty {
                        Type::Tap => quote!(watch.listen(#listener, [&#it.#handle]);),
                        _ => quote!(watch.listen(#listener, &#it.#handle);),
                    });
                }
                starts.push(quote!(#it.initial(watch, ctx)?;));
                procedures.push(it);
            }
        }
        let (handle, pass) = (handlers(&procedures), self.monitor_method(pass, None));
        quote! {
            fn start(&mut self, watch: &mut rt::Watch, ctx: &mut rt::World) -> rt::Result {
                self.prepare(watch, ctx)?;
                #(#starts)*
                Ok(())
            }

            #[inline]
            fn handle(&mut self, audience: rt::Audience, trigger: rt::Tap, watch: &mut rt::Watch, ctx: &mut rt::World) -> rt::Result {
                #handle
                Ok(())
            }

            #pass
        }
    }

    /// The constants of `rt::Condition` that say what has to be written back.
    fn assignment_constants(&self) -> TokenStream {
        let probes = &self.program.probes;
        let variable = |probe: &Probe| match probe.target {
            ProbeTarget::Variable(id, _) => Some(id),
            ProbeTarget::Event(_) => None,
        };
        let assigning = || probes.iter().filter(|it| it.purpose == Purpose::Control);
        let overlapping = probes.iter().enumerate().filter(|&(_, probe)| {
            matches!(probe.purpose, Purpose::Watch | Purpose::Control)
                && assigning().any(|other| other != probe && variable(other) == variable(probe))
        });
        let overlapping = overlapping.map(|(id, _)| number(id));
        match assigning().next() {
            Some(_) => quote! {
                const ASSIGNS: bool = true;
                const OVERLAPPING: &'static [u32] = &[#(#overlapping),*];
            },
            None => quote!(),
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
            (
                quote!(handle),
                quote!(audience: rt::Audience, trigger: rt::Tap,),
                quote!(audience, trigger,),
            ),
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
        let constants = self.assignment_constants();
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

            impl rt::Condition for #name { #constants #(#methods)* }
        }
    }
}

/// Runs `handling` in each procedure of an `rt::Audience`.
fn handlers(procedures: &[TokenStream]) -> TokenStream {
    const LATER: usize = 63;
    let mut calls = procedures.iter().enumerate().map(|(listener, procedure)| {
        (number(listener), quote!(#procedure.handling(trigger, watch, ctx)?))
    });
    let (bits, first): (Vec<_>, Vec<_>) = calls.by_ref().take(LATER).unzip();
    let (listeners, others): (Vec<_>, Vec<_>) = calls.unzip();
    let (later, last) = (!others.is_empty(), number(LATER));
    let later = later.then(|| {
        quote! {
            if audience & (1 << #last) != 0 {
                for listener in watch.later_listeners(trigger) {
                    match listener { #(#listeners => #others,)* _ => {} }
                }
            }
        }
    });
    quote!(#(if audience & (1 << #bits) != 0 { #first; })* #later)
}
