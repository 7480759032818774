//! Where one worker's share of a run ends.

use super::{Pending, Program};
use crate::queue::Entry;

/// The nodes that other workers run, and the messages on their way to them.
#[derive(Clone, Default)]
pub(super) struct Border<P: Program> {
    /// Empty in a sequential run.
    pub foreign: Vec<bool>,
    /// Whether every node counts as foreign, so that the table need not be read.
    pub posts_all: bool,
    pub outbox: Vec<Entry<Pending<P>>>,
    /// The outbox is sorted into these, by worker.
    pub bags: Vec<Vec<Entry<Pending<P>>>>,
}

impl<P: Program> Border<P> {
    #[inline(always)]
    pub fn is_foreign(&self, node: u32) -> bool {
        self.foreign.get(node as usize).is_some_and(|foreign| self.posts_all || *foreign)
    }

    /// Takes a message that needs time to reach a foreign node.
    #[inline(always)]
    pub fn post(&mut self, entry: Entry<Pending<P>>) {
        self.outbox.push(entry);
    }
}
