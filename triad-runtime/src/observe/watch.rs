//! The objects that a condition and its procedures watch.
//!
//! `handling` runs in the middle of an event, while that event has its routine to itself. So each
//! watched variable has a copy here, which is kept up to date and, if assigned, written back.

use super::taps::{Site, Subject, TapTable};
use crate::engine::positions;
use crate::graph::Names;
use crate::network::Network;
use crate::{Array, AtLine, Error, Key, Line, List, NoType, Result, Text, Value, World};
use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

/// The enum of a program's simulation conditions. Its default is no condition.
pub trait Condition: Clone + Default + Send {
    /// False if the program has none.
    const EXISTS: bool = true;

    /// Attaches the procedures, and runs their `initial` sections.
    fn start(&mut self, watch: &mut Watch, ctx: &mut World) -> Result;

    /// Runs the `handling` section of one procedure.
    fn handle(&mut self, listener: u32, trigger: Tap, watch: &mut Watch, ctx: &mut World)
    -> Result;

    /// Runs the body.
    fn pass(&mut self, watch: &mut Watch, ctx: &mut World) -> Result;
}

impl Condition for () {
    const EXISTS: bool = false;

    fn start(&mut self, _: &mut Watch, _: &mut World) -> Result {
        Ok(())
    }

    fn handle(&mut self, _: u32, _: Tap, _: &mut Watch, _: &mut World) -> Result {
        Ok(())
    }

    fn pass(&mut self, _: &mut Watch, _: &mut World) -> Result {
        Ok(())
    }
}

/// One watched variable, event or pole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tap(pub(crate) u32);

/// The copy of a watched variable.
#[derive(Clone, Default)]
pub struct Cell {
    scalar: NoType,
    composite: Option<Arc<dyn Any + Send + Sync>>,
}

impl Cell {
    /// Of a scalar.
    #[inline(always)]
    pub fn scalar(value: impl Into<NoType>) -> Self {
        Self { scalar: value.into(), composite: None }
    }

    /// Of a record or a collection.
    pub fn composite<T: Value>(value: T) -> Self {
        Self { scalar: NoType::Nil, composite: Some(Arc::new(value)) }
    }

    /// The scalar, or `nil`.
    #[inline(always)]
    pub fn as_scalar(&self) -> &NoType {
        &self.scalar
    }

    /// The record or collection.
    pub fn as_composite<T: Value>(&self) -> Result<&T> {
        self.composite.as_ref().and_then(|it| it.downcast_ref()).ok_or_else(other_type)
    }
}

fn other_type() -> Error {
    Error::new("the watched variable is of another type")
}

#[derive(Clone, Default)]
struct Object {
    value: Cell,
    /// Of a variable or an event, with whether it may come and go, and the line that tapped it.
    site: Option<(Site, bool, Line)>,
    pole: Option<u32>,
    listeners: Vec<u32>,
}

/// All that a run's condition watches.
#[derive(Clone, Default)]
pub struct Watch {
    objects: Vec<Object>,
    known: HashMap<(u32, u32, Key<List<NoType>>), Tap>,
    table: TapTable<Tap>,
    /// By node pole: its tap, and whether a procedure has closed it.
    poles: Vec<(Option<Tap>, bool)>,
    fired: Vec<Tap>,
    assigned: Vec<Tap>,
    /// The nodes that have been written back to, until the observers have looked at them.
    pub(crate) changed_nodes: Vec<u32>,
    message: Text,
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
        let taps = subject.sites(world, &nodes)?.into_iter().map(|site| {
            let identity = (site.probe, site.node, Key(site.keys.iter().cloned().collect()));
            *self.known.entry(identity).or_insert_with(|| {
                let site = Some((site, subject.transient, line));
                add(&mut self.objects, Object { value: start.clone(), site, ..Object::default() })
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
                let new =
                    || add(&mut self.objects, Object { pole: Some(pole), ..Object::default() });
                taps.push(*self.poles[pole as usize].0.get_or_insert_with(new));
            }
        }
        Ok(taps.into())
    }

    /// Copies every watched variable that can be read, and gives the error of the first that cannot.
    pub(crate) fn refresh(
        &mut self,
        inspect: impl Fn(u32, u32, &[NoType]) -> Result<Cell>,
    ) -> Result {
        let (mut taps, mut outcome) = (Vec::new(), Ok(()));
        for (number, object) in (0..).zip(&mut self.objects) {
            let Some((site, transient, line)) = &object.site else { continue };
            match inspect(site.probe, site.node, &site.keys).line(line.0) {
                Ok(value) => object.value = value,
                Err(error) if !transient => outcome = outcome.and(Err(error)),
                Err(_) => {}
            }
            taps.push((site.clone(), Tap(number)));
        }
        self.table = TapTable::new(taps);
        outcome
    }

    /// Has a procedure's `handling` run for these objects.
    pub fn listen<'t>(&mut self, listener: u32, taps: impl IntoIterator<Item = &'t Tap>) {
        for tap in taps {
            let listeners = &mut self.objects[tap.0 as usize].listeners;
            if listeners.last() != Some(&listener) {
                listeners.push(listener);
            }
        }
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
                self.fired.extend((!object.listeners.is_empty()).then_some(*tap));
            }
        }
    }

    #[inline(always)]
    pub(crate) fn tap_of_pole(&self, pole: u32) -> Option<Tap> {
        self.poles.get(pole as usize)?.0
    }

    pub(crate) fn fire_pole(&mut self, tap: Tap, message: Text) {
        self.fired.push(tap);
        self.message = message;
    }

    #[inline(always)]
    pub(crate) fn has_fired(&self) -> bool {
        !self.fired.is_empty()
    }

    #[inline(always)]
    pub(crate) fn notify(
        &mut self,
        mut handle: impl FnMut(u32, Tap, &mut Self) -> Result,
    ) -> Result {
        for position in 0..self.fired.len() {
            let tap = self.fired[position];
            for listener in 0..self.objects[tap.0 as usize].listeners.len() {
                handle(self.objects[tap.0 as usize].listeners[listener], tap, self)?;
            }
        }
        self.fired.clear();
        self.message = Text::new();
        Ok(())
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
        self.assigned.retain(|tap| match &self.objects[tap.0 as usize] {
            Object { value, site: Some((site, _, line)), .. }
                if only.is_none_or(|node| node == site.node) =>
            {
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

    /// A watched record or collection, to change a part of.
    pub fn composite_mut<T: Value>(&mut self, tap: Tap) -> Result<&mut T> {
        let copy = Cell::composite(self.get(tap).as_composite::<T>()?.clone());
        self.set(tap, copy);
        let composite = self.objects[tap.0 as usize].value.composite.as_mut();
        composite.and_then(Arc::get_mut).and_then(|it| it.downcast_mut()).ok_or_else(other_type)
    }

    /// `message` in `handling`.
    pub fn message(&self) -> Text {
        self.message.clone()
    }

    /// `interlock` or `available` on watched poles.
    pub fn interlock(&mut self, taps: &Array<Tap>, closed: bool) {
        for pole in taps.iter().filter_map(|tap| self.objects[tap.0 as usize].pole) {
            self.poles[pole as usize].1 = closed;
        }
    }

    #[inline(always)]
    pub(crate) fn is_closed(&self, pole: Option<u32>) -> bool {
        pole.and_then(|pole| self.poles.get(pole as usize)).is_some_and(|pole| pole.1)
    }
}

fn add(objects: &mut Vec<Object>, object: Object) -> Tap {
    objects.push(object);
    Tap(objects.len() as u32 - 1)
}

/// The one object that a header wants.
pub fn only_tap(taps: Array<Tap>) -> Result<Tap> {
    match taps.as_slice() {
        [tap] => Ok(*tap),
        several => Err(wrong_count(1, several.len())),
    }
}

/// The objects that were passed, in the shape that a header declares.
pub fn shape_taps<const N: usize>(
    taps: &Array<Tap>,
    shape: Array<Tap, N>,
) -> Result<Array<Tap, N>> {
    if taps.len() != shape.len() {
        return Err(wrong_count(shape.len(), taps.len()));
    }
    let mut taps = taps.iter().copied();
    shape.try_map(|_| Ok(taps.next().unwrap_or_default()))
}

fn wrong_count(wanted: usize, given: usize) -> Error {
    Error::new(format!("the number of objects passed is {given}, but the header declares {wanted}"))
}

/// An array of objects, row by row.
pub fn all_taps<const N: usize>(taps: &Array<Tap, N>) -> Array<Tap> {
    taps.iter().copied().collect()
}

/// The objects within a range in each dimension, row by row.
pub fn select_taps<const N: usize>(
    taps: &Array<Tap, N>,
    ranges: [(i64, i64); N],
) -> Result<Array<Tap>> {
    Ok(positions("the watched array", taps.bounds(), ranges)?
        .map(|position| taps.as_slice()[position])
        .collect())
}
