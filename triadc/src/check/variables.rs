//! Declaring variables, and which of them are visible.
//!
//! A variable is visible from its declaration to the end of its routine, function or body, even
//! when it is declared inside a block. Only parameters and loop variables end earlier.

use super::*;
use crate::builtins::{EFFECT, has};
use crate::syntax::{self, Name};

#[derive(Clone, Copy)]
struct Binding {
    variable: VariableId,
    span: Span,
    /// The outermost and the innermost block around the declaration.
    section: usize,
    block: usize,
}

#[derive(Default)]
pub struct Variables {
    visible: HashMap<String, Binding>,
    open_blocks: Vec<usize>,
    blocks: usize,
    /// What the temporary names now in force hide.
    hidden: Vec<(String, Option<Binding>)>,
    /// The first variable of each name, over all the routines that `+` has joined.
    joined: HashMap<String, Binding>,
    /// Those of `joined` that the present routine has not declared yet.
    inherited: HashMap<String, Binding>,
    /// The present routine's declarations, in text order.
    members: Vec<(String, VariableId)>,
    /// The first so many of them, for the function between sections that is being checked.
    above: (usize, HashMap<String, VariableId>),
    /// For each name that has been reported as undeclared, the diagnostic's position and place.
    pub missing: HashMap<String, (usize, Span)>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<VariableId> {
        let own = self.visible.get(name).map(|binding| binding.variable);
        own.or_else(|| self.above.1.get(name).copied())
    }

    /// A variable of the routine, wherever it is declared.
    pub fn member(&self, name: &str) -> Option<VariableId> {
        self.joined.get(name).map(|binding| binding.variable)
    }

    pub fn member_declarations(&self) -> usize {
        self.members.len()
    }

    /// Starts on a function between sections. They come in text order, after all the sections.
    pub fn enter_method(&mut self, declared_above: usize) {
        let (count, above) = &mut self.above;
        above.extend(self.members[*count..declared_above].iter().cloned());
        *count = declared_above;
        self.visible = HashMap::new();
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().chain(self.joined.keys()).map(String::as_str)
    }

    /// Starts on another of the routines that `+` has joined.
    pub fn next_routine(&mut self) {
        self.visible.clear();
        self.members.clear();
        self.above = Default::default();
        self.inherited = self.joined.clone();
    }

    /// Makes the variables of all joined routines visible, and names those that were not.
    pub fn reveal_joined(&mut self) -> Vec<String> {
        let hidden = self.joined.keys().filter(|name| !self.visible.contains_key(*name));
        let hidden: Vec<_> = hidden.cloned().collect();
        self.visible.extend(hidden.iter().map(|name| (name.clone(), self.joined[name])));
        hidden
    }

    pub fn hide(&mut self, names: &[String]) {
        for name in names {
            self.visible.remove(name);
        }
    }

    fn binding(&self, variable: VariableId, span: Span) -> Binding {
        let block = |id: Option<&usize>| id.copied().unwrap_or(0);
        let (section, block) = (block(self.open_blocks.first()), block(self.open_blocks.last()));
        Binding { variable, span, section, block }
    }

    fn is_nested(&self) -> bool {
        self.open_blocks.len() > 1
    }
}

fn unchangeable(place: &Expr, span: Span) -> Diagnostic {
    use crate::builtins::operations::CHAR_AT;
    let (message, help) = match place.kind {
        Kind::Operation(operation) if *operation == CHAR_AT => (
            "a string's characters cannot be changed one by one",
            "take it apart with `StrToCharArray`, and join it again with `CharArrayToStr`",
        ),
        Kind::Constant(..) | Kind::Collection(_) => {
            ("a constant cannot be changed", "copy it into a variable first")
        }
        _ => (
            "only a variable, or an element or field of one, can be changed",
            "copy it into a variable first",
        ),
    };
    Diagnostic::error(span, message).help(help)
}

impl Checker<'_> {
    /// Checks something as a block, at whose end the temporary names made in it go.
    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let variables = &mut self.frame.variables;
        let hidden = variables.hidden.len();
        variables.blocks += 1;
        variables.open_blocks.push(variables.blocks);
        let result = check(self);
        let variables = &mut self.frame.variables;
        variables.open_blocks.pop();
        for (name, binding) in variables.hidden.drain(hidden..).rev() {
            match binding {
                Some(binding) => variables.visible.insert(name, binding),
                None => variables.visible.remove(&name),
            };
        }
        result
    }

    /// Names a variable until the end of the present block.
    pub(super) fn bind(&mut self, name: &str, span: Span, variable: VariableId) {
        let variables = &mut self.frame.variables;
        let binding = variables.binding(variable, span);
        let old = variables.visible.insert(name.to_owned(), binding);
        variables.hidden.push((name.to_owned(), old));
        if let Some(old) = old.filter(|old| old.block == binding.block) {
            self.declared_twice(name, span, old.span);
        }
    }

    pub(super) fn bind_local(&mut self, name: &Name, ty: Type) -> VariableId {
        let variable = self.program.add_variable(&name.text, ty, Storage::Local);
        self.bind(&name.text, name.span, variable);
        variable
    }

    pub(super) fn declared_twice(&mut self, name: &str, span: Span, first: Span) {
        let error = Diagnostic::error(span, format!("`{name}` is declared twice"));
        self.report(error.note(first, "first declared here"));
    }

    pub(super) fn variable(&self, id: VariableId) -> Expr {
        Expr::leaf(Kind::Variable(id), self.program.variables[id].ty.clone())
    }

    /// Declares a name for the rest of the routine, function or body. Says if the variable is new.
    pub(super) fn declare(
        &mut self,
        name: &Name,
        ty: Type,
        storage: Storage,
    ) -> (VariableId, bool) {
        let existing = self.earlier_declaration(name, &ty, storage);
        let variable =
            existing.unwrap_or_else(|| self.program.add_variable(&name.text, ty, storage));
        let variables = &mut self.frame.variables;
        let binding = variables.binding(variable, name.span);
        variables.visible.insert(name.text.clone(), binding);
        if storage == Storage::Member {
            variables.members.push((name.text.clone(), variable));
            variables.joined.entry(name.text.clone()).or_insert(binding);
            self.frame.members.extend(existing.is_none().then_some(variable));
        }
        self.explain_early_use(name);
        (variable, existing.is_none())
    }

    /// The variable that this declaration repeats: from the other branch of an `if`, say, or from
    /// a routine that this one is joined to.
    fn earlier_declaration(
        &mut self,
        name: &Name,
        ty: &Type,
        storage: Storage,
    ) -> Option<VariableId> {
        let variables = &mut self.frame.variables;
        if let Some(old) = variables.visible.get(&name.text).copied() {
            if variables.open_blocks.contains(&old.block) {
                self.declared_twice(&name.text, name.span, old.span);
                return None;
            }
            let same_section = variables.open_blocks.first() == Some(&old.section);
            return (same_section && self.program.variables[old.variable].ty == *ty)
                .then_some(old.variable);
        }
        if storage != Storage::Member {
            return None;
        }
        let old = variables.inherited.remove(&name.text)?;
        let old_ty = &self.program.variables[old.variable].ty;
        if old_ty == ty {
            return Some(old.variable);
        }
        if !old_ty.is_error() && !ty.is_error() {
            let message = format!("the joined routines give `{}` different types", name.text);
            let caption =
                format!("`{}` here, but `{}` in the other", self.show(old_ty), self.show(ty));
            self.report(Diagnostic::error(name.span, message).note(old.span, caption));
        }
        None
    }

    pub(super) fn declaration(&mut self, declared: &syntax::Parameter, out: &mut Block) {
        if self.is_misspelt_statement(declared) {
            return;
        }
        let ty = self.ty(&declared.ty);
        let start = self.start_value(&declared.ty, &ty);
        let value = declared.default.as_ref().map(|value| self.expect(value, &ty));
        let name = &declared.name;
        if self.frame.site == Site::Input && name.text == "polusIndex" {
            let target = self.polus_index();
            if ty != Type::Integer {
                self.error(declared.ty.span, "`polusIndex` is an integer");
            }
            out.extend(value.map(|value| self.assignment(target, value, name.span)));
            return;
        }
        let is_local =
            matches!(self.frame.site, Site::Function | Site::Method | Site::Model | Site::Design);
        let storage = if is_local { Storage::Local } else { Storage::Member };
        let (id, is_new) = self.declare(name, ty.clone(), storage);
        self.note_lows(id, &declared.ty);
        let value = if is_local {
            let (first, then) = match (start, value) {
                (Some(start), value) => (start, value),
                (None, Some(value)) => (self.with_declared_lows(value, id, name.span), None),
                (None, None) => (Expr::leaf(Kind::Default, ty), None),
            };
            if self.frame.variables.is_nested() {
                self.note(|function| function.hoisted.extend(is_new.then_some(id)));
            }
            out.push(Statement::Let(id, first));
            then
        } else {
            match start {
                Some(start) if self.is_known_early(&start) => {
                    self.frame.prepare.push(Statement::Allocate(id, start));
                }
                Some(start) => out.push(Statement::Allocate(id, start)),
                None => {}
            }
            value
        };
        out.extend(value.map(|value| self.assignment(self.variable(id), value, name.span)));
    }

    /// Whether a member array can have its size before anything runs, as a variable that "does
    /// nothing when reached" should. A size from a parameter counts unless an `if` guards it.
    fn is_known_early(&self, start: &Expr) -> bool {
        let guarded = self.frame.variables.is_nested();
        !start.any(&|expr| match expr.kind {
            Kind::Variable(id) => {
                guarded
                    || self.program.variables[id].assignments > 0
                    || !self.frame.announced.parameters.contains(&id)
            }
            Kind::Operation(operation) => {
                use crate::builtins::{CONTEXT, NODE, RUN, operations::MESSAGE_TEXT};
                let is_fixed = has(operation.traits, NODE) || has(operation.traits, RUN);
                has(operation.traits, EFFECT)
                    || *operation == MESSAGE_TEXT
                    || has(operation.traits, CONTEXT) && (guarded || !is_fixed)
            }
            Kind::Call(_) => true,
            _ => false,
        })
    }

    /// Notes that `place` is changed, or reports that it cannot be.
    pub(super) fn assigns(&mut self, place: &Expr, span: Span) {
        let place = if place.kind == Kind::WatchedArray { &place.operands[0] } else { place };
        let Some(id) = place.root() else {
            if !place.ty.is_error() {
                self.report(unchangeable(place, span));
            }
            return;
        };
        let variable = &mut self.program.variables[id];
        variable.assignments += 1;
        match variable.storage {
            Storage::Member => self.note(|function| function.writes = true),
            Storage::Local => {}
            Storage::Argument => {
                let message =
                    format!("`{}` is a function's parameter, and read-only", variable.name);
                self.report(Diagnostic::error(span, message).help("copy it into a variable first"));
            }
        }
    }

    pub(super) fn assignment(&mut self, place: Expr, value: Expr, span: Span) -> Statement {
        self.assigns(&place, span);
        let mut lows = self.lows_of(&place).to_vec();
        // An array keeps its bounds when it is assigned, but a map's element is made anew.
        let is_new = place.kind == Kind::Element && matches!(place.operands[0].ty, Type::Map(..));
        if let Some(own) = lows.first_mut().filter(|_| !is_new) {
            *own = None;
        }
        let value = self.with_lows(value, &lows, span);
        Statement::Assign(Expr { line: self.line(span), ..place }, value)
    }
}
