//! Functions, constants, and the helper functions that other code counts on.

use super::*;
use Type::*;

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl Generator {
    pub fn constant(&mut self) -> String {
        let ty = pick(&types::SCALARS);
        let (a, b) = (pick(ty.literals()), pick(ty.literals()));
        let (value, ty) = match ty {
            _ if one_in(4) => (format!("[{a}, {b}]"), Set(Box::new(ty))),
            Integer | Text if one_in(2) => (format!("{a} + {b}"), ty),
            Real if one_in(2) => (format!("Sqrt({a}) / {b}"), ty),
            _ => (a.to_owned(), ty),
        };
        format!("const {} := {value};", self.declare(&ty, false))
    }

    pub fn parameter_types(&mut self) -> Vec<Type> {
        several(0..=2, || self.any_type())
    }

    /// Declares them, and gives their list without its brackets.
    pub fn parameters(&mut self, types: &[Type], are_writable: bool) -> String {
        let entries = types.iter().map(|ty| match self.declare(ty, are_writable) {
            name if ty.is_scalar() && one_in(5) => {
                format!("{ty} {name} := {}", pick(ty.literals()))
            }
            name if one_in(5) => format!("{name}: {ty}"),
            name => format!("{ty} {name}"),
        });
        entries.collect::<Vec<_>>().join("; ")
    }

    pub fn arguments(&mut self, types: &[Type]) -> String {
        types.iter().map(|ty| self.value_for(ty)).collect::<Vec<_>>().join(", ")
    }

    /// A function, or between a routine's sections a method.
    pub fn function(&mut self) -> String {
        let result = if one_in(3) {
            pick(&[Void, Void, Integer, Integer, Integer, Graph])
        } else {
            self.any_type()
        };
        let mut parameters = self.parameter_types();
        parameters.extend(one_in(12).then_some(Graph));
        let function = Function { name: self.name(), parameters, result };
        let text = self.scoped(|this| this.function_text(&function));
        self.scope.functions.push(function);
        text
    }

    fn function_text(&mut self, function: &Function) -> String {
        let Function { name, parameters, result } = function;
        // First, so that it is the routine's state that they change.
        let mut body: Vec<_> = several(1..=2, || self.assignment()).into_iter().flatten().collect();
        let list = self.parameters(parameters, false);
        self.scope.result = Some(result.clone());
        body.extend(self.statements(1..=2));
        if self.scope.routine.is_some() && one_in(4) {
            let again = format!("calls := calls + 1;\n{name}({})", self.arguments(parameters));
            body.push(self.branch(&[("calls < 2".into(), vec![again])], None));
        }
        let annotation = if *result == Void { String::new() } else { format!(": {result}") };
        body.extend((*result != Void).then(|| self.fill_for("return $V", result)));
        format!("function {name}({list}){annotation}{}endfunc", lines(&body))
    }

    pub fn call(&mut self, function: &Function) -> String {
        format!("{}({})", function.name, self.arguments(&function.parameters))
    }

    /// A call, or an element or a field of its result.
    pub fn part_of_call(&mut self, ty: &Type) -> Option<String> {
        let functions = self.scope.functions.clone();
        let parts = functions.iter().flat_map(|function| {
            self.parts("", &function.result).into_iter().map(move |part| (function, part))
        });
        let (function, (selectors, _)) = pick_any(parts.filter(|(_, part)| part.1 == *ty))?;
        Some(self.call(function) + &self.fill(&selectors))
    }

    /// The name of `Same`, which returns its argument, or of `Holding`, which puts it in a map.
    pub fn helper(&mut self, kind: &str, ty: &Type) -> String {
        let number = self.helped.iter().position(|it| it == ty).unwrap_or(self.helped.len());
        if number == self.helped.len() {
            self.helped.push(ty.clone());
        }
        format!("{kind}{number}")
    }

    /// Adds the helpers that the text calls, and those that they call.
    pub fn with_helpers(&mut self, mut text: String) -> String {
        let mut helpers = Vec::from([
            "Tame(real x): real if x > -99 and x < 99 then return x endif; return 0.5".to_owned(),
            "Clip(string s): string if Length(s) < 30 then return s endif; return \"…\"".to_owned(),
        ]);
        let mut number = 0;
        while let Some(ty) = self.helped.get(number).cloned() {
            helpers.push(format!("Same{number}({ty} same): {ty} return same"));
            if let Map(key, value) = &ty {
                let body = format!("{ty} made; made[{}] := held; return made", self.home(key));
                helpers.push(format!("Holding{number}({value} held): {ty} {body}"));
            }
            number += 1;
        }
        let is_called = |helper: &str, text: &str| {
            helper.split_inclusive('(').next().is_some_and(|start| text.contains(start))
        };
        while let Some(next) = helpers.iter().position(|it| is_called(it, &text)) {
            text += &format!("\nfunction {} endfunc", helpers.remove(next));
        }
        text
    }
}
