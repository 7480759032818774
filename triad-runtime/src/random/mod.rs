//! Random streams and the distributions drawn from them.
//!
//! Every function takes its stream last, and refuses bad parameters with an error that shows the
//! call.

mod continuous;
mod integers;
mod stream;
#[cfg(test)]
mod tests;

pub use continuous::{
    beta, erlang, exponential, gamma, log_normal, normal, pareto, random_real, random_real_in,
    triangular, uniform, weibull,
};
pub use integers::{
    bernoulli, binomial, discrete, discrete_array, geometric, poisson, random, random_in,
};
pub use stream::Stream;

use crate::value::shown;
use crate::{Error, NoType};

#[cold]
fn bad_call(function: &str, arguments: &[NoType], rule: &str) -> Error {
    let arguments: Vec<_> = arguments.iter().map(shown).collect();
    Error::new(format!("{function}({}) cannot be drawn: {rule}", arguments.join(", ")))
}

/// Returns an error that shows the call and the rule, unless the condition holds. Conditions are
/// written so that NaN fails them.
macro_rules! require {
    ($condition:expr, $function:expr, [$($argument:expr),*], $rule:expr) => {
        let holds: bool = $condition;
        if !holds {
            return Err(super::bad_call($function, &[$($argument.into()),*], $rule));
        }
    };
}
use require;
