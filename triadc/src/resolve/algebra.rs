//! The operations on routines.
//!
//! A routine is a list of parts that point into the syntax tree. An operation copies the list and
//! marks what it removes; the checker then reads the parts in order and honours the marks.

use super::{Placed, Resolver, ScopeId, Symbol};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::*;

/// Above any real routine, and below what `R := R + R` doubles to.
const MAX_PARTS: usize = 10_000;

#[derive(Clone)]
pub struct RoutineText<'a> {
    pub name: &'a str,
    pub parts: Vec<Part<'a>>,
}

#[derive(Clone)]
pub struct Part<'a> {
    pub kind: PartKind<'a>,
    pub scope: ScopeId,
    /// Added by an operation, so it sees the variables of all the routines that were joined.
    pub added: bool,
    /// A removed event, which is kept for the variables that it declares.
    pub removed: bool,
    /// Events that this part no longer schedules.
    pub unscheduled: Vec<&'a str>,
    /// Events that this part no longer cancels.
    pub uncancelled: Vec<&'a str>,
    /// The value of a bare `out`, and the scope that it was written in.
    pub message: Option<(&'a Expr, ScopeId)>,
}

#[derive(Clone, Copy)]
pub enum PartKind<'a> {
    /// Starts the parts of one declaration.
    Header(&'a Header),
    Section(&'a Section),
    Function(&'a Name, &'a Function),
    /// `schedule to in delay` at the end of `from`.
    Arc {
        from: SectionKey<'a>,
        to: &'a Expr,
        delay: &'a Expr,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SectionKey<'a> {
    Initial,
    Input,
    Event(&'a str),
}

impl<'a> SectionKey<'a> {
    pub fn of(section: &'a Section) -> Self {
        match &section.kind {
            SectionKind::Initial => Self::Initial,
            SectionKind::Input => Self::Input,
            SectionKind::Event(name) => Self::Event(&name.text),
        }
    }
}

impl<'a> Part<'a> {
    fn new(kind: PartKind<'a>, scope: ScopeId, added: bool) -> Self {
        let (unscheduled, uncancelled) = (Vec::new(), Vec::new());
        Self { kind, scope, added, removed: false, unscheduled, uncancelled, message: None }
    }

    /// The section that this part is a living piece of.
    pub fn key(&self) -> Option<SectionKey<'a>> {
        match self.kind {
            _ if self.removed => None,
            PartKind::Section(section) => Some(SectionKey::of(section)),
            PartKind::Arc { from, .. } => Some(from),
            PartKind::Header(_) | PartKind::Function(..) => None,
        }
    }

    fn schedules(&self, event: &str) -> bool {
        let is_schedule = |kind: &StatementKind| {
            matches!(kind, StatementKind::Schedule { events, .. }
                if events.iter().any(|call| call.name.text == event))
        };
        !self.unscheduled.contains(&event)
            && match self.kind {
                PartKind::Section(section) => section.body.iter().any(|it| holds(it, &is_schedule)),
                PartKind::Arc { to, .. } => to.name() == Some(event),
                PartKind::Header(_) | PartKind::Function(..) => false,
            }
    }
}

/// Whether this statement, or one at any depth inside it, passes the test.
fn holds(statement: &Statement, test: &impl Fn(&StatementKind) -> bool) -> bool {
    use StatementKind::*;
    let within = |block: &crate::syntax::Block| block.iter().any(|it| holds(it, test));
    test(&statement.kind)
        || match &statement.kind {
            If { arms, otherwise } => arms.iter().map(|arm| &arm.1).chain([otherwise]).any(within),
            Case { arms, otherwise } => {
                arms.iter().map(|arm| &arm.body).chain([otherwise]).any(within)
            }
            While { body, .. } | For { body, .. } | Foreach { body, .. } | Block(body) => {
                within(body)
            }
            _ => false,
        }
}

type Outcome<T = ()> = Result<T, Diagnostic>;

impl<'a> RoutineText<'a> {
    pub(super) fn new(name: &'a Name, routine: &'a Routine, scope: ScopeId) -> Self {
        let members = routine.members.iter().map(|member| match member {
            Member::Section(section) => PartKind::Section(section),
            Member::Function(name, function) => PartKind::Function(name, function),
        });
        let kinds = [PartKind::Header(&routine.header)].into_iter().chain(members);
        Self { name: &name.text, parts: kinds.map(|kind| Part::new(kind, scope, false)).collect() }
    }

    fn has(&self, key: SectionKey) -> bool {
        self.parts.iter().any(|part| part.key() == Some(key))
    }

    fn section(&self, operand: &'a Expr) -> Outcome<SectionKey<'a>> {
        let routine = self.name;
        let Some(name) = operand.name() else {
            return Err(Diagnostic::error(operand.span, "expected the name of an event"));
        };
        if self.has(SectionKey::Event(name)) {
            Ok(SectionKey::Event(name))
        } else if name.eq_ignore_ascii_case("initial") {
            Ok(SectionKey::Initial)
        } else if !name.eq_ignore_ascii_case("event") {
            let events = self.parts.iter().filter_map(|part| match part.key() {
                Some(SectionKey::Event(event)) => Some(event),
                _ => None,
            });
            let message = format!("routine `{routine}` has no event `{name}`");
            Err(Diagnostic::error(operand.span, message).suggest(name, events))
        } else if self.has(SectionKey::Input) {
            Ok(SectionKey::Input)
        } else {
            Err(Diagnostic::error(operand.span, format!("routine `{routine}` has no input event")))
        }
    }

    fn scheduled_event(&self, operand: &'a Expr) -> Outcome<&'a str> {
        match self.section(operand)? {
            SectionKey::Event(name) => Ok(name),
            _ => Err(Diagnostic::error(operand.span, "only a named event can be scheduled")),
        }
    }

    fn remove_event(&mut self, operand: &'a Expr) -> Outcome {
        let key = self.section(operand)?;
        for part in &mut self.parts {
            part.removed |= part.key() == Some(key);
            if let SectionKey::Event(name) = key {
                part.unscheduled.push(name);
                part.uncancelled.push(name);
            }
        }
        Ok(())
    }

    fn remove_arc(&mut self, from: &'a Expr, to: &'a Expr) -> Outcome {
        let (key, event) = (Some(self.section(from)?), self.scheduled_event(to)?);
        let mut found = false;
        for part in self.parts.iter_mut().filter(|part| part.key() == key) {
            found |= part.schedules(event);
            part.unscheduled.push(event);
        }
        let source = from.name().unwrap_or_default();
        let message = format!("no statement in `{source}` schedules `{event}`");
        found.then_some(()).ok_or(Diagnostic::error(from.span.to(to.span), message))
    }

    fn add_event(&mut self, section: &'a Section, scope: ScopeId) -> Outcome {
        if self.has(SectionKey::of(section)) {
            let message = format!("routine `{}` already has this event", self.name);
            let help = "remove the old one first, with `R := R - E`";
            return Err(Diagnostic::error(section.span, message).help(help));
        }
        self.parts.push(Part::new(PartKind::Section(section), scope, true));
        Ok(())
    }
}

/// The two sides of a chain that has exactly one operator, `operator`.
fn sides(expr: &Expr, operator: Binary) -> Option<(&Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Chain(left, rest) if rest.len() == 1 && rest[0].operator == operator => {
            Some((left, &rest[0].operand))
        }
        _ => None,
    }
}

fn leftmost(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Chain(left, rest)
            if matches!(rest[0].operator, Binary::Add | Binary::Subtract) =>
        {
            leftmost(left)
        }
        _ => expr,
    }
}

impl<'a> Resolver<'a, '_> {
    /// Applies the statement if it is an operation on routines, and says whether it was.
    pub(super) fn routine_operation(&mut self, placed: &Placed<'a>) -> bool {
        let StatementKind::Assign { target, value } = &placed.statement.kind else { return false };
        let scope = placed.owner.map_or(placed.home, |owner| self.resolved.entries[owner].scope);
        let (target, result) = match &target.kind {
            ExprKind::Call(callee, arguments)
                if callee.name().is_some_and(|name| name.eq_ignore_ascii_case("message")) =>
            {
                let target = if let [routine] = &arguments[..] { routine } else { target };
                let result = self.routine(target, scope).map(|mut text| {
                    text.parts.iter_mut().for_each(|part| part.message = Some((value, scope)));
                    text
                });
                (target, result)
            }
            ExprKind::Name(_)
                if self.routine_name(leftmost(value), scope).is_some()
                    && !self.is_variable(target, placed)
                    && !self.is_variable(leftmost(value), placed) =>
            {
                (target, self.routine(value, scope))
            }
            _ => return false,
        };
        // A failed operation still makes its name, so that its uses draw no more errors.
        let text = result.or_else(|error| {
            self.diagnostics.push(error);
            self.routine(leftmost(value), scope)
        });
        if let (Ok(text), Some(name)) = (text, target.name()) {
            let index = self.routine_name(target, scope);
            let index =
                index.unwrap_or_else(|| self.new_routine_name(name, target.span, placed.home));
            let span = placed.statement.span;
            self.add_version(index, Span { start: span.end, ..span }, RoutineText { name, ..text });
        }
        true
    }

    fn routine_name(&self, expr: &Expr, scope: ScopeId) -> Option<usize> {
        match self.resolved.lookup(scope, expr.name()?)? {
            Symbol::Routine(index) => Some(index),
            Symbol::Declared(_) => None,
        }
    }

    /// Whether the body has declared this name so far: `r := R` then makes an instance.
    fn is_variable(&self, expr: &Expr, placed: &Placed) -> bool {
        let Some(owner) = placed.owner.map(|id| &self.resolved.entries[id]) else { return false };
        let is_named = |name: &Name| Some(&*name.text) == expr.name();
        let lists = |variables: &[Parameter]| variables.iter().any(|it| is_named(&it.name));
        let declares =
            |kind: &StatementKind| matches!(kind, StatementKind::Declare(it) if lists(it));
        is_named(&owner.declaration.name)
            || owner.declaration.kind.composite().is_some_and(|it| lists(&it.header.parameters))
            || owner.body.iter().any(|statement| holds(statement, &declares))
    }

    fn routine(&self, expr: &'a Expr, scope: ScopeId) -> Outcome<RoutineText<'a>> {
        if let Some(name) = self.routine_name(expr, scope) {
            return Ok(self.resolved.routines[self.resolved.routine_at(name, expr.span)].clone());
        }
        let ExprKind::Chain(first, operations) = &expr.kind else {
            let error = Diagnostic::error(expr.span, "expected the name of a routine");
            let typed = expr.name().unwrap_or_default();
            return Err(error.suggest(typed, self.resolved.visible_names(scope)));
        };
        let mut text = self.routine(first, scope)?;
        for operation in operations {
            self.apply(&mut text, operation, scope)?;
            if text.parts.len() > MAX_PARTS {
                let message = format!("a routine has at most {MAX_PARTS} sections");
                return Err(Diagnostic::error(operation.span, message));
            }
        }
        Ok(text)
    }

    fn apply(
        &self,
        text: &mut RoutineText<'a>,
        operation: &'a Operation,
        scope: ScopeId,
    ) -> Outcome {
        let operand = &operation.operand;
        let timed = sides(operand, Binary::In)
            .and_then(|(arc, delay)| Some((sides(arc, Binary::Arc)?, delay)));
        match (operation.operator, sides(operand, Binary::Arc), timed, &operand.kind) {
            (Binary::Subtract, Some((from, to)), ..) => text.remove_arc(from, to),
            (Binary::Subtract, ..) => text.remove_event(operand),
            (Binary::Add, Some(_), ..) => {
                Err(Diagnostic::error(operand.span, "a new arc needs a delay")
                    .help("write it as `(E -> F in 1.5)`"))
            }
            (Binary::Add, _, Some(((from, to), delay)), _) => {
                text.scheduled_event(to)?;
                let arc = PartKind::Arc { from: text.section(from)?, to, delay };
                text.parts.push(Part::new(arc, scope, true));
                Ok(())
            }
            (Binary::Add, .., ExprKind::Event(section)) => text.add_event(section, scope),
            (Binary::Add, ..) => self.routine(operand, scope).map(|it| text.parts.extend(it.parts)),
            _ => Err(Diagnostic::error(operation.span, "routines combine only with `+` and `-`")),
        }
    }
}
