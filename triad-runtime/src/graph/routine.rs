//! What a graph knows about routines and their instances.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::names::span;
use super::{Index, Names, suggest};
use crate::{Error, Text};

/// Which way messages may pass through a routine's pole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// It only receives.
    Input,
    /// It only sends.
    Output,
    /// It does both.
    InOut,
}

/// A pole, or an array of poles, in a routine's header.
#[derive(Clone, Copy, Debug)]
pub struct Pole {
    /// The name, without indices.
    pub name: &'static str,
    /// The first and last index of each dimension; empty for a plain pole.
    pub bounds: &'static [(i64, i64)],
    /// Which way messages may pass.
    pub direction: Direction,
}

impl Pole {
    fn count(&self) -> u64 {
        self.bounds.iter().map(|&(first, last)| span(first, last)).fold(1, u64::saturating_mul)
    }

    /// The row-major position of the element with this printed name.
    fn position(&self, name: &str) -> Option<u64> {
        let rest = name.strip_prefix(self.name)?;
        if self.bounds.is_empty() {
            return rest.is_empty().then_some(0);
        }
        let mut indices = rest.strip_prefix('[')?.strip_suffix(']')?.split(',');
        let position = self.bounds.iter().try_fold(0_u64, |position, &(first, last)| {
            let index = indices.next()?.parse().ok().filter(|it| (first..=last).contains(it))?;
            position.checked_mul(span(first, last))?.checked_add(first.abs_diff(index))
        })?;
        indices.next().is_none().then_some(position)
    }

    /// The printed name of the element whose indices `choose` picks from each pair of bounds.
    fn corner(&self, choose: fn(i64, i64) -> i64) -> Option<Text> {
        let indices = self.bounds.iter().map(|&(first, last)| Index::Number(choose(first, last)));
        let mut name = Names::new(self.name);
        name.push_indices(&indices.collect::<Vec<_>>());
        name.single().ok()
    }
}

/// A routine's outline. Its *ports* are numbered: 0 is the unnamed pole, and its poles follow in
/// order, arrays row by row.
#[derive(Debug)]
pub struct Routine {
    /// The name in the model.
    pub name: &'static str,
    /// The generated code's number for the routine.
    pub kind: u32,
    /// The poles of its header.
    pub poles: &'static [Pole],
    /// Whether it has an input event.
    pub receives: bool,
}

/// One of a routine's numbered poles.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Port {
    pub(crate) number: u32,
    pub(crate) direction: Direction,
}

impl Port {
    pub(super) const UNNAMED: Self = Self { number: 0, direction: Direction::InOut };
}

impl Routine {
    pub(crate) fn port_count(&self) -> u64 {
        self.poles.iter().map(Pole::count).fold(1, u64::saturating_add)
    }

    /// The port with this printed name, such as `Con[2]`.
    pub(super) fn port(&self, name: &str) -> Option<Port> {
        let mut first = 1_u64;
        for pole in self.poles {
            if let Some(position) = pole.position(name) {
                let number = first.checked_add(position)?.try_into().ok()?;
                return Some(Port { number, direction: pole.direction });
            }
            first = first.saturating_add(pole.count());
        }
        None
    }

    pub(super) fn missing_pole(&self, name: &str) -> Error {
        let corners = self.poles.iter().flat_map(|it| [it.corner(i64::min), it.corner(i64::max)]);
        let message = format!("routine `{}` has no pole `{name}`", self.name);
        suggest::missing(message, name, &mut corners.flatten())
    }
}

/// A routine with its arguments, ready to be placed. The default is a routine variable that has
/// not been given a value.
#[derive(Clone, Default)]
pub struct Instance(Option<(&'static Routine, Arc<dyn Any + Send + Sync>)>);

impl Instance {
    /// `state` is what each node that gets the instance starts from.
    pub fn new(routine: &'static Routine, state: impl Any + Send + Sync) -> Self {
        Self(Some((routine, Arc::new(state))))
    }

    /// The state that it was made with, or `()` if it is unset.
    #[inline]
    pub fn state(&self) -> &dyn Any {
        match &self.0 {
            Some((_, state)) => &**state,
            None => &(),
        }
    }

    /// Its routine, or a nameless one of kind `u32::MAX` if it is unset.
    #[inline]
    pub fn routine(&self) -> &'static Routine {
        const UNSET: Routine = Routine { name: "", kind: u32::MAX, poles: &[], receives: false };
        self.0.as_ref().map_or(&UNSET, |(routine, _)| routine)
    }

    pub(super) fn is_set(&self) -> bool {
        self.0.is_some()
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instance").field(&self.routine().name).finish()
    }
}
