//! The copy of a watched variable.

use crate::{Error, NoType, Result, Value};
use std::any::Any;
use std::sync::Arc;

/// The copy of a watched variable.
#[derive(Clone, Default)]
pub struct Cell {
    scalar: NoType,
    composite: Option<Arc<dyn Any + Send + Sync>>,
    /// Whether the routine stored the composite, and so has reported every change since.
    is_in_step: bool,
}

impl Cell {
    /// Of a scalar.
    #[inline(always)]
    pub fn scalar(value: impl Into<NoType>) -> Self {
        Self { scalar: value.into(), composite: None, is_in_step: false }
    }

    /// Of a record or a collection.
    pub fn composite<T: Value>(value: T) -> Self {
        Self { scalar: NoType::Nil, composite: Some(Arc::new(value)), is_in_step: false }
    }

    /// Replaces a scalar. One of the same type is overwritten, so nothing has to be dropped.
    #[inline(always)]
    pub fn store(&mut self, value: impl Into<NoType>) {
        match (&mut self.scalar, value.into()) {
            (NoType::Integer(old), NoType::Integer(new)) => *old = new,
            (NoType::Real(old), NoType::Real(new)) => *old = new,
            (NoType::Boolean(old), NoType::Boolean(new)) => *old = new,
            (old, new) => *old = new,
        }
    }

    /// Replaces a record or a collection, in the memory that the old one had.
    pub fn store_composite<T: Value>(&mut self, value: &T) {
        match self.unshared::<T>() {
            Some(old) => old.clone_from(value),
            None => *self = Self::composite(value.clone()),
        }
        self.is_in_step = true;
    }

    /// Catches up with `value`, if possible by repeating the `change` that has just made it.
    #[inline]
    pub fn follow<T: Value>(&mut self, value: &T, change: impl FnOnce(T) -> Result<T>) {
        if self.is_in_step
            && let Some(copy) = self.unshared::<T>()
            && let Ok(changed) = change(std::mem::take(copy))
        {
            *copy = changed;
        } else {
            self.store_composite(value);
        }
    }

    #[inline]
    fn unshared<T: Value>(&mut self) -> Option<&mut T> {
        self.composite.as_mut().and_then(Arc::get_mut)?.downcast_mut()
    }

    /// The record or collection, to change a part of.
    pub(super) fn composite_mut<T: Value>(&mut self) -> Result<&mut T> {
        if self.composite.as_mut().and_then(Arc::get_mut).is_none() {
            *self = Self::composite(self.as_composite::<T>()?.clone());
        }
        self.unshared().ok_or_else(other_type)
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
