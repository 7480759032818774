//! What is known of a number, as a formula over the runtime's `Bounds`.

use crate::builtins::operations::*;
use crate::builtins::{FUNCTIONS, Operation};
use crate::ir::{Type, VariableId};

/// A larger formula is given up, so that none grows with each assignment.
const MOST_TERMS: usize = 64;

#[derive(Clone, PartialEq)]
pub enum Range {
    Unknown,
    Between(f64, f64),
    /// What a routine's variable holds when the run is split: a number, or a collection of them.
    Held(VariableId),
    This,
    NodeCount,
    /// The number of a node that the running node's links lead to.
    Neighbor,
    Sender,
    /// A method of `Bounds`, and its operands.
    Method(&'static str, Vec<Range>),
}

impl Range {
    pub fn exactly(value: f64) -> Self {
        Self::Between(value, value)
    }

    fn terms(&self) -> usize {
        match self {
            Self::Method(_, operands) => 1 + operands.iter().map(Self::terms).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn method(name: &'static str, operands: impl Into<Vec<Self>>) -> Self {
        Some(Self::Method(name, operands.into()))
            .filter(|it| it.terms() <= MOST_TERMS)
            .unwrap_or(Self::Unknown)
    }

    /// A number that is one or the other.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (a, b) if a == b => a,
            (a, b) => Self::method("or", [a, b]),
        }
    }

    /// The result of an operation that gives a `ty`.
    pub fn of(operation: &Operation, operands: Vec<Self>, ty: &Type) -> Self {
        let operators = [
            (&ADD, "plus"),
            (&PLUS, "plus"),
            (&SUBTRACT, "minus"),
            (&MINUS, "minus"),
            (&MULTIPLY, "times"),
            (&TIMES, "times"),
            (&DIVIDE, "over"),
            (&REMAINDER, "remainder"),
            (&NEGATE, "negated"),
            (&NEGATED, "negated"),
        ];
        let builtin = FUNCTIONS.iter().find(|it| it.operation == *operation).map(|it| it.name);
        let operator = operators.iter().find(|it| it.0 == operation).map(|it| it.1);
        let range = match (operator.or(builtin).unwrap_or(operation.name), &operands[..]) {
            (name, _) if operator.is_some() => Self::method(name, operands),
            ("SOME", [value]) => return value.clone(),
            ("NONE", _) => return Self::exactly(0.0),
            ("NEIGHBOR" | "Neighbors" | "NextHop", _) => return Self::Neighbor,
            ("SENDER", _) => return Self::Sender,
            ("this", _) => return Self::This,
            ("NodeCount", _) => return Self::NodeCount,
            ("Min", _) => Self::method("min", operands),
            ("Max", _) => Self::method("max", operands),
            ("Uniform" | "RandomRealIn" | "RandomIn", [low, _]) | ("Triangular", [low, ..]) => {
                Self::method("or_more", [low.clone()])
            }
            ("Pareto", [minimum, _]) => Self::method("or_more", [minimum.clone()]),
            ("RandomReal" | "Beta", _) => return Self::Between(0.0, 1.0),
            ("Sin" | "Cos" | "Sign", _) => return Self::Between(-1.0, 1.0),
            (
                "Exponential" | "LogNormal" | "Erlang" | "Gamma" | "Weibull" | "Poisson"
                | "Binomial" | "Geometric" | "Discrete" | "Random" | "Abs" | "AbsReal" | "Sqrt"
                | "Exp" | "Length" | "ListSize" | "GetSetSize" | "Degree" | "SystemTime",
                _,
            ) => return Self::Between(0.0, f64::INFINITY),
            _ => return Self::Unknown,
        };
        if *ty == Type::Integer { Self::method("whole", [range]) } else { range }
    }
}
