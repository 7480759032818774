//! Information procedures and simulation conditions, and the calls that attach them.

use super::calls::Call;
use super::*;
use crate::builtins::operations::{PASS, PROCESS};
use crate::syntax::{self, Header, Invocation};

/// Conditions that each call the one before twice would otherwise double with each declaration.
const MAX_ATTACHED: usize = 1000;

impl<'a> Checker<'a> {
    pub(super) fn monitor(&mut self, id: DeclarationId) -> MonitorId {
        if let Meaning::Monitor(Some(monitor)) = self.meanings[id] {
            return monitor;
        }
        let entry = &self.resolved.entries[id];
        let name = &entry.declaration.name;
        let monitor = self.program.monitors.len();
        let prepare = self.program.add_function("prepare", Role::Monitor, 0);
        self.program.monitors.push(Monitor {
            name: name.text.clone(),
            prepare,
            ..Monitor::default()
        });
        self.meanings[id] = Meaning::Monitor(Some(monitor));
        self.within(Frame::new(Site::Procedure, entry.scope, Some(prepare)), |this| {
            let sections = match &entry.declaration.kind {
                DeclarationKind::Procedure(it) => {
                    this.monitor_header(
                        monitor,
                        &it.header,
                        it.result.as_ref().map(|ty| (name, ty)),
                    );
                    MonitorSections::Procedure {
                        initial: this.monitor_section("initial", Site::Procedure, &it.initial),
                        handling: this.monitor_section("handling", Site::Handling, &it.handling),
                        processing: this.monitor_section(
                            "processing",
                            Site::Procedure,
                            &it.processing,
                        ),
                    }
                }
                DeclarationKind::Condition(it) => {
                    this.monitor_header(monitor, &it.header, None);
                    let pass =
                        this.monitor_section("pass", Site::Condition, entry.body.iter().copied());
                    let is_procedure = |id: &VariableId| {
                        matches!(this.program.variables[*id].ty, Type::Monitor(_))
                    };
                    let procedures = this.frame.members.iter().copied().filter(is_procedure);
                    let procedures = this.limited(procedures.collect(), name);
                    MonitorSections::Condition { pass, procedures }
                }
                _ => MonitorSections::Unchecked,
            };
            this.program.functions[prepare].body = std::mem::take(&mut this.frame.prepare);
            let monitor = &mut this.program.monitors[monitor];
            (monitor.sections, monitor.members) =
                (sections, std::mem::take(&mut this.frame.members));
        });
        monitor
    }

    /// The calls of a condition, or none if they attach too many instances at all depths.
    fn limited(&mut self, calls: Vec<VariableId>, name: &syntax::Name) -> Vec<VariableId> {
        if self.program.attached(&calls).len() <= MAX_ATTACHED {
            return calls;
        }
        let message =
            format!("a condition attaches at most {MAX_ATTACHED} procedures and conditions");
        self.error(name.span, message);
        Vec::new()
    }

    fn monitor_header(
        &mut self,
        monitor: MonitorId,
        header: &Header,
        result: Option<(&syntax::Name, &syntax::Type)>,
    ) {
        self.in_block(|this| {
            let parameters = this.member_parameters(&header.parameters);
            this.frame.objects =
                header.watched.iter().map(|watched| this.declare_object(watched)).collect();
            let result = result.map(|(name, ty)| syntax::Parameter {
                name: name.clone(),
                ty: ty.clone(),
                default: None,
            });
            let mut prepare = std::mem::take(&mut this.frame.prepare);
            let mut outputs = Vec::new();
            for output in header.outputs.iter().chain(&result) {
                this.declaration(output, &mut prepare);
                outputs.extend(this.frame.variables.get(&output.name.text));
            }
            this.frame.prepare.append(&mut prepare);
            let result = result.and_then(|_| outputs.pop());
            let it = &mut this.program.monitors[monitor];
            (it.parameters, it.objects, it.outputs, it.result) =
                (parameters, this.frame.objects.clone(), outputs, result);
        });
    }

    fn monitor_section<'s>(
        &mut self,
        name: &str,
        site: Site,
        body: impl IntoIterator<Item = &'s syntax::Statement>,
    ) -> FunctionId {
        let id = self.program.add_function(name, Role::Monitor, 0);
        (self.frame.site, self.frame.function) = (site, Some(id));
        self.program.functions[id].body = self.in_block(|this| this.statements(body));
        id
    }

    /// The user's procedure or condition, or else a standard procedure in any letter case.
    fn find_procedure(&self, call: &Call) -> Option<DeclarationId> {
        let symbol = self.symbol(call.name).or_else(|| {
            let standard = self.resolved.standard.filter(|_| !self.is_method(call.name))?;
            let name = self
                .resolved
                .visible_names(standard)
                .find(|name| name.eq_ignore_ascii_case(call.name))?;
            let object = call
                .arguments()
                .first()
                .and_then(|it| self.object_named(poles::name_and_indices(it)?.0));
            let is_integer =
                object.is_some_and(|it| it.kind == ObjectKind::Variable(Type::Integer));
            let for_integer =
                self.resolved.lookup(standard, &format!("{name}_integer")).filter(|_| is_integer);
            for_integer.or(self.resolved.lookup(standard, name))
        });
        match symbol? {
            Symbol::Declared(id) if matches!(self.meanings[id], Meaning::Monitor(_)) => Some(id),
            _ => None,
        }
    }

    /// Checks the statement if it calls a procedure, and says whether it does.
    pub(super) fn procedure_call(
        &mut self,
        written: &Invocation,
        result: Option<&syntax::Expr>,
        out: &mut Block,
    ) -> bool {
        let Some(call) = Call::of(&written.callee) else { return false };
        let Some(id) = self.find_procedure(&call) else { return false };
        if self.frame.site != Site::Condition {
            let message = format!("`{}` is {}", call.name, self.kind_of(id).noun());
            let error =
                Diagnostic::error(call.span, message + ", so only a `simcondition` calls it");
            let help = format!("attach it to a run with `simulate m on {}(…)`", call.name);
            let is_condition = matches!(self.kind_of(id), DeclarationKind::Condition(_));
            self.report(Diagnostic { help: is_condition.then_some(help), ..error });
            return true;
        }
        let monitor = self.monitor(id);
        if let MonitorSections::Unchecked = self.program.monitors[monitor].sections {
            let error = Diagnostic::error(call.span, format!("`{}` calls itself", call.name));
            self.report(
                error.help("each call is attached before the run, so this would never end"),
            );
            return true;
        }
        let is_standard = Some(self.resolved.entries[id].scope) == self.resolved.standard;
        let value = self.attach(monitor, &call, |this, written, object| {
            this.passed_object(written, object, is_standard)
        });
        let own = self
            .program
            .monitors
            .iter()
            .rfind(|it| matches!(it.sections, MonitorSections::Unchecked));
        let is_fixed = |id| {
            own.is_some_and(|own| {
                own.parameters.contains(&id) || own.objects.iter().any(|it| it.handle == id)
            })
        };
        if value.any(&|it| matches!(it.kind, Kind::Variable(id) if !is_fixed(id))) {
            let error = Diagnostic::error(
                call.span,
                "the arguments of a procedure cannot use the condition's variables",
            );
            self.report(error.help("each call is attached once, before the run; use constants and parameters, or pass a range"));
        }
        let instance = self.program.add_variable(
            &call.name.to_lowercase(),
            Type::Monitor(monitor),
            Storage::Member,
        );
        self.frame.members.push(instance);
        self.frame.prepare.push(Statement::Assign(self.variable(instance), value));
        let Monitor { sections, result: declared, .. } = &self.program.monitors[monitor];
        // A procedure without a result has only its outputs to process.
        let is_asked = result.is_some() || declared.is_none() && written.outputs.is_some();
        let run = match sections {
            MonitorSections::Condition { .. } => Some(&PASS),
            _ => is_asked.then_some(&PROCESS),
        };
        out.extend(run.map(|run| self.perform(run, [self.variable(instance)], call.span)));
        if let Some(target) = result {
            match self.program.monitors[monitor].result {
                Some(result) => self.copy_out(instance, result, target, out),
                None => drop(self.error(
                    target.span,
                    format!("`{}` has no result type, so it gives no result", call.name),
                )),
            }
        }
        self.copy_outputs(monitor, instance, written, out);
        true
    }

    /// A procedure or condition with its `[arguments]` and `(objects)`.
    fn attach(
        &mut self,
        id: MonitorId,
        call: &Call,
        mut object: impl FnMut(&mut Self, &syntax::Expr, &Object) -> Expr,
    ) -> Expr {
        let (parameters, objects) = (
            self.program.monitors[id].parameters.clone(),
            self.program.monitors[id].objects.clone(),
        );
        let group = |is_square| -> Vec<_> {
            call.groups
                .iter()
                .filter(|it| it.is_square == is_square)
                .flat_map(|it| it.arguments.iter().copied())
                .collect()
        };
        let mut operands = self.arguments(call.name, &parameters, &group(true), call.span);
        let written = group(false);
        if written.len() != objects.len() {
            let wanted = counted(objects.len(), "object", "objects");
            let message = format!("`{}` watches {wanted}, not {}", call.name, written.len());
            let help = "arguments go in `[…]`, watched objects in `(…)` and outputs in `{…}`";
            return self.report(Diagnostic::error(call.span, message).help(help));
        }
        operands.extend(
            written.iter().zip(&objects).map(|(written, formal)| object(self, written, formal)),
        );
        Expr::new(Kind::Attach(id), operands, Type::Monitor(id), self.line(call.span))
    }

    fn copy_outputs(
        &mut self,
        monitor: MonitorId,
        instance: VariableId,
        written: &Invocation,
        out: &mut Block,
    ) {
        let Some(targets) = &written.outputs else { return };
        let Monitor { name, outputs, .. } = &self.program.monitors[monitor];
        if targets.len() != outputs.len() {
            let message = format!(
                "`{name}` has {}, not {}",
                counted(outputs.len(), "output", "outputs"),
                targets.len()
            );
            self.error(written.callee.span, message);
            return;
        }
        for (output, target) in outputs.clone().into_iter().zip(targets) {
            self.copy_out(instance, output, target, out);
        }
    }

    fn copy_out(
        &mut self,
        instance: VariableId,
        output: VariableId,
        target: &syntax::Expr,
        out: &mut Block,
    ) {
        let place = self.target(target);
        let value =
            self.coerce(self.member(self.variable(instance), output), &place.ty, target.span);
        out.push(self.assignment(place, value, target.span));
    }

    pub(super) fn simulate(
        &mut self,
        mut graph: Expr,
        conditions: &[Invocation],
        until: Option<&syntax::Expr>,
        span: Span,
        out: &mut Block,
    ) {
        let (until, line) = (until.map(|until| self.expect(until, &Type::Real)), self.line(span));
        let prefix = match graph.kind {
            Kind::Build(model) => Some(self.program.models[model].name.clone()),
            _ => graph.root().map(|id| self.program.variables[id].name.clone()),
        };
        if conditions.len() > 1 {
            let shared = self.program.add_variable("graph", Type::Graph, Storage::Local);
            out.push(Statement::Let(shared, std::mem::replace(&mut graph, self.variable(shared))));
        }
        let mut run = |condition, afterwards| {
            let (graph, until) = (graph.clone(), until.clone());
            out.push(Statement::Simulate(Box::new(Simulate {
                graph,
                until,
                condition,
                afterwards,
                line,
            })));
        };
        if conditions.is_empty() {
            run(None, Vec::new());
        }
        for written in conditions {
            let Some((call, monitor)) = self.find_condition(written) else { continue };
            let value = self.attach(monitor, &call, |this, written, object| {
                this.tapped_object(written, object, prefix.as_deref())
            });
            let instance =
                self.program.add_variable("condition", Type::Monitor(monitor), Storage::Local);
            let mut afterwards = Vec::new();
            self.copy_outputs(monitor, instance, written, &mut afterwards);
            run(Some((instance, value)), afterwards);
        }
    }

    fn find_condition<'e>(&mut self, written: &'e Invocation) -> Option<(Call<'e>, MonitorId)> {
        let call = Call::of(&written.callee);
        match call.as_ref().map(|call| (call, self.symbol(call.name))) {
            Some((_, Some(Symbol::Declared(id))))
                if matches!(self.kind_of(id), DeclarationKind::Condition(_)) =>
            {
                return Some((call?, self.monitor(id)));
            }
            Some((call, None)) => self.undeclared(call.name, call.name_span),
            _ => {
                let error = Diagnostic::error(written.callee.span, "expected a `simcondition`");
                self.report(
                    error.help("a run is attached to a condition, which calls the procedures"),
                )
            }
        };
        None
    }
}
