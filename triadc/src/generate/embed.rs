//! A program as items among a user's own.
//!
//! The library's items go into a private module, so that neither side sees the other's helpers or
//! imports. Only what the modeller has declared is brought out of it.

use super::*;
use crate::Embedded;
use quote::format_ident;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub fn embedded(program: &Program) -> Embedded {
    let generator = Generator::new(program, Scheduler::default());
    let (names, items) = (&generator.names, generator.items());
    // The items hold the names and lines of their files, so neighbours get different modules.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(items.to_string());
    let module = format_ident!("__triad_{hash:016x}");
    let exports = names::Scope::inside(&names.global).lasting("declared");
    let declared = (names.constants.iter().chain(&names.records).chain(&names.models))
        .chain(names.routines.iter().map(|routine| &routine.ty));
    // A glob lets two programs include one file. What runs is named too, and so wins over other globs.
    let entry = program.entry.iter().map(|entry| &names.models[entry.model]);
    let (lints, externs) = (lints::allowed(false), &names.externs);
    let host = (!program.externs.is_empty()).then(|| quote!(pub struct #externs;));
    let items = print(quote! {
        mod #module {
            #lints
            #items
            #host
            pub mod #exports { pub use super::{#(#declared),*}; }
        }
        #[allow(unused_imports, ambiguous_glob_reexports, hidden_glob_reexports)]
        pub use #module::#exports::{#(#entry,)* *};
    });
    let externs =
        program.externs.iter().map(|&(id, span)| (span, print(generator.bridge(id, &module))));
    Embedded { items, externs: externs.collect() }
}

impl Generator<'_> {
    /// A module cannot name what is declared in the function body around it. An `impl` block can
    /// stand out there, and be called from within.
    fn bridge(&self, id: FunctionId, module: &Ident) -> TokenStream {
        let (function, externs) = (&self.program.functions[id], &self.names.externs);
        let name = names::identifier(&function.name);
        let arguments: Vec<_> =
            (0..function.parameters.len()).map(|at| format_ident!("__argument_{at}")).collect();
        let types = function.parameters.iter().map(|&id| {
            let ty = &self.program.variables[id].ty;
            let (borrow, ty) = ((!self.is_copy(ty)).then(|| quote!(&)), self.ty(ty));
            quote!(#borrow #ty)
        });
        let (mut call, result) = (quote!(#name(#(#arguments),*)), self.ty(&function.result));
        if !self.is_copy(&function.result) && function.result != Type::Void {
            call = quote!(::core::convert::Into::into(#call));
        }
        let records = &self.names.records;
        quote! {
            #[allow(dead_code, non_snake_case, unused_imports, clippy::all)]
            const _: () = {
                use #module::{#(#records),*};
                use ::triad_runtime as rt;
                impl #module::#externs {
                    #[inline]
                    pub fn #name(#(#arguments: #types),*) -> #result { #call }
                }
            };
        }
    }
}
