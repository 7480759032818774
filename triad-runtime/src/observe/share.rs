//! The statistics of a split run. Each worker taps its own nodes, and the leader adds up their
//! tallies, which are exact.

use super::gauge::{Surroundings, Tally};
use super::observers::{Feed, Observers, Reader};
use super::taps::Site;
use crate::{Clock, Result, Statistic, World};
use std::mem::take;

/// The taps of nodes that move.
#[derive(Default)]
pub(crate) struct Taps(Vec<(Site, Feed)>);
crate::packed!(Taps: 0);

impl Taps {
    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }
}

/// What one gauge hands over.
struct Part {
    /// With their ends.
    windows: Vec<(Tally, u64)>,
    /// When the workers part: that of the whole run, and the open window.
    open: Vec<Tally>,
}
crate::packed!(Part: windows, open);

/// By gauge. Workers that are level hand over the same windows.
pub(crate) struct Tallies(Vec<Part>);
crate::packed!(Tallies: 0);

impl Tallies {
    pub fn merge(&mut self, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            own.windows.iter_mut().zip(other.windows).for_each(|(a, b)| a.0.merge(&b.0));
            own.open.iter_mut().zip(other.open).for_each(|(a, b)| a.merge(&b));
        }
    }
}

impl Observers {
    /// The same gauges at the same time, with nothing in them.
    pub fn without_taps(&self) -> Self {
        let (gauges, directs) = (self.gauges.clone(), self.directs.clone());
        let mut blank = Self { gauges, directs, due: self.due, room: self.room, ..Self::default() };
        blank.take_tallies(true);
        for gauge in &mut blank.gauges {
            (gauge.series, gauge.holders, gauge.finals) = Default::default();
        }
        blank
    }

    /// Says whether other workers have nodes too.
    pub fn share(&mut self, is_shared: bool) {
        self.gauges.iter_mut().for_each(|gauge| gauge.partial = is_shared.then(Vec::new));
    }

    /// Takes all the taps, in a list for each owner.
    pub fn take_taps(&mut self, owners: &[u16], workers: usize) -> Vec<Taps> {
        let mut taps = take(&mut self.table).taps;
        for (number, gauge) in (0..).zip(&mut self.gauges) {
            gauge.holders.clear();
            taps.extend(
                take(&mut gauge.finals).into_iter().map(|site| (site, Feed::at_end(number))),
            );
        }
        let mut lists: Vec<_> = (0..workers).map(|_| Taps::default()).collect();
        taps.into_iter()
            .for_each(|tap| lists[usize::from(owners[tap.0.node as usize])].0.push(tap));
        lists
    }

    pub fn put_taps(&mut self, taps: Taps) {
        self.table = Self::connect(&mut self.gauges, taps.0);
    }

    /// Hands over the closed windows if there are any, or `all` that has been counted.
    pub fn take_tallies(&mut self, all: bool) -> Option<Tallies> {
        if all {
            self.directs.drain_into(&mut self.gauges);
        } else if self.gauges.iter().flat_map(|gauge| &gauge.partial).all(Vec::is_empty) {
            return None;
        }
        let parts = self.gauges.iter_mut().map(|gauge| {
            let open = [&mut gauge.whole].into_iter().chain(&mut gauge.window).filter(|_| all);
            let windows = gauge.partial.as_mut().map(take).unwrap_or_default();
            Part { windows, open: open.map(Tally::take).collect() }
        });
        Some(Tallies(parts.collect()))
    }

    /// Takes the sum of all the workers' tallies.
    pub fn absorb(&mut self, tallies: Tallies, clock: Clock) {
        for (gauge, Part { windows, open }) in self.gauges.iter_mut().zip(tallies.0) {
            windows.iter().for_each(|(tally, end)| gauge.add_window(tally, *end, clock));
            let own = [&mut gauge.whole].into_iter().chain(&mut gauge.window);
            own.zip(open).for_each(|(own, all)| own.merge(&all));
        }
    }

    /// Counts all that is left of a run that ends now.
    pub fn conclude(&mut self, world: &World, read: Reader) -> Result {
        self.directs.drain_into(&mut self.gauges);
        let around = Surroundings { world, read, taps: &self.table.taps };
        self.gauges.iter_mut().try_for_each(|gauge| gauge.conclude(&mut self.room, around))
    }

    /// The figures, once all the workers have concluded and their tallies are here.
    pub fn concluded(self, world: &World) -> Vec<Statistic> {
        self.gauges.into_iter().map(|gauge| gauge.statistic(world)).collect()
    }
}
