//! Runs the code in the manual's page on Rust.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
