//! The enum of all events, and the table that dispatches them.

use super::code::line_value;
use super::names::RoutineNames;
use super::routine::paired;
use super::*;
use crate::builtins::{INTERLOCK, LINK_DELAYS, RANDOM, WATCHED_POLES};
use quote::format_ident;

/// One variant of the event enum.
struct Variant<'g> {
    routine: RoutineId,
    index: usize,
    event: &'g Event,
    function: &'g Function,
    names: &'g RoutineNames,
    /// Binds `a0`, `a1`, … and `generation`.
    pattern: TokenStream,
    arguments: Vec<Ident>,
}

impl Generator<'_> {
    fn event_variants(&self) -> Vec<Variant<'_>> {
        let (mut variants, events) = (Vec::new(), &self.names.event);
        for (routine, (declared, names)) in
            self.program.routines.iter().zip(&self.names.routines).enumerate()
        {
            for (index, event) in declared.events.iter().enumerate() {
                let (function, name) =
                    (&self.program.functions[event.function], &names.events[index].0);
                let arguments: Vec<_> =
                    (0..function.parameters.len()).map(|at| format_ident!("a{at}")).collect();
                let generation =
                    (event.cancelled != Cancelled::Never).then(|| format_ident!("generation"));
                let fields: Vec<_> = arguments.iter().chain(&generation).collect();
                let pattern = if fields.is_empty() {
                    quote!(#events::#name)
                } else {
                    quote!(#events::#name(#(#fields),*))
                };
                variants.push(Variant {
                    routine,
                    index,
                    event,
                    function,
                    names,
                    pattern,
                    arguments,
                });
            }
        }
        variants
    }

    fn variant_item(&self, variant: &Variant) -> TokenStream {
        let types =
            variant.function.parameters.iter().map(|&id| self.ty(&self.program.variables[id].ty));
        let fields: Vec<_> = types
            .chain((variant.event.cancelled != Cancelled::Never).then(|| quote!(u32)))
            .collect();
        let (name, routine) =
            (&variant.names.events[variant.index].0, &self.program.routines[variant.routine].name);
        let doc = doc(format!("`{}` of `{routine}`.", variant.function.name));
        if fields.is_empty() { quote!(#doc #name) } else { quote!(#doc #name(#(#fields),*)) }
    }

    /// The key of an event that is cancelled by its arguments, copied from the pattern's bindings.
    fn timer_key(&self, variant: &Variant, deref: TokenStream) -> Option<TokenStream> {
        let parts =
            variant.arguments.iter().zip(&variant.function.parameters).map(|(name, &id)| {
                if self.is_copy(&self.program.variables[id].ty) {
                    quote!(#deref #name)
                } else {
                    quote!(#name.clone())
                }
            });
        paired(parts).filter(|_| variant.event.cancelled == Cancelled::ByArguments)
    }

    fn dispatch_arm(&self, variant: &Variant) -> TokenStream {
        let Variant { pattern, arguments, names, .. } = variant;
        let (instances, timer, method) = (
            &names.instances,
            &names.events[variant.index].1,
            &self.names.functions[&variant.event.function],
        );
        let (written, key) = (&variant.function.name, self.timer_key(variant, quote!()));
        let fire = (variant.event.cancelled != Cancelled::Never)
            .then(|| quote!(self.#instances[at.index()].#timer.fire(#key);));
        let call =
            quote!(self.#instances[at.index()].#method(#(#arguments,)* ctx).during(#written));
        match (fire, &self.event_reports(variant.routine, variant.index)[..]) {
            (None, []) => quote!(#pattern => #call),
            (fire, []) => quote!(#pattern => { #fire #call }),
            (fire, reports) => quote!(#pattern => { #fire #call?; #(#reports)* Ok(()) }),
        }
    }

    fn is_live(&self, variants: &[Variant]) -> Option<TokenStream> {
        let cancelled = variants.iter().filter(|it| it.event.cancelled != Cancelled::Never);
        let arms = cancelled.map(|variant| {
            let (pattern, instances, timer) = (
                &variant.pattern,
                &variant.names.instances,
                &variant.names.events[variant.index].1,
            );
            let key = self.timer_key(variant, quote!(*)).into_iter();
            quote!(#pattern => self.#instances[at.index()].#timer.is_live(#(#key,)* *generation))
        });
        let (arms, events): (Vec<_>, _) = (arms.collect(), &self.names.event);
        let others = (arms.len() < variants.len()).then(|| quote!(_ => true));
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline(always)]
                fn is_live(&self, at: rt::Placement, event: &#events) -> bool {
                    match event { #(#arms,)* #others }
                }
            }
        })
    }

    /// Chooses by the routine on a node, among those for which `arm` has code.
    fn by_routine(
        &self,
        kind: TokenStream,
        otherwise: TokenStream,
        arm: impl Fn(RoutineId, &Ident) -> Option<TokenStream>,
    ) -> TokenStream {
        let arms = self.names.routines.iter().enumerate().filter_map(
            |(id, RoutineNames { ty, instances, .. })| {
                arm(id, instances).map(|code| quote!(#ty::KIND => #code))
            },
        );
        let arms: Vec<_> = arms.collect();
        if arms.is_empty() { otherwise } else { quote!(match #kind { #(#arms,)* _ => #otherwise }) }
    }

    fn section(&self, name: TokenStream, function: fn(&Routine) -> FunctionId) -> TokenStream {
        let context = &self.names.context;
        let body = self.by_routine(quote!(at.kind()), quote!(Ok(())), |id, instances| {
            (!self.is_empty(function(&self.program.routines[id])))
                .then(|| quote!(self.#instances[at.index()].#name(ctx)))
        });
        quote!(fn #name(&mut self, at: rt::Placement, ctx: &mut #context<'_>) -> rt::Result { #body })
    }

    fn probe_dispatch(&self) -> TokenStream {
        let methods = [
            (quote!(measure), quote!(&self), quote!(), quote!(rt::Result<f64>), quote!(0.0)),
            (
                quote!(inspect),
                quote!(&self),
                quote!(),
                quote!(rt::Result<rt::Cell>),
                quote!(rt::Cell::default()),
            ),
            (quote!(control), quote!(&mut self), quote!(value), quote!(rt::Result), quote!(())),
        ];
        let arms: Vec<_> = (0..self.program.routines.len()).map(|id| self.probe_arms(id)).collect();
        let needed = methods
            .into_iter()
            .enumerate()
            .filter(|(which, _)| arms.iter().any(|it| !it[*which].is_empty()));
        let written = needed.map(|(which, (name, receiver, value, result, otherwise))| {
            let body = self.by_routine(quote!(at.kind()), quote!(Ok(#otherwise)), |id, instances| {
                (!arms[id][which].is_empty()).then(|| quote!(self.#instances[at.index()].#name(probe, keys, #value)))
            });
            let value = (!value.is_empty()).then(|| quote!(value: &rt::Cell));
            quote!(fn #name(#receiver, probe: u32, at: rt::Placement, keys: &[rt::NoType], #value) -> #result { #body })
        });
        written.collect()
    }

    fn associated_items(&self) -> TokenStream {
        let (program, Names { event, message, condition, .. }) = (self.program, &self.names);
        let has_ports =
            self.uses(WATCHED_POLES) || program.routines.iter().any(|it| !it.poles.is_empty());
        let port = if has_ports { quote!(u32) } else { quote!(()) };
        let queue =
            if self.scheduler == Scheduler::Tuned { quote!(Wheel) } else { quote!(Reference) };
        let condition =
            if self.condition_ids().next().is_some() { quote!(#condition) } else { quote!(()) };
        let (files, offsets): (Vec<_>, Vec<_>) =
            program.files.iter().map(|(name, before)| (name, number(*before))).unzip();
        let resolution = types::literal(&Constant::Integer(program.resolution.into()), false);
        let lines = program
            .routines
            .iter()
            .map(|it| number(it.input.map_or(0, |id| program.functions[id].line)));
        let features = [
            (quote!(RANDOM), RANDOM),
            (quote!(LINK_DELAYS), LINK_DELAYS),
            (quote!(INTERLOCK), INTERLOCK),
            (quote!(WATCHED_POLES), WATCHED_POLES),
        ];
        let features = features
            .into_iter()
            .filter(|it| self.uses(it.1 & crate::builtins::FEATURES))
            .map(|it| it.0);
        quote! {
            type Event = #event;
            type Message = #message;
            type Port = #port;
            type Queue = rt::queue::#queue<rt::Pending<Self>>;
            type Condition = #condition;
            const FILES: &'static [(&'static str, u32)] = &[#((#files, #offsets)),*];
            const CLOCK: rt::Clock = rt::Clock::new(#resolution);
            const INPUT_LINES: &'static [u32] = &[#(#lines),*];
            #(const #features: bool = true;)*
        }
    }

    pub(super) fn dispatch(&self) -> TokenStream {
        let Names { program, context, event, message, routines, .. } = &self.names;
        let variants = self.event_variants();
        // A one-byte tag leaves seven odd bytes, which are slow to copy.
        let wide_tag = (variants.len() > 1).then(|| quote!(#[repr(u32)]));
        let items = variants.iter().map(|it| self.variant_item(it));
        let arms = variants.iter().map(|it| self.dispatch_arm(it));
        let descriptions = variants.iter().map(|it| {
            let (name, written, line) =
                (&it.names.events[it.index].0, &it.function.name, line_value(it.function.line));
            let has_fields = !it.arguments.is_empty() || it.event.cancelled != Cancelled::Never;
            let fields = has_fields.then(|| quote!((..)));
            quote!(#event::#name #fields => (#written, #line))
        });
        let (vectors, types) =
            (routines.iter().map(|it| &it.instances), routines.iter().map(|it| &it.ty));
        let place = self.by_routine(quote!(kind), quote!(0), |_, instances| {
            Some(quote!(rt::add_instance(&mut self.#instances, instance)))
        });
        let deliver = self.by_routine(quote!(at.kind()), quote!(Ok(())), |id, instances| {
            let routine = &self.program.routines[id];
            let port = (!routine.poles.is_empty()).then(|| quote!(port,));
            routine.input.map(
                |_| quote!(self.#instances[at.index()].input(message, #port ctx).during("input")),
            )
        });
        let prefetch = routines.iter().map(|RoutineNames { ty, instances, .. }| quote!(#ty::KIND => rt::prefetch(&self.#instances, at.index())));
        let (prepare, initial) = (
            self.section(quote!(prepare), |it| it.prepare),
            self.section(quote!(initial), |it| it.initial),
        );
        let (associated, is_live, probes) =
            (self.associated_items(), self.is_live(&variants), self.probe_dispatch());
        quote! {
            /// Every event of every routine, with its arguments.
            #[derive(Clone, Debug)]
            #wide_tag
            pub enum #event { #(#items),* }

            /// The instances of each routine in a run.
            #[derive(Clone, Default)]
            pub struct #program { #(#vectors: std::vec::Vec<#types>),* }

            type #context<'c> = rt::Turn<'c, #program>;

            impl rt::Program for #program {
                #associated

                #[inline(always)]
                fn dispatch(&mut self, at: rt::Placement, event: #event, ctx: &mut #context<'_>) -> rt::Result {
                    match event { #(#arms),* }
                }

                #[inline(always)]
                fn deliver(&mut self, at: rt::Placement, message: #message, port: u32, ctx: &mut #context<'_>) -> rt::Result {
                    #deliver
                }

                #is_live
                #prepare
                #initial
                #probes

                fn place(&mut self, kind: u32, instance: &dyn std::any::Any) -> usize {
                    #place
                }

                #[inline(always)]
                fn prefetch(&self, at: rt::Placement) {
                    match at.kind() { #(#prefetch,)* _ => {} }
                }

                fn describe(event: &#event) -> (&'static str, rt::Line) {
                    match *event { #(#descriptions),* }
                }
            }
        }
    }
}
