//! The objects that a condition and its procedures watch.
//!
//! `handling` runs in the middle of an event, while that event has its routine to itself. So each
//! watched variable has a copy here, which is kept up to date and, if assigned, written back.

use super::Cell;
use super::taps::{Site, Subject, TapTable};
use crate::graph::Names;
use crate::network::Network;
use crate::{Array, AtLine, Error, Key, Line, List, NoType, Result, Text, Value, World};
use std::collections::{BTreeSet, HashMap, VecDeque};

/// The enum of a program's simulation conditions. Its default is no condition.
pub trait Condition: Clone + Default + Send {
    /// False if the program has none.
    const EXISTS: bool = true;
    /// Whether a condition or procedure assigns a watched variable.
    const ASSIGNS: bool = false;
    /// The probes that share a variable with one that assigns it.
    const OVERLAPPING: &'static [u32] = &[];

    /// Attaches the procedures, and runs their `initial` sections.
    fn start(&mut self, watch: &mut Watch, ctx: &mut World) -> Result;

    /// Runs the `handling` sections of these procedures.
    fn handle(
        &mut self,
        audience: Audience,
        trigger: Tap,
        watch: &mut Watch,
        ctx: &mut World,
    ) -> Result;

    /// Runs the body.
    fn pass(&mut self, watch: &mut Watch, ctx: &mut World) -> Result;
}

impl Condition for () {
    const EXISTS: bool = false;

    fn start(&mut self, _: &mut Watch, _: &mut World) -> Result {
        Ok(())
    }

    fn handle(&mut self, _: Audience, _: Tap, _: &mut Watch, _: &mut World) -> Result {
        Ok(())
    }

    fn pass(&mut self, _: &mut Watch, _: &mut World) -> Result {
        Ok(())
    }
}

/// One watched variable, event or pole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tap(pub(crate) u32);

/// The procedures that an object triggers. The first 63 have a bit each, which generated code
/// tests in turn, and the last bit says that [`Watch::later_listeners`] has more.
pub type Audience = u64;

const LATER: u32 = Audience::BITS - 1;

/// What an event looks at.
#[derive(Clone, Default)]
struct Object {
    value: Cell,
    audience: Audience,
}

/// The rest that is known of an object.
#[derive(Clone, Default)]
struct Source {
    /// Of a variable or an event, with whether it may come and go, and the line that tapped it.
    site: Option<(Site, bool, Line)>,
    pole: Option<u32>,
    later_listeners: Vec<u32>,
}

/// All that a run's condition watches.
#[derive(Clone, Default)]
pub struct Watch {
    /// By tap.
    objects: Vec<Object>,
    sources: Vec<Source>,
    known: HashMap<(u32, u32, Key<List<NoType>>), Tap>,
    table: TapTable<Tap>,
    /// By probe and then node, one more than the tap that has no indices, or 0.
    sole_taps: Vec<u32>,
    node_count: usize,
    /// By node pole: its tap, and whether a procedure has closed it.
    poles: Vec<(Option<Tap>, bool)>,
    /// Those that it has ever closed, each with every port that is bound to it.
    closed: BTreeSet<(usize, u32)>,
    fired: VecDeque<Tap>,
    assigned: Vec<Tap>,
    /// The nodes that have been written back to, until the observers have looked at them.
    pub(crate) changed_nodes: Vec<u32>,
    pub(crate) message: Text,
}

impl Watch {
    pub(crate) fn tap(
        &mut self,
        world: &World,
        nodes: &Names,
        subject: &Subject,
        start: &Cell,
        line: Line,
    ) -> Result<Array<Tap>> {
        let nodes =
            nodes.iter()?.map(|name| world.network.find(&name)).collect::<Result<Vec<_>>>()?;
        self.node_count = world.placements.len();
        let taps = subject.sites(world, &nodes)?.into_iter().map(|site| {
            let identity = (site.probe, site.node, Key(site.keys.iter().cloned().collect()));
            *self.known.entry(identity).or_insert_with(|| {
                let site = Some((site, subject.transient, line));
                self.objects.push(Object { value: start.clone(), audience: 0 });
                add(&mut self.sources, Source { site, ..Source::default() })
            })
        });
        Ok(taps.collect())
    }

    pub(crate) fn tap_poles(
        &mut self,
        network: &Network,
        nodes: &Names,
        poles: &Names,
    ) -> Result<Array<Tap>> {
        self.poles.resize(network.node_pole_count(), (None, false));
        let mut taps = Vec::new();
        for node in nodes.iter()? {
            let node = network.find(&node)?;
            for name in poles.iter()? {
                let pole = network.node_pole(node, &name)?;
                taps.push(*self.poles[pole as usize].0.get_or_insert_with(|| {
                    self.objects.push(Object::default());
                    add(&mut self.sources, Source { pole: Some(pole), ..Source::default() })
                }));
            }
        }
        Ok(taps.into())
    }

    /// Arranges the taps, once all have been made, for events to find them.
    pub(crate) fn arrange(&mut self) {
        let sites = (0..).zip(&self.sources);
        let sites = sites.filter_map(|(tap, it)| Some((it.site.as_ref()?.0.clone(), Tap(tap))));
        self.table = TapTable::new(sites.collect());
        self.sole_taps = vec![0; self.table.probe_count() as usize * self.node_count];
        for (site, tap) in self.table.taps.iter().filter(|(site, _)| site.keys.is_empty()) {
            self.sole_taps[site.probe as usize * self.node_count + site.node as usize] = tap.0 + 1;
        }
    }

    /// Copies every watched variable that can be read, and gives the error of the first that cannot.
    pub(crate) fn refresh(
        &mut self,
        inspect: impl Fn(u32, u32, &[NoType]) -> Result<Cell>,
    ) -> Result {
        let mut outcome = Ok(());
        for (object, source) in self.objects.iter_mut().zip(&self.sources) {
            let Some((site, transient, line)) = &source.site else { continue };
            match inspect(site.probe, site.node, &site.keys).line(line.0) {
                Ok(value) => object.value = value,
                Err(error) if !transient => outcome = outcome.and(Err(error)),
                Err(_) => {}
            }
        }
        outcome
    }

    /// Copies a node's variables that are watched in more than one way, such as whole and by parts.
    pub(crate) fn reread(
        &mut self,
        node: u32,
        probes: &[u32],
        inspect: impl Fn(u32, &[NoType]) -> Result<Cell>,
    ) {
        for (site, tap) in probes.iter().flat_map(|&it| &self.table.taps[self.table.on(it, node)]) {
            if let Ok(value) = inspect(site.probe, &site.keys) {
                self.objects[tap.0 as usize].value = value;
            }
        }
    }

    /// Has a procedure's `handling` run for these objects.
    pub fn listen<'t>(&mut self, listener: u32, taps: impl IntoIterator<Item = &'t Tap>) {
        for tap in taps {
            self.objects[tap.0 as usize].audience |= 1 << listener.min(LATER);
            let later = &mut self.sources[tap.0 as usize].later_listeners;
            if listener >= LATER && later.last() != Some(&listener) {
                later.push(listener);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn audience(&self, tap: Tap) -> Audience {
        self.objects[tap.0 as usize].audience
    }

    /// The procedures that an object triggers and an [`Audience`] has no bit for.
    pub fn later_listeners(&self, tap: Tap) -> Vec<u32> {
        self.sources[tap.0 as usize].later_listeners.clone()
    }

    #[inline(always)]
    pub(crate) fn sole_tap(&self, probe: u32, node: u32) -> Option<Tap> {
        self.sole_taps
            .get(probe as usize * self.node_count + node as usize)?
            .checked_sub(1)
            .map(Tap)
    }

    #[inline(always)]
    pub(crate) fn cell(&mut self, tap: Tap) -> &mut Cell {
        &mut self.objects[tap.0 as usize].value
    }

    #[inline]
    pub(crate) fn mirror(
        &mut self,
        probe: u32,
        node: u32,
        assigned: &[NoType],
        inspect: impl Fn(&[NoType]) -> Result<Cell>,
    ) {
        for (site, tap) in &self.table.taps[self.table.touched(probe, node, assigned)] {
            if let Ok(value) = inspect(&site.keys) {
                let object = &mut self.objects[tap.0 as usize];
                object.value = value;
                if object.audience != 0 {
                    self.fired.push_back(*tap);
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn next_fired(&mut self) -> Option<Tap> {
        self.fired.pop_front()
    }

    #[inline(always)]
    pub(crate) fn tap_of_pole(&self, pole: u32) -> Option<Tap> {
        self.poles.get(pole as usize)?.0
    }

    /// Hands over the assigned variables of one node, or of all.
    #[inline(always)]
    pub(crate) fn write_back(
        &mut self,
        only: Option<u32>,
        mut control: impl FnMut(u32, u32, &[NoType], &Cell) -> Result,
    ) -> Result {
        if self.assigned.is_empty() {
            return Ok(());
        }
        let mut outcome = Ok(());
        self.assigned.retain(|tap| match &self.sources[tap.0 as usize].site {
            Some((site, _, line)) if only.is_none_or(|node| node == site.node) => {
                let value = &self.objects[tap.0 as usize].value;
                if outcome.is_ok() {
                    outcome = control(site.probe, site.node, &site.keys, value).line(line.0);
                }
                self.changed_nodes.push(site.node);
                false
            }
            _ => true,
        });
        outcome
    }

    /// A watched variable's value.
    #[inline(always)]
    pub fn get(&self, tap: Tap) -> &Cell {
        &self.objects[tap.0 as usize].value
    }

    /// Assigns a watched variable, which triggers nothing.
    #[inline]
    pub fn set(&mut self, tap: Tap, value: Cell) {
        self.objects[tap.0 as usize].value = value;
        self.assigned.push(tap);
    }

    /// Assigns a whole array of watched variables.
    pub fn set_all(&mut self, taps: &[Tap], values: Vec<Cell>) -> Result {
        if taps.len() != values.len() {
            let (wanted, given) = (taps.len(), values.len());
            return Err(Error::new(format!(
                "cannot assign {given} values to {wanted} watched variables"
            )));
        }
        taps.iter().zip(values).for_each(|(&tap, value)| self.set(tap, value));
        Ok(())
    }

    /// A watched record or collection, to change a part of.
    pub fn composite_mut<T: Value>(&mut self, tap: Tap) -> Result<&mut T> {
        self.assigned.push(tap);
        self.cell(tap).composite_mut()
    }

    /// `message` in `handling`.
    pub fn message(&self) -> Text {
        self.message.clone()
    }

    /// Closes or reopens a watched pole, and gives the ports that are bound to it.
    pub(crate) fn interlock(&mut self, network: &Network, tap: Tap, closed: bool) -> Vec<usize> {
        let Some(pole) = self.sources[tap.0 as usize].pole else { return Vec::new() };
        self.poles[pole as usize].1 = closed;
        let ports = network.ports_of_pole(pole);
        self.closed.extend(ports.iter().filter(|_| closed).map(|&port| (port, pole)));
        ports
    }

    /// Reopens the poles that are bound to a port.
    pub(crate) fn reopen(&mut self, port: usize) {
        for &(_, pole) in self.closed.range((port, 0)..(port + 1, 0)) {
            self.poles[pole as usize].1 = false;
        }
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self, pole: Option<u32>) -> bool {
        pole.and_then(|pole| self.poles.get(pole as usize)).is_some_and(|pole| pole.1)
    }
}

fn add(sources: &mut Vec<Source>, source: Source) -> Tap {
    sources.push(source);
    Tap(sources.len() as u32 - 1)
}
