//! The part of a run, or of the code that builds a model, that is the same for every model.

use super::clock::Rounding;
use super::output::Printer;
use super::trace::Tracer;
use super::{Clock, Options, Passes, Placement, Run, Stop};
use crate::graph::Graph;
use crate::network::{Link, Network};
use crate::observe::Observers;
use crate::parallel::Journal;
use crate::queue::LOCAL;
use crate::{Array, Error, Line, NoType, Result, Statistic, Stream, Text, Value};
use std::sync::Arc;

/// The sender of a message from outside the model.
pub(super) const OUTSIDE: u32 = LOCAL - 1;

/// The time, the running node, the network and the random streams: what built-ins look at.
#[derive(Clone)]
pub struct World {
    pub(crate) now: u64,
    /// The number of nodes when no node is running. That has a random stream too.
    pub(crate) node: u32,
    /// Of the running event.
    pub(super) origin: u32,
    pub(crate) events: u64,
    /// The count of events at which the loop next looks up from its work.
    pub(super) attention: u64,
    /// The first tick at which something must be done before an event runs.
    pub(crate) alarm: u64,
    pub(super) has_ended: bool,
    pub(crate) dropped: u64,
    pub(crate) clock: Clock,
    pub(crate) rounding: Rounding,
    pub(crate) streams: Vec<Stream>,
    pub(crate) network: Arc<Network>,
    pub(crate) placements: Vec<Placement>,
    /// For each node that sends along exactly one link, that link and its delay.
    pub(super) sole_links: Vec<(Link, u64)>,
    /// By port, if any routine closes poles.
    pub(crate) closed: Vec<bool>,
    pub(crate) observers: Observers,
    pub(crate) tracer: Option<Tracer>,
    /// Takes the output and the trace while the run is split.
    pub(crate) journal: Option<Box<Journal>>,
    /// The end time, if reaching it ends all the work.
    pub(super) horizon: Option<f64>,
    pub(crate) options: Options,
    pub(crate) printer: Printer,
    #[cfg(feature = "recursion")]
    pub(super) depth: u32,
    #[cfg(feature = "tables")]
    pub(super) files: crate::Files,
    /// The latest `simulate` of a design.
    pub(crate) last_run: Option<Run>,
    /// How many it has made.
    pub(super) simulates: u64,
}

impl World {
    /// The world of a model's body or a design, which has no nodes.
    pub(crate) fn for_building(clock: Clock, options: &Options) -> Result<Self> {
        let mut world = Self::new(clock, options, &Graph::default())?;
        world.streams.push(Stream::new(options.seed, options.replication, ""));
        Ok(world)
    }

    pub(super) fn new(clock: Clock, options: &Options, graph: &Graph) -> Result<Self> {
        let mut rounding = Rounding::default();
        let network =
            Network::new(graph, &mut |delay| rounding.delay(clock, 0, delay, true, Line(0)))?;
        Ok(Self {
            now: 0,
            node: network.node_count(),
            origin: 0,
            events: 0,
            attention: 0,
            alarm: 0,
            has_ended: false,
            dropped: 0,
            clock,
            rounding,
            streams: Vec::new(),
            network: Arc::new(network),
            placements: Vec::new(),
            sole_links: Vec::new(),
            closed: Vec::new(),
            observers: Observers::default(),
            tracer: None,
            journal: None,
            horizon: None,
            options: options.clone(),
            printer: Printer {
                is_eager: options.trace.as_ref().is_some_and(|trace| trace.is_in_step),
                ..Printer::new(options.output.clone())
            },
            #[cfg(feature = "recursion")]
            depth: 0,
            #[cfg(feature = "tables")]
            files: crate::Files::avoiding(&options.destinations),
            last_run: None,
            simulates: 0,
        })
    }

    /// Exchanges what a design lends to each of its runs.
    pub(super) fn swap_shared(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.printer, &mut other.printer);
        #[cfg(feature = "tables")]
        std::mem::swap(&mut self.files, &mut other.files);
    }

    pub(super) fn seed_streams(&mut self) {
        let Options { seed, replication, .. } = self.options;
        let names = (0..self.network.node_count()).map(|node| self.network.name(node).as_str());
        // No node's name holds a space outside its indices.
        self.streams = names
            .chain(["the condition"])
            .map(|name| Stream::new(seed, replication, name))
            .collect();
    }

    pub(super) fn find_sole_links(&mut self) {
        let network = &self.network;
        let sole = (0..network.node_count()).map(|node| {
            let links = network.leaving(node);
            match network.links()[links.clone()] {
                [link] if link.port != Link::LOST => (link, network.delay(links.start)),
                _ => (Link { to: super::context::NOBODY, port: 0 }, 0),
            }
        });
        self.sole_links = if network.links().is_empty() { Vec::new() } else { sole.collect() };
    }

    fn running_name(&self) -> Option<&str> {
        (self.node < self.network.node_count()).then(|| self.network.name(self.node).as_str())
    }

    /// Adds the node and the time to an error.
    #[cold]
    pub(super) fn locate(&self, error: Error) -> Error {
        error.at(self.running_name(), self.time())
    }

    /// Runs a procedure or a condition, which is on no node.
    #[inline(always)]
    pub(crate) fn off_node<T>(&mut self, code: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let node = std::mem::replace(&mut self.node, self.placements.len() as u32);
        let result = code(self)?;
        self.node = node;
        Ok(result)
    }

    /// `SystemTime`.
    #[inline(always)]
    pub fn time(&self) -> f64 {
        self.clock.time(self.now)
    }

    /// `this`.
    #[inline(always)]
    pub fn this(&self) -> i64 {
        self.node.into()
    }

    /// `sender`, which is -1 for a message from outside the model.
    #[inline(always)]
    pub fn sender(&self) -> i64 {
        match self.origin & !LOCAL {
            OUTSIDE => -1,
            node => node.into(),
        }
    }

    /// The running node's random numbers.
    #[inline(always)]
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.streams[self.node as usize]
    }

    /// `NodeCount`.
    #[inline(always)]
    pub fn node_count(&self) -> i64 {
        self.placements.len() as i64
    }

    #[inline(always)]
    pub(super) fn existing(&self, node: i64) -> Result<u32> {
        if (node as u64) < self.placements.len() as u64 {
            Ok(node as u32)
        } else {
            Err(self.no_node(node))
        }
    }

    #[cold]
    fn no_node(&self, node: i64) -> Error {
        let error = Error::new(format!("there is no node number {node}"));
        match self.node_count() {
            0 => error.with_help("nodes have numbers only during a run"),
            count => error.with_help(format!("the nodes are numbered from 0 to {}", count - 1)),
        }
    }

    /// `NodeName(node)`.
    #[inline]
    pub fn node_name(&self, node: i64) -> Result<Text> {
        Ok(self.network.name(self.existing(node)?).clone())
    }

    /// `NodeNumber(name)`.
    pub fn node_number(&self, name: &str) -> Result<i64> {
        self.network.find(name).map(i64::from)
    }

    /// `Degree`.
    #[inline]
    pub fn degree(&self) -> i64 {
        self.network.neighbors(self.node).len() as i64
    }

    /// `Neighbors`.
    pub fn neighbors(&self) -> Array<i64> {
        self.network.neighbors(self.node).iter().map(|&node| node.into()).collect()
    }

    /// `Neighbors[index]`.
    #[inline]
    pub fn neighbor(&self, index: i64) -> Result<i64> {
        match self.network.neighbors(self.node).get(index as usize) {
            Some(&node) => Ok(node.into()),
            None => self.neighbors().get([index]).copied(),
        }
    }

    /// `node in Neighbors`.
    #[inline]
    pub fn is_neighbor(&self, node: i64) -> bool {
        u32::try_from(node)
            .is_ok_and(|node| self.network.neighbors(self.node).binary_search(&node).is_ok())
    }

    /// `NextHop(target)`.
    #[inline]
    pub fn next_hop(&self, target: i64) -> Result<i64> {
        Ok(self.network.next_hop(self.node, self.existing(target)?).map_or(-1, i64::from))
    }

    /// `CurrentModel`.
    pub fn current_model(&self) -> Graph {
        self.network.graph().clone()
    }

    /// `Result(statistic, figure)`.
    pub fn result(&self, statistic: &str, figure: &str) -> Result<f64> {
        let run = self
            .last_run
            .as_ref()
            .ok_or_else(|| Error::new("`Result` needs a `simulate` before it"))?;
        run.statistic(statistic)?.figure(figure)
    }

    /// The files that the run has read.
    #[cfg(feature = "tables")]
    pub fn files(&mut self) -> &mut crate::Files {
        &mut self.files
    }

    /// `print`.
    pub fn print(&mut self, text: &str) -> Result {
        let (time, mut kept) = (self.time(), String::new());
        let line = if self.journal.is_some() { &mut kept } else { &mut self.printer.buffer };
        if self.node < self.network.node_count() {
            time.write_text(line);
            line.extend(["\t", self.network.name(self.node), "\t"]);
        }
        line.push_str(text);
        let Some(journal) = &mut self.journal else { return self.printer.end_line() };
        journal.print(self.now, self.node, kept);
        Ok(())
    }

    pub(crate) fn journal(&mut self) -> &mut Journal {
        self.journal.get_or_insert_default()
    }

    /// Whether rounding has changed so many delays that the run is to end with an error.
    pub(crate) fn has_coarse_delays(&self) -> bool {
        self.check_rounding().is_err()
    }

    pub(super) fn check_rounding(&self) -> Result {
        self.rounding.check(self.clock, self.events, 10)
    }

    pub(crate) fn outcome(&self, stop: Stop, statistics: Vec<Statistic>) -> Run {
        let (replication, events, dropped) = (self.options.replication, self.events, self.dropped);
        Run { replication, events, dropped, end_time: self.time(), stop, statistics }
    }

    /// `eor`.
    #[inline]
    pub fn end_of_run(&mut self) {
        (self.has_ended, self.attention) = (true, 0);
    }

    /// A counter for a loop that may never end.
    #[inline(always)]
    pub fn passes(&self) -> Passes {
        Passes { made: 0, limit: self.options.max_loop }
    }

    /// The error of an input event that takes only the type `wanted`.
    #[cold]
    pub fn wrong_message<T>(&self, wanted: &str, sent: Option<&str>, line: Line) -> Result<T> {
        let sent = sent.map_or("a message with no value".into(), |ty| format!("`{ty}`"));
        let sender =
            self.node_name(self.sender()).map_or("the caller".into(), |name| format!("`{name}`"));
        let receiver = self.running_name().unwrap_or_default();
        let error =
            Error::new(format!("`{receiver}` takes only `{wanted}`, but {sender} sent {sent}"));
        Err(error
            .with_help("`event;` with a `case` on the type takes several kinds of message")
            .on_line(line))
    }

    /// Reports an assignment to, or a run of, something that may be observed.
    #[inline(always)]
    pub fn observe(&mut self, probe: u32, value: f64) {
        self.observers.record(probe, self.node, self.now, value);
    }

    /// The same for the observed elements whose indices start with those that were `assigned`.
    #[inline]
    pub fn observe_elements(
        &mut self,
        probe: u32,
        assigned: &[NoType],
        measure: impl Fn(&[NoType]) -> Result<f64>,
    ) {
        self.observers.record_elements(probe, self.node, self.now, assigned, measure);
    }
}

impl AsMut<World> for World {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut World {
        self
    }
}
