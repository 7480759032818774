//! The `observe` statements of a run.

use super::statistic::{Statistic, Sums};
use super::taps::{Site, Subject, TapTable};
use crate::{AtLine, Error, Line, NoType, Placement, Result, Text, World};
use std::any::Any;
use std::collections::HashMap;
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
    name: Text,
    subject: Subject,
    measure: Measure,
    every: Option<f64>,
    quantiles: bool,
    line: Line,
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
}

/// Reads a probe of an instance, with the keys of an element.
type Reader<'r> = &'r dyn Fn(u32, Placement, &[NoType]) -> Result<f64>;

#[derive(Clone)]
struct Gauge {
    observation: Observation,
    sums: Sums,
    taps: usize,
}

#[derive(Clone, Copy)]
struct Feed {
    gauge: u32,
    measure: Measure,
    /// For a value observed over time: what it is, and the tick since which.
    held: (f64, u64),
}

#[derive(Clone, Default)]
pub(crate) struct Observers {
    gauges: Vec<Gauge>,
    table: TapTable<Feed>,
}

impl Observers {
    /// Taps what the graph observes. Until then, in `initial`, assignments are not observations.
    pub fn start(world: &World, read: Reader) -> Result<Self> {
        let (mut gauges, mut taps) = (Vec::<Gauge>::new(), Vec::new());
        let mut by_name = HashMap::new();
        for (prefix, request, nodes) in world.network.observations() {
            let Some(written) = request.downcast_ref::<Observation>() else { continue };
            let observation =
                Observation { name: Text::from(prefix) + written.name.as_str(), ..written.clone() };
            let (line, measure) = (observation.line, observation.measure);
            let gauge = *by_name.entry(observation.name.clone()).or_insert(gauges.len());
            match gauges.get(gauge).map(|first| &first.observation) {
                None => gauges.push(Gauge { observation, sums: Sums::default(), taps: 0 }),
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
            for site in written.subject.sites(world, nodes).line(line.0)? {
                let value = gauges[gauge].value(&site, world, read)?.unwrap_or(0.0);
                taps.push((site, Feed { gauge: gauge as u32, measure, held: (value, 0) }));
            }
        }
        // Observing a thing twice under one name counts it once.
        let mut taps = TapTable::new(taps).taps;
        for same in taps.chunk_by_mut(|a, b| a.0 == b.0) {
            same.sort_by_key(|tap| tap.1.gauge);
        }
        taps.dedup_by(|a, b| a.0 == b.0 && a.1.gauge == b.1.gauge);
        taps.iter().for_each(|(_, feed)| gauges[feed.gauge as usize].taps += 1);
        Ok(Self { gauges, table: TapTable::new(taps) })
    }

    #[inline(always)]
    pub fn record(&mut self, probe: u32, node: u32, now: u64, value: f64) {
        for position in self.table.on(probe, node) {
            self.feed(position, now, value);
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

    #[inline(always)]
    fn feed(&mut self, position: usize, now: u64, value: f64) {
        let feed = &mut self.table.taps[position].1;
        let sums = &mut self.gauges[feed.gauge as usize].sums;
        if feed.measure == Measure::OverTime {
            hold(sums, std::mem::replace(&mut feed.held, (value, now)), now);
        } else {
            sums.add(value, 1.0);
        }
    }

    /// The figures as they would be if the run ended now.
    pub fn statistics(&self, world: &World, read: Reader) -> Result<Vec<Statistic>> {
        let mut gauges = self.gauges.clone();
        for (site, feed) in &self.table.taps {
            let gauge = &mut gauges[feed.gauge as usize];
            match feed.measure {
                Measure::OverTime => hold(&mut gauge.sums, feed.held, world.now),
                Measure::AtEnd => gauge
                    .value(site, world, read)?
                    .into_iter()
                    .for_each(|value| gauge.sums.add(value, 1.0)),
                Measure::Assignments | Measure::Occurrences => {}
            }
        }
        Ok(gauges.iter().map(|gauge| gauge.statistic(world)).collect())
    }
}

#[inline(always)]
fn hold(sums: &mut Sums, (value, since): (f64, u64), now: u64) {
    if now > since {
        sums.add(value, (now - since) as f64);
    }
}

impl Gauge {
    /// `None` for an element that a list or map does not have at present.
    fn value(&self, site: &Site, world: &World, read: Reader) -> Result<Option<f64>> {
        match read(site.probe, world.placements[site.node as usize], &site.keys) {
            Err(_) if self.observation.subject.transient => Ok(None),
            value => value.map(Some).line(self.observation.line.0),
        }
    }

    fn statistic(&self, world: &World) -> Statistic {
        let count = self.sums.count as f64;
        let figures = match self.observation.measure {
            Measure::Occurrences => vec![
                ("count", Some(count)),
                ("rate", (world.now > 0).then(|| count / world.time())),
            ],
            Measure::OverTime => {
                let ticks = world.now as f64 * self.taps as f64;
                self.sums.figures(ticks, ticks).into()
            }
            Measure::Assignments | Measure::AtEnd => {
                let totals = [("count", Some(count)), ("sum", Some(self.sums.total()))];
                totals.into_iter().chain(self.sums.figures(count, count - 1.0)).collect()
            }
        };
        Statistic { name: self.observation.name.to_string(), figures }
    }
}
