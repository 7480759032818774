//! Reports and diagrams, as functions from data to text.

mod markup;
mod number;
mod report;

pub use report::report;
