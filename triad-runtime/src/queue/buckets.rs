//! A hierarchical radix wheel of unsorted entries.

use super::dial::Dial;
use super::{Entry, Keep};
use prefetch_index::prefetch_index;
use std::mem;

/// Entries in a chunk.
const CHUNK: usize = 128;

type Chunk<E> = Vec<Entry<E>>;

/// Each bucket is its full chunks followed by its tail. Emptied chunks are shared out again, so
/// memory follows the number of entries and not the number of buckets they have been through.
#[derive(Clone, Default)]
pub(super) struct Buckets<E> {
    pub dial: Dial,
    /// Grown on demand, as a tiny model needs none. A bucket in use has entries in its tail.
    tails: Vec<Chunk<E>>,
    full: Vec<Vec<Chunk<E>>>,
    spare: Vec<Chunk<E>>,
}

impl<E: Clone + Default> Buckets<E> {
    /// Files an entry that is due at or after the base.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry<E>) {
        let bucket = self.dial.bucket_of(entry.time);
        loop {
            match self.tails.get_mut(bucket) {
                Some(tail) if tail.len() != tail.capacity() => {
                    if tail.is_empty() {
                        self.dial.mark(bucket);
                    }
                    return tail.push(entry);
                }
                _ => self.make_room(bucket),
            }
        }
    }

    /// The event of the entry for `time` that has just been filed.
    pub fn latest(&mut self, time: u64) -> &mut E {
        let tail = &mut self.tails[self.dial.bucket_of(time)];
        &mut tail.last_mut().expect("a bucket in use has entries in its tail").event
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
            let level_start = self.dial.level_of(time);
            self.dial.base = time;
            while let Some(bucket) = self.dial.first().filter(|&first| first < level_start) {
                self.refile(bucket, None);
            }
        }
    }

    /// The number of entries in all buckets.
    pub fn total(&self) -> usize {
        self.dial.in_use().into_iter().map(|bucket| self.len(bucket)).sum()
    }

    /// Files all entries again, except those that `keep` refuses.
    pub fn retain(&mut self, keep: Keep<E>) {
        for bucket in self.dial.in_use() {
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
