//! Values as bytes, between processes of one program. Without the feature `mpi` it is all empty.
//!
//! The common serialisers need a procedural macro on each type, or refuse NaN.

/// A value that can go to another process.
#[cfg(not(feature = "mpi"))]
pub trait Pack {}

#[cfg(not(feature = "mpi"))]
impl<T> Pack for T {}

/// Implements [`Pack`](crate::parallel::Pack) from a type's fields.
#[cfg(not(feature = "mpi"))]
#[macro_export]
macro_rules! packed {
    ($($declaration:tt)*) => {};
}

#[cfg(feature = "mpi")]
mod bytes;
#[cfg(feature = "mpi")]
pub use bytes::Pack;
