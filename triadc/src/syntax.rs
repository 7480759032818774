//! The syntax tree: a program as written, in either notation, with no name resolved.
//!
//! Values, nodes, poles and graphs share one expression form, because only the checker knows
//! whether `G.A[1]` is a field of a record or a node of a graph.

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// What stands at top level, or (statements apart) between a header and its `def`.
#[derive(Clone, Debug)]
pub enum Item {
    Declaration(Declaration),
    /// `include "path"`, or `include routine R[…] from "path"` with `only` as `R`.
    Include {
        only: Option<Name>,
        path: String,
        span: Span,
    },
    Resolution(Expr),
    Statement(Statement),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    pub kind: DeclarationKind,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Message(Vec<Parameter>),
    Const(Expr),
    Function(Function),
    Routine(Routine),
    Model(Composite),
    Structure(Composite),
    Design(Composite),
    Condition(Composite),
    Procedure(Procedure),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    /// `None` for an `extern function`.
    pub body: Option<Block>,
}

/// A header's groups, each kind joined in text order.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub parameters: Vec<Parameter>,
    /// Of a routine. A structure's are parsed and dropped.
    pub poles: Vec<Pole>,
    /// Of a procedure or condition.
    pub watched: Vec<Watched>,
    /// Of a procedure or condition: the `{…}` groups.
    pub outputs: Vec<Parameter>,
}

/// One name, with the type that covers it. `real a[3]` arrives as an array type.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Pole {
    pub name: Name,
    pub direction: Direction,
    pub dimensions: Vec<Index>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Watched {
    pub name: Name,
    pub kind: WatchedKind,
}

#[derive(Clone, Debug)]
pub enum WatchedKind {
    In(Type),
    Passive(Type),
    /// With its dimensions, if it is an array of events.
    Event(Vec<Index>),
    /// With its dimensions, if it is an array of poles. A direction is parsed and dropped.
    Pole(Vec<Index>),
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub header: Header,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Section(Section),
    Function(Name, Function),
}

#[derive(Clone, Debug)]
pub struct Section {
    pub kind: SectionKind,
    /// The opening keyword.
    pub span: Span,
    /// `event (Token);` has one parameter, whose name is empty.
    pub parameters: Vec<Parameter>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum SectionKind {
    Initial,
    Input,
    Event(Name),
}

/// A model, structure, design or condition: declarations, `def`, then a body.
#[derive(Clone, Debug)]
pub struct Composite {
    pub header: Header,
    pub nested: Vec<Item>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Procedure {
    pub header: Header,
    pub result: Option<Type>,
    pub initial: Block,
    pub handling: Block,
    pub processing: Block,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    /// Any one word: `integer`, `Job`, `routine`, `node`.
    Named(String),
    /// No dimensions for `array of T` and `array[] of T`.
    Array(Vec<Index>, Box<Type>),
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// For a statement that holds others, its opening phrase only.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// `default` is the initialiser.
    Declare(Vec<Parameter>),
    /// Also an operation on routines, and `routine(…) := e` and `message(…) := e`, whose targets
    /// are calls.
    Assign {
        target: Expr,
        value: Expr,
    },
    /// `F(x)`, `F`, and in a condition `P[args](objects){outputs} : result`.
    Call {
        call: Invocation,
        result: Option<Expr>,
    },
    /// An arm for `if` and for each `elsif`. An `else` branch that is just one `if` joins them.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    For {
        variable: Name,
        from: Expr,
        step: Option<Expr>,
        to: Expr,
        downward: bool,
        body: Block,
    },
    Foreach {
        variable: Name,
        collection: Expr,
        body: Block,
    },
    /// `begin … end`, unless it is the whole of a Pascal branch.
    Block(Block),
    Case {
        arms: Vec<Arm>,
        otherwise: Block,
    },
    Exit,
    Return(Option<Expr>),
    Print(Vec<Expr>),
    Assert {
        condition: Expr,
        text: Option<Expr>,
    },
    Schedule {
        events: Vec<EventCall>,
        time: Expr,
        absolute: bool,
    },
    /// `cancel all` names the event `all`.
    Cancel(Vec<EventCall>),
    Out {
        value: Option<Expr>,
        route: Route,
        after: Option<Expr>,
    },
    Interlock(Vec<Expr>),
    Available(Vec<Expr>),
    EndOfRun,
    Let {
        value: Expr,
        target: Expr,
    },
    Put {
        value: Expr,
        target: Expr,
        bindings: Option<Vec<Binding>>,
    },
    Observe(Observe),
    /// `simulate M(args) [on C[…](…){…}, …] [until T]`.
    Simulate {
        model: Expr,
        conditions: Vec<Invocation>,
        until: Option<Expr>,
    },
}

/// A name with its index and call groups, then `{outputs}`.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub callee: Expr,
    pub outputs: Option<Vec<Expr>>,
}

#[derive(Clone, Debug)]
pub struct EventCall {
    pub name: Name,
    pub arguments: Option<Vec<Expr>>,
}

#[derive(Clone, Debug)]
pub enum Route {
    Everywhere,
    Through(Vec<Expr>),
    To(Expr),
}

/// `P[0:1] = Q[0:1]`, or a lone `Gateway`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub inner: Expr,
    pub outer: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Observe {
    pub target: Expr,
    pub mode: ObserveMode,
    pub every: Option<Expr>,
    pub quantiles: bool,
    /// A name, or the text of a string.
    pub alias: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObserveMode {
    Plain,
    OverTime,
    AtEnd,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub labels: Vec<Label>,
    pub body: Block,
}

/// `P[0:9]` and `Token` have only a subject, and `list of real` only a prefix. `Job j`,
/// `in a[1]` and `polus P` have both, with the keyword as a named type.
#[derive(Clone, Debug)]
pub struct Label {
    pub prefix: Option<Type>,
    pub subject: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Parentheses leave no node, only a wider span.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Char(char),
    Text(String),
    Bits(u64),
    Nil,
    Name(String),
    /// `[1, 2]`
    Collection(Vec<Expr>),
    /// `a[i, 0:9]`. Empty only for `P[]`, a procedure without arguments.
    Index(Box<Expr>, Vec<Index>),
    Field(Box<Expr>, Name),
    Call(Box<Expr>, Vec<Expr>),
    /// `(integer)x`
    Cast(Type, Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// Operators of one precedence, grouping to the left. A long sum is wide, not deep.
    /// `edge(A -- B)` and `arc(A -- B)` are chains of one link.
    Chain(Box<Expr>, Vec<Operation>),
    /// `node A[1..n]`
    Node(Box<Expr>),
    /// `A<P, Q[0:3]>`, which is inside a `Node` or is a call's argument.
    WithPoles(Box<Expr>, Vec<Expr>),
    /// `event F; … ende`, as the right operand of `+`.
    Event(Box<Section>),
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub operator: Binary,
    /// Of the operator.
    pub span: Span,
    pub operand: Expr,
}

/// A value, or with `to` a range.
#[derive(Clone, Debug)]
pub struct Index {
    pub from: Expr,
    pub to: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Minus,
    /// `!`
    Invert,
    /// `not`
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// `<->`
    Edge,
    /// `->`
    Arc,
    Power,
    Multiply,
    Divide,
    /// `%` or `mod`
    Remainder,
    /// `div`
    Quotient,
    /// `&`
    BitAnd,
    Add,
    Subtract,
    /// `|`
    BitOr,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    And,
    Or,
}

impl DeclarationKind {
    pub fn composite(&self) -> Option<&Composite> {
        match self {
            Self::Model(it) | Self::Structure(it) | Self::Design(it) | Self::Condition(it) => {
                Some(it)
            }
            _ => None,
        }
    }

    /// What a diagnostic calls it.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Message(_) => "a message type",
            Self::Const(_) => "a constant",
            Self::Function(_) => "a function",
            Self::Routine(_) => "a routine",
            Self::Model(_) => "a model",
            Self::Structure(_) => "a structure",
            Self::Design(_) => "a design",
            Self::Condition(_) => "a simulation condition",
            Self::Procedure(_) => "an information procedure",
        }
    }
}

impl Expr {
    /// The name, if this is nothing but one.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl Binary {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Edge => "<->",
            Self::Arc => "->",
            Self::Power => "^",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "mod",
            Self::Quotient => "div",
            Self::BitAnd => "&",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::BitOr => "|",
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::In => "in",
            Self::And => "and",
            Self::Or => "or",
        }
    }
}
