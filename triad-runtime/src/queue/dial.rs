//! Which bucket stands for which times, and which buckets are in use.
//!
//! A time is read as a string of 8-bit digits, of which the lowest may be shorter. Its level is
//! the highest digit in which it differs from the base, and that digit picks the bucket.

const DIGIT_BITS: u32 = 8;
const PER_LEVEL: usize = 1 << DIGIT_BITS;
const BUCKETS: usize = PER_LEVEL * (u64::BITS / DIGIT_BITS + 1) as usize;

#[derive(Clone)]
pub(super) struct Dial {
    pub base: u64,
    /// How many bits the lowest digit lacks.
    skew: u32,
    /// For each bit, the first bucket and the lowest bit of its digit.
    digits: [(u16, u8); 64],
    occupied: [u64; BUCKETS / 64],
    /// A bit for each word of `occupied` that is not zero.
    occupied_words: u64,
}

impl Default for Dial {
    fn default() -> Self {
        let occupied = [0; BUCKETS / 64];
        let mut dial = Self { base: 0, skew: 0, digits: [(0, 0); 64], occupied, occupied_words: 0 };
        dial.align(0);
        dial
    }
}

impl Dial {
    /// Makes a digit begin at `bit`. Entries must then be filed again.
    pub fn align(&mut self, bit: u32) {
        self.skew = bit.wrapping_neg() % DIGIT_BITS;
        for bit in 0..u64::BITS {
            let first = ((bit + self.skew) / DIGIT_BITS) as usize * PER_LEVEL;
            self.digits[bit as usize] = (first as u16, self.shift(first) as u8);
        }
    }

    /// Whether a digit begins at `bit`.
    pub fn is_aligned(&self, bit: u32) -> bool {
        (bit + self.skew).is_multiple_of(DIGIT_BITS)
    }

    #[inline(always)]
    fn shift(&self, bucket: usize) -> u32 {
        ((bucket / PER_LEVEL) as u32 * DIGIT_BITS).saturating_sub(self.skew)
    }

    #[inline(always)]
    fn digit_of(&self, time: u64) -> (usize, u8) {
        let (first, shift) = self.digits[((time ^ self.base) | 1).ilog2() as usize];
        (first.into(), shift)
    }

    /// The first bucket of the level of `time`.
    pub fn level_of(&self, time: u64) -> usize {
        self.digit_of(time).0
    }

    #[inline(always)]
    pub fn bucket_of(&self, time: u64) -> usize {
        let (first, shift) = self.digit_of(time);
        first + (time >> shift) as usize % PER_LEVEL
    }

    /// The first and last time that a bucket stands for.
    #[inline(always)]
    pub fn span(&self, bucket: usize) -> (u64, u64) {
        let shift = self.shift(bucket);
        let digits = (self.base >> shift) & !(PER_LEVEL as u64 - 1) | (bucket % PER_LEVEL) as u64;
        (digits << shift, digits << shift | ((1 << shift) - 1))
    }

    /// The earliest bucket in use.
    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let word = self.occupied_words.trailing_zeros() as usize;
        Some(word * 64 + self.occupied.get(word)?.trailing_zeros() as usize)
    }

    /// The buckets that are in use at this moment.
    pub fn in_use(&self) -> Vec<usize> {
        let mut unseen = self.clone();
        std::iter::from_fn(|| unseen.first().inspect(|&bucket| unseen.unmark(bucket))).collect()
    }

    #[inline(always)]
    pub fn mark(&mut self, bucket: usize) {
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.occupied_words |= 1 << (bucket / 64);
    }

    #[inline(always)]
    pub fn unmark(&mut self, bucket: usize) {
        let word = &mut self.occupied[bucket / 64];
        *word &= !(1 << (bucket % 64));
        self.occupied_words &= !(u64::from(*word == 0) << (bucket / 64));
    }
}
