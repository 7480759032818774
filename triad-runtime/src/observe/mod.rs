//! Looking into a running model: `observe`, information procedures and simulation conditions.
//!
//! The compiler gives a *probe* to each part of a routine that something may look at, and reports
//! its assignments. A *tap* is one probe on one node, with the indices of one element.

mod cell;
mod direct;
mod gauge;
mod observers;
mod passing;
mod share;
mod sketch;
mod span;
mod statistic;
mod sums;
mod taps;
mod watch;

pub use cell::Cell;
pub use observers::{Measure, Observation};
pub(crate) use observers::{Observers, Reader};
pub use passing::{all_taps, is_marked, mark_taps, only_tap, select_taps, shape_taps};
pub(crate) use share::{Tallies, Taps};
pub use statistic::{Figures, Statistic, Window};
pub use taps::{Selector, Subject};
pub use watch::{Audience, Condition, Tap, Watch};
#[cfg(feature = "experiments")]
pub(crate) use {
    statistic::no_statistic,
    sums::{Moments, Sums},
};
