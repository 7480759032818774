//! The enum of the types that the model sends.

use super::code::line_value;
use super::*;
use crate::builtins::MESSAGE_AS_TEXT;
use heck::ToUpperCamelCase;

const SCALARS: [Type; 6] =
    [Type::Integer, Type::Real, Type::Boolean, Type::Char, Type::Text, Type::Bit];

/// The types that Rust code can send in, whether or not the model sends them.
fn sendable(program: &Program) -> impl Iterator<Item = Type> {
    SCALARS.into_iter().chain((0..program.records.len()).map(Type::Record))
}

/// Each type that needs room in a pending message, with its variant. One that only Rust code
/// sends needs none, unless an input event could see it as text.
pub fn variants(program: &Program) -> Vec<(Type, Ident)> {
    let seen = sendable(program)
        .filter(|ty| has(program.uses, MESSAGE_AS_TEXT) && !program.messages.contains(ty));
    let mut scope = names::Scope::with(&["Signal", "Unexpected"]);
    let named = program.messages.iter().cloned().chain(seen).map(|ty| {
        let words = ty.describe(program);
        let name = scope.lasting(&if matches!(ty, Type::Record(_)) {
            words
        } else {
            words.to_upper_camel_case()
        });
        (ty, name)
    });
    named.collect()
}

impl Generator<'_> {
    fn variant(&self, ty: &Type) -> TokenStream {
        let (message, variant) =
            (&self.names.message, self.variants.iter().find(|it| it.0 == *ty).map(|it| &it.1));
        quote!(#message::#variant)
    }

    pub(super) fn message_value(&self, value: Option<(&Type, TokenStream)>) -> TokenStream {
        let message = &self.names.message;
        value
            .map(|(ty, value)| (self.variant(ty), value))
            .map_or(quote!(#message::Signal), |(variant, value)| quote!(#variant(#value)))
    }

    pub(super) fn message_is(&self, types: &[Type]) -> TokenStream {
        let variants = types.iter().map(|ty| self.variant(ty));
        quote!(matches!(message, #(#variants(_))|*))
    }

    /// The message as the first of the types. It is moved unless it `is_shared` with other code.
    pub(super) fn message_as(&self, types: &[Type], is_shared: bool, line: u32) -> TokenStream {
        let wanted = &types[0];
        let arms = types.iter().map(|ty| {
            let (binding, value) = if is_shared && !self.is_copy(ty) {
                (quote!(ref value), quote!(value.clone()))
            } else {
                (quote!(value), quote!(value))
            };
            let variant = self.variant(ty);
            match wanted {
                _ if ty == wanted => quote!(#variant(#binding) => #value),
                Type::Real => quote!(#variant(#binding) => #value as f64),
                _ => quote!(#variant(#binding) => rt::NoType::from(#value)),
            }
        });
        let (name, line) = (wanted.describe(self.program), line_value(line));
        quote!(match message { #(#arms,)* _ => return ctx.wrong_message(#name, message.type_name(), #line) })
    }

    pub(super) fn messages(&self) -> TokenStream {
        let (program, message) = (self.program, &self.names.message);
        let variants: Vec<_> = self.variants.iter().map(|it| &it.1).collect();
        let types: Vec<_> = self.variants.iter().map(|it| self.ty(&it.0)).collect();
        let words: Vec<_> = self.variants.iter().map(|it| it.0.describe(program)).collect();
        let texts = self.variants.iter().map(|it| {
            if it.0 == Type::Text {
                quote!(std::borrow::Cow::Borrowed(value))
            } else {
                quote!(std::borrow::Cow::Owned(rt::text::to_str(value)))
            }
        });
        let docs = words.iter().map(|words| doc(format!("A value of type `{words}`.")));
        let others: Vec<_> =
            sendable(program).filter(|ty| self.variants.iter().all(|it| it.0 != *ty)).collect();
        let is_told_apart =
            !others.is_empty() && program.functions.iter().any(|it| it.message_uses > 0);
        let unexpected = is_told_apart.then(|| quote!(Unexpected)).into_iter().collect::<Vec<_>>();
        let from_others = others.iter().map(|ty| {
            let (words, ty) = (ty.describe(program), self.ty(ty));
            let value = if is_told_apart {
                quote!(Self::Unexpected(&#words))
            } else {
                quote!(Self::Signal)
            };
            quote!(#ty => |_| #value)
        });
        quote! {
            /// Every type of value that is sent.
            #[derive(Clone, Debug, Default)]
            pub enum #message {
                /// No value.
                #[default]
                Signal,
                #(#docs #variants(#types),)*
                #(
                    /// From Rust code, of the named type, which no routine takes.
                    #unexpected(&'static &'static str),
                )*
            }

            impl rt::Message for #message {
                #[inline(always)]
                fn as_text(&self) -> std::borrow::Cow<'_, rt::Text> {
                    match self {
                        Self::Signal #(| Self::#unexpected(_))* => std::borrow::Cow::default(),
                        #(Self::#variants(value) => #texts,)*
                    }
                }

                #[inline(always)]
                fn type_name(&self) -> std::option::Option<&'static str> {
                    match self {
                        Self::Signal => None,
                        #(Self::#variants(_) => Some(#words),)*
                        #(Self::#unexpected(name) => Some(name),)*
                    }
                }
            }

            rt::message_from!(#message, #(#types => |value| Self::#variants(value),)* #(#from_others,)*);
        }
    }
}
