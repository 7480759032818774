//! How large a value may grow. Past these sizes a model gets an error, not an aborted process.

use crate::{Error, Result};

const MAX_ITEMS: usize = 200_000_000;
const MAX_COLLECTION_BYTES: u64 = 4 << 30;
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 30;
const FIXED: &str = "this limit is fixed: check the size, or what keeps growing";

/// How many items of this size one collection may hold.
#[inline]
pub(crate) fn max_items(item_bytes: usize) -> usize {
    (MAX_COLLECTION_BYTES / item_bytes.max(1) as u64).min(MAX_ITEMS as u64) as usize
}

/// Refuses a collection that is too large. `kind` has its article: "a list".
#[inline]
pub(crate) fn check_items(kind: &str, count: u128, item_bytes: usize) -> Result {
    if count <= max_items(item_bytes) as u128 { Ok(()) } else { Err(too_many_items(kind, count)) }
}

#[cold]
fn too_many_items(kind: &str, count: u128) -> Error {
    let limit = if count > MAX_ITEMS as u128 { "200,000,000 items" } else { "4 GiB" };
    Error::new(format!("{kind} of {count} items is past the limit of {limit} in one collection"))
        .with_help(FIXED)
}

#[cold]
pub(crate) fn out_of_memory(kind: &str, count: usize) -> Error {
    Error::new(format!("there is not enough memory for {kind} of {count} items"))
        .with_help("make it smaller, or give the program more memory")
}

#[cold]
pub(crate) fn text_too_long() -> Error {
    Error::new("this string would be longer than the limit of 1 GiB").with_help(FIXED)
}
