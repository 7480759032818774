//! Triad's types.

use super::{MonitorId, Program, RecordId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    Integer,
    Real,
    Boolean,
    Char,
    Text,
    Bit,
    /// `notype`
    Any,
    /// With its number of dimensions.
    Array(usize, Box<Type>),
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Record(RecordId),
    Graph,
    Node,
    /// An instance of any routine.
    Instance,
    /// The handle of a watched object.
    Tap,
    Monitor(MonitorId),
    /// An argument of the runtime that the language has no word for.
    Internal,
    /// What a call without a result gives.
    #[default]
    Void,
    /// A type variable in the signature of a built-in.
    Generic(usize),
    /// Stands for a mistake that has been reported, and agrees with everything.
    Error,
}

impl Type {
    pub fn is_number(&self) -> bool {
        matches!(self, Type::Integer | Type::Real)
    }

    /// Whether `notype` can hold it.
    pub fn is_scalar(&self) -> bool {
        use Type::*;
        matches!(self, Integer | Real | Boolean | Char | Text | Bit | Any)
    }

    /// What `foreach` and `in` see: the elements, or a map's keys.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::Array(_, it) | Type::List(it) | Type::Set(it) | Type::Map(it, _) => Some(it),
            _ => None,
        }
    }

    /// Whether this type, or one that it is a collection of, passes the test.
    pub fn mentions(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || self.element().is_some_and(|it| it.mentions(test))
            || matches!(self, Type::Map(_, value) if value.mentions(test))
    }

    pub fn is_error(&self) -> bool {
        self.mentions(&|it| *it == Type::Error)
    }

    /// The type as a modeller writes it.
    pub fn describe(&self, program: &Program) -> String {
        let word = match self {
            Type::Integer => "integer",
            Type::Real => "real",
            Type::Boolean => "boolean",
            Type::Char => "char",
            Type::Text => "string",
            Type::Bit => "bit",
            Type::Any => "notype",
            Type::Array(1, it) => return format!("array of {}", it.describe(program)),
            Type::Array(n, it) => {
                return format!("{n}-dimensional array of {}", it.describe(program));
            }
            Type::List(it) => return format!("list of {}", it.describe(program)),
            Type::Set(it) => return format!("set of {}", it.describe(program)),
            Type::Map(key, value) => {
                return format!("map of {} to {}", key.describe(program), value.describe(program));
            }
            Type::Record(id) => &program.records[*id].name,
            Type::Graph => "graph",
            Type::Node => "node",
            Type::Instance => "routine",
            Type::Tap => "watched object",
            Type::Monitor(id) => &program.monitors[*id].name,
            Type::Generic(0) => "T",
            Type::Generic(_) => "U",
            Type::Internal | Type::Void | Type::Error => "no value",
        };
        word.to_owned()
    }
}
