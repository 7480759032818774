//! What is measured. A new workload is a row of [`WORKLOADS`].

/// Where a Triad model leaves its answer. The other programs print theirs.
#[derive(Clone, Copy)]
pub enum Answer {
    /// A statistic, and the figure of it.
    Observed(&'static str, &'static str),
    Events,
    Printed,
}

#[derive(Clone, Copy)]
pub struct Workload {
    /// The name of the `.tri` file, and the first argument of the other programs.
    pub model: &'static str,
    /// The model's `n`, and the second argument of the other programs.
    pub size: Option<u32>,
    pub until: f64,
    /// The end time under `--short`.
    pub short: f64,
    /// The end time for slow peers. Without one, no peer has the workload.
    pub brief: Option<f64>,
    pub unit: &'static str,
    pub events_per_unit: f64,
    pub answer: Answer,
    /// The answer's relative standard deviation, times the root of the number of units.
    pub noise: f64,
    /// Triad's goal, as a multiple of the baseline's speed.
    pub goal: f64,
    pub goal_mib: Option<f64>,
}

pub const WORKLOADS: &[Workload] = &[
    other("mm1", 20_000_000.0, 500_000.0, 21.0)
        .counts("customer", 4.0)
        .answers(Answer::Observed("Exit.stay", "sum"))
        .against_peers(2_000_000.0, 2.1),
    phold(64, 80_000.0, 500.0).against_peers(8000.0, 2.0),
    phold(16_384, 300.0, 3.0).against_peers(30.0, 5.0),
    phold(1_048_576, 5.0, 0.2).against_peers(1.0, 10.0).within_mib(256.0),
    // The last tick is at 7200. Simulators differ on whether an event at the very end still runs.
    other("star", 7201.0, 25.0, 0.0)
        .sized(10_000)
        .counts("tick", 2.0)
        .answers(Answer::Observed("Server.received", "max"))
        .against_peers(721.0, 5.0),
    other("chain", 10_000.0, 500.0, 7.2),
    other("timeouts", 500.0, 40.0, 1.6),
    other("scales", 150_000.0, 5000.0, 2.6),
    other("lockstep", 500.0, 10.0, 0.0),
    other("surge", 1200.0, 120.0, 3.3),
    other("gossip", 300.0, 10.0, 3.7),
    other("hub", 250.0, 5.0, 0.9),
    other("strings", 600.0, 30.0, 3.1),
    other("watched", 50_000.0, 2000.0, 1.5).answers(Answer::Printed),
];

/// A model at its own size that observes `answer`, and is to be twice as fast as the baseline.
const fn other(model: &'static str, until: f64, short: f64, noise: f64) -> Workload {
    Workload {
        model,
        size: None,
        until,
        short,
        brief: None,
        unit: "event",
        events_per_unit: 1.0,
        answer: Answer::Observed("answer", "mean"),
        noise,
        goal: 2.0,
        goal_mib: None,
    }
}

const fn phold(n: u32, until: f64, short: f64) -> Workload {
    other("phold", until, short, 1.0).sized(n).counts("hop", 1.0).answers(Answer::Events)
}

impl Workload {
    const fn sized(self, n: u32) -> Self {
        Self { size: Some(n), ..self }
    }

    const fn counts(self, unit: &'static str, events_per_unit: f64) -> Self {
        Self { unit, events_per_unit, ..self }
    }

    const fn answers(self, answer: Answer) -> Self {
        Self { answer, ..self }
    }

    const fn against_peers(self, brief: f64, goal: f64) -> Self {
        Self { brief: Some(brief), goal, ..self }
    }

    const fn within_mib(self, mib: f64) -> Self {
        Self { goal_mib: Some(mib), ..self }
    }

    pub fn shortened(self) -> Self {
        Self { until: self.short, brief: self.brief.map(|_| self.short), ..self }
    }

    pub fn has_peers(&self) -> bool {
        self.brief.is_some()
    }

    /// The model's name, with the size where the model comes in several.
    pub fn name(&self) -> String {
        let has_sizes = WORKLOADS.iter().filter(|it| it.model == self.model).count() > 1;
        match self.size {
            Some(n) if has_sizes => format!("{}-{n}", self.model),
            _ => self.model.to_owned(),
        }
    }

    /// How far two independent answers may be apart, as a fraction: five standard deviations of
    /// their difference, and a little for rounding.
    pub fn tolerance(&self, units: f64) -> f64 {
        5.0 * self.noise * (2.0 / units).sqrt() + 1e-9
    }
}

#[test]
fn every_model_is_a_workload() {
    for entry in std::fs::read_dir(crate::setup::bench()).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if let Some(model) = file.strip_suffix(".tri") {
            assert!(WORKLOADS.iter().any(|it| it.model == model), "{file} has no row");
        }
    }
}
