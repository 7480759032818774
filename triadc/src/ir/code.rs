//! Checked statements and expressions.

use super::*;
use crate::builtins::{Builtin, Operation};

pub type Block = Vec<Statement>;

#[derive(Clone)]
pub enum Statement {
    /// Declares a local.
    Let(VariableId, Expr),
    Assign(Expr, Expr),
    /// Gives a member array its size, the first time it is reached.
    Allocate(VariableId, Expr),
    Evaluate(Expr),
    If(Vec<(Expr, Block)>, Block),
    /// With a line if it may never end, and so counts its passes.
    While {
        condition: Expr,
        body: Block,
        guard: Option<u32>,
    },
    /// `snapshot` when the body may change the collection.
    Foreach {
        variable: VariableId,
        collection: Expr,
        body: Block,
        snapshot: bool,
    },
    Block(Block),
    Exit,
    Return(Option<Expr>),
    /// With no arguments, cancels them all.
    Cancel {
        event: usize,
        arguments: Option<Vec<Expr>>,
    },
    Simulate(Box<Simulate>),
}

#[derive(Clone)]
pub struct Simulate {
    pub graph: Expr,
    pub until: Option<Expr>,
    /// The local that holds the condition, and its value, which taps the run.
    pub condition: Option<(VariableId, Expr)>,
    /// Copies the condition's outputs.
    pub afterwards: Block,
    pub line: u32,
}

/// Every sub-expression is in `operands`, in the order of evaluation.
#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub operands: Vec<Expr>,
    pub ty: Type,
    pub line: u32,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// With its index in `Program::constants` if it has a name.
    Constant(Constant, Option<usize>),
    /// The start value of the type.
    Default,
    /// The type itself, for an operation that has to name it.
    TypeName,
    Variable(VariableId),
    /// The collection, then the indices.
    Element,
    Field(VariableId),
    /// The value of the watched variable whose tap is the operand.
    Watched,
    /// The values of an array of taps.
    WatchedArray,
    /// A record, from all its fields.
    Record(RecordId),
    /// A literal, with its lengths if it is an array. Of type `Internal`, a plain Rust array.
    Collection(Vec<usize>),
    /// From the operand's type to this one.
    Convert,
    /// `&&` and `||`, whose right operand may not run.
    Lazy {
        is_and: bool,
    },
    /// The operands as one text.
    Join,
    Operation(&'static Operation),
    Call(FunctionId),
    /// A routine instance, from its parameters.
    Instance(RoutineId),
    /// The graph of a model, from its parameters.
    Build(ModelId),
    /// A procedure or condition, from its parameters and then its objects.
    Attach(MonitorId),
    /// A long chain cut into pieces, each of which has the one before as `Previous`.
    Steps,
    Previous,
    /// An event of this routine with its arguments, to be scheduled.
    Event(usize),
    /// The table of one of this routine's poles.
    Pole(usize),
    /// The operand, or nothing, as a message.
    Message,
    /// Whether the input event's message is of one of these types.
    MessageIs(Vec<Type>),
    /// The input event's message, which must be of one of these types.
    MessageAs(Vec<Type>),
    /// What to tap in a node, from the selectors of its elements.
    Subject(Subject),
    /// Stands for a value that the generator has already put in a variable.
    Temporary(usize),
    /// Moves the value out of a place that is about to be assigned.
    Take,
}

#[derive(Clone, PartialEq)]
pub struct Subject {
    /// The variable's or event's name.
    pub name: String,
    pub probes: Vec<ProbeId>,
    /// Whether it is an element of a list or map, which may come and go.
    pub transient: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Char(char),
    Text(String),
    Bit(u64),
}

impl Expr {
    pub fn new(kind: Kind, operands: Vec<Expr>, ty: Type, line: u32) -> Expr {
        Expr { kind, operands, ty, line }
    }

    pub fn leaf(kind: Kind, ty: Type) -> Expr {
        Expr::new(kind, Vec::new(), ty, 0)
    }

    pub fn error() -> Expr {
        Expr::leaf(Kind::Default, Type::Error)
    }

    /// A plain Rust array.
    pub fn group(items: Vec<Expr>) -> Expr {
        Expr::new(Kind::Collection(Vec::new()), items, Type::Internal, 0)
    }

    pub fn constant(&self) -> Option<&Constant> {
        match &self.kind {
            Kind::Constant(value, _) => Some(value),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self.constant() {
            Some(Constant::Integer(value)) => Some(*value),
            _ => None,
        }
    }

    /// Whether this expression, or any inside it, passes the test.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }

    /// Whether it is a call of the first built-in function that has this name.
    pub fn calls(&self, name: &str) -> bool {
        matches!(self.kind, Kind::Operation(it) if *it == Builtin::named(name)[0].operation)
    }

    pub fn mentions(&self, variable: VariableId) -> bool {
        self.any(&|it| it.kind == Kind::Variable(variable))
    }

    pub fn add_variables(&self, variables: &mut Vec<VariableId>) {
        if let Kind::Variable(id) = self.kind {
            variables.push(id);
        }
        self.operands.iter().for_each(|operand| operand.add_variables(variables));
    }

    /// The variable that this is, or is a part of.
    pub fn root(&self) -> Option<VariableId> {
        match self.kind {
            Kind::Variable(id) => Some(id),
            Kind::Element | Kind::Field(_) | Kind::Watched => self.operands[0].root(),
            _ => None,
        }
    }

    /// Whether the two are written alike.
    pub fn same(&self, other: &Expr) -> bool {
        self.kind == other.kind
            && self.operands.len() == other.operands.len()
            && self.operands.iter().zip(&other.operands).all(|(a, b)| a.same(b))
    }
}

impl From<Constant> for Expr {
    fn from(value: Constant) -> Expr {
        let ty = match value {
            Constant::Integer(_) => Type::Integer,
            Constant::Real(_) => Type::Real,
            Constant::Boolean(_) => Type::Boolean,
            Constant::Char(_) => Type::Char,
            Constant::Text(_) => Type::Text,
            Constant::Bit(_) => Type::Bit,
        };
        Expr::leaf(Kind::Constant(value, None), ty)
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Constant::Integer(value).into()
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Expr {
        Constant::Text(text.to_owned()).into()
    }
}
