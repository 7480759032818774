//! Calls: of functions and built-ins, and those that make a record, a routine instance or a graph.

use super::convert::{convert, fits, is_literal};
use super::*;
use crate::builtins::operations::*;
use crate::builtins::{Builtin, CONTEXT, NODE, RUN, has};
use crate::syntax::{self, ExprKind};

/// `Name[a, b](c)`, taken apart.
pub(super) struct Call<'e> {
    pub name: &'e str,
    pub name_span: Span,
    pub span: Span,
    pub groups: Vec<Group<'e>>,
}

pub(super) struct Group<'e> {
    pub is_square: bool,
    pub arguments: Vec<&'e syntax::Expr>,
}

impl<'e> Call<'e> {
    pub fn of(written: &'e syntax::Expr) -> Option<Self> {
        let (base, is_square, arguments) = match &written.kind {
            ExprKind::Name(name) => {
                return Some(Call {
                    name,
                    name_span: written.span,
                    span: written.span,
                    groups: Vec::new(),
                });
            }
            ExprKind::Call(base, arguments) => (base, false, arguments.iter().collect()),
            ExprKind::Index(base, indices) if indices.iter().all(|index| index.to.is_none()) => {
                (base, true, indices.iter().map(|index| &index.from).collect())
            }
            _ => return None,
        };
        let mut call = Call { span: written.span, ..Call::of(base)? };
        call.groups.push(Group { is_square, arguments });
        Some(call)
    }

    pub fn arguments(&self) -> Vec<&'e syntax::Expr> {
        self.groups.iter().flat_map(|group| group.arguments.iter().copied()).collect()
    }
}

impl Checker<'_> {
    pub(super) fn call(&mut self, written: &syntax::Expr) -> Expr {
        let Some(call) = Call::of(written) else {
            return self.error(written.span, "only a name can be called");
        };
        if let Some(&(method, _)) = self.frame.announced.methods.get(call.name) {
            return self.function_call(method, &call);
        }
        let id = match self.symbol(call.name) {
            Some(Symbol::Declared(id)) => id,
            Some(Symbol::Routine(name)) => {
                let routine = self.resolved.routine_at(name, call.name_span);
                let parameters = self.program.routines[routine].parameters.clone();
                return self.made(Kind::Instance(routine), &parameters, Type::Instance, &call);
            }
            None => return self.graph_constant(&call).unwrap_or_else(|| self.builtin(&call)),
        };
        match self.meanings[id] {
            Meaning::Function(function) => self.function_call(function, &call),
            Meaning::Constant if call.groups.is_empty() => self.named_constant(id, call.span),
            Meaning::Record(record) => {
                let fields = self.fields(record);
                if self.progress[id] == Progress::Started {
                    return self.error(call.span, format!("`{}` is defined by itself", call.name));
                }
                let fields = self.arguments(call.name, &fields, &call.arguments(), call.span);
                Expr::new(Kind::Record(record), fields, Type::Record(record), self.line(call.span))
            }
            Meaning::Model(model) if !self.program.models[model].is_design => {
                let body = self.program.models[model].body;
                self.note(|caller| caller.calls.push((body, call.span)));
                let parameters = self.program.functions[body].parameters.clone();
                self.made(Kind::Build(model), &parameters, Type::Graph, &call)
            }
            _ => {
                let noun = self.kind_of(id).noun();
                self.error(
                    call.name_span,
                    format!("`{}` is {noun}, and cannot be used like this", call.name),
                )
            }
        }
    }

    fn made(&mut self, kind: Kind, parameters: &[VariableId], ty: Type, call: &Call) -> Expr {
        if !matches!(self.frame.site, Site::Model | Site::Design | Site::Function | Site::Condition)
        {
            let noun = if ty == Type::Graph { "a model" } else { "a routine" };
            let message =
                format!("`{}` is {noun}, which only a model or a design can use", call.name);
            return self.error(call.name_span, message);
        }
        let arguments = self.arguments(call.name, parameters, &call.arguments(), call.span);
        Expr::new(kind, arguments, ty, self.line(call.span))
    }

    fn function_call(&mut self, id: FunctionId, call: &Call) -> Expr {
        if self.frame.site == Site::Constant {
            return self.not_constant(call);
        }
        self.note(|caller| caller.calls.push((id, call.span)));
        let function = &self.program.functions[id];
        let (parameters, result) = (function.parameters.clone(), function.result.clone());
        let arguments = self.arguments(call.name, &parameters, &call.arguments(), call.span);
        Expr::new(Kind::Call(id), arguments, result, self.line(call.span))
    }

    pub(super) fn not_constant(&mut self, call: &Call) -> Expr {
        let error = Diagnostic::error(
            call.name_span,
            format!("`{}` cannot be used in a constant", call.name),
        );
        self.report(error.help("a constant, a default value or a pole's size is made of literals, constants and built-in maths"))
    }

    /// A value for each parameter, with defaults for those left out.
    pub(super) fn arguments(
        &mut self,
        name: &str,
        parameters: &[VariableId],
        written: &[&syntax::Expr],
        span: Span,
    ) -> Vec<Expr> {
        let mut values = self.given_arguments(parameters, written);
        let defaults = parameters
            .iter()
            .skip(written.len())
            .map(|&id| self.program.variables[id].default.clone());
        values.extend(defaults.map_while(|default| default));
        if values.len() != parameters.len() || written.len() > parameters.len() {
            self.wrong_count(name, parameters, written.len(), span);
            values.resize(parameters.len(), Expr::error());
        }
        values
    }

    pub(super) fn given_arguments(
        &mut self,
        parameters: &[VariableId],
        written: &[&syntax::Expr],
    ) -> Vec<Expr> {
        let values = parameters.iter().zip(written).map(|(&id, written)| {
            let value = self.expect(written, &self.program.variables[id].ty.clone());
            self.with_declared_lows(value, id, written.span)
        });
        values.collect()
    }

    pub(super) fn wrong_count(
        &mut self,
        name: &str,
        parameters: &[VariableId],
        given: usize,
        span: Span,
    ) {
        let wanted = counted(parameters.len(), "argument", "arguments");
        let variables = parameters.iter().map(|&id| &self.program.variables[id]);
        let list: Vec<_> =
            variables.map(|it| format!("{} {}", self.show(&it.ty), it.name)).collect();
        let error = Diagnostic::error(span, format!("`{name}` takes {wanted}, not {given}"));
        self.report(error.help(format!("it is declared as `{name}({})`", list.join(", "))));
    }

    fn builtin(&mut self, call: &Call) -> Expr {
        let written = call.arguments();
        if call.name.eq_ignore_ascii_case("ReadTable") {
            return self.read_table(call, &written);
        }
        let rows = Builtin::named(call.name);
        let Some(first) = rows.first() else {
            return match self.frame.variables.get(call.name) {
                Some(_) => self.error(
                    call.name_span,
                    format!("`{}` is a variable, not a function", call.name),
                ),
                None => self.undeclared(call.name, call.name_span),
            };
        };
        let expected = (first.signature)().0;
        let values = written.iter().enumerate().map(|(i, written)| match expected.get(i) {
            Some(Type::Node) if expected[0] == Type::Graph => self.node_of_given_graph(written),
            Some(Type::Node) => self.node_value(written),
            _ => self.value(written),
        });
        let values: Vec<_> = values.collect();
        if values.iter().any(|value| value.ty.is_error()) {
            return Expr::error();
        }
        let Some((row, (types, result))) =
            rows.iter().find_map(|row| Some((row, instantiate(row, &values)?)))
        else {
            return self.wrong_arguments(call, &rows, values, &written);
        };
        if !self.permits(row, call) {
            return Expr::error();
        }
        if row.name == "Length" && values[0].calls("Neighbors") {
            return self.apply(&Builtin::named("Degree")[0].operation, [], result, call.span);
        }
        if row.name == "Length" && values[0].kind == Kind::WatchedArray {
            return self.apply(&row.operation, values[0].operands.clone(), result, call.span);
        }
        let mut operands: Vec<_> =
            values.into_iter().zip(&types).map(|(value, ty)| convert(value, ty)).collect();
        if matches!(row.name, "ListAdd" | "ListInsert")
            && let Some(item) = operands.pop()
        {
            let lows = self.lows_of(&operands[0]).get(1..).unwrap_or_default().to_vec();
            operands.push(self.with_lows(item, &lows, call.span));
        }
        self.apply(&row.operation, operands, result, call.span)
    }

    fn wrong_arguments(
        &mut self,
        call: &Call,
        rows: &[&Builtin],
        values: Vec<Expr>,
        written: &[&syntax::Expr],
    ) -> Expr {
        let found: Vec<_> = values.iter().map(|value| self.show(&value.ty)).collect();
        let forms: Vec<_> = rows.iter().map(|row| format!("`{}`", row.describe())).collect();
        let expected = (rows[0].signature)().0;
        let error = if values.len() == expected.len() {
            if let ([row], Some((types, _))) = (rows, bound_types(rows[0], &values)) {
                if changes_literal(row, &values) {
                    self.assigns(&values[0], written[0].span);
                    return Expr::error();
                } else if let Some(i) = (0..values.len()).find(|&i| !fits(&values[i], &types[i])) {
                    return self.coerce(values[i].clone(), &types[i], written[i].span);
                }
            }
            format!("`{}` cannot take `({})`", call.name, found.join(", "))
        } else {
            format!(
                "`{}` takes {}, not {}",
                call.name,
                counted(expected.len(), "argument", "arguments"),
                values.len()
            )
        };
        self.report(
            Diagnostic::error(call.span, error)
                .help(format!("it is called as {}", forms.join(" or "))),
        )
    }

    /// Whether the built-in has a meaning where it stands.
    fn permits(&mut self, row: &'static Builtin, call: &Call) -> bool {
        let (traits, site, name) = (row.operation.traits, self.frame.site, call.name);
        let is_builder = matches!(site, Site::Model | Site::Design);
        let message = if site == Site::Constant && has(traits, CONTEXT) {
            self.not_constant(call);
            return false;
        } else if has(traits, NODE) && site != Site::Function && self.frame.routine.is_none() {
            format!("`{name}` has a value only in a routine")
        } else if has(traits, RUN) && is_builder {
            format!(
                "`{name}` has a value only during a run; ask a graph with `GetNodeCount` and the like"
            )
        } else if row.name == "Result" && !matches!(site, Site::Design | Site::Function) {
            "`Result` reads the last `simulate` of a design, so it belongs in one".to_owned()
        } else {
            self.note(|function| {
                function.needs_node = function.needs_node.or(has(traits, NODE).then_some(row.name))
            });
            return true;
        };
        self.error(call.name_span, message);
        false
    }

    fn read_table(&mut self, call: &Call, written: &[&syntax::Expr]) -> Expr {
        let record = written.get(1).and_then(|it| self.named_type(it.name()?));
        let ([path, ty], Some(Type::Record(record))) = (written, record) else {
            let error = Diagnostic::error(call.span, "`ReadTable` takes a path and a message type");
            return self.report(error.help("write `ReadTable(\"links.csv\", Link)`"));
        };
        if self.frame.site == Site::Constant {
            return self.not_constant(call);
        }
        for field in self.fields(record) {
            let field = &self.program.variables[field];
            if !field.ty.is_scalar() && !field.ty.is_error() {
                let message = format!(
                    "a cell of a table cannot hold the field `{}`, a `{}`",
                    field.name,
                    self.show(&field.ty)
                );
                return self.error(ty.span, message);
            }
        }
        self.program.records[record].is_row = true;
        let path = self.expect(path, &Type::Text);
        let rows = Type::List(Box::new(Type::Record(record)));
        self.apply(
            &READ_TABLE,
            [path, Expr::leaf(Kind::TypeName, Type::Record(record))],
            rows,
            call.span,
        )
    }
}

/// The row's parameter and result types for these arguments, if it takes them.
fn instantiate(row: &Builtin, values: &[Expr]) -> Option<(Vec<Type>, Type)> {
    bound_types(row, values).filter(|(types, _)| {
        types.len() == values.len()
            && values.iter().zip(types).all(|(value, ty)| fits(value, ty))
            && !changes_literal(row, values)
    })
}

fn changes_literal(row: &Builtin, values: &[Expr]) -> bool {
    row.operation.passing.first() == Some(&Pass::Place) && values.first().is_some_and(is_literal)
}

/// The row's parameter and result types, with its type variables taken from the arguments.
fn bound_types(row: &Builtin, values: &[Expr]) -> Option<(Vec<Type>, Type)> {
    let (mut types, result) = (row.signature)();
    let mut bound = [None, None];
    for (pattern, value) in types.iter_mut().zip(values) {
        if let (Type::Array(wanted, element), Type::Array(dimensions, _)) =
            (&mut *pattern, &value.ty)
            && matches!(**element, Type::Generic(_))
        {
            *wanted = *dimensions;
        }
        bind(pattern, &value.ty, &mut bound);
        *pattern = substitute(pattern, &bound)?;
    }
    Some((types, substitute(&result, &bound)?))
}

fn bind(pattern: &Type, actual: &Type, bound: &mut [Option<Type>; 2]) {
    match (pattern, actual) {
        (Type::Generic(i), _) => drop(bound[*i].get_or_insert_with(|| actual.clone())),
        (Type::Map(key, value), Type::Map(actual_key, actual_value)) => {
            bind(key, actual_key, bound);
            bind(value, actual_value, bound);
        }
        _ => {
            pattern.element().zip(actual.element()).into_iter().for_each(|(a, b)| bind(a, b, bound))
        }
    }
}

fn substitute(pattern: &Type, bound: &[Option<Type>; 2]) -> Option<Type> {
    let inner = |pattern| substitute(pattern, bound).map(Box::new);
    Some(match pattern {
        Type::Generic(i) => bound[*i].clone()?,
        Type::Array(dimensions, element) => Type::Array(*dimensions, inner(element)?),
        Type::List(element) => Type::List(inner(element)?),
        Type::Set(element) => Type::Set(inner(element)?),
        Type::Map(key, value) => Type::Map(inner(key)?, inner(value)?),
        plain => plain.clone(),
    })
}
