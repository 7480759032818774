//! From a graph to a simulation that is ready for its first event.

use super::trace::Tracer;
use super::{Context, Placement, Program, Simulation, Stop, Turn, World};
use crate::graph::{Graph, Names};
use crate::network::Network;
use crate::observe::Observers;
use crate::parallel::{Splitting, Spread};
use crate::{Array, AtLine, Cell, Condition, Error, ErrorKind, Line, Result, Subject, Tap, Watch};

/// A simulation with its instances placed, whose objects a condition can still tap.
pub struct Setup<P: Program> {
    pub(super) simulation: Simulation<P>,
}

impl<P: Program> Setup<P> {
    /// Places fresh instances on the nodes of `graph`.
    pub fn new(graph: &Graph, builder: &World) -> Result<Self> {
        if let Some(structure) = &builder.options.structure {
            structure.get_or_init(|| graph.clone());
            return Err(
                Error::new("only the structure was wanted").with_kind(ErrorKind::Interrupted)
            );
        }
        let mut world = World::new(P::CLOCK, &builder.options, graph)?;
        let mut program = P::default();
        let network = &world.network;
        let place = |node| place(&mut program, network, node);
        world.placements = match builder.options.workers.has_ranks() {
            // Each process will place its own nodes.
            true => vec![Placement::NONE; network.node_count() as usize],
            false => (0..network.node_count()).map(place).collect(),
        };
        if P::INTERLOCK {
            world.closed = vec![false; network.port_count()];
        }
        if P::RANDOM {
            world.seed_streams();
        }
        if let Some(trace) = &builder.options.trace {
            world.tracer = Some(Tracer::new(trace, &world, builder.simulates)?);
        }
        if !P::INTERLOCK && !P::WATCHED_POLES {
            world.find_sole_links();
        }
        world.simulates = builder.simulates;
        Ok(Self { simulation: Simulation::new(program, Context::new(world)) })
    }

    /// A tap for each selected variable or event of each node. `start` is the type's start value.
    pub fn tap(
        &mut self,
        nodes: Names,
        subject: &Subject,
        start: Cell,
        line: Line,
    ) -> Result<Array<Tap>> {
        let Context { world, watch, .. } = &mut self.simulation.ctx;
        watch.tap(world, &nodes, subject, &start, line).line(line.0)
    }

    /// A tap for each of these poles of each node.
    pub fn tap_poles(&mut self, nodes: Names, poles: Names) -> Result<Array<Tap>> {
        let Context { world, watch, .. } = &mut self.simulation.ctx;
        watch.tap_poles(&world.network, &nodes, &poles)
    }

    /// Runs the `initial` sections, for a caller that goes on by itself.
    pub(crate) fn start(mut self, builder: &mut World) -> Result<Simulation<P>> {
        self.simulation.ctx.swap_shared(builder);
        self.simulation.guarded(Self::begin)?;
        Ok(self.simulation)
    }

    /// A `simulate` of a design, which `--until` can only shorten.
    pub fn simulate(
        self,
        condition: P::Condition,
        until: Option<f64>,
        design: &mut World,
    ) -> Result<P::Condition> {
        let cap = design.options.until;
        self.run(
            condition,
            if cap.is_some() && until.is_none_or(|until| Some(until) > cap) { cap } else { until },
            design,
        )
    }

    /// A top-level `simulate`, whose end time `--until` replaces.
    pub fn simulate_entry(
        mut self,
        condition: P::Condition,
        until: Option<f64>,
        builder: &mut World,
    ) -> Result<P::Condition> {
        let until = builder.options.until.or(until);
        self.simulation.ctx.horizon = until;
        self.run(condition, until, builder)
    }

    fn run(
        self,
        condition: P::Condition,
        until: Option<f64>,
        design: &mut World,
    ) -> Result<P::Condition> {
        let mut simulation = self.simulation;
        simulation.ctx.condition = condition;
        simulation.ctx.swap_shared(design);
        let run = match const { &P::SPLITTING } {
            Splitting::Possible(run) => run(&mut simulation, until),
            Splitting::Never(reason) => {
                simulation.ctx.note_spread(Spread::sequential(reason));
                simulation.guarded(Self::begin).and_then(|()| simulation.finish(until))
            }
        };
        simulation.ctx.swap_shared(design);
        let stop = design.last_run.insert(run?).stop;
        (design.now, design.simulates) = (simulation.ctx.now, design.simulates + 1);
        if stop == Stop::Interrupted {
            return Err(Error::new("the run was interrupted").with_kind(ErrorKind::Interrupted));
        }
        Ok(simulation.ctx.condition)
    }

    pub(super) fn begin(simulation: &mut Simulation<P>) -> Result {
        Self::on_each_node(simulation, P::prepare)?;
        if P::Condition::EXISTS {
            let Simulation { program, ctx: Context { world, watch, condition, .. }, .. } =
                simulation;
            watch.arrange();
            // An array that gets its size in `initial` has no elements to read yet.
            let _ = Self::refresh(watch, program, world);
            condition.start(watch, world)?;
            simulation.write_back()?;
        }
        Self::on_each_node(simulation, P::initial)?;
        let Simulation { program, ctx: Context { world, watch, .. }, .. } = simulation;
        Self::refresh(watch, program, world)?;
        world.observers = Observers::start(world, 0..u32::MAX, &|probe, at, keys| {
            program.measure(probe, at, keys)
        })?;
        Ok(())
    }

    fn refresh(watch: &mut Watch, program: &P, world: &World) -> Result {
        watch.refresh(|probe, node, keys| {
            program.inspect(probe, world.placements[node as usize], keys)
        })
    }

    fn on_each_node(
        simulation: &mut Simulation<P>,
        section: impl Fn(&mut P, Placement, &mut Turn<'_, P>) -> Result,
    ) -> Result {
        let count = simulation.ctx.placements.len() as u32;
        for node in 0..count {
            simulation.ctx.node = node;
            let at = simulation.ctx.placements[node as usize];
            let mut turn = Turn::new(&mut simulation.ctx);
            section(&mut simulation.program, at, &mut turn).during("initial")?;
            turn.queue_handed();
            if P::Condition::EXISTS {
                simulation.write_back()?;
            }
        }
        simulation.ctx.node = count;
        Ok(())
    }
}

/// Adds a fresh instance of a node's routine to `program`.
pub(super) fn place<P: Program>(program: &mut P, network: &Network, node: u32) -> Placement {
    network.instance(node).map_or(Placement::NONE, |instance| {
        Placement::new(instance.routine(), program.place(instance.routine().kind, instance.state()))
    })
}
