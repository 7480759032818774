//! What a run needs in order to be split: each routine's sends, and a way to move its instances.

use super::*;
use crate::lookahead::{self, Effects, Range, Route, Send};
use quote::format_ident;

impl Generator<'_> {
    /// Works from the finished items, so that it sees every field that they have.
    pub(super) fn with_splitting(&self, items: TokenStream) -> TokenStream {
        let mut file: syn::File = syn::parse2(items).expect("the generated code is Rust");
        let (value, more) = self.splitting(&file);
        let is_program =
            |path: &syn::Path| path.segments.last().is_some_and(|it| it.ident == "Program");
        for item in &mut file.items {
            if let syn::Item::Impl(syn::ItemImpl { trait_: Some((path, _)), items, .. }) = item
                && is_program(path)
            {
                let constant =
                    syn::parse_quote!(const SPLITTING: rt::parallel::Splitting<Self> = #value;);
                items.insert(
                    items.partition_point(|it| !matches!(it, syn::ImplItem::Fn(_))),
                    constant,
                );
            }
        }
        quote!(#file #more)
    }

    /// The value of `Program::SPLITTING`, and the items that it needs.
    fn splitting(&self, file: &syn::File) -> (TokenStream, TokenStream) {
        let effects = match lookahead::effects(self.program) {
            Ok(effects) => effects,
            Err(reason) => return (quote!(rt::parallel::Splitting::Never(#reason)), quote!()),
        };
        let (program, routines) = (&self.names.program, &self.names.routines);
        let declared = effects.iter().enumerate().map(|(id, Effects { sends, prints })| {
            let (ty, instances) = (&routines[id].ty, &routines[id].instances);
            let sends = sends.iter().map(|send| self.declared_send(id, send));
            let prints = prints.then(|| quote!(sends.prints = true;));
            quote!(self::#ty::KIND => { let instance = &self.#instances[at.index()]; #(#sends)* #prints })
        });
        let transfers = routines.iter().map(|names::RoutineNames { ty, instances, .. }| {
            quote!(#ty::KIND => rt::parallel::transfer(&mut self.#instances[at.index()], &mut to.#instances))
        });
        let packed = file.items.iter().filter_map(|item| self.packed(item));
        let items = quote! {
            impl rt::parallel::Divisible for #program {
                fn sends(&self, at: rt::Placement, sends: &mut rt::parallel::Sends) {
                    use rt::parallel::{Bounds, Route};
                    match at.kind() { #(#declared)* _ => {} }
                }

                fn transfer(&mut self, at: rt::Placement, to: &mut Self) -> usize {
                    match at.kind() { #(#transfers,)* _ => 0 }
                }
            }
            #(#packed)*
        };
        (quote!(rt::parallel::Splitting::possible()), items)
    }

    fn declared_send(&self, routine: RoutineId, Send { route, after }: &Send) -> TokenStream {
        let (after, names) = (self.bounds(after), &self.names.routines[routine]);
        let route = match route {
            Route::Everywhere => quote!(Everywhere),
            Route::Through(pole) => {
                let (ty, pole) = (&names.ty, &names.poles[*pole]);
                quote!(Through(self::#ty::#pole.all()))
            }
            Route::To(Range::Neighbor) => quote!(Neighbor),
            Route::To(Range::Sender) => quote!(Sender),
            Route::To(node) => {
                let node = self.bounds(node);
                return quote!(sends.add_to(#node, #after););
            }
        };
        quote!(sends.add(Route::#route, #after);)
    }

    fn bounds(&self, range: &Range) -> TokenStream {
        let real = |value: f64| match value {
            f64::INFINITY => quote!(f64::INFINITY),
            f64::NEG_INFINITY => quote!(f64::NEG_INFINITY),
            _ => types::literal(&Constant::Real(value), false),
        };
        match range {
            Range::Unknown | Range::Sender | Range::Neighbor => quote!(Bounds::ANY),
            Range::Between(low, high) => {
                let (low, high) = (real(*low), real(*high));
                quote!(Bounds::between(#low, #high))
            }
            Range::Held(id) => {
                let field = &self.names.fields[id];
                match self.program.variables[*id].ty.is_number() {
                    true => quote!(Bounds::of([&instance.#field])),
                    false => quote!(Bounds::of(&instance.#field)),
                }
            }
            Range::This => quote!(sends.this()),
            Range::NodeCount => quote!(sends.node_count()),
            Range::Method(name, operands) => {
                let (name, mut operands) =
                    (format_ident!("{name}"), operands.iter().map(|it| self.bounds(it)));
                let first = operands.next();
                quote!(#first.#name(#(#operands),*))
            }
        }
    }

    /// Lets a type travel between processes, if it has to.
    fn packed(&self, item: &syn::Item) -> Option<TokenStream> {
        let Names { program, event, message, records, routines, .. } = &self.names;
        match item {
            syn::Item::Struct(syn::ItemStruct { ident, fields, .. })
                if ident == program
                    || records.contains(ident)
                    || routines.iter().any(|it| it.ty == *ident) =>
            {
                let fields = fields.members();
                Some(quote!(rt::packed!(#ident: #(#fields),*);))
            }
            syn::Item::Enum(syn::ItemEnum { ident, variants, .. })
                if ident == event || ident == message =>
            {
                let variants = variants.iter().map(|syn::Variant { ident, fields, .. }| {
                    let fields = fields.members().map(|member| {
                        let name = format_ident!("__{}", member);
                        quote!(#member #name)
                    });
                    quote!(#ident(#(#fields),*))
                });
                Some(quote!(rt::packed!(enum #ident: #(#variants),*);))
            }
            _ => None,
        }
    }
}
