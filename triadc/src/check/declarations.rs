//! Message types, constants, functions and models.

use super::*;
use crate::builtins::operations::FAIL;
use crate::syntax::{self, Name, Parameter};

/// A constant that is not one number is written out at each use, so constants made of constants
/// could otherwise double in size with each line.
const MAX_CONSTANT_PARTS: usize = 100_000;

impl<'a> Checker<'a> {
    pub(super) fn resolution(&mut self) {
        self.program.resolution = -9;
        let Some((first, others)) = self.resolved.resolutions.split_first() else { return };
        for other in
            others.iter().filter(|other| literal_exponent(other) != literal_exponent(first))
        {
            let error = Diagnostic::error(other.span, "a program has one `resolution`");
            self.diagnostics.push(error.note(first.span, "already given here"));
        }
        match literal_exponent(first) {
            Some(exponent) => self.program.resolution = exponent,
            None => {
                drop(self.error(first.span, "`resolution` is a power of ten from 1e-18 to 1e9"))
            }
        }
    }

    pub(super) fn number_declarations(&mut self) {
        for (id, entry) in self.resolved.entries.iter().enumerate() {
            let name = entry.declaration.name.text.clone();
            let line = self.line(entry.declaration.name.span);
            let program = &mut self.program;
            self.meanings.push(match &entry.declaration.kind {
                DeclarationKind::Message(_) => {
                    self.record_declarations.push(id);
                    program.records.push(Record { name, ..Record::default() });
                    Meaning::Record(program.records.len() - 1)
                }
                DeclarationKind::Function(function) => {
                    let role = if function.body.is_some() { Role::Free } else { Role::Extern };
                    Meaning::Function(program.add_function(&name, role, line))
                }
                kind @ (DeclarationKind::Model(_)
                | DeclarationKind::Structure(_)
                | DeclarationKind::Design(_)) => {
                    let body = program.add_function(&name, Role::Body, line);
                    let is_design = matches!(kind, DeclarationKind::Design(_));
                    program.models.push(Model { name, body, is_design });
                    Meaning::Model(program.models.len() - 1)
                }
                DeclarationKind::Condition(_) | DeclarationKind::Procedure(_) => {
                    Meaning::Monitor(None)
                }
                DeclarationKind::Const(_) | DeclarationKind::Routine(_) => Meaning::Constant,
            });
        }
    }

    fn constant_frame(&self, id: DeclarationId) -> Frame<'a> {
        Frame::new(Site::Constant, self.resolved.entries[id].scope, None)
    }

    /// Checks what others need to know in order to use a declaration.
    pub(super) fn signature(&mut self, id: DeclarationId) {
        self.within(self.constant_frame(id), |this| match (this.meanings[id], this.kind_of(id)) {
            (Meaning::Record(record), _) => drop(this.fields(record)),
            (Meaning::Constant, _) => drop(this.named_constant(id, Span::default())),
            (Meaning::Function(function), DeclarationKind::Function(written)) => {
                this.function_signature(function, written);
            }
            (Meaning::Model(model), kind) => {
                let written = kind.composite().map_or(&[][..], |it| &it.header.parameters);
                let parameters = this.parameters(written, Storage::Local);
                let model = &this.program.models[model];
                let body = &mut this.program.functions[model.body];
                body.parameters = parameters;
                body.result = if model.is_design { Type::Void } else { Type::Graph };
            }
            _ => {}
        });
    }

    pub(super) fn body(&mut self, id: DeclarationId) {
        let entry = &self.resolved.entries[id];
        let name = &entry.declaration.name;
        match (self.meanings[id], &entry.declaration.kind) {
            (Meaning::Function(function), DeclarationKind::Function(written)) => {
                let frame = Frame::new(Site::Function, entry.scope, Some(function));
                self.within(frame, |this| this.function_body(function, name, written));
            }
            (Meaning::Model(model), _) => self.model_body(id, model),
            (Meaning::Monitor(_), _) if Some(entry.scope) != self.resolved.standard => {
                self.monitor(id);
            }
            _ => {}
        }
    }

    pub(super) fn parameters(
        &mut self,
        written: &[Parameter],
        storage: Storage,
    ) -> Vec<VariableId> {
        let mut seen = HashMap::new();
        let mut parameters = Vec::new();
        for parameter in written {
            let name = &parameter.name;
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.declared_twice(&name.text, name.span, first);
            }
            let ty = self.ty(&parameter.ty);
            let id = self.program.add_variable(&name.text, ty, storage);
            self.describe_parameter(id, parameter);
            parameters.push(id);
        }
        parameters
    }

    /// Gives a parameter its default and its lower bounds.
    pub(super) fn describe_parameter(&mut self, id: VariableId, written: &Parameter) {
        self.note_lows(id, &written.ty);
        if let Some(default) = &written.default {
            let value = self.constant_expr(default, &self.program.variables[id].ty.clone());
            self.program.variables[id].default =
                Some(self.with_declared_lows(value, id, default.span));
            self.written_defaults.insert(id, default.span);
        }
    }

    pub(super) fn bind_parameters(&mut self, ids: &[VariableId], written: &[Parameter]) {
        for (&id, parameter) in ids.iter().zip(written) {
            self.bind(&parameter.name.text, parameter.name.span, id);
        }
    }

    pub(super) fn constant_expr(&mut self, written: &syntax::Expr, ty: &Type) -> Expr {
        self.within(Frame::new(Site::Constant, self.frame.scope, None), |this| {
            this.expect(written, ty)
        })
    }

    pub(super) fn fields(&mut self, record: RecordId) -> Vec<VariableId> {
        let id = self.record_declarations[record];
        if let (Progress::Waiting, DeclarationKind::Message(written)) =
            (self.progress[id], self.kind_of(id))
        {
            self.progress[id] = Progress::Started;
            self.within(self.constant_frame(id), |this| {
                let fields = this.parameters(written, Storage::Member);
                for (&field, written) in
                    fields.iter().zip(written).filter(|(_, it)| it.default.is_none())
                {
                    let ty = this.program.variables[field].ty.clone();
                    this.program.variables[field].default = this.start_value(&written.ty, &ty);
                    this.refuse_bad_size(&written.ty);
                }
                this.program.records[record].fields = fields;
            });
            self.progress[id] = Progress::Done;
        }
        self.program.records[record].fields.clone()
    }

    /// A record may hold a list of its own kind, but not one of its own kind.
    pub(super) fn refuse_endless_records(&mut self) {
        let program = &self.program;
        let held = program.records.iter().enumerate().flat_map(|(outer, record)| {
            record.fields.iter().filter_map(move |&field| {
                let variable = &program.variables[field];
                let mut ty = &variable.ty;
                while let (Type::Array(_, element), Some(_)) = (ty, &variable.default) {
                    ty = element;
                }
                if let Type::Record(inner) = ty {
                    Some((outer as u32, *inner as u32))
                } else {
                    None
                }
            })
        });
        let graph = petgraph::graph::DiGraph::<(), ()>::from_edges(held);
        for component in petgraph::algo::kosaraju_scc(&graph) {
            if component.len() > 1 || graph.contains_edge(component[0], component[0]) {
                let id = self.record_declarations[component[0].index()];
                let name = &self.resolved.entries[id].declaration.name;
                let error =
                    Diagnostic::error(name.span, format!("`{}` contains itself", name.text));
                self.report(
                    error.help(format!("a `list of {}` can stand in it instead", name.text)),
                );
            }
        }
    }

    pub(super) fn named_constant(&mut self, id: DeclarationId, used_at: Span) -> Expr {
        let declaration = self.resolved.entries[id].declaration;
        let name = &declaration.name;
        match (self.progress[id], &declaration.kind) {
            (Progress::Waiting, DeclarationKind::Const(written)) => {
                self.progress[id] = Progress::Started;
                let mut value = self.within(self.constant_frame(id), |this| this.value(written));
                if let Kind::Constant(constant, _) = &value.kind {
                    self.program.constants.push((name.text.clone(), constant.clone().into()));
                    value.kind =
                        Kind::Constant(constant.clone(), Some(self.program.constants.len() - 1));
                } else if parts(&value) > MAX_CONSTANT_PARTS {
                    value = self.error(
                        name.span,
                        format!("a constant has at most {MAX_CONSTANT_PARTS} parts"),
                    );
                }
                self.constants.insert(id, value.clone());
                self.progress[id] = Progress::Done;
                value
            }
            (Progress::Done, _) => self.constants[&id].clone(),
            _ => self.error(used_at, format!("`{}` is defined by itself", name.text)),
        }
    }

    pub(super) fn function_signature(&mut self, id: FunctionId, written: &syntax::Function) {
        let parameters = self.parameters(&written.parameters, Storage::Argument);
        let result = written.result.as_ref().map_or(Type::Void, |ty| self.ty(ty));
        let function = &mut self.program.functions[id];
        (function.parameters, function.result) = (parameters, result);
    }

    pub(super) fn function_body(
        &mut self,
        id: FunctionId,
        name: &Name,
        written: &syntax::Function,
    ) {
        let Some(statements) = &written.body else {
            self.program.externs.push((id, name.span));
            return;
        };
        self.frame.result_lows =
            written.result.iter().flat_map(|ty| self.declared_lows(ty)).collect();
        let reported = self.diagnostics.len();
        let mut body = self.in_block(|this| {
            this.bind_parameters(
                &this.program.functions[id].parameters.clone(),
                &written.parameters,
            );
            this.statements(statements)
        });
        if self.program.functions[id].result != Type::Void && !always_returns(&body) {
            let message = format!("function `{}` ends without returning a value", name.text);
            if !may_return(&body) && self.diagnostics.len() == reported {
                self.report(
                    Diagnostic::error(name.span, &message)
                        .help("end it with `return` and the value"),
                );
            }
            body.push(self.perform(&FAIL, [message.as_str().into()], name.span));
        }
        self.program.functions[id].body = body;
    }

    fn model_body(&mut self, id: DeclarationId, model: ModelId) {
        let entry = &self.resolved.entries[id];
        let Model { body: function, is_design, .. } = self.program.models[model];
        let written =
            entry.declaration.kind.composite().map_or(&[][..], |it| &it.header.parameters);
        let site = if is_design { Site::Design } else { Site::Model };
        self.within(Frame::new(site, entry.scope, Some(function)), |this| {
            this.program.functions[function].body = this.in_block(|this| {
                let graph =
                    (!is_design).then(|| this.bind_local(&entry.declaration.name, Type::Graph));
                this.frame.graph = graph;
                this.bind_parameters(&this.program.functions[function].parameters.clone(), written);
                let body = this.statements(entry.body.iter().copied());
                match graph {
                    Some(graph) => this.building(graph, body),
                    None => body,
                }
            });
        });
    }

    /// A body that starts with an empty graph and gives it back.
    pub(super) fn building(&self, graph: VariableId, mut body: Block) -> Block {
        body.insert(0, Statement::Let(graph, Expr::leaf(Kind::Default, Type::Graph)));
        body.push(Statement::Return(Some(self.variable(graph))));
        body
    }
}

fn literal_exponent(written: &syntax::Expr) -> Option<i32> {
    let value = match written.kind {
        syntax::ExprKind::Integer(value) => value as f64,
        syntax::ExprKind::Real(value) => value,
        _ => return None,
    };
    (-18..=9).find(|exponent| format!("1e{exponent}").parse() == Ok(value))
}

fn parts(expr: &Expr) -> usize {
    1 + expr.operands.iter().map(parts).sum::<usize>()
}

fn always_returns(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Return(_) => true,
        Statement::If(arms, otherwise) => {
            arms.iter().map(|arm| &arm.1).chain([otherwise]).all(always_returns)
        }
        Statement::Block(inner) => always_returns(inner),
        _ => false,
    })
}

fn may_return(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Return(_) => true,
        Statement::If(arms, otherwise) => {
            arms.iter().map(|arm| &arm.1).chain([otherwise]).any(may_return)
        }
        Statement::While { body, .. }
        | Statement::Foreach { body, .. }
        | Statement::Block(body) => may_return(body),
        _ => false,
    })
}
