//! Checks types and names, and lowers the syntax tree to [`crate::ir`].
//!
//! After a mistake the checker goes on with `Type::Error`, which agrees with everything, so one
//! pass finds all the independent errors and no others.

mod bounds;
mod calls;
mod case;
mod convert;
mod declarations;
mod entry;
mod expr;
mod fold;
mod graph;
mod limits;
mod loops;
mod messaging;
mod monitor;
mod node_names;
mod objects;
mod observe;
mod operators;
mod placing;
mod poles;
mod routine;
mod statement;
mod types;
mod undeclared;
mod variables;

use crate::builtins::{Operation, Pass};
use crate::diagnostic::{Diagnostic, MAX_SHOWN};
use crate::ir::*;
use crate::resolve::{DeclarationId, GLOBAL, Part, Resolved, ScopeId, Symbol};
use crate::source::{Lines, Sources, Span};
use crate::syntax::DeclarationKind;
use std::collections::{HashMap, HashSet};
use variables::Variables;

pub fn check(resolved: &Resolved, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Program {
    let lines = Lines::new(sources);
    let mut checker = Checker {
        program: Program { files: lines.files(sources), ..Program::default() },
        resolved,
        sources,
        lines,
        diagnostics,
        meanings: Vec::new(),
        progress: vec![Progress::Waiting; resolved.entries.len()],
        constants: HashMap::new(),
        record_declarations: Vec::new(),
        written_defaults: HashMap::new(),
        carried: HashSet::new(),
        letters: node_names::Letters::default(),
        used: limits::Used::default(),
        frame: Frame::new(Site::Constant, GLOBAL, None),
    };
    checker.run();
    checker.program
}

struct Checker<'a> {
    program: Program,
    resolved: &'a Resolved<'a>,
    sources: &'a Sources,
    lines: Lines,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// For each declaration.
    meanings: Vec<Meaning>,
    /// For each declaration that is checked when it is first needed.
    progress: Vec<Progress>,
    constants: HashMap<DeclarationId, Expr>,
    record_declarations: Vec<DeclarationId>,
    /// For `--help`.
    written_defaults: HashMap<VariableId, Span>,
    /// The types in `Program::messages`.
    carried: HashSet<Type>,
    letters: node_names::Letters,
    used: limits::Used,
    frame: Frame<'a>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Record(RecordId),
    Constant,
    Function(FunctionId),
    Model(ModelId),
    /// Numbered when it is checked, so that an unused standard procedure leaves nothing.
    Monitor(Option<MonitorId>),
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Started,
    Done,
}

/// The kind of code being checked, which decides what it may do.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    /// A constant, a default or a bound: no variables, no random numbers, no calls.
    Constant,
    Function,
    /// `initial` or a named event.
    Section,
    Input,
    Method,
    Model,
    Design,
    Procedure,
    Handling,
    Condition,
}

/// What is known about the code being checked.
struct Frame<'a> {
    site: Site,
    scope: ScopeId,
    function: Option<FunctionId>,
    variables: Variables,
    loops: usize,
    /// Of a function's result.
    result_lows: bounds::Lows,
    /// The graph that a model or structure is building.
    graph: Option<VariableId>,
    /// The graph variable that the present `+` or `-` starts from.
    extended: Option<VariableId>,
    routine: Option<RoutineId>,
    announced: routine::Announced,
    /// The piece of the routine being read, with what operations did to it.
    part: Option<&'a Part<'a>>,
    polus_index: Option<VariableId>,
    /// The variables that live in the struct of the routine, procedure or condition.
    members: Vec<VariableId>,
    /// What is done to that struct before anything runs.
    prepare: Block,
    objects: Vec<Object>,
}

impl Frame<'_> {
    fn new(site: Site, scope: ScopeId, function: Option<FunctionId>) -> Self {
        Frame {
            site,
            scope,
            function,
            variables: Variables::default(),
            loops: 0,
            result_lows: Vec::new(),
            graph: None,
            extended: None,
            routine: None,
            announced: routine::Announced::default(),
            part: None,
            polus_index: None,
            members: Vec::new(),
            prepare: Vec::new(),
            objects: Vec::new(),
        }
    }
}

impl<'a> Checker<'a> {
    /// Models look into routines, and designs into conditions, so those come first.
    fn run(&mut self) {
        self.resolution();
        self.number_declarations();
        let all = 0..self.resolved.entries.len();
        all.clone().for_each(|id| self.signature(id));
        self.program.routines.resize_with(self.resolved.routines.len(), Routine::default);
        (0..self.resolved.routines.len()).for_each(|id| self.routine(id));
        all.for_each(|id| self.body(id));
        self.refuse_endless_records();
        self.entry();
        self.warn_of_lone_letters();
    }

    fn within<T>(&mut self, frame: Frame<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = check(self);
        self.frame = outer;
        result
    }

    /// Reports a mistake, and gives the placeholder for what could not be checked.
    fn report(&mut self, diagnostic: Diagnostic) -> Expr {
        self.diagnostics.push(diagnostic);
        Expr::error()
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Expr {
        self.report(Diagnostic::error(span, message))
    }

    /// The names to offer for a misspelt one. Searching them for every error would take quadratic
    /// time, so errors too late to be shown get none.
    fn to_offer<I: Iterator>(&self, names: I) -> std::iter::Take<I> {
        names.take(if self.diagnostics.len() < MAX_SHOWN { usize::MAX } else { 0 })
    }

    fn line(&self, span: Span) -> u32 {
        self.lines.line(span)
    }

    fn show(&self, ty: &Type) -> String {
        ty.describe(&self.program)
    }

    fn text(&self, span: Span) -> &'a str {
        &self.sources.get(span.file).text[span.start as usize..span.end as usize]
    }

    /// What a name is declared as, unless a function of the routine hides that.
    fn symbol(&self, name: &str) -> Option<Symbol> {
        self.resolved.lookup(self.frame.scope, name).filter(|_| !self.is_method(name))
    }

    fn is_method(&self, name: &str) -> bool {
        self.frame.announced.methods.contains_key(name)
    }

    fn kind_of(&self, id: DeclarationId) -> &'a DeclarationKind {
        &self.resolved.entries[id].declaration.kind
    }

    /// Notes a fact about the function being checked.
    fn note(&mut self, fact: impl FnOnce(&mut Function)) {
        if let Some(id) = self.frame.function {
            fact(&mut self.program.functions[id]);
        }
    }

    fn apply(
        &mut self,
        operation: &'static Operation,
        operands: impl Into<Vec<Expr>>,
        ty: Type,
        span: Span,
    ) -> Expr {
        let operands = operands.into();
        if let Some(value) = fold::operation(operation, &operands) {
            return value.into();
        }
        self.program.uses |= operation.traits;
        if operation.passing.first() == Some(&Pass::Place) {
            self.assigns(&operands[0], span);
        }
        Expr::new(Kind::Operation(operation), operands, ty, self.line(span))
    }

    /// An operation whose result only the runtime looks at.
    fn internal(
        &mut self,
        operation: &'static Operation,
        operands: impl Into<Vec<Expr>>,
        span: Span,
    ) -> Expr {
        self.apply(operation, operands, Type::Internal, span)
    }

    fn perform(
        &mut self,
        operation: &'static Operation,
        operands: impl Into<Vec<Expr>>,
        span: Span,
    ) -> Statement {
        Statement::Evaluate(self.apply(operation, operands, Type::Void, span))
    }

    fn optional(&mut self, value: Option<Expr>, span: Span) -> Expr {
        use crate::builtins::operations::{NONE, SOME};
        match value {
            Some(value) => self.internal(&SOME, [value], span),
            None => self.internal(&NONE, [], span),
        }
    }
}

/// "1 index", "2 indices".
fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
