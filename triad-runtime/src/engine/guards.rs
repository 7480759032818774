//! Limits that turn an endless loop or recursion into an error.

use crate::text::to_str;
use crate::{Error, Result, Value};

/// Counts the passes of a loop that may never end.
pub struct Passes {
    pub(super) made: u64,
    pub(super) limit: u64,
}

impl Passes {
    /// Notes one more pass.
    #[inline(always)]
    pub fn count(&mut self) -> Result {
        self.made += 1;
        if self.made > self.limit { Err(endless_loop(self.limit)) } else { Ok(()) }
    }
}

#[cold]
fn endless_loop(limit: u64) -> Error {
    Error::new(format!("this loop has made {limit} passes without ending"))
        .with_help("model time stands still inside a loop; if it does end, raise --max-loop")
}

/// The `by` of a `for` loop.
#[inline]
pub fn loop_step<T: Value + PartialOrd>(step: T) -> Result<T> {
    if step > T::default() {
        return Ok(step);
    }
    Err(Error::new(format!("the step of a loop must be positive, not {}", to_str(&step))))
}

/// Runs the body of a function that may call itself, on a stack that grows as it must.
#[cfg(feature = "recursion")]
#[inline]
pub fn nested<C: AsMut<super::World>, T>(
    ctx: &mut C,
    body: impl FnOnce(&mut C) -> Result<T>,
) -> Result<T> {
    const MAX_DEPTH: u32 = 200_000;
    /// Enough for the largest frame of an unoptimised build, and for what it calls.
    const HEADROOM: usize = 256 << 10;
    const SEGMENT: usize = 16 << 20;

    if ctx.as_mut().depth == MAX_DEPTH {
        return Err(Error::new(format!("recursion has gone {MAX_DEPTH} calls deep"))
            .with_help("make sure that some case returns without calling again, or use a loop"));
    }
    ctx.as_mut().depth += 1;
    let result = stacker::maybe_grow(HEADROOM, SEGMENT, || body(ctx));
    ctx.as_mut().depth -= 1;
    result
}
