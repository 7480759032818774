//! Triad's types and constants in Rust.

use super::*;

/// Which records hold nothing but plain data.
pub fn plain_records(program: &Program) -> Vec<bool> {
    let mut plain = vec![true; program.records.len()];
    let is_wrong = |plain: &[bool], id: usize| {
        plain[id]
            && !program.records[id]
                .fields
                .iter()
                .all(|&field| is_copy(&program.variables[field].ty, plain))
    };
    while let Some(first) = (0..plain.len()).find(|&id| is_wrong(&plain, id)) {
        for id in first..plain.len() {
            plain[id] &= !is_wrong(&plain, id);
        }
    }
    plain
}

fn is_copy(ty: &Type, plain_records: &[bool]) -> bool {
    match ty {
        Type::Integer | Type::Real | Type::Boolean | Type::Char | Type::Bit | Type::Tap => true,
        Type::Record(id) => plain_records[*id],
        _ => false,
    }
}

impl Generator<'_> {
    pub(super) fn is_copy(&self, ty: &Type) -> bool {
        is_copy(ty, &self.plain_records)
    }

    pub(super) fn ty(&self, ty: &Type) -> TokenStream {
        self.path(ty, quote!())
    }

    /// The type as it stands before `::function()`.
    pub(super) fn turbofish(&self, ty: &Type) -> TokenStream {
        self.path(ty, quote!(::))
    }

    fn path(&self, ty: &Type, colons: TokenStream) -> TokenStream {
        let element = ty.element().map(|element| self.ty(element));
        match ty {
            Type::Integer => quote!(i64),
            Type::Real => quote!(f64),
            Type::Boolean => quote!(bool),
            Type::Char => quote!(char),
            Type::Text => quote!(rt::Text),
            Type::Bit => quote!(u64),
            Type::Any => quote!(rt::NoType),
            Type::Array(1, _) => quote!(rt::Array #colons <#element>),
            Type::Array(dimensions, _) => {
                let dimensions = number(*dimensions);
                quote!(rt::Array #colons <#element, #dimensions>)
            }
            Type::List(_) => quote!(rt::List #colons <#element>),
            Type::Set(_) => quote!(rt::Set #colons <#element>),
            Type::Map(_, value) => {
                let value = self.ty(value);
                quote!(rt::Map #colons <#element, #value>)
            }
            Type::Record(id) => quote::ToTokens::to_token_stream(&self.names.records[*id]),
            Type::Monitor(id) => quote::ToTokens::to_token_stream(&self.names.monitors[*id]),
            Type::Graph => quote!(rt::graph::Graph),
            Type::Node => quote!(rt::graph::Node),
            Type::Instance => quote!(rt::graph::Instance),
            Type::Tap => quote!(rt::Tap),
            Type::Void => quote!(()),
            Type::Internal | Type::Generic(_) | Type::Error => quote!(_),
        }
    }

    pub(super) fn result(&self, ty: &Type) -> TokenStream {
        let value = self.ty(ty);
        if *ty == Type::Void { quote!(rt::Result) } else { quote!(rt::Result<#value>) }
    }

    pub(super) fn start_value(&self, ty: &Type, typed: bool) -> TokenStream {
        let path = self.turbofish(ty);
        match ty {
            Type::Integer => literal(&Constant::Integer(0), typed),
            Type::Real => quote!(0.0),
            Type::Boolean => quote!(false),
            Type::Any => quote!(rt::NoType::Nil),
            Type::Record(id) if self.program.records[*id].fields.is_empty() => {
                self.struct_value(&self.names.records[*id], [], None)
            }
            _ => quote!(#path::default()),
        }
    }

    /// Reads a `notype` as a scalar of type `ty`. Gives a `Result`.
    pub(super) fn cast_any(&self, value: TokenStream, ty: &Type) -> TokenStream {
        match ty {
            Type::Integer => quote!(#value.to_integer()),
            Type::Real => quote!(#value.to_real()),
            Type::Boolean => quote!(#value.to_boolean()),
            Type::Char => quote!(#value.to_char()),
            Type::Text => quote!(#value.to_text()),
            Type::Bit => quote!(#value.to_bit()),
            _ => quote!(rt::Result::Ok(#value.clone())),
        }
    }

    pub(super) fn constant_item(&self, id: usize) -> TokenStream {
        let (name, (written, value)) = (&self.names.constants[id], &self.program.constants[id]);
        let ty = if value.ty == Type::Text { quote!(&str) } else { self.ty(&value.ty) };
        let (doc, value) = (
            doc(format!("The constant `{written}`.")),
            value.constant().map(|it| literal(it, false)),
        );
        quote!(#doc pub const #name: #ty = #value;)
    }

    /// The fields of a struct, with their documentation.
    pub(super) fn struct_fields<'v>(
        &self,
        noun: &str,
        variables: impl IntoIterator<Item = &'v VariableId>,
    ) -> Vec<TokenStream> {
        let fields = variables.into_iter().map(|id| {
            let variable = &self.program.variables[*id];
            let (name, ty) = (&self.names.fields[id], self.ty(&variable.ty));
            let doc = doc(format!(
                "The {noun} `{} {}`.",
                variable.ty.describe(self.program),
                variable.name
            ));
            quote!(#doc pub #name: #ty)
        });
        fields.collect()
    }

    pub(super) fn struct_item(&self, name: &Ident, fields: &[TokenStream]) -> TokenStream {
        if fields.is_empty() && names::can_be_unit(name) {
            quote!(pub struct #name;)
        } else {
            quote!(pub struct #name { #(#fields),* })
        }
    }

    /// `rest` fills in the fields that are not given.
    pub(super) fn struct_value(
        &self,
        name: &Ident,
        fields: impl IntoIterator<Item = (VariableId, TokenStream)>,
        rest: Option<TokenStream>,
    ) -> TokenStream {
        let (names, values): (Vec<_>, Vec<_>) =
            fields.into_iter().map(|(id, value)| (&self.names.fields[&id], value)).unzip();
        match rest {
            Some(_) if names.is_empty() => quote!(#name::default()),
            None if names.is_empty() && names::can_be_unit(name) => quote!(#name),
            _ => quote!(#name { #(#names: #values,)* #rest }),
        }
    }
}

/// `typed` where Rust could not tell an integer's type. A text is a `&str`.
pub fn literal(constant: &Constant, typed: bool) -> TokenStream {
    let signed =
        |is_negative: bool, size: Literal| if is_negative { quote!(-#size) } else { quote!(#size) };
    let parsed = |text: String| text.parse::<Literal>().expect("a formatted number is a literal");
    match constant {
        Constant::Integer(i64::MIN) => quote!(i64::MIN),
        Constant::Integer(value) if typed => {
            signed(*value < 0, parsed(format!("{}_i64", value.abs())))
        }
        Constant::Integer(value) => signed(*value < 0, Literal::i64_unsuffixed(value.abs())),
        Constant::Real(value) => {
            signed(value.is_sign_negative(), parsed(format!("{:?}", value.abs())))
        }
        Constant::Bit(bits) => signed(false, parsed(format!("{bits:#b}_u64"))),
        Constant::Boolean(value) => quote!(#value),
        Constant::Char(value) => quote!(#value),
        Constant::Text(text) => quote!(#text),
    }
}
