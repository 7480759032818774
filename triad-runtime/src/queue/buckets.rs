//! A hierarchical radix wheel of unsorted entries.
//!
//! A time is a string of 8-bit digits. Its level is the highest digit in which it differs from
//! the base, and that digit's value picks one of the level's buckets.

use super::{Entry, Keep};
use prefetch_index::prefetch_index;
use std::mem;

const DIGIT_BITS: u32 = 8;
const PER_LEVEL: usize = 1 << DIGIT_BITS;
const BUCKETS: usize = PER_LEVEL * (u64::BITS / DIGIT_BITS) as usize;
/// Entries in a chunk.
const CHUNK: usize = 64;

/// Which bucket holds which times, and which buckets are in use.
#[derive(Clone, Default)]
pub(super) struct Dial {
    base: u64,
    occupied: [u64; BUCKETS / 64],
    /// A bit for each word of `occupied` that is not zero.
    occupied_words: u64,
}

impl Dial {
    #[inline(always)]
    fn bucket_of(&self, time: u64) -> usize {
        let level = ((time ^ self.base) | 1).ilog2() / DIGIT_BITS;
        level as usize * PER_LEVEL + (time >> (level * DIGIT_BITS)) as usize % PER_LEVEL
    }

    /// The first and last time that a bucket stands for.
    #[inline(always)]
    pub fn span(&self, bucket: usize) -> (u64, u64) {
        let shift = (bucket / PER_LEVEL) as u32 * DIGIT_BITS;
        let digits = (self.base >> shift) & !(PER_LEVEL as u64 - 1) | (bucket % PER_LEVEL) as u64;
        (digits << shift, digits << shift | ((1 << shift) - 1))
    }

    /// The earliest bucket in use.
    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let word = self.occupied_words.trailing_zeros() as usize;
        Some(word * 64 + self.occupied.get(word)?.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn mark(&mut self, bucket: usize) {
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.occupied_words |= 1 << (bucket / 64);
    }

    #[inline(always)]
    fn unmark(&mut self, bucket: usize) {
        let word = &mut self.occupied[bucket / 64];
        *word &= !(1 << (bucket % 64));
        self.occupied_words &= !(u64::from(*word == 0) << (bucket / 64));
    }
}

type Chunk<E> = Vec<Entry<E>>;

/// Each bucket is its full chunks followed by its tail. Emptied chunks are shared out again, so
/// memory follows the number of entries and not the number of buckets they have been through.
#[derive(Clone, Default)]
pub(super) struct Buckets<E> {
    pub dial: Dial,
    /// Empty until the first push: a tiny model never needs buckets.
    tails: Vec<Chunk<E>>,
    full: Vec<Vec<Chunk<E>>>,
    spare: Vec<Chunk<E>>,
}

impl<E: Clone + Default> Buckets<E> {
    /// Files an entry that is due at or after the base.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<E>) {
        let bucket = self.dial.bucket_of(entry.time);
        self.dial.mark(bucket);
        loop {
            match self.tails.get_mut(bucket) {
                Some(tail) if tail.len() != tail.capacity() => return tail.push(entry),
                _ => self.make_room(bucket),
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self, bucket: usize) {
        while self.tails.len() <= bucket {
            self.tails.push(Vec::new());
            self.full.push(Vec::new());
        }
        let tail = &mut self.tails[bucket];
        if tail.len() < CHUNK && !tail.is_empty() {
            // Cloning leaves a chunk no spare capacity.
            return tail.reserve_exact(CHUNK - tail.len());
        }
        let fresh = self.spare.pop().unwrap_or_else(|| Vec::with_capacity(CHUNK));
        let filled = mem::replace(tail, fresh);
        if !filled.is_empty() {
            self.full[bucket].push(filled);
        }
    }

    /// The number of entries in a bucket that is in use.
    #[inline(always)]
    pub fn len(&self, bucket: usize) -> usize {
        self.full[bucket].len() * CHUNK + self.tails[bucket].len()
    }

    /// Whether a bucket that is in use holds a single time, and which.
    pub fn only_time(&self, bucket: usize) -> Option<u64> {
        let tail = &self.tails[bucket];
        let time = tail[0].time;
        let agrees =
            |chunk: &Chunk<E>| chunk.iter().fold(0, |bits, entry| bits | entry.time ^ time) == 0;
        (agrees(tail) && self.full[bucket].iter().all(agrees)).then_some(time)
    }

    /// Empties a bucket onto the end of `target`.
    #[inline(always)]
    pub fn move_out(&mut self, bucket: usize, target: &mut Vec<Entry<E>>) {
        self.dial.unmark(bucket);
        if !self.full[bucket].is_empty() {
            for mut chunk in self.full[bucket].drain(..) {
                target.append(&mut chunk);
                self.spare.push(chunk);
            }
        }
        target.append(&mut self.tails[bucket]);
    }

    /// Spreads the first bucket over lower levels, by moving the base to its first time.
    pub fn spread(&mut self, bucket: usize) {
        self.dial.base = self.dial.span(bucket).0;
        self.refile(bucket, None);
    }

    /// Lets `time` be filed, by moving the base back if it is later.
    pub fn rewind(&mut self, time: u64) {
        if time < self.dial.base {
            // The levels below the highest digit that changes all fall into one bucket.
            let level_start = self.dial.bucket_of(time) / PER_LEVEL * PER_LEVEL;
            self.dial.base = time;
            while let Some(bucket) = self.dial.first().filter(|&first| first < level_start) {
                self.refile(bucket, None);
            }
        }
    }

    pub fn retain(&mut self, keep: Keep<E>) {
        let mut unswept = self.dial.clone();
        while let Some(bucket) = unswept.first() {
            unswept.unmark(bucket);
            self.refile(bucket, Some(keep));
        }
    }

    /// Empties a bucket and files its entries again, chunk by chunk.
    #[inline(never)]
    fn refile(&mut self, bucket: usize, mut keep: Option<Keep<E>>) {
        self.dial.unmark(bucket);
        let mut chunks = mem::take(&mut self.full[bucket]);
        chunks.push(mem::take(&mut self.tails[bucket]));
        for index in 0..chunks.len() {
            let mut chunk = mem::take(&mut chunks[index]);
            if let Some(keep) = &mut keep {
                chunk.retain(keep);
            }
            let coming = chunks.get(index + 2).map_or(&[][..], Vec::as_slice);
            for (position, entry) in chunk.iter_mut().enumerate() {
                prefetch_index(coming, position);
                self.push(entry.take());
            }
            chunk.clear();
            self.spare.push(chunk);
        }
    }
}
