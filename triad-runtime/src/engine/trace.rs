//! Telling a caller of each event before it runs.

use super::World;
use crate::{Error, Result, Text};
use std::fmt;
use std::sync::Arc;

/// One event of a trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceRecord<'r> {
    /// Which `simulate` of a design it belongs to, from 0.
    pub simulate: u64,
    /// The model time.
    pub time: f64,
    /// The node that it runs on.
    pub node: &'r str,
    /// Its name, or `input` for a message.
    pub event: &'static str,
    /// The message, if this is the input event.
    pub message: Option<TracedMessage<'r>>,
}

/// A message in a trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracedMessage<'r> {
    /// The sender, unless it came from outside the model.
    pub from: Option<&'r str>,
    /// Its value as text, if it has one.
    pub value: Option<&'r str>,
}

/// Which events a trace holds. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct TraceFilter {
    /// Names of nodes, or none for all. `Host` covers `Host[3]`, and `Site[1]` its inner nodes.
    pub nodes: Vec<String>,
    /// The earliest time.
    pub from: f64,
    /// The latest time.
    pub until: Option<f64>,
}

type Listener = dyn Fn(&TraceRecord) -> Result + Send + Sync;

/// A request for the events of a run.
#[derive(Clone)]
pub struct Trace {
    filter: TraceFilter,
    listener: Arc<Listener>,
    /// Whether each printed line must go out before the next event is told of.
    pub(crate) is_in_step: bool,
}

impl Trace {
    /// Calls `listener` before each event that passes `filter`. Its error ends the run.
    pub fn new(
        filter: TraceFilter,
        listener: impl Fn(&TraceRecord) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self { filter, listener: Arc::new(listener), is_in_step: false }
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.filter.fmt(f)
    }
}

/// A trace's filter in terms of one run.
#[derive(Clone)]
pub(crate) struct Tracer {
    listener: Arc<Listener>,
    /// By node.
    is_chosen: Vec<bool>,
    first: u64,
    last: u64,
    simulate: u64,
}

impl Tracer {
    pub fn new(
        Trace { filter, listener, .. }: &Trace,
        world: &World,
        simulate: u64,
    ) -> Result<Self> {
        let mut is_chosen = vec![filter.nodes.is_empty(); world.placements.len()];
        for wanted in &filter.nodes {
            let mut exists = false;
            for (node, is_chosen) in (0..).zip(&mut is_chosen) {
                if covers(wanted, world.network.name(node)) {
                    (*is_chosen, exists) = (true, true);
                }
            }
            if !exists {
                let error = Error::usage(format!("there is no node `{wanted}` to trace"));
                let help =
                    world.network.find(wanted).err().and_then(|it| it.help().map(String::from));
                return Err(help.into_iter().fold(error, Error::with_help));
            }
        }
        let tick = |time| world.clock.ticks(time).unwrap_or(0);
        let (first, last) = (tick(filter.from), filter.until.map_or(u64::MAX, tick));
        Ok(Self { listener: listener.clone(), is_chosen, first, last, simulate })
    }

    /// The first tick from `now` on that is traced.
    pub fn due(&self, now: u64) -> u64 {
        if now > self.last { u64::MAX } else { self.first }
    }

    pub fn wants(&self, node: u32, now: u64) -> bool {
        (self.first..=self.last).contains(&now) && self.is_chosen[node as usize]
    }
}

/// An event of a trace, with numbers for names.
pub(crate) struct Traced {
    pub now: u64,
    pub node: u32,
    event: &'static str,
    /// The sender and the value of a message.
    message: Option<(Option<u32>, Option<Text>)>,
}
crate::packed!(Traced: now, node, event, message);

impl Traced {
    pub fn value(&self) -> Option<&str> {
        self.message.as_ref()?.1.as_deref()
    }
}

impl World {
    /// Tells of the event that is about to run. `value` is that of a message.
    pub(super) fn trace(&mut self, event: &'static str, value: Option<Option<Text>>) -> Result {
        let message = value.map(|value| (u32::try_from(self.sender()).ok(), value));
        let traced = Traced { now: self.now, node: self.node, event, message };
        let Some(journal) = &mut self.journal else { return self.tell_tracer(&traced) };
        journal.trace(traced);
        Ok(())
    }

    pub(crate) fn tell_tracer(&self, traced: &Traced) -> Result {
        let Some(Tracer { listener, simulate, .. }) = &self.tracer else { return Ok(()) };
        let name = |node| self.network.name(node).as_str();
        let message = (traced.message.as_ref())
            .map(|(from, value)| TracedMessage { from: from.map(name), value: value.as_deref() });
        let (time, node, event) = (self.clock.time(traced.now), name(traced.node), traced.event);
        listener(&TraceRecord { simulate: *simulate, time, node, event, message })
    }
}

/// Whether `name` is `wanted`, one of its elements or one of its inner nodes, spaces apart.
fn covers(wanted: &str, name: &str) -> bool {
    let mut rest = name.bytes().filter(|&it| it != b' ');
    wanted.bytes().filter(|&it| it != b' ').all(|it| rest.next() == Some(it))
        && matches!(rest.next(), None | Some(b'[' | b'.'))
}
