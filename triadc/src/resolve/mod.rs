//! Finds what each declared name means in each scope, and applies the operations on routines.
//!
//! Variables, events and poles are not here: they need types, so the checker keeps them.

mod algebra;
mod includes;

pub use algebra::{Part, PartKind, RoutineText, SectionKey};

use crate::diagnostic::Diagnostic;
use crate::load::Loaded;
use crate::source::Span;
use crate::syntax::{Declaration, DeclarationKind, Expr, Item, Name, Statement, StatementKind};
use std::collections::BTreeMap;

pub type ScopeId = usize;
pub type DeclarationId = usize;

/// What a file lends without being asked: everything in a file that was included for one name.
const LENT: ScopeId = 0;
/// The main file and the files that it includes whole.
pub const GLOBAL: ScopeId = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Declared(DeclarationId),
    /// An index into the routine names, each of which has a version for each operation on it.
    Routine(usize),
}

pub struct Entry<'a> {
    pub declaration: &'a Declaration,
    /// Where its own names are looked up.
    pub scope: ScopeId,
    /// Whether it stands at the top level of a file in the global scope.
    pub global: bool,
    /// Its body and the top-level statements that continue it, less operations on routines.
    pub body: Vec<&'a Statement>,
}

#[derive(Default)]
struct Scope<'a> {
    parent: Option<ScopeId>,
    names: BTreeMap<&'a str, (Symbol, Span)>,
}

#[derive(Default)]
pub struct Resolved<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Every version of every routine.
    pub routines: Vec<RoutineText<'a>>,
    /// The top-level `simulate` statements of files in the global scope.
    pub simulations: Vec<&'a Statement>,
    pub resolutions: Vec<&'a Expr>,
    /// The scope of the standard procedures.
    pub standard: Option<ScopeId>,
    /// For each routine name, its indices in `routines`, with the place from which each holds.
    versions: Vec<Vec<(Span, usize)>>,
    scopes: Vec<Scope<'a>>,
    /// Each file's place in text order.
    ranks: Vec<usize>,
}

/// A statement that stands directly in a body or at top level.
struct Placed<'a> {
    statement: &'a Statement,
    /// The declaration whose body it is in or continues.
    owner: Option<DeclarationId>,
    /// Where a routine name that it makes is declared.
    home: ScopeId,
}

struct Resolver<'a, 'd> {
    resolved: Resolved<'a>,
    statements: Vec<Placed<'a>>,
    /// Each name that is included alone, and the scope that wants it.
    imports: Vec<(&'a Name, ScopeId)>,
    diagnostics: &'d mut Vec<Diagnostic>,
}

pub fn resolve<'a>(loaded: &'a Loaded, diagnostics: &mut Vec<Diagnostic>) -> Resolved<'a> {
    let (resolved, statements, imports) = Default::default();
    let mut resolver = Resolver { resolved, statements, imports, diagnostics };
    resolver.new_scope(None);
    resolver.new_scope(Some(LENT));
    resolver.files(loaded);
    resolver.place_statements();
    resolver.resolved
}

impl<'a> Resolver<'a, '_> {
    fn new_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.resolved.scopes.push(Scope { parent, names: BTreeMap::new() });
        self.resolved.scopes.len() - 1
    }

    fn items(&mut self, items: &'a [Item], home: ScopeId) {
        let (mut model, mut structure) = (None, None);
        for item in items {
            match item {
                Item::Declaration(declaration) => {
                    match declaration.kind {
                        DeclarationKind::Model(_) => model = Some(self.resolved.entries.len()),
                        DeclarationKind::Structure(_) => {
                            structure = Some(self.resolved.entries.len())
                        }
                        _ => {}
                    }
                    self.declaration(declaration, home);
                }
                Item::Statement(statement) => match statement.kind {
                    StatementKind::Simulate { .. } if home != GLOBAL => {}
                    StatementKind::Simulate { .. } => self.resolved.simulations.push(statement),
                    _ => {
                        self.statements.push(Placed { statement, owner: model.or(structure), home })
                    }
                },
                Item::Resolution(value) => self.resolved.resolutions.push(value),
                Item::Include { only, .. } => self.imports.extend(only.iter().zip([home])),
            }
        }
    }

    fn declaration(&mut self, declaration: &'a Declaration, home: ScopeId) {
        let name = &declaration.name;
        if let DeclarationKind::Routine(routine) = &declaration.kind {
            let symbol = self.new_routine_name(&name.text, name.span, home);
            self.add_version(symbol, name.span, RoutineText::new(name, routine, home));
            return;
        }
        let id = self.resolved.entries.len();
        self.declare(&name.text, name.span, Symbol::Declared(id), home);
        let composite = declaration.kind.composite();
        let scope = if composite.is_some() { self.new_scope(Some(home)) } else { home };
        let global = home == GLOBAL;
        self.resolved.entries.push(Entry { declaration, scope, global, body: Vec::new() });
        if let Some(composite) = composite {
            self.items(&composite.nested, scope);
            let placed = |statement| Placed { statement, owner: Some(id), home: scope };
            self.statements.extend(composite.body.iter().map(placed));
        }
    }

    fn new_routine_name(&mut self, name: &'a str, span: Span, home: ScopeId) -> usize {
        let index = self.resolved.versions.len();
        self.resolved.versions.push(Vec::new());
        self.declare(name, span, Symbol::Routine(index), home);
        index
    }

    fn add_version(&mut self, name: usize, from: Span, text: RoutineText<'a>) {
        self.resolved.versions[name].push((from, self.resolved.routines.len()));
        self.resolved.routines.push(text);
    }

    fn declare(&mut self, name: &'a str, span: Span, symbol: Symbol, home: ScopeId) {
        let scopes = &mut self.resolved.scopes;
        let (first, first_span) = *scopes[home].names.entry(name).or_insert((symbol, span));
        if first != symbol {
            self.diagnostics.push(
                Diagnostic::error(span, format!("`{name}` is declared twice"))
                    .note(first_span, "first declared here"),
            );
        }
    }

    /// Runs the operations on routines, and gives every other statement to its body.
    fn place_statements(&mut self) {
        let mut statements = std::mem::take(&mut self.statements);
        statements.sort_by_key(|placed| self.resolved.text_order(placed.statement.span));
        for placed in statements {
            if self.routine_operation(&placed) {
                continue;
            }
            match placed.owner {
                Some(owner) => self.resolved.entries[owner].body.push(placed.statement),
                None => self.diagnostics.push(
                    Diagnostic::error(placed.statement.span, "this statement belongs to no model")
                        .help(
                            "a statement at top level continues the model above it; \
                             move it below a `model … enddef`, or into a routine",
                        ),
                ),
            }
        }
    }
}

impl<'a> Resolved<'a> {
    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(&self.scopes[scope]), |inner| Some(&self.scopes[inner.parent?]))
    }

    /// Text order, in which a file comes after those that it includes.
    pub fn text_order(&self, span: Span) -> (usize, u32) {
        (self.ranks[span.file as usize], span.start)
    }

    pub fn lookup(&self, scope: ScopeId, name: &str) -> Option<Symbol> {
        self.outwards(scope).find_map(|scope| Some(scope.names.get(name)?.0))
    }

    pub fn visible_names(&self, scope: ScopeId) -> impl Iterator<Item = &'a str> {
        self.outwards(scope).flat_map(|scope| scope.names.keys().copied())
    }

    /// The version of a routine name that holds at `span`, or its first for an earlier place.
    pub fn routine_at(&self, name: usize, span: Span) -> usize {
        let versions = &self.versions[name];
        let operations = &versions[1..];
        let place = self.text_order(span);
        let made = operations.partition_point(|(from, _)| self.text_order(*from) <= place);
        versions[made].1
    }

    /// The last version of each routine that the main file declares at top level, in text order.
    pub fn main_routines(&self) -> Vec<usize> {
        let mut found = Vec::new();
        for &(symbol, span) in self.scopes[GLOBAL].names.values() {
            if let (Symbol::Routine(name), 0) = (symbol, span.file) {
                found.extend(self.versions[name].last().map(|&(_, version)| (span, version)));
            }
        }
        found.sort();
        found.into_iter().map(|(_, version)| version).collect()
    }
}
