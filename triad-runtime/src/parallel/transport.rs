//! All that the protocol needs of threads or processes.

use super::Pack;
use crate::Result;
use std::any::Any;
use std::collections::VecDeque;

pub(super) trait Transport {
    /// This worker's number.
    fn rank(&self) -> usize;

    /// How many workers there are.
    fn size(&self) -> usize;

    /// Gives each worker its letter, and waits for one from each. Fails if a worker has gone.
    fn exchange(&mut self, letters: Vec<Letter>) -> Result<Vec<Letter>>;

    /// An empty letter for each worker.
    fn letters(&self) -> Vec<Letter> {
        (0..self.size()).map(|_| Letter::default()).collect()
    }
}

trait Item: Any + Send {
    #[cfg(feature = "mpi")]
    fn pack_onto(&self, bytes: &mut Vec<u8>);
}

impl<T: Pack + Any + Send> Item for T {
    #[cfg(feature = "mpi")]
    fn pack_onto(&self, bytes: &mut Vec<u8>) {
        self.pack(bytes);
    }
}

/// Values that are taken in the order in which they were put. Between threads they are not copied.
#[derive(Default)]
pub(crate) struct Letter {
    items: VecDeque<Box<dyn Item>>,
    /// What has come from another process, and how much of it has been taken.
    #[cfg(feature = "mpi")]
    packed: (Vec<u8>, usize),
}

impl Letter {
    pub fn put<T: Pack + Any + Send>(&mut self, item: T) {
        self.items.push_back(Box::new(item));
    }

    pub fn take<T: Pack + Any>(&mut self) -> T {
        #[cfg(feature = "mpi")]
        if let (bytes, taken) = &mut self.packed
            && self.items.is_empty()
        {
            let mut rest = &bytes[*taken..];
            let item = T::unpack(&mut rest);
            *taken = bytes.len() - rest.len();
            return item;
        }
        let item = self.items.pop_front().and_then(|item| (item as Box<dyn Any>).downcast().ok());
        *item.expect("all workers follow one protocol")
    }
}

#[cfg(feature = "mpi")]
impl Letter {
    pub(super) fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.items.into_iter().for_each(|item| (*item).pack_onto(&mut bytes));
        bytes
    }

    pub(super) fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { items: VecDeque::new(), packed: (bytes, 0) }
    }
}
