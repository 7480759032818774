//! What runs: the design, else the top-level `simulate`, else the last model, else the routines.

use super::calls::Call;
use super::*;
use crate::builtins::operations::*;
use crate::syntax::{self, StatementKind};

impl Checker<'_> {
    pub(super) fn entry(&mut self) {
        let simulations = &self.resolved.simulations;
        let chosen = simulations.iter().copied().max_by_key(|it| self.resolved.text_order(it.span));
        for other in simulations.iter().filter(|it| {
            chosen.is_some_and(|last| it.span != last.span && it.span.file == last.span.file)
        }) {
            let error = Diagnostic::error(other.span, "a file has one top-level `simulate`");
            self.report(error.help("a `design` can run several models, one after another"));
        }
        // What an included file would run by itself counts only if the main file has no model.
        let is_main = |span: Span| span.file == 0;
        let mut simulation = chosen
            .and_then(|statement| Some((statement.span, self.top_level_simulate(statement)?)));
        for main_only in [true, false] {
            let last = |test: fn(&DeclarationKind) -> bool| {
                let entries = self.resolved.entries.iter().enumerate();
                let mut eligible = entries.filter(|(_, it)| {
                    it.global && (!main_only || is_main(it.declaration.name.span))
                });
                match self.meanings[eligible.rfind(|(_, it)| test(&it.declaration.kind))?.0] {
                    Meaning::Model(model) => Some(self.with_defaults(model)),
                    _ => None,
                }
            };
            self.program.entry = last(|kind| matches!(kind, DeclarationKind::Design(_)))
                .or_else(|| Some(simulation.take_if(|(span, _)| !main_only || is_main(*span))?.1))
                .or_else(|| last(|kind| matches!(kind, DeclarationKind::Model(_))))
                .or_else(|| last(|kind| matches!(kind, DeclarationKind::Structure(_))));
            if self.program.entry.is_some() {
                return;
            }
        }
        self.program.entry = self.lone_routines().map(|model| self.with_defaults(model));
    }

    fn with_defaults(&self, model: ModelId) -> Entry {
        let parameters = &self.program.functions[self.program.models[model].body].parameters;
        let default = |id: &VariableId| {
            Some((
                self.program.variables[*id].default.clone()?,
                self.text(*self.written_defaults.get(id)?).to_owned(),
            ))
        };
        Entry { model, values: parameters.iter().map(default).collect(), run: None }
    }

    fn top_level_simulate(&mut self, statement: &syntax::Statement) -> Option<Entry> {
        let StatementKind::Simulate { model: written, conditions, until } = &statement.kind else {
            return None;
        };
        let call = Call::of(written);
        let (call, id, model) = match call.as_ref().map(|call| (call, self.symbol(call.name))) {
            Some((call, None)) => {
                self.undeclared(call.name, call.name_span);
                return None;
            }
            Some((call, Some(Symbol::Declared(id)))) => match self.meanings[id] {
                Meaning::Model(model) if !self.program.models[model].is_design => (call, id, model),
                _ => return self.not_a_model(written),
            },
            _ => return self.not_a_model(written),
        };
        let declared = self.program.functions[self.program.models[model].body].parameters.clone();
        let run = self.program.add_function("run", Role::Body, self.line(statement.span));
        let mut entry = Entry { run: Some(run), ..self.with_defaults(model) };
        self.within(Frame::new(Site::Design, self.resolved.entries[id].scope, Some(run)), |this| {
            let arguments = call.arguments();
            if arguments.len() > declared.len() {
                this.wrong_count(call.name, &declared, arguments.len(), call.span);
            }
            for (i, value) in this.given_arguments(&declared, &arguments).into_iter().enumerate() {
                entry.values[i] = Some((value, this.text(arguments[i].span).to_owned()));
            }
            // The end time and the conditions may use the model's parameters.
            let mut body = Vec::new();
            this.in_block(|this| {
                let parameters: Vec<_> =
                    declared.iter().map(|&id| this.copy_parameter(id, None)).collect();
                for &id in &parameters {
                    this.bind(&this.program.variables[id].name.clone(), statement.span, id);
                }
                let values = parameters.iter().map(|&id| this.variable(id)).collect();
                let graph =
                    Expr::new(Kind::Build(model), values, Type::Graph, this.line(statement.span));
                this.simulate(graph, conditions, until.as_ref(), statement.span, &mut body);
                this.program.functions[run].parameters = parameters;
            });
            this.program.functions[run].body = body;
        });
        Some(entry)
    }

    fn not_a_model(&mut self, written: &syntax::Expr) -> Option<Entry> {
        self.error(written.span, "expected a model to simulate");
        None
    }

    fn copy_parameter(&mut self, id: VariableId, name: Option<String>) -> VariableId {
        let original = self.program.variables[id].clone();
        let name = name.unwrap_or_else(|| original.name.clone());
        self.program.variables.push(Variable {
            name,
            storage: Storage::Local,
            assignments: 0,
            ..original
        });
        let copy = self.program.variables.len() - 1;
        self.written_defaults.extend(self.written_defaults.get(&id).map(|&span| (copy, span)));
        copy
    }

    /// A model of one unlinked node for each routine, with all the routines' parameters.
    fn lone_routines(&mut self) -> Option<ModelId> {
        let routines = self.resolved.main_routines();
        let name = self.program.routines[*routines.first()?].name.clone();
        let function = self.program.add_function(&name, Role::Body, 0);
        let graph = self.program.add_variable("graph", Type::Graph, Storage::Local);
        let mut uses: HashMap<String, usize> = HashMap::new();
        for &id in routines.iter().flat_map(|&id| &self.program.routines[id].parameters) {
            *uses.entry(self.program.variables[id].name.clone()).or_default() += 1;
        }
        let (mut parameters, mut body, span) = (Vec::new(), Vec::new(), Span::default());
        for id in routines {
            let routine = self.program.routines[id].name.clone();
            let mut arguments = Vec::new();
            for parameter in self.program.routines[id].parameters.clone() {
                let name = &self.program.variables[parameter].name;
                let copy = self.copy_parameter(
                    parameter,
                    (uses[name] > 1).then(|| format!("{routine}.{name}")),
                );
                parameters.push(copy);
                arguments.push(self.variable(copy));
            }
            let names = self.internal(&NAME, [routine.as_str().into()], span);
            let nodes = self.internal(&NODES, [names.clone()], span);
            let grown = self.apply(&WITH_NODES, [self.variable(graph), nodes], Type::Graph, span);
            body.push(self.assignment(self.variable(graph), grown, span));
            let instance = Expr::new(Kind::Instance(id), arguments, Type::Instance, 0);
            let operands = [self.variable(graph), instance, self.optional(Some(names), span)];
            body.push(self.perform(&PUT, operands, span));
        }
        let body = self.building(graph, body);
        let it = &mut self.program.functions[function];
        (it.parameters, it.result, it.body) = (parameters, Type::Graph, body);
        self.program.models.push(Model { name, body: function, is_design: false });
        Some(self.program.models.len() - 1)
    }
}
