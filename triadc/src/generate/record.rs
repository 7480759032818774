//! Message types.

use super::*;

impl Generator<'_> {
    pub(super) fn record(&self, id: RecordId) -> TokenStream {
        let (Record { name: written, fields, is_row }, name) =
            (&self.program.records[id], &self.names.records[id]);
        let item = self.struct_item(name, &self.struct_fields("field", fields));
        let (doc, names) = (
            doc(format!("The message type `{written}`.")),
            fields.iter().map(|id| &self.names.fields[id]),
        );
        let copy = self.plain_records[id].then(|| quote!(Copy,));
        let default = self.default_impl(name, fields, quote!(unwrap_or_default()));
        let derived = default.is_none().then(|| quote!(Default,));
        let row = is_row.then(|| self.row(id));
        quote! {
            #doc
            #[derive(Clone, #copy Debug, #derived PartialEq)]
            #item
            rt::record!(#name, #written #(, #names)*);
            #default
            #row
        }
    }

    /// `None` if deriving it gives the same.
    pub(super) fn default_impl(
        &self,
        name: &Ident,
        fields: &[VariableId],
        on_failure: TokenStream,
    ) -> Option<TokenStream> {
        let variables = || fields.iter().map(|&id| (id, &self.program.variables[id]));
        let is_start_value = |value: &Expr| match value.constant() {
            Some(
                Constant::Integer(0)
                | Constant::Boolean(false)
                | Constant::Bit(0)
                | Constant::Char('\0'),
            ) => true,
            Some(Constant::Real(value)) => value.to_bits() == 0,
            _ => {
                value.kind == Kind::Default
                    || matches!(value.kind, Kind::Collection(_)) && value.operands.is_empty()
            }
        };
        if variables().all(|(_, field)| field.default.as_ref().is_none_or(is_start_value)) {
            return None;
        }
        let values = variables().map(|(id, field)| match &field.default {
            Some(value) => (id, self.constant_value(value, on_failure.clone())),
            None => (id, self.start_value(&field.ty, false)),
        });
        let value = self.struct_value(name, values, None);
        Some(quote!(impl Default for #name { fn default() -> Self { #value } }))
    }

    fn row(&self, id: RecordId) -> TokenStream {
        let (Record { name: written, fields, .. }, name) =
            (&self.program.records[id], &self.names.records[id]);
        let columns = fields.iter().map(|&id| &self.program.variables[id].name);
        let cells = fields
            .iter()
            .enumerate()
            .map(|(position, &id)| (id, number(position)))
            .map(|(id, at)| (id, quote!(cells.get(#at)?)));
        let value = self.struct_value(name, cells, None);
        quote! {
            impl rt::Row for #name {
                const NAME: &str = #written;
                const FIELDS: &[&str] = &[#(#columns),*];
                fn read(cells: &rt::Cells) -> rt::Result<Self> {
                    Ok(#value)
                }
            }
        }
    }
}
