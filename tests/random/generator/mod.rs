//! Writes random well-typed programs, each in two spellings that mean the same.
//!
//! The plain spelling passes every operand through a function that returns it. The compiler then
//! has nothing to fold, to update in place, or to read late.
//!
//! Programs end soon and seldom fail, because all code keeps to these rules:
//! - a list or an array has the indices 1 and 2, and a map has its type's home key;
//! - a graph variable has the core nodes, with all their poles;
//! - a value grows by a bounded amount in one statement;
//! - loops and events count their passes, and a function calls only earlier ones.

mod builtins;
mod chance;
mod designs;
mod expressions;
mod functions;
mod models;
mod names;
mod routines;
mod statements;
mod types;

use builtins::Builtin;
use chance::*;
use functions::Function;
use routines::{Poles, Routine};
use types::{Record, Type};

/// An operand is written as `OPEN function BETWEEN operand CLOSE` until a spelling is chosen.
const OPEN: char = '\u{1}';
const BETWEEN: char = '\u{2}';
const CLOSE: char = '\u{3}';

pub struct Spellings {
    pub dense: String,
    pub plain: String,
}

pub fn program(seed: u64) -> Spellings {
    fastrand::seed(seed);
    let mut generator = Generator {
        is_pascal: one_in(3),
        is_divisible: one_in(2),
        depth: 2,
        ..Generator::default()
    };
    let marked = generator.file();
    let plain = marked.replace(OPEN, "").replace(BETWEEN, "(").replace(CLOSE, ")");
    let dense: String = marked.split([OPEN, BETWEEN]).step_by(2).collect();
    let [dense, plain] = [dense.replace(CLOSE, ""), plain].map(|it| generator.with_helpers(it));
    Spellings { dense, plain }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_writable: bool,
}

/// What the code being written can see and do.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// The routine that it is a part of.
    routine: Option<Routine>,
    is_in_run: bool,
    is_in_input: bool,
    is_in_loop: bool,
    /// The type that `return` takes, or `Void`.
    result: Option<Type>,
}

#[derive(Default)]
struct Generator {
    is_pascal: bool,
    /// Every message takes time and nothing ends the run, so it can be split over threads.
    is_divisible: bool,
    builtins: Vec<Builtin>,
    taken_names: Vec<String>,
    records: Vec<Record>,
    /// The few types that most variables have, so that they meet.
    palette: Vec<Type>,
    /// The types that have helper functions.
    helped: Vec<Type>,
    /// The types that are sent. If there is only one, input events name it.
    messages: Vec<Type>,
    poles: Poles,
    /// The core nodes are this one, and four of one stem.
    hub: String,
    stem: String,
    scope: Scope,
    /// How much deeper expressions may nest.
    depth: usize,
    nesting: usize,
    /// A list with an element to spare for `ListTake`, and the element's type.
    spare: Option<(String, Type)>,
}

impl Generator {
    fn file(&mut self) -> String {
        self.builtins = builtins::all();
        (self.hub, self.stem) = names::of_nodes();
        self.poles = Poles { input: self.name(), output: self.name(), array: self.name() };
        let mut items = several(0..=2, || self.record());
        self.palette = several(2..=3, || self.new_type(2));
        items.extend(several(0..=2, || self.constant()));
        items.extend(several(0..=1, || self.function()));
        items.extend(one_in(6).then(|| "resolution 1e-12;".to_owned()));
        self.messages = several(1..=3, || self.any_type());
        let routines = self.routines(&mut items);
        let model = self.model(&routines, &mut items);
        let entry = self.entry(&model, &mut items);
        items.push(entry);
        items.join("\n")
    }

    /// Writes something whose declarations are not seen after it.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }

    /// The same, and other declarations may then use its names again.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let taken = self.taken_names.len();
        let written = self.scoped(write);
        self.taken_names.truncate(taken);
        written
    }

    fn declare(&mut self, ty: &Type, is_writable: bool) -> String {
        let name = self.name();
        self.scope.variables.push(Variable { name: name.clone(), ty: ty.clone(), is_writable });
        name
    }
}

/// Statements on lines of their own, indented.
fn lines(statements: &[String]) -> String {
    format!("\n{}", statements.join(";\n")).replace('\n', "\n  ") + "\n"
}
