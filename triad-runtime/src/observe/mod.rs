//! Looking into a running model: `observe`, information procedures and simulation conditions.
//!
//! The compiler gives a *probe* to each part of a routine that something may look at, and reports
//! its assignments. A *tap* is one probe on one node, with the indices of one element.

mod observers;
mod statistic;
mod taps;
mod watch;

pub(crate) use observers::Observers;
pub use observers::{Measure, Observation};
pub use statistic::Statistic;
pub use taps::{Selector, Subject};
pub use watch::{Cell, Condition, Tap, Watch, all_taps, only_tap, select_taps, shape_taps};
