//! The checked program: every name is an index, every expression has its type and its line, and
//! every conversion is spelt out. Lines count on from one file to the next.

mod code;
mod types;

pub use code::{Block, Constant, Expr, Kind, Simulate, Statement, Subject};
pub use types::Type;

use crate::builtins::Traits;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::Direction;

pub type VariableId = usize;
pub type FunctionId = usize;
pub type RecordId = usize;
pub type RoutineId = usize;
pub type ModelId = usize;
pub type MonitorId = usize;
pub type ProbeId = usize;

#[derive(Default)]
pub struct Program {
    /// Each file's name, and the number of lines before it.
    pub files: Vec<(String, u32)>,
    /// A tick is ten to this power.
    pub resolution: i32,
    pub constants: Vec<(String, Expr)>,
    pub records: Vec<Record>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// Each `extern function`, with the place of its name.
    pub externs: Vec<(FunctionId, Span)>,
    pub routines: Vec<Routine>,
    pub models: Vec<Model>,
    pub monitors: Vec<Monitor>,
    pub probes: Vec<Probe>,
    /// The types that are sent or received.
    pub messages: Vec<Type>,
    /// The traits of every operation used, which say what the runtime must provide.
    pub uses: Traits,
    pub entry: Option<Entry>,
}

#[derive(Default)]
pub struct Record {
    pub name: String,
    pub fields: Vec<VariableId>,
    /// Whether `ReadTable` reads it.
    pub is_row: bool,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    /// How many statements assign it or a part of it.
    pub assignments: usize,
    /// Of a parameter or field.
    pub default: Option<Expr>,
    /// The declared lower bounds of its type, and of each type of element within that.
    pub lows: Vec<Option<Vec<i64>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// In the struct of a routine, procedure, condition or record.
    Member,
    Local,
    /// A function's parameter: read-only, and borrowed unless it is small.
    Argument,
}

/// Any piece of code with a name: a function, a section or a body.
#[derive(Default)]
pub struct Function {
    pub name: String,
    pub role: Role,
    pub line: u32,
    pub parameters: Vec<VariableId>,
    pub result: Type,
    /// Locals that are declared inside a block and outlive it, in rising order.
    pub hoisted: Vec<VariableId>,
    pub body: Block,
    pub calls: Vec<(FunctionId, Span)>,
    /// What its own statements do to its routine's events.
    pub actions: Vec<(usize, crate::events::Action)>,
    /// Whether it changes its routine's state. After analysis, also through what it calls.
    pub writes: bool,
    /// A built-in that it uses which only a running node has. Analysed as `writes` is.
    pub needs_node: Option<&'static str>,
    pub recursive: bool,
    /// How many times an input event looks at its message.
    pub message_uses: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Free,
    Extern,
    /// A function between a routine's sections.
    Method,
    Section,
    /// The body of a model, structure or design.
    Body,
    /// A section of a procedure, or the body of a condition.
    Monitor,
}

#[derive(Default)]
pub struct Routine {
    pub name: String,
    pub parameters: Vec<VariableId>,
    pub variables: Vec<VariableId>,
    pub poles: Vec<Pole>,
    /// Sizes the arrays whose bounds are known before `initial`.
    pub prepare: FunctionId,
    pub initial: FunctionId,
    pub input: Option<FunctionId>,
    pub events: Vec<Event>,
    pub methods: Vec<FunctionId>,
}

#[derive(Clone)]
pub struct Pole {
    pub name: String,
    pub direction: Direction,
    pub bounds: Vec<(i64, i64)>,
    /// The number of its first element among the routine's ports, where 0 is the unnamed pole.
    pub first_port: u32,
}

pub struct Event {
    pub function: FunctionId,
    pub cancelled: Cancelled,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cancelled {
    Never,
    Whole,
    ByArguments,
}

/// A model, structure or design.
pub struct Model {
    pub name: String,
    /// Its parameters are those of the model.
    pub body: FunctionId,
    pub is_design: bool,
}

/// An information procedure or a simulation condition.
#[derive(Default)]
pub struct Monitor {
    pub name: String,
    pub parameters: Vec<VariableId>,
    pub objects: Vec<Object>,
    pub outputs: Vec<VariableId>,
    pub result: Option<VariableId>,
    /// The whole struct: the above, its variables, and a condition's procedures.
    pub members: Vec<VariableId>,
    /// Sizes arrays, binds objects and, in a condition, makes the procedures.
    pub prepare: FunctionId,
    pub sections: MonitorSections,
}

#[derive(Default)]
pub enum MonitorSections {
    #[default]
    Unchecked,
    Procedure {
        initial: FunctionId,
        handling: FunctionId,
        processing: FunctionId,
    },
    Condition {
        pass: FunctionId,
        procedures: Vec<VariableId>,
    },
}

/// Something that a procedure or condition watches, or an array of such things.
#[derive(Clone)]
pub struct Object {
    /// Holds its tap, or an array of taps.
    pub handle: VariableId,
    /// Takes what a call passes: the handle itself, unless that has several dimensions.
    pub passed: VariableId,
    /// Of an array that is declared with constant bounds.
    pub bounds: Option<Vec<(i64, i64)>>,
    pub kind: ObjectKind,
    /// Whether it triggers `handling`.
    pub triggers: bool,
}

#[derive(Clone, PartialEq)]
pub enum ObjectKind {
    Variable(Type),
    Event,
    Pole,
}

/// A part of a routine that something outside it looks at.
#[derive(PartialEq)]
pub struct Probe {
    pub routine: RoutineId,
    pub target: ProbeTarget,
    pub purpose: Purpose,
}

#[derive(Clone, PartialEq)]
pub enum ProbeTarget {
    Variable(VariableId, Vec<Step>),
    Event(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// With so many indices, whose values come at run time.
    Element(usize),
    Field(VariableId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `observe`, of every assignment or run of the event.
    Observe,
    /// `observe … at end`.
    Final,
    /// An object of a condition.
    Watch,
    /// An object that a procedure or condition also assigns.
    Control,
}

/// What the program runs.
pub struct Entry {
    pub model: ModelId,
    /// For each parameter, its value unless the command line sets it, and that value as written.
    pub values: Vec<Option<(Expr, String)>>,
    /// The top-level `simulate`, as a body with the model's parameters.
    pub run: Option<FunctionId>,
}

impl Program {
    pub fn nothing_to_run() -> Diagnostic {
        Diagnostic::error(Span::default(), "there is nothing to run")
            .help("declare a routine, a model or a design")
    }

    /// What these calls attach at any depth, each after its caller, with the members that lead to it.
    pub fn attached(&self, calls: &[VariableId]) -> Vec<(Vec<VariableId>, &Monitor)> {
        let mut all = Vec::new();
        for &call in calls {
            let Type::Monitor(id) = self.variables[call].ty else { continue };
            all.push((vec![call], &self.monitors[id]));
            if let MonitorSections::Condition { procedures, .. } = &self.monitors[id].sections {
                let inner = self.attached(procedures).into_iter();
                all.extend(inner.map(|(path, it)| ([vec![call], path].concat(), it)));
            }
        }
        all
    }

    pub fn add_variable(&mut self, name: &str, ty: Type, storage: Storage) -> VariableId {
        let name = name.to_owned();
        let variable =
            Variable { name, ty, storage, assignments: 0, default: None, lows: Vec::new() };
        self.variables.push(variable);
        self.variables.len() - 1
    }

    pub fn add_function(&mut self, name: &str, role: Role, line: u32) -> FunctionId {
        self.functions.push(Function { name: name.to_owned(), role, line, ..Function::default() });
        self.functions.len() - 1
    }
}
