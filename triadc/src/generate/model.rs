//! A struct of its parameters for each model, structure and design.

use super::code::Code;
use super::*;

impl Generator<'_> {
    pub(super) fn model(&self, id: ModelId) -> TokenStream {
        let (Model { name: written, body, is_design }, name) =
            (&self.program.models[id], &self.names.models[id]);
        let (parameters, program) =
            (&self.program.functions[*body].parameters, &self.names.program);
        let item = self.struct_item(name, &self.struct_fields("parameter", parameters));
        let has_defaults =
            parameters.iter().all(|&it| self.program.variables[it].default.is_some());
        let default = self
            .default_impl(name, parameters, quote!(expect("the default is valid")))
            .filter(|_| has_defaults);
        let derived = (has_defaults && default.is_none()).then(|| quote!(Default,));
        let entry = self.program.entry.as_ref().filter(|entry| entry.model == id);
        let run = if *is_design { Some(*body) } else { entry.and_then(|entry| entry.run) };
        let run = run
            .map_or(quote!(self.simulate(ctx)), |run| self.body_with_parameters(run, parameters));
        let build = (!is_design).then(|| {
            let body = self.body_with_parameters(*body, parameters);
            quote!(impl rt::Model for #name { fn build(self, ctx: &mut rt::World) -> rt::Result<rt::graph::Graph> { #body } })
        });
        let values = parameters.iter().map(|id| {
            let (Variable { name, ty, .. }, field) =
                (&self.program.variables[*id], &self.names.fields[id]);
            match ty {
                Type::Any => quote!((#name, self.#field.clone())),
                _ if self.is_copy(ty) && ty.is_scalar() => quote!((#name, self.#field.into())),
                _ => quote!((#name, rt::text::to_str(&self.#field).into())),
            }
        });
        let doc = doc(format!(
            "The parameters of the {} `{written}`.",
            if *is_design { "design" } else { "model" }
        ));
        let entry = entry.map(|entry| self.entry(entry, name, parameters));
        quote! {
            #doc
            #[derive(Clone, Debug, #derived PartialEq)]
            #item
            #default
            #build

            impl rt::Scenario for #name {
                type Program = #program;
                const NAME: &'static str = #written;

                fn parameters(&self) -> std::vec::Vec<(&'static str, rt::NoType)> {
                    [#(#values),*].into()
                }

                fn body(self, ctx: &mut rt::World) -> rt::Result {
                    #run
                }
            }
            #entry
        }
    }

    /// A body whose parameters are the `fields` of `self`.
    fn body_with_parameters(&self, function: FunctionId, fields: &[VariableId]) -> TokenStream {
        let mut code = Code::new(self, Some(function), None);
        let patterns: Vec<_> = self.program.functions[function]
            .parameters
            .iter()
            .map(|&id| code.declare(id))
            .collect();
        let (fields, body) = (fields.iter().map(|id| &self.names.fields[id]), code.body());
        quote!(#(let #patterns = self.#fields;)* #body)
    }

    fn entry(&self, entry: &Entry, name: &Ident, parameters: &[VariableId]) -> TokenStream {
        let all =
            || parameters.iter().map(|&id| (id, &self.program.variables[id])).zip(&entry.values);
        let listed = all().map(|((_, Variable { name, ty, .. }), value)| {
            let (ty, default) = (
                ty.describe(self.program),
                value.as_ref().map_or(quote!(None), |(_, text)| quote!(Some(#text))),
            );
            quote!(rt::Parameter { name: #name, ty: #ty, default: #default })
        });
        let values = all().map(|((id, Variable { name, ty, .. }), value)| {
            let item = match ty {
                Type::Array(1, item) | Type::List(item) | Type::Set(item) => item,
                _ => ty,
            };
            let read = if item.is_scalar() { quote!(get) } else { quote!(refuse) };
            let rust = self.ty(ty);
            let mut set = quote!(settings.#read::<#rust>(#name)?);
            if let Some(Some(lows)) = self.program.variables[id].lows.first() {
                let lows = lows.iter().map(|&low| types::literal(&Constant::Integer(low), false));
                set = quote!(#set.map(|array| array.starting_at([#(#lows),*]).into_owned()));
            }
            let otherwise = value.as_ref().map_or(quote!(settings.missing(#name)?), |it| {
                Code::new(self, None, None).enclosed(&it.0)
            });
            (id, quote!(rt::or_else(#set, || Ok(#otherwise))?))
        });
        let value = self.struct_value(name, values, None);
        quote! {
            impl rt::Entry for #name {
                const PARAMETERS: &'static [rt::Parameter] = &[#(#listed),*];

                fn from_settings(settings: &rt::Settings, ctx: &mut rt::World) -> rt::Result<Self> {
                    Ok(#value)
                }
            }
        }
    }
}
