//! The source of a node's random numbers.

use std::convert::Infallible;

use rand::{SeedableRng, TryRng};
use rand_xoshiro::Xoroshiro128PlusPlus;
use xxhash_rust::xxh3::xxh3_128;

/// A Xoroshiro128++ generator, which gives the same numbers on every platform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream(Xoroshiro128PlusPlus);

impl Stream {
    /// The stream of the node called `name`. It depends on nothing but the arguments.
    pub fn new(seed: u64, replication: u64, name: &str) -> Self {
        // Hashing the name first gives the key a fixed size, so it needs no allocation.
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&replication.to_le_bytes());
        key[16..].copy_from_slice(&xxh3_128(name.as_bytes()).to_le_bytes());
        Self(Xoroshiro128PlusPlus::from_seed(xxh3_128(&key).to_le_bytes()))
    }
}

impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(feature = "mpi")]
impl crate::parallel::Pack for Stream {
    fn pack(&self, bytes: &mut Vec<u8>) {
        self.0.state().pack(bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        Self(Xoroshiro128PlusPlus::from_seed(crate::parallel::Pack::unpack(bytes)))
    }
}
