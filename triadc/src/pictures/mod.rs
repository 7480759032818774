//! Reports and diagrams, as functions from data to text.

mod graph;
mod markup;
mod number;
mod report;

pub use graph::{Diagram, MAX_LINKS, MAX_NODES, Structure};
pub use report::report;
