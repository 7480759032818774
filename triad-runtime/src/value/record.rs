//! What a generated message type needs.

use crate::Result;

/// Implements [`Value`](crate::Value) for a record, from its name in the model and its fields.
#[doc(hidden)]
#[macro_export]
macro_rules! record {
    ($ty:ident, $name:literal $(, $first:ident $(, $field:ident)*)?) => {
        #[allow(unused_variables)]
        impl $crate::Value for $ty {
            fn write_text(&self, out: &mut impl $crate::TextSink) {
                out.push_str($name);
                $(
                    out.push('(');
                    $crate::Value::write_text(&self.$first, out);
                    $(
                        out.push_str(", ");
                        $crate::Value::write_text(&self.$field, out);
                    )*
                    out.push(')');
                )?
            }

            #[inline]
            fn compare(&self, other: &Self) -> ::std::cmp::Ordering {
                ::std::cmp::Ordering::Equal $(
                    .then_with(|| $crate::Value::compare(&self.$first, &other.$first))
                    $(.then_with(|| $crate::Value::compare(&self.$field, &other.$field)))*
                )?
            }

            #[inline]
            fn hash_into<H: ::std::hash::Hasher>(&self, state: &mut H) {
                $(
                    $crate::Value::hash_into(&self.$first, state);
                    $($crate::Value::hash_into(&self.$field, state);)*
                )?
            }

            fn heap_bytes(&self) -> usize {
                0 $(+ $crate::Value::heap_bytes(&self.$first) $(+ $crate::Value::heap_bytes(&self.$field))*)?
            }
        }
    };
}

/// The value that was set, or else the default.
pub fn or_else<T>(set: Option<T>, default: impl FnOnce() -> Result<T>) -> Result<T> {
    set.map_or_else(default, Ok)
}

/// Evaluates a default or a start value, whose code may use `?`.
#[inline]
pub fn constant<T>(value: impl FnOnce() -> Result<T>) -> Result<T> {
    value()
}
