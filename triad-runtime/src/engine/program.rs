//! What generated code implements.

use super::{Clock, Port, Turn};
use crate::parallel::Splitting;
use crate::queue::Queue;
use crate::{Cell, Condition, Line, NoType, Result, Text, graph};
use std::any::Any;

/// All the routine instances of a run, and the static dispatch of their events.
///
/// The constants say which features the model uses. The event loop has no code for the others.
pub trait Program: Clone + Default + Send + 'static {
    /// Every event of every routine, with its arguments.
    type Event: Clone + Send;
    /// Every type of value that is sent.
    type Message: Message;
    /// `u32` if any routine has poles, and otherwise `()`.
    type Port: Port;
    /// The scheduler.
    type Queue: Queue<Pending<Self>> + Send;
    /// The simulation conditions, or `()`.
    type Condition: Condition;

    /// Each source file's name, and the number of lines before it.
    const FILES: &'static [(&'static str, u32)];
    /// The model's `resolution`.
    const CLOCK: Clock;
    /// The line of each routine's input event.
    const INPUT_LINES: &'static [u32];
    /// Whether anything draws random numbers.
    const RANDOM: bool = false;
    /// Whether a link can have a delay.
    const LINK_DELAYS: bool = false;
    /// Whether a routine closes poles.
    const INTERLOCK: bool = false;
    /// Whether a condition watches a node's pole. A pending message then remembers its link.
    const WATCHED_POLES: bool = false;

    /// Whether a run can be spread over threads or processes.
    const SPLITTING: Splitting<Self>;

    /// Adds a copy of a placed instance, and gives its index among those of its kind.
    fn place(&mut self, kind: u32, instance: &dyn Any) -> usize;

    /// Sizes an instance's arrays.
    fn prepare(&mut self, at: Placement, ctx: &mut Turn<'_, Self>) -> Result;

    /// Runs an instance's `initial` section.
    fn initial(&mut self, at: Placement, ctx: &mut Turn<'_, Self>) -> Result;

    /// Runs a scheduled event.
    fn dispatch(&mut self, at: Placement, event: Self::Event, ctx: &mut Turn<'_, Self>) -> Result;

    /// Runs an input event.
    fn deliver(
        &mut self,
        at: Placement,
        message: Self::Message,
        port: u32,
        ctx: &mut Turn<'_, Self>,
    ) -> Result;

    /// An event's name and the line of its header.
    fn describe(event: &Self::Event) -> (&'static str, Line);

    /// Starts loading an instance that will run soon.
    fn prefetch(&self, at: Placement);

    /// Whether an event has not been cancelled.
    #[inline(always)]
    fn is_live(&self, _at: Placement, _event: &Self::Event) -> bool {
        true
    }

    /// The value that an `observe` looks at.
    fn measure(&self, _probe: u32, _at: Placement, _keys: &[NoType]) -> Result<f64> {
        Ok(0.0)
    }

    /// The value that a condition looks at.
    fn inspect(&self, _probe: u32, _at: Placement, _keys: &[NoType]) -> Result<Cell> {
        Ok(Cell::default())
    }

    /// Stores what a procedure or condition assigned to a watched variable.
    fn control(&mut self, _probe: u32, _at: Placement, _keys: &[NoType], _value: &Cell) -> Result {
        Ok(())
    }
}

/// The enum of a model's messages. Its default is the message with no value.
pub trait Message: Clone + Default + Send {
    /// The built-in `message`.
    fn as_text(&self) -> std::borrow::Cow<'_, Text>;

    /// The same, to keep.
    #[inline]
    fn text(&self) -> Text {
        self.as_text().into_owned()
    }

    /// The value's type as the modeller writes it, if there is a value.
    fn type_name(&self) -> Option<&'static str>;
}

/// A routine: a struct of its parameters and variables.
pub trait Routine: Clone + Send + Sync + 'static {
    /// The program that it belongs to.
    type Program: Program;

    /// Its name and poles.
    const DECLARED: &'static graph::Routine;

    /// All its instances in a run.
    fn instances(program: &Self::Program) -> &[Self];
}

/// Which instance a node runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    index: u32,
    /// Twice the kind, plus one if it has an input event.
    class: u32,
}

impl Placement {
    pub(crate) const NONE: Self = Self { index: 0, class: u32::MAX - 1 };

    pub(crate) fn new(routine: &graph::Routine, index: usize) -> Self {
        Self { index: index as u32, class: routine.kind << 1 | u32::from(routine.receives) }
    }

    /// The routine's number, or one that no routine has.
    #[inline(always)]
    pub fn kind(self) -> u32 {
        self.class >> 1
    }

    /// The instance's position among those of its routine.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.index as usize
    }

    #[inline(always)]
    pub(crate) fn receives(self) -> bool {
        self.class & 1 == 1
    }
}

/// What waits in the queue.
#[derive(Clone)]
pub enum Pending<P: Program> {
    /// From `schedule`.
    Event(P::Event),
    /// From `out`.
    Message(P::Message, P::Port),
}

impl<P: Program> Default for Pending<P> {
    #[inline(always)]
    fn default() -> Self {
        Self::Message(P::Message::default(), P::Port::default())
    }
}

/// The body of [`Program::place`] for one routine.
pub fn add_instance<R: Routine>(instances: &mut Vec<R>, instance: &dyn Any) -> usize {
    let instance = instance.downcast_ref::<R>().expect("a graph holds routines of one program");
    instances.push(instance.clone());
    instances.len() - 1
}

/// The body of [`Program::prefetch`] for one routine.
#[inline(always)]
pub fn prefetch<R>(instances: &[R], index: usize) {
    if size_of::<R>() > 0 {
        prefetch_index::prefetch_index(instances, index);
    }
}

/// Lets [`Simulation::send`](crate::Simulation::send) take each of these types, `()`, `i32` and strings.
#[doc(hidden)]
#[macro_export]
macro_rules! message_from {
    ($message:ident, $($ty:ty => |$value:pat_param| $made:expr),* $(,)?) => {
        $crate::message_from!(@each $message,
            () => |()| Self::Signal,
            &str => |text| $crate::Text::from(text).into(),
            i32 => |number| i64::from(number).into(),
            ::std::string::String => |text| $crate::Text::from(text).into(),
            $($ty => |$value| $made,)*
        );
    };
    (@each $message:ident, $($ty:ty => |$value:pat_param| $made:expr,)*) => {$(
        impl ::std::convert::From<$ty> for $message {
            fn from($value: $ty) -> Self {
                $made
            }
        }
    )*};
}
