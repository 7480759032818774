//! `notype`: a scalar whose type is known only at run time.

use std::cmp::Ordering;
use std::hash::Hasher;

use super::{TextSink, Value, shown};
use crate::{Error, Result, Text, math};

/// Any scalar, or `nil`. An integer and a real of the same value are equal.
#[derive(Clone, Debug, Default)]
pub enum NoType {
    /// No value.
    #[default]
    Nil,
    /// A `boolean`.
    Boolean(bool),
    /// An `integer`.
    Integer(i64),
    /// A `real`.
    Real(f64),
    /// A `char`.
    Char(char),
    /// A `string`.
    Text(Text),
    /// A `bit` string.
    Bit(u64),
}

impl NoType {
    /// The cast `(integer)`. A real is cut towards zero, and 64 bits are two's complement.
    #[inline]
    pub fn to_integer(&self) -> Result<i64> {
        // Conditions read watched integers this way, so those skip the choice among all types.
        if let Self::Integer(value) = *self { Ok(value) } else { self.whole_number("integer") }
    }

    /// The cast `(real)`.
    #[inline]
    pub fn to_real(&self) -> Result<f64> {
        match *self {
            Self::Real(value) => Ok(value),
            _ => Ok(self.whole_number("real")? as f64),
        }
    }

    /// The cast `(char)`. A number is taken as a code point.
    #[inline]
    pub fn to_char(&self) -> Result<char> {
        math::to_char(self.whole_number("char")?)
    }

    /// The cast `(bit)`.
    #[inline]
    pub fn to_bit(&self) -> Result<u64> {
        Ok(self.whole_number("bit")? as u64)
    }

    /// The cast `(boolean)`, which only a boolean passes.
    #[inline]
    pub fn to_boolean(&self) -> Result<bool> {
        match *self {
            Self::Boolean(value) => Ok(value),
            _ => Err(self.bad_cast("boolean")),
        }
    }

    /// The cast `(string)`, which only a string passes.
    #[inline]
    pub fn to_text(&self) -> Result<Text> {
        match self {
            Self::Text(value) => Ok(value.clone()),
            _ => Err(self.bad_cast("string").with_help("ToStr gives the text of any value")),
        }
    }

    #[inline(never)]
    fn whole_number(&self, target: &str) -> Result<i64> {
        match *self {
            Self::Integer(value) => Ok(value),
            Self::Real(value) => math::truncate(value),
            Self::Char(value) => Ok(value as i64),
            Self::Bit(value) => Ok(value as i64),
            _ => Err(self.bad_cast(target)),
        }
    }

    #[cold]
    fn bad_cast(&self, target: &str) -> Error {
        let value = shown(self);
        let held = match self {
            Self::Nil => value,
            Self::Boolean(_) => format!("the boolean {value}"),
            Self::Integer(_) => format!("the integer {value}"),
            Self::Real(_) => format!("the real {value}"),
            Self::Char(_) => format!("the char '{value}'"),
            Self::Text(_) => format!("the string \"{value}\""),
            Self::Bit(_) => format!("the bits #{value}#"),
        };
        Error::new(format!("a notype value that holds {held} cannot be cast to {target}"))
    }

    /// Orders values that cannot be compared by content.
    fn rank(&self) -> u8 {
        match self {
            Self::Nil => 0,
            Self::Boolean(_) => 1,
            Self::Integer(_) | Self::Real(_) => 2,
            Self::Char(_) => 3,
            Self::Text(_) => 4,
            Self::Bit(_) => 5,
        }
    }
}

/// Exact even where the integer has no equal among the reals, which keeps equality transitive.
fn compare_mixed(integer: i64, real: f64) -> Ordering {
    (integer as f64).compare(&real).then_with(|| i128::from(integer).cmp(&(real as i128)))
}

impl Value for NoType {
    fn write_text(&self, out: &mut impl TextSink) {
        match self {
            Self::Nil => out.push_str("nil"),
            Self::Boolean(value) => value.write_text(out),
            Self::Integer(value) => value.write_text(out),
            Self::Real(value) => value.write_text(out),
            Self::Char(value) => value.write_text(out),
            Self::Text(value) => value.write_text(out),
            Self::Bit(value) => value.write_text(out),
        }
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Integer(a), Self::Real(b)) => compare_mixed(*a, *b),
            (Self::Real(a), Self::Integer(b)) => compare_mixed(*b, *a).reverse(),
            (Self::Real(a), Self::Real(b)) => a.compare(b),
            (Self::Char(a), Self::Char(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bit(a), Self::Bit(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn hash_into<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Nil => state.write_u8(0),
            Self::Boolean(value) => value.hash_into(state),
            Self::Integer(value) => value.hash_into(state),
            Self::Real(value) if compare_mixed(*value as i64, *value).is_eq() => {
                (*value as i64).hash_into(state);
            }
            Self::Real(value) => value.hash_into(state),
            Self::Char(value) => value.hash_into(state),
            Self::Text(value) => value.hash_into(state),
            Self::Bit(value) => value.hash_into(state),
        }
    }
}

/// The model's `=`, under which NaN equals nothing.
impl PartialEq for NoType {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq() && !matches!(self, Self::Real(value) if value.is_nan())
    }
}

macro_rules! from_scalars {
    ($($variant:ident($scalar:ty)),*) => {$(
        impl From<$scalar> for NoType {
            #[inline]
            fn from(value: $scalar) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
from_scalars!(Boolean(bool), Integer(i64), Real(f64), Char(char), Text(Text), Text(&str), Bit(u64));
