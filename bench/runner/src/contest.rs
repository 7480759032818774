//! One workload's contest: runs each program in turn, checks its answer and keeps its best time.

use crate::process::{Failure, Limits};
use crate::program::{Rival, Run, Triad};
use crate::workloads::Workload;
use anyhow::Result;

/// An end time at which next to nothing has happened, so that the run is all start-up.
const START_UP: f64 = 0.001;

/// A peer sits out later rounds if a round takes it longer than this...
pub const LONG_SECONDS: f64 = 5.0;
/// ...and the fastest peer is this many times as fast.
pub const FAR_BEHIND: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Score {
    /// For each unit of work, in the best round.
    pub ns: f64,
    pub mib: f64,
    pub rounds: u32,
    /// Whether it was worked out from a shorter run.
    pub is_scaled: bool,
    /// How far the answer is from Triad's, as a fraction of the tolerance.
    pub deviation: f64,
    /// What a round costs.
    seconds: f64,
}

impl Score {
    fn new(run: Run, units: f64) -> Self {
        let Run { seconds, mib, .. } = run;
        Self {
            ns: seconds * 1e9 / units,
            mib,
            rounds: 1,
            is_scaled: false,
            deviation: 0.0,
            seconds,
        }
    }

    fn best(self, earlier: Option<Self>) -> Self {
        earlier.map_or(self, |earlier| Self {
            ns: self.ns.min(earlier.ns),
            mib: self.mib.max(earlier.mib),
            rounds: earlier.rounds + 1,
            ..self
        })
    }
}

pub struct Entry<'a> {
    pub rival: &'a Rival,
    pub score: Result<Score, Failure>,
}

pub struct Contest<'a> {
    pub workload: Workload,
    pub triad: Score,
    /// The baseline, then the peers.
    pub entries: Vec<Entry<'a>>,
}

/// Who takes part, and within what limits.
pub struct Field {
    pub triad: Triad,
    /// The baseline, then the peers.
    pub rivals: Vec<Rival>,
    pub limits: Limits,
}

impl Field {
    /// Runs a round, and gives the best of it and the rounds before.
    pub fn round(&self, workload: Workload, earlier: Option<&Contest>) -> Result<Contest<'_>> {
        let reference = self.triad.run(&workload, workload.until, &self.limits)?;
        let triad = Score::new(reference.0, reference.1).best(earlier.map(|it| it.triad));
        let count = if workload.has_peers() { self.rivals.len() } else { 1 };
        let mut entries = Vec::new();
        for (index, rival) in self.rivals[..count].iter().enumerate() {
            let score = match earlier.map(|contest| (contest, contest.entries[index].score)) {
                Some((_, Err(failure))) => Err(failure),
                Some((contest, Ok(score))) if index > 0 && contest.is_hopeless(score) => Ok(score),
                before => self
                    .score(rival, &workload, reference)?
                    .map(|score| score.best(before.and_then(|it| it.1.ok()))),
            };
            entries.push(Entry { rival, score });
        }
        Ok(Contest { workload, triad, entries })
    }

    fn score(
        &self,
        rival: &Rival,
        workload: &Workload,
        (whole, all_units): (Run, f64),
    ) -> Result<Result<Score, Failure>> {
        let is_slow = rival.slow_from.is_some_and(|size| workload.size.unwrap_or(0) >= size);
        let until = workload.brief.filter(|_| is_slow).unwrap_or(workload.until);
        let run = match rival.run(workload, until, &self.limits)? {
            Ok(run) => run,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut score = Score::new(run, all_units);
        let (mut expected, mut units) = (whole, all_units);
        if until < workload.until {
            (expected, units) = self.triad.run(workload, until, &self.limits)?;
            let start_up = match rival.run(workload, START_UP, &self.limits)? {
                Ok(run) => run.seconds,
                Err(failure) => return Ok(Err(failure)),
            };
            let seconds = scale(run.seconds, start_up, all_units / units);
            score = Score { ns: seconds * 1e9 / all_units, is_scaled: true, ..score };
        }
        let tolerance = workload.tolerance(units);
        score.deviation = (run.answer / expected.answer - 1.0).abs() / tolerance;
        if score.deviation <= 1.0 {
            return Ok(Ok(score));
        }
        eprintln!(
            "{} until {until}: {} answers {} and Triad {}, which are over {:.3}% apart",
            workload.name(),
            rival.name,
            run.answer,
            expected.answer,
            tolerance * 100.0
        );
        Ok(Err(Failure::WrongAnswer))
    }
}

/// The time of a run with `factor` times the work, and the same start-up.
fn scale(seconds: f64, start_up: f64, factor: f64) -> f64 {
    seconds + (seconds - start_up).max(0.0) * (factor - 1.0)
}

impl Contest<'_> {
    pub fn baseline(&self) -> Result<Score, Failure> {
        self.entries[0].score
    }

    pub fn fastest_peer(&self) -> Option<(&'static str, Score)> {
        let peers = self.entries[1..].iter();
        let scores = peers.filter_map(|entry| Some((entry.rival.name, entry.score.ok()?)));
        scores.min_by(|a, b| a.1.ns.total_cmp(&b.1.ns))
    }

    fn is_hopeless(&self, peer: Score) -> bool {
        peer.seconds > LONG_SECONDS
            && self.fastest_peer().is_some_and(|(_, fastest)| peer.ns > FAR_BEHIND * fastest.ns)
    }

    /// A peer may be missing or too slow, but nobody may be wrong.
    pub fn is_sound(&self) -> bool {
        let is_wrong =
            |it: &Entry| matches!(it.score, Err(Failure::WrongAnswer | Failure::Crashed));
        self.baseline().is_ok() && !self.entries.iter().any(is_wrong)
    }
}

#[test]
fn start_up_counts_once() {
    assert_eq!(scale(3.0, 1.0, 5.0), 11.0);
    assert_eq!(scale(1.0, 1.5, 5.0), 1.0);
}
