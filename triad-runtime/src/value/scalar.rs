//! [`Value`] for `integer`, `real`, `boolean`, `char`, `bit` and `string`.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{TextSink, Value};
use crate::Text;

/// A scalar whose order and hash are Rust's own.
macro_rules! ordered_scalar {
    ($scalar:ty, |$value:ident, $out:ident| $write:expr) => {
        impl Value for $scalar {
            #[inline]
            fn write_text(&self, $out: &mut impl TextSink) {
                let $value = self;
                $write;
            }

            #[inline]
            fn compare(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }

            #[inline]
            fn hash_into<H: Hasher>(&self, state: &mut H) {
                self.hash(state);
            }
        }
    };
}

ordered_scalar!(i64, |value, out| match *value {
    digit @ 0..10 => out.push(char::from(b'0' + digit as u8)),
    number => out.push_str(itoa::Buffer::new().format(number)),
});
ordered_scalar!(bool, |value, out| out.push_str(if *value { "True" } else { "False" }));
ordered_scalar!(char, |value, out| out.push(*value));
ordered_scalar!(u64, |value, out| _ = write!(out, "{value:b}"));
ordered_scalar!(Text, |value, out| out.push_str(value));

impl Value for f64 {
    fn write_text(&self, out: &mut impl TextSink) {
        let size = self.abs();
        if (1e-4..1e15).contains(&size) {
            // zmij is faster than `Display`, but outside this range it may use an exponent.
            let mut buffer = zmij::Buffer::new();
            let digits = buffer.format_finite(*self);
            out.push_str(digits.strip_suffix(".0").unwrap_or(digits));
        } else if size == 0.0 {
            out.push('0');
        } else if size.is_infinite() {
            out.push_str(if *self > 0.0 { "Infinity" } else { "-Infinity" });
        } else if (1e-12..1e21).contains(&size) {
            _ = write!(out, "{self}");
        } else {
            _ = write!(out, "{self:e}");
        }
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or_else(|| self.is_nan().cmp(&other.is_nan()))
    }

    #[inline]
    fn hash_into<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns -0 into 0.
        state.write_u64(if self.is_nan() { u64::MAX } else { (self + 0.0).to_bits() });
    }
}
