//! What the runtime does for a model, as tables: one row for each built-in function, and one for
//! each operation that the checker lowers other syntax to.

use crate::ir::Type;
use proc_macro2::TokenStream;

/// A call into the runtime.
pub struct Operation {
    /// Tells operations apart.
    pub name: &'static str,
    pub passing: &'static [Pass],
    pub traits: Traits,
    /// The Rust for it, from its operands and its line.
    pub emit: fn(&[TokenStream], &TokenStream) -> TokenStream,
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// How an operand is handed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// A value of its own.
    Value,
    /// As it stands, to be borrowed.
    Read,
    /// A `&str`.
    Str,
    /// `Str` for a string, and otherwise `Read`.
    Compare,
    /// A variable, or a part of one, to be changed.
    Place,
}

pub type Traits = u32;

pub const PURE: Traits = 0;
/// Returns a `Result`, to which the generator adds the line.
pub const FAILS: Traits = 1;
/// Uses the running simulation after its operands have been evaluated.
pub const CONTEXT: Traits = 1 << 1;
/// Is a method of the running simulation, so its operands must be done with that first.
pub const METHOD: Traits = CONTEXT | 1 << 2;
/// Changes the simulation, so its order among other such things matters.
pub const EFFECT: Traits = CONTEXT | 1 << 3;
/// Gives a place to borrow, not a value.
pub const BORROWS: Traits = 1 << 4;
/// Has a meaning only while a node runs.
pub const NODE: Traits = METHOD | 1 << 5;
/// Has a meaning only while a run lasts.
pub const RUN: Traits = METHOD | 1 << 6;
/// Names its line itself, and returns a `Result`.
pub const PLACED: Traits = 1 << 7;

// What a program that uses the operation needs of the runtime.
pub const FEATURES: Traits = !0 << 16;
pub const RANDOM: Traits = FAILS | EFFECT | 1 << 16;
pub const QUERY: Traits = FAILS | 1 << 17;
pub const TABLE: Traits = FAILS | METHOD | 1 << 18;
pub const LINK_DELAYS: Traits = 1 << 19;
pub const INTERLOCK: Traits = 1 << 20;
pub const WATCHED_POLES: Traits = 1 << 21;
pub const RECURSION: Traits = 1 << 22;
pub const MESSAGE_AS_TEXT: Traits = 1 << 23;

pub fn has(traits: Traits, wanted: Traits) -> bool {
    traits & wanted == wanted
}

/// A function that models call by name. Rows that share a name are tried in order.
pub struct Builtin {
    pub name: &'static str,
    pub parameter_names: &'static [&'static str],
    /// The types of the parameters and of the result.
    pub signature: fn() -> (Vec<Type>, Type),
    pub operation: Operation,
    pub doc: &'static str,
}

impl Builtin {
    /// The rows of a name, in any letter case.
    pub fn named(name: &str) -> Vec<&'static Builtin> {
        FUNCTIONS.iter().filter(|row| row.name.eq_ignore_ascii_case(name)).collect()
    }

    /// As in `Min(integer a, integer b): integer`.
    pub fn describe(&self) -> String {
        let program = crate::ir::Program::default();
        let (types, result) = (self.signature)();
        let typed = types.iter().zip(self.parameter_names);
        let list: Vec<_> =
            typed.map(|(ty, name)| format!("{} {name}", ty.describe(&program))).collect();
        let call = format!("{}({})", self.name, list.join(", "));
        if result == Type::Void { call } else { format!("{call}: {}", result.describe(&program)) }
    }
}

/// `operation!(name, [a: Pass, …], traits, line => Rust with #a)`
macro_rules! operation {
    ($name:expr, [$($operand:ident: $pass:ident),*], $traits:expr, $line:pat => $($rust:tt)*) => {
        Operation {
            name: $name,
            passing: &[$(Pass::$pass),*],
            traits: $traits,
            emit: |operands, $line| {
                let [$($operand),*] = operands else { unreachable!("the checker counts operands") };
                quote::quote!($($rust)*)
            },
        }
    };
}

mod functions;
pub mod operations;

pub use functions::FUNCTIONS;
