//! One statistic while it is gathered: its warm-up, its windows and its figures.

use super::observers::{Feed, Measure, Observation, Reader};
use super::sketch::Sketch;
use super::statistic::{Figures, Statistic, Window};
use super::sums::{Moments, Sums};
use super::taps::Site;
use crate::text::to_str;
use crate::{AtLine, Clock, Error, Result, World};

/// For all the statistics of a run together.
pub(super) const MAX_WINDOWS: usize = 1_000_000;

/// The observations of one stretch of time.
#[derive(Clone)]
pub(super) struct Tally {
    pub sums: Sums,
    sketch: Option<Box<Sketch>>,
    start: u64,
}

crate::packed!(Tally: sums, sketch, start);

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.sums.merge(&other.sums);
        if let Some((own, other)) = self.sketch.as_mut().zip(other.sketch.as_ref()) {
            own.merge(other);
        }
    }

    /// Leaves it empty, and gives what it held.
    pub fn take(&mut self) -> Self {
        let sketch = self.sketch.as_deref_mut().map(std::mem::take).map(Box::new);
        Self { sums: std::mem::take(&mut self.sums), sketch, start: self.start }
    }

    fn new(observation: &Observation, start: u64) -> Self {
        let sketch = observation.has_quantiles().then(Box::default);
        Self { sums: Sums::default(), sketch, start }
    }

    #[inline]
    fn add(&mut self, value: f64, weight: u64) {
        self.sums.add_weighted(value, weight);
        if let Some(sketch) = &mut self.sketch {
            sketch.add(value, weight);
        }
    }

    fn figures(&self, measure: Measure, clock: Clock, end: u64) -> Figures {
        let (sums, moments) = (&self.sums, self.sums.moments());
        let Moments { weight: count, total, mean, sample_sd, weighted_sd } = moments;
        let sd = if measure == Measure::OverTime { weighted_sd } else { sample_sd };
        let [min, max] = [f64::NEG_INFINITY, f64::INFINITY].map(|far| sums.within_range(far));
        let rate = if end > self.start { count / clock.time(end - self.start) } else { f64::NAN };
        let [p50, p90, p95, p99] = [50, 90, 95, 99].map(|percent| {
            self.sketch.as_ref().map_or(f64::NAN, |it| sums.within_range(it.percentile(percent)))
        });
        let values = [count, total, mean, sd, min, max, rate, p50, p90, p95, p99];
        Figures { measure, has_quantiles: self.sketch.is_some(), values }
    }
}

/// What a gauge needs to close a window.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'s> {
    pub world: &'s World,
    pub read: Reader<'s>,
    pub taps: &'s [(Site, Feed)],
}

#[derive(Clone)]
pub(super) struct Gauge {
    pub observation: Observation,
    pub whole: Tally,
    /// For `over time`: its positions among the taps.
    pub holders: Vec<u32>,
    /// For `at end`: what it reads.
    pub finals: Vec<Site>,
    /// With `every`: the open window, and those before it.
    pub window: Option<Tally>,
    pub series: Vec<Window>,
    closed: usize,
    /// On a worker of a split run: the closed windows and their ends, which lack the others' nodes.
    pub partial: Option<Vec<(Tally, u64)>>,
    /// Held values have been counted up to this tick.
    settled: u64,
    is_warm: bool,
}

impl Gauge {
    /// A gauge whose figures begin at tick `start`.
    pub fn new(observation: Observation, start: u64) -> Self {
        let whole = Tally::new(&observation, start);
        Self {
            window: observation.every.map(|_| whole.clone()),
            whole,
            observation,
            holders: Vec::new(),
            finals: Vec::new(),
            series: Vec::new(),
            closed: 0,
            partial: None,
            settled: start,
            is_warm: start == 0,
        }
    }

    #[inline]
    pub fn add(&mut self, value: f64, weight: u64) {
        self.whole.add(value, weight);
        if let Some(window) = &mut self.window {
            window.add(value, weight);
        }
    }

    /// Counts a value that was held from tick `since` to `now`.
    #[inline]
    pub fn hold(&mut self, (value, since): (f64, u64), now: u64) {
        let since = since.max(self.settled);
        if now > since {
            self.add(value, now - since);
        }
    }

    /// The last tick of the window with this number, counted from 1.
    fn window_end(&self, number: usize, clock: Clock) -> u64 {
        // Multiplying first keeps a width such as 1/3 from drifting.
        let length = self.observation.every.and_then(|width| clock.ticks(width * number as f64));
        self.whole.start.saturating_add(length.unwrap_or(u64::MAX))
    }

    /// The first tick at which [`catch_up`](Self::catch_up) has something to do.
    pub fn due(&self, clock: Clock) -> u64 {
        match self.is_warm {
            true => self.window_end(self.closed + 1, clock).saturating_add(1),
            false => self.whole.start,
        }
    }

    /// Ends the warm-up and the windows that lie before tick `now`. `room` is the windows left.
    pub fn catch_up(&mut self, now: u64, room: &mut usize, around: Surroundings) -> Result {
        let clock = around.world.clock;
        if !self.is_warm {
            self.whole = Tally::new(&self.observation, self.whole.start);
            self.window = self.window.as_ref().map(|_| self.whole.clone());
            self.is_warm = now >= self.whole.start;
        }
        if self.window_end(self.closed + *room + 1, clock) < now {
            return Err(self.too_many_windows(clock.time(now)));
        }
        while let end = self.window_end(self.closed + 1, clock)
            && end < now
        {
            self.close_window(end, around)?;
            *room -= 1;
        }
        Ok(())
    }

    fn too_many_windows(&self, time: f64) -> Error {
        let (name, time) = (&self.observation.name, to_str(&time));
        Error::new(format!("`{name}` takes the run past {MAX_WINDOWS} windows before time {time}"))
            .with_help("give `every` a longer time")
            .on_line(self.observation.line)
    }

    fn settle(&mut self, now: u64, around: Surroundings) {
        for holder in 0..self.holders.len() {
            self.hold(around.taps[self.holders[holder] as usize].1.held, now);
        }
        self.settled = self.settled.max(now);
    }

    fn with_finals(&self, mut tally: Tally, around: Surroundings) -> Result<Tally> {
        for site in &self.finals {
            if let Some(value) = self.value(site, around.world, around.read)? {
                tally.add(value, 1);
            }
        }
        Ok(tally)
    }

    fn close_window(&mut self, end: u64, around: Surroundings) -> Result {
        self.settle(end, around);
        if let Some(tally) = self.window.replace(Tally::new(&self.observation, end)) {
            let tally = self.with_finals(tally, around)?;
            self.closed += 1;
            match &mut self.partial {
                Some(partial) => partial.push((tally, end)),
                None => self.add_window(&tally, end, around.world.clock),
            }
        }
        Ok(())
    }

    pub fn add_window(&mut self, tally: &Tally, end: u64, clock: Clock) {
        let [start, time] = [tally.start, end].map(|tick| clock.time(tick));
        let figures = tally.figures(self.observation.measure, clock, end);
        self.series.push(Window { start, time, figures });
    }

    /// Counts all that is left of a run that ends now.
    pub fn conclude(&mut self, room: &mut usize, around: Surroundings) -> Result {
        let now = around.world.now;
        self.catch_up(now, room, around)?;
        self.settle(now, around);
        if self.is_warm && self.window.is_some() {
            self.close_window(now, around)?;
        }
        let whole = self.whole.take();
        self.whole = self.with_finals(whole, around)?;
        Ok(())
    }

    /// Once it is concluded.
    pub fn statistic(self, world: &World) -> Statistic {
        Statistic {
            name: self.observation.name.to_string(),
            figures: self.whole.figures(self.observation.measure, world.clock, world.now),
            series: self.window.map(|_| self.series),
        }
    }

    /// `None` for an element that a list or map does not have at present.
    pub fn value(&self, site: &Site, world: &World, read: Reader) -> Result<Option<f64>> {
        match read(site.probe, world.placements[site.node as usize], &site.keys) {
            Err(_) if self.observation.subject.transient => Ok(None),
            value => value.map(Some).line(self.observation.line.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::RngExt;

    #[test]
    fn any_division_of_the_observations_merges_to_the_same_figures() {
        let empty = Tally { sums: Sums::default(), sketch: Some(Box::default()), start: 0 };
        let figures = |tally: &Tally| {
            let percentiles =
                [1, 50, 90, 99].map(|it| tally.sketch.as_ref().unwrap().percentile(it));
            format!("{:?} {percentiles:?}", tally.sums.moments())
        };
        for seed in 0..60 {
            let rng = &mut crate::Stream::new(seed, 0, "");
            let (mut whole, mut parts) = (empty.clone(), vec![empty.clone(); 4]);
            let (powers, heaviest) = (rng.random_range(1..20), 1 << rng.random_range(0..60));
            for _ in 0..seed {
                let power = rng.random_range(-powers..powers);
                let value = libm::ldexp(rng.random_range(-999..999).into(), power);
                let weight = rng.random_range(1..=heaviest);
                whole.add(value, weight);
                parts[rng.random_range(0..4)].add(value, weight);
            }
            while parts.len() > 1 {
                let (part, others) = (parts.swap_remove(0), 0..parts.len());
                parts[rng.random_range(others)].merge(&part);
            }
            assert_eq!(figures(&parts[0]), figures(&whole), "seed {seed}");
        }
    }
}
