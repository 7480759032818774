//! Models and designs as Rust types.

use crate::graph::Graph;
use crate::{ErrorKind, NoType, Options, Program, Result, Run, Settings, Setup, Simulation, World};

/// A model or a design with values for its parameters: something that can be run to its end.
pub trait Scenario: Clone + Send + Sync {
    /// The routines that it can place. [`SimulationOf`] names the type of a run without it.
    type Program: Program;

    /// Its name in the source.
    const NAME: &'static str;

    /// Its parameters by name. One that is not a scalar is given as text.
    fn parameters(&self) -> Vec<(&'static str, NoType)>;

    /// A design's body, or the `simulate` of a model.
    #[doc(hidden)]
    fn body(self, ctx: &mut World) -> Result;

    /// Runs it to its end as its own program would: with the end time and the conditions of its
    /// `simulate`, if it has one.
    ///
    /// ```
    /// use triad_runtime::{Options, Output, Scenario};
    ///
    /// triad_macros::triad! {
    ///     routine Bell initial schedule Ring in 2 endi event Ring; print "ding" ende endrout
    ///     model Tower def Tower := node Top; routine(Top) := Bell enddef
    ///     simulate Tower until 10
    /// }
    ///
    /// let outcome = Tower.run(&Options { output: Output::Capture, ..Options::default() })?;
    /// assert_eq!(outcome.output, "2\tTop\tding\n");
    /// assert_eq!(outcome.run.unwrap().end_time, 10.0);
    /// # Ok::<(), triad_runtime::Error>(())
    /// ```
    fn run(&self, options: &Options) -> Result<Outcome> {
        let body = |ctx: &mut World| match self.clone().body(ctx) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            outcome => outcome,
        };
        let mut world = in_builder::<Self::Program, _>(options, body)?.1;
        Ok(Outcome { run: world.last_run.take(), output: world.printer.buffer })
    }
}

/// What [`Scenario::run`] gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The last `simulate`. Only a design can have none.
    pub run: Option<Run>,
    /// What was printed, under [`Output::Capture`](crate::Output).
    pub output: String,
}

/// The type of a run of the model `M`, for a field or a signature.
pub type SimulationOf<M> = Simulation<<M as Scenario>::Program>;

/// A model or a structure with values for its parameters.
pub trait Model: Scenario {
    /// The model's body.
    #[doc(hidden)]
    fn build(self, ctx: &mut World) -> Result<Graph>;

    /// Builds the graph and runs the `initial` sections. The caller decides how far to run, so the
    /// end time and the conditions of a `simulate` do not apply.
    fn start(&self, seed: u64) -> Result<Simulation<Self::Program>> {
        self.start_with(&Options { seed, ..Options::default() })
    }

    /// The same with other options, of which `until` is not used.
    fn start_with(&self, options: &Options) -> Result<Simulation<Self::Program>> {
        let started = in_builder::<Self::Program, _>(options, |ctx| {
            let graph = self.clone().build(ctx)?;
            Setup::new(&graph, ctx)?.start(ctx)
        });
        Ok(started?.0)
    }

    /// The body of a model that has no `simulate` of its own.
    #[doc(hidden)]
    fn simulate(self, ctx: &mut World) -> Result {
        let graph = self.build(ctx)?;
        Setup::<Self::Program>::new(&graph, ctx)?
            .simulate_entry(Default::default(), None, ctx)
            .map(drop)
    }
}

/// What a generated program runs.
pub trait Entry: Scenario {
    /// What `--set` can name.
    const PARAMETERS: &'static [Parameter];

    /// Takes each parameter from `settings`, or else from the source.
    fn from_settings(settings: &Settings, ctx: &mut World) -> Result<Self>;

    /// [`from_settings`](Self::from_settings), with errors placed in the source.
    fn configured(settings: &Settings, options: &Options) -> Result<Self> {
        Ok(in_builder::<Self::Program, _>(options, |ctx| Self::from_settings(settings, ctx))?.0)
    }
}

/// A parameter as `--help` lists it.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its type, in Triad's words.
    pub ty: &'static str,
    /// Its value unless it is set, as written in the source.
    pub default: Option<&'static str>,
}

/// Runs code that stands outside any run, and writes out what it prints even if it fails.
fn in_builder<P: Program, T>(
    options: &Options,
    code: impl FnOnce(&mut World) -> Result<T>,
) -> Result<(T, World)> {
    let mut world = World::for_building(P::CLOCK, options)?;
    let result = code(&mut world);
    let flushed = world.printer.flush();
    result
        .and_then(|value| flushed.map(|()| (value, world)))
        .map_err(|error| error.in_files(P::FILES))
}
