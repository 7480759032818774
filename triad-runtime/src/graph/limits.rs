//! How large a graph may be.

use crate::{Error, Result};

/// The most there may be of one kind of thing.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    most: u32,
    of: &'static str,
}

pub(crate) const NAMES: Limit = Limit { most: 50_000_000, of: "nodes or poles" };
pub(crate) const NODES: Limit = Limit { most: 50_000_000, of: "nodes" };
pub(crate) const POLES: Limit = Limit { most: 200_000_000, of: "poles" };
pub(crate) const ARCS: Limit = Limit { most: 200_000_000, of: "arcs (an edge is two)" };
/// Each level of a hierarchy copies the names of those inside it, so this bounds its depth.
pub(crate) const INNER_NAME: Limit = Limit { most: 10_000, of: "bytes in an inner node's name" };

impl Limit {
    /// Gives `count` back if it is allowed.
    #[inline]
    pub(crate) fn check(self, count: u64) -> Result<usize> {
        if count > u64::from(self.most) { Err(self.exceeded(count)) } else { Ok(count as usize) }
    }

    #[cold]
    fn exceeded(self, count: u64) -> Error {
        // Counts saturate, so the largest one is only a lower bound.
        let at_least = if count == u64::MAX { "at least " } else { "" };
        let Self { most, of } = self;
        Error::new(format!("this needs {at_least}{count} {of}, but the limit is {most}"))
            .with_help("this limit is fixed: check the sizes, or model a smaller system")
    }
}
