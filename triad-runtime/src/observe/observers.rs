//! The `observe` statements of a run.

use super::direct::Directs;
use super::gauge::{Gauge, MAX_WINDOWS, Surroundings};
use super::statistic::Statistic;
use super::taps::{Site, Subject, TapTable};
use crate::text::to_str;
use crate::{AtLine, Clock, Error, Line, NoType, Placement, Result, Text, World};
use std::any::Any;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// What an `observe` measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Each assignment made in an event.
    Assignments,
    /// The value, weighted by how long it was held.
    OverTime,
    /// The final value.
    AtEnd,
    /// The runs of an event.
    Occurrences,
}

/// An `observe` statement, which travels with its graph until that runs.
#[derive(Clone, Debug)]
pub struct Observation {
    pub(super) name: Text,
    pub(super) subject: Subject,
    pub(super) measure: Measure,
    pub(super) every: Option<f64>,
    quantiles: bool,
    pub(super) line: Line,
}

impl Observation {
    /// With no series and no quantiles.
    pub fn new(name: Text, subject: Subject, measure: Measure, line: Line) -> Self {
        Self { name, subject, measure, every: None, quantiles: false, line }
    }

    /// `every window`.
    #[must_use]
    pub fn every(self, window: f64) -> Self {
        Self { every: Some(window), ..self }
    }

    /// `with quantiles`.
    #[must_use]
    pub fn with_quantiles(self) -> Self {
        Self { quantiles: true, ..self }
    }

    /// In the form that a graph keeps.
    pub fn shared(self) -> Arc<dyn Any + Send + Sync> {
        Arc::new(self)
    }

    pub(super) fn has_quantiles(&self) -> bool {
        self.quantiles && self.measure != Measure::Occurrences
    }

    fn check_window(&self, clock: Clock) -> Result {
        let (width, tick) = (self.every.unwrap_or(f64::INFINITY), clock.time(1));
        if width >= tick {
            return Ok(());
        }
        let (width, tick) = (to_str(&width), to_str(&tick));
        Err(Error::new(format!("`every` needs a time of at least one tick ({tick}), not {width}")))
    }
}

/// Reads a probe of an instance, with the keys of an element.
pub(crate) type Reader<'r> = &'r dyn Fn(u32, Placement, &[NoType]) -> Result<f64>;

#[derive(Clone, Copy)]
pub(super) struct Feed {
    pub gauge: u32,
    measure: Measure,
    /// Whether a value goes straight into the gauge's sums, and nowhere else.
    pub is_plain: bool,
    /// For a value observed over time: what it is, and the tick since which.
    pub held: (f64, u64),
}

#[derive(Clone, Default)]
pub(crate) struct Observers {
    pub(super) gauges: Vec<Gauge>,
    pub(super) table: TapTable<Feed>,
    pub(super) directs: Directs,
    /// The first tick at which a gauge has to catch up.
    pub(super) due: u64,
    /// How many more windows the run may have.
    pub(super) room: usize,
}

impl Observers {
    /// Taps what the graph observes. Until then, in `initial`, assignments are not observations.
    /// Only the `own` nodes are tapped.
    pub fn start(world: &World, own: Range<u32>, read: Reader) -> Result<Self> {
        let start = world
            .clock
            .ticks(world.options.warmup)
            .ok_or_else(|| Error::usage("the warm-up must be 0 or more"))?;
        let (mut gauges, mut taps) = (Vec::<Gauge>::new(), Vec::new());
        let mut by_name = HashMap::new();
        for (prefix, request, nodes) in world.network.observations() {
            let Some(written) = request.downcast_ref::<Observation>() else { continue };
            let observation =
                Observation { name: Text::from(prefix) + written.name.as_str(), ..written.clone() };
            let (line, measure) = (observation.line, observation.measure);
            observation.check_window(world.clock).line(line.0)?;
            let gauge = *by_name.entry(observation.name.clone()).or_insert(gauges.len());
            match gauges.get(gauge).map(|first| &first.observation) {
                None => gauges.push(Gauge::new(observation, start)),
                Some(it)
                    if (it.measure, it.every, it.quantiles)
                        == (measure, written.every, written.quantiles) => {}
                Some(first) => {
                    let error =
                        Error::new(format!("two different statistics are named `{}`", first.name));
                    return Err(error
                        .with_help("give this one a name of its own with `as`")
                        .on_line(line));
                }
            }
            let is_plain =
                measure != Measure::OverTime && written.every.is_none() && !written.quantiles;
            let [from, to] = [own.start, own.end].map(|end| nodes.partition_point(|&it| it < end));
            for site in written.subject.sites(world, &nodes[from..to]).line(line.0)? {
                let held = (gauges[gauge].value(&site, world, read)?.unwrap_or(0.0), 0);
                taps.push((site, Feed { gauge: gauge as u32, measure, is_plain, held }));
            }
        }
        let table = Self::connect(&mut gauges, taps);
        Ok(Self { gauges, directs: Directs::new(&table.taps), table, due: 0, room: MAX_WINDOWS })
    }

    /// Tells each gauge of its taps, and gives those that assignments feed.
    pub(super) fn connect(gauges: &mut [Gauge], taps: Vec<(Site, Feed)>) -> TapTable<Feed> {
        // Observing a thing twice under one name counts it once.
        let mut taps = TapTable::new(taps).taps;
        for same in taps.chunk_by_mut(|a, b| a.0 == b.0) {
            same.sort_by_key(|tap| tap.1.gauge);
        }
        taps.dedup_by(|a, b| a.0 == b.0 && a.1.gauge == b.1.gauge);
        for (site, feed) in taps.extract_if(.., |tap| tap.1.measure == Measure::AtEnd) {
            gauges[feed.gauge as usize].finals.push(site);
        }
        let table = TapTable::new(taps);
        for (position, (_, feed)) in (0..).zip(&table.taps) {
            if feed.measure == Measure::OverTime {
                gauges[feed.gauge as usize].holders.push(position);
            }
        }
        table
    }

    #[inline(always)]
    pub fn record(&mut self, probe: u32, node: u32, now: u64, value: f64) {
        match self.directs.sums(probe, node) {
            Some(sums) => sums.add(value),
            None => self.table.on(probe, node).for_each(|position| self.feed(position, now, value)),
        }
    }

    #[inline]
    pub fn record_elements(
        &mut self,
        probe: u32,
        node: u32,
        now: u64,
        assigned: &[NoType],
        measure: impl Fn(&[NoType]) -> Result<f64>,
    ) {
        for position in self.table.touched(probe, node, assigned) {
            let (site, feed) = &self.table.taps[position];
            match measure(&site.keys) {
                Ok(value) => self.feed(position, now, value),
                Err(_) if feed.measure == Measure::OverTime => self.feed(position, now, 0.0),
                Err(_) => {}
            }
        }
    }

    #[inline(never)]
    fn feed(&mut self, position: usize, now: u64, value: f64) {
        let feed = &mut self.table.taps[position].1;
        let gauge = &mut self.gauges[feed.gauge as usize];
        if feed.is_plain {
            gauge.whole.sums.add(value);
        } else if feed.measure == Measure::OverTime {
            gauge.hold(std::mem::replace(&mut feed.held, (value, now)), now);
        } else {
            gauge.add(value, 1);
        }
    }

    /// Follows a node's held values after a procedure has assigned them, which is no observation.
    pub fn reread(&mut self, node: u32, now: u64, read: &dyn Fn(u32, &[NoType]) -> Result<f64>) {
        for probe in 0..self.table.probe_count() {
            for position in self.table.on(probe, node) {
                let (site, feed) = &self.table.taps[position];
                if feed.measure == Measure::OverTime {
                    self.feed(position, now, read(probe, &site.keys).unwrap_or(0.0));
                }
            }
        }
    }

    /// The first tick at which [`catch_up`](Self::catch_up) must come before an event.
    pub fn due(&self) -> u64 {
        self.due
    }

    /// Ends the warm-up and the windows that the clock has passed.
    pub fn catch_up(&mut self, world: &World, read: Reader) -> Result {
        self.directs.drain_into(&mut self.gauges);
        let around = Surroundings { world, read, taps: &self.table.taps };
        self.due = u64::MAX;
        for gauge in &mut self.gauges {
            gauge.catch_up(world.now, &mut self.room, around)?;
            self.due = self.due.min(gauge.due(world.clock));
        }
        Ok(())
    }

    /// The figures as they would be if the run ended now.
    pub fn statistics(&self, world: &World, read: Reader) -> Result<Vec<Statistic>> {
        let (mut gauges, mut room) = (self.gauges.clone(), self.room);
        self.directs.clone().drain_into(&mut gauges);
        let around = Surroundings { world, read, taps: &self.table.taps };
        let finish = |mut it: Gauge| it.conclude(&mut room, around).map(|()| it.statistic(world));
        gauges.into_iter().map(finish).collect()
    }
}

impl Feed {
    /// Stands for a value that is read at the end.
    pub fn at_end(gauge: u32) -> Self {
        Self { gauge, measure: Measure::AtEnd, is_plain: false, held: (0.0, 0) }
    }
}

crate::packed!(Feed: gauge, measure, is_plain, held);
