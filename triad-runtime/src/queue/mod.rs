//! The pending events of a run, handed out in the order that the language defines.
//!
//! Entries leave by time, then node, then `min(origin, LOCAL)`, then order of pushing.
//! [`Reference`] states that order plainly; [`Wheel`] gives the same one faster.
//!
//! # The parts of a wheel
//!
//! | Part | Holds |
//! |---|---|
//! | `open` | the entries up to the time `open_end`, sorted with the next one last |
//! | `held` | the newest entry of a small queue, not yet inserted into `open` |
//! | `buckets` | every later entry, unsorted, filed by the leading digits of its time |
//! | `instants` | instant entries that would have to go deep into `open` |
//!
//! # Invariants
//!
//! - Entries in `buckets` are due after `open_end`, and all others at or before it.
//! - Nothing in `held` or `instants` is due before `clear_until`, and nor is anything past the
//!   limit, so one comparison guards the fast paths.
//! - The held entry is inserted before any entry that could tie with it.
//! - The base of the buckets' dial is at most `open_end + 1`, so any later time can be filed. An entry's
//!   bucket follows from its time and the dial alone, and lower buckets hold earlier times.
//! - Entries carry no sequence number. Instead every move and sort is stable: a bucket keeps
//!   equal entries in the order of pushing, and `open` in the reverse of it.
//! - Of two equal entries in `open` and `instants`, the one in `open` was pushed first.
//! - `next` never moves the base past the limit, so a look at far entries is not undone by the
//!   pushes that follow. The base can move back all the same, so the wheel needs no clock.
//! - The adaptive sizes change the speed only, never the order.

mod buckets;
mod dial;
mod instants;
mod reference;
mod sort;
#[cfg(test)]
mod tests;
mod tuning;
mod wheel;

pub use reference::Reference;
pub use wheel::Wheel;

/// The least `origin` of an entry that is not a delayed message.
pub const LOCAL: u32 = 1 << 31;

/// A pending event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry<E> {
    /// When it is due, in ticks.
    pub time: u64,
    /// The node that runs it.
    pub node: u32,
    /// Below [`LOCAL`], the sender of a delayed message. From there up, the low bits are the
    /// caller's and do not affect the order.
    pub origin: u32,
    /// What to run.
    pub event: E,
}

impl<E> Entry<E> {
    /// The order among entries of one time.
    #[inline(always)]
    fn rank(&self) -> u64 {
        u64::from(self.node) << 32 | u64::from(self.origin.min(LOCAL))
    }

    /// Whether its key is less, found with the least work when it is not.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        self.time <= other.time
            && (self.time < other.time || self.node <= other.node && self.rank() < other.rank())
    }

    /// The whole order, but for the order of pushing.
    #[inline(always)]
    fn key(&self) -> u128 {
        u128::from(self.time) << 64 | u128::from(self.rank())
    }
}

impl<E: Clone + Default> Entry<E> {
    /// Moves the entry out of a slot that is not read again. Cloning an enum would branch.
    #[inline(always)]
    fn take(&mut self) -> Self {
        Self { event: std::mem::take(&mut self.event), ..*self }
    }
}

/// A queue of pending events.
///
/// "Now" is the caller's clock. It is never after the earliest entry, and it goes back
/// only after `pop` has found the queue empty.
pub trait Queue<E>: Default + Clone {
    /// Whether a run on this queue may take shortcuts in sending.
    const SHORTCUTS: bool = true;

    /// Adds an entry that is due strictly after now.
    fn push(&mut self, entry: Entry<E>);

    /// Adds an entry that is due now, with an `origin` of at least [`LOCAL`].
    fn push_instant(&mut self, entry: Entry<E>);

    /// Whether an instant entry for `node` would surely leave before all those that are here. The
    /// caller can then run it without queueing it. `time` is now.
    fn would_be_next(&self, time: u64, node: u32) -> bool;

    /// Sets the last tick at which [`next`](Self::next) finds an entry.
    fn set_limit(&mut self, limit: u64);

    /// Removes the next entry, if it is due at or before the limit.
    fn next(&mut self) -> Option<Entry<E>>;

    /// Both at once.
    #[inline(never)]
    fn pop(&mut self, limit: u64) -> Option<Entry<E>> {
        self.set_limit(limit);
        self.next()
    }

    /// A time before which nothing is due, or `u64::MAX` if nothing is pending. After `pop` has
    /// found nothing, it is past that limit.
    fn earliest(&mut self) -> u64;

    /// A cheap guess at the node that runs `ahead` entries after the next, for prefetching.
    fn upcoming_node(&self, ahead: usize) -> Option<u32>;

    /// Drops the entries that `keep` refuses. It sees each entry once, in no stated order.
    fn retain(&mut self, keep: impl FnMut(&Entry<E>) -> bool);
}

/// The test of a sweep, behind `dyn` so that sweeping is compiled once for a model.
type Keep<'a, E> = &'a mut dyn FnMut(&Entry<E>) -> bool;

/// An entry's key, or for none a key above all others.
#[inline(always)]
fn key_or_max<E>(entry: Option<&Entry<E>>) -> u128 {
    entry.map_or(u128::MAX, Entry::key)
}
