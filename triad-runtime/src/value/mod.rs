//! The values that a model's variables and messages hold.

mod array;
mod builder;
pub(crate) mod cursor;
pub(crate) mod limits;
mod list;
mod map;
mod no_type;
mod opaque;
mod ordered_table;
mod record;
mod scalar;
mod sequence;
mod set;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};

pub use array::Array;
pub(crate) use builder::shown;
pub use builder::{Piece, TextBuilder, TextSink};
pub use list::List;
pub use map::Map;
pub use no_type::NoType;
pub use record::{constant, or_else};
pub(crate) use sequence::bad_index;
pub use set::Set;

/// Anything that a Triad variable can hold. `Default` is the value that it starts with.
pub trait Value: Clone + Default + PartialEq + Debug + Send + Sync + 'static {
    /// Appends the value as `print` shows it.
    fn write_text(&self, out: &mut impl TextSink);

    /// The order of `Sort`, and the equality of set elements and map keys. It is total: 0 equals
    /// -0, and NaN comes last and equals itself.
    fn compare(&self, other: &Self) -> Ordering;

    /// Hashes alike any two values that [`compare`](Self::compare) as equal.
    fn hash_into<H: Hasher>(&self, state: &mut H);

    /// Roughly the memory that a copy allocates, so that an array of large items can be refused
    /// before it is filled.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Makes a value usable as the key of a Rust hash table.
#[derive(Clone, Debug)]
pub struct Key<T>(pub T);

impl<T: Value> PartialEq for Key<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.compare(&other.0).is_eq()
    }
}

impl<T: Value> Eq for Key<T> {}

impl<T: Value> Hash for Key<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash_into(state);
    }
}

impl Value for () {
    #[inline]
    fn write_text(&self, _: &mut impl TextSink) {}

    #[inline]
    fn compare(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }

    #[inline]
    fn hash_into<H: Hasher>(&self, _: &mut H) {}
}

impl<A: Value, B: Value> Value for (A, B) {
    fn write_text(&self, out: &mut impl TextSink) {
        self.0.write_text(out);
        out.push_str(", ");
        self.1.write_text(out);
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.0.compare(&other.0).then_with(|| self.1.compare(&other.1))
    }

    #[inline]
    fn hash_into<H: Hasher>(&self, state: &mut H) {
        self.0.hash_into(state);
        self.1.hash_into(state);
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes() + self.1.heap_bytes()
    }
}
