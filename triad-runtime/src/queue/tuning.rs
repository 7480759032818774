//! The sizes that a wheel adapts to its load. None of them affects the order.

use super::dial::Dial;

/// The bounds of `Tuning::batch_limit`.
const MIN_BATCH: usize = 16;
const MAX_BATCH: usize = 8192;
/// The moves that each opened entry earns for deep insertions.
const CREDIT: usize = 16;
/// The fewest entries opened between two reviews.
const REVIEW_PERIOD: usize = 2048;

#[derive(Clone)]
pub(super) struct Tuning {
    /// A larger bucket is spread instead of opened, unless it holds a single time.
    pub batch_limit: usize,
    /// What `batch_limit` grows back to.
    ceiling: usize,
    /// Neighbouring buckets are opened together until they make this many entries.
    pub enough: usize,
    /// How many entries deep insertions may still move before the open range is cut short.
    credit: usize,
    /// Entries to open before the next review.
    until_review: usize,
    /// The entries sampled since the last review, and the sum of log2 of their spacing in ticks.
    sampled: u64,
    spacing: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            batch_limit: MAX_BATCH,
            ceiling: MAX_BATCH,
            enough: 16,
            credit: 0,
            until_review: REVIEW_PERIOD,
            sampled: 0,
            spacing: 0,
        }
    }
}

impl Tuning {
    /// Notes a batch whose times span `ticks`, and tells whether a review is due.
    #[inline]
    pub fn opened(&mut self, size: usize, ticks: u64) -> bool {
        self.credit = size.min(MAX_BATCH) * CREDIT;
        self.batch_limit = (self.batch_limit + size.div_ceil(64)).min(self.ceiling);
        if ticks > 0 {
            self.sampled += size as u64;
            self.spacing += size as u64 * u64::from((ticks / size as u64 + 1).ilog2());
        }
        self.until_review = self.until_review.saturating_sub(size);
        self.until_review == 0
    }

    /// Whether a deep insertion may move this many entries, which are then paid for.
    #[inline]
    pub fn affords(&mut self, moves: usize) -> bool {
        self.credit.checked_sub(moves).map(|left| self.credit = left).is_some()
    }

    /// Notes that entries were opened too early, and had to go back.
    pub fn returned(&mut self, size: usize) {
        if size > MIN_BATCH {
            self.batch_limit = (self.batch_limit.min(size) / 2).max(MIN_BATCH);
        }
    }

    /// Fits the width of buckets to the load, and tells whether entries must be filed again.
    /// Reviews are far enough apart to pay for that.
    pub fn review(&mut self, pending: usize, dial: &mut Dial) -> bool {
        // Small batches repeat the cost of opening, and large ones catch more pushes. With many
        // entries it matters most that one level reaches well past the usual delay.
        let mut size = (2 * pending.isqrt()).max(pending / 48).max(8);
        let is_held_back = self.batch_limit < self.ceiling / 2;
        self.ceiling = (4 * size).min(pending / 2).clamp(MIN_BATCH, MAX_BATCH);
        if is_held_back {
            size = size.min(self.batch_limit / 2);
        } else {
            self.batch_limit = self.ceiling;
        }
        self.enough = (size * 2 / 3).min(32);
        self.until_review = REVIEW_PERIOD + 16 * pending;
        let (sampled, spacing) =
            (std::mem::take(&mut self.sampled), std::mem::take(&mut self.spacing));
        if sampled == 0 {
            return false;
        }
        // The half makes up for rounding each sample down.
        let bits = spacing as f64 / sampled as f64 + 0.5 + libm::log2(size as f64);
        let fits = dial.is_aligned((bits - 0.25).round() as u32)
            || dial.is_aligned((bits + 0.25).round() as u32);
        if !fits {
            dial.align(bits.round() as u32);
        }
        !fits
    }
}
