//! Calls of built-in functions. They come from the compiler's list, so a new one is covered too.

use super::*;
use Type::*;

#[derive(Clone)]
pub struct Builtin {
    name: String,
    /// Types, as the compiler describes them.
    parameters: Vec<String>,
    result: String,
}

pub fn all() -> Vec<Builtin> {
    let read = |signature: &str| {
        let (name, rest) = signature.split_once('(')?;
        let (list, result) = rest.split_once(')')?;
        let parameters = list.split(", ").filter_map(|it| Some(it.rsplit_once(' ')?.0.into()));
        let result = result.trim_start_matches(": ").into();
        Some(Builtin { name: name.into(), parameters: parameters.collect(), result })
    };
    triadc::builtin_functions().map(|it| read(&it.0).expect("a signature has brackets")).collect()
}

fn parse(text: &str, generic: &Type) -> Type {
    let inner = |text| Box::new(parse(text, generic));
    match text.split_once(" of ") {
        Some(("list", it)) => List(inner(it)),
        Some(("set", it)) => Set(inner(it)),
        Some(("array", it)) => Array(inner(it)),
        Some(("map", _)) => Map(inner("T"), inner("U")),
        Some((_, it)) => Matrix(inner(it)),
        None => {
            let mut simple = types::SCALARS.into_iter().chain([Graph, Node, Void]);
            simple.find(|it| it.to_string() == text).unwrap_or(generic.clone())
        }
    }
}

/// For a function that fails on most values, arguments that suit it.
fn suitable_arguments(name: &str) -> Option<&'static str> {
    Some(match name {
        "Sign" | "Round" | "Floor" | "Ceil" => "$f",
        "StrToInt" => "ToStr($i)",
        "StrToReal" => "ToStr($f)",
        "StrToBoolean" => "ToStr($b)",
        "StrToChar" => "ToStr($c)",
        "StrToBit" => "ToStr($x)",
        "StrToIntArray" | "StrToRealArray" => "\"[4 \" + ToStr($i) + \"]\"",
        "StrToReal2DArray" => "\"[[1 2],[3 \" + ToStr($f) + \"]]\"",
        "ToStr" => "$S",
        "ReadLines" => "\"rows.csv\"",
        "RandomIn" | "RandomRealIn" | "Uniform" => "-$k, $k",
        "Exponential" | "Poisson" | "Geometric" | "Bernoulli" => "$p",
        "Normal" | "LogNormal" | "Gamma" | "Weibull" | "Pareto" | "Beta" => "$p, $p",
        "Erlang" | "Binomial" => "$k, $p",
        "Triangular" => "0, $p, $k",
        "Discrete" => "[$k, 0, $p]",
        "NextHop" | "NodeName" => "$u",
        "NodeNumber" => "NodeName($u)",
        _ => return None,
    })
}

impl Generator {
    fn can_call(&self, builtin: &Builtin) -> bool {
        let has_graph = self.scope.variables.iter().any(|it| it.ty == Graph);
        match &*builtin.name.to_lowercase() {
            "this" | "degree" | "neighbors" | "nexthop" => self.scope.routine.is_some(),
            "nodecount" | "nodename" | "nodenumber" | "currentmodel" => self.scope.is_in_run,
            // These need a statement before them, and are written with it.
            "listtake" | "result" => false,
            _ => has_graph || !builtin.parameters.iter().any(|it| it == "graph" || it == "node"),
        }
    }

    /// A call, and its type.
    pub fn builtin(&mut self, is_wanted: impl Fn(&Type) -> bool) -> Option<(String, Type)> {
        let generic = self.any_type();
        let rows = self.builtins.iter().filter(|it| is_wanted(&parse(&it.result, &generic)));
        let builtin = pick_any(rows.filter(|it| self.can_call(it)))?.clone();
        let arguments = match suitable_arguments(&builtin.name) {
            Some(template) => self.fill(template),
            None => {
                let types = builtin.parameters.iter().map(|it| parse(it, &generic));
                types.map(|ty| self.argument(&ty)).collect::<Vec<_>>().join(", ")
            }
        };
        let is_bare = arguments.is_empty() && !builtin.name.starts_with("Random") && one_in(2);
        let call = match builtin.name {
            name if is_bare => name,
            name if one_in(8) => format!("{}({arguments})", name.to_uppercase()),
            name => format!("{name}({arguments})"),
        };
        Some((call, parse(&builtin.result, &generic)))
    }

    fn argument(&mut self, ty: &Type) -> String {
        if *ty != Node {
            return self.expression(ty);
        }
        let graph = pick_any(self.scope.variables.iter().filter(|it| it.ty == Graph));
        let template = format!("{}.$O", graph.expect("a graph is in scope").name);
        self.fill(&template)
    }

    /// Calls of the built-ins that change a collection, which leave it its usual indices.
    pub fn change_of_collection(&mut self) -> Option<String> {
        let (open, ty) = self.place(true, |it| matches!(it, List(_) | Array(_) | Map(..)))?;
        let (place, steady) = (self.fill(&open), open.replace("$j", "1"));
        let item = ty.element()?;
        let template = match (&ty, fastrand::u32(..8)) {
            (Map(_, value), 0 | 1) => {
                let (key, value) = (self.home(item), self.home(value));
                format!("MapRemove({steady}, $V);\n{steady}[{key}] := {value}")
            }
            (Map(_, value), _) => format!("{place}[$V] := {}", self.value_for(value)),
            (Array(_), _) | (_, 0) => format!("{}({place})", pick(&["Sort", "Shuffle"])),
            (_, 1 | 2) => format!("ListAdd({place}, $V)"),
            (_, 3) => format!("ListInsert({place}, $j, $V)"),
            (_, 4) => format!("ListAdd({steady}, $V);\nListRemoveAt({steady}, $j)"),
            (_, 5) => format!("ListAdd({steady}, $V);\nListRemove({steady}, {steady}[$j])"),
            _ => {
                let added = self.fill_for(&format!("ListAdd({steady}, $V)"), item);
                self.spare = Some((steady.clone(), item.clone()));
                let template = match fastrand::u32(..3) {
                    0 => format!("{steady}[$j] := $T"),
                    1 => format!("ListAdd({steady}, $T)"),
                    _ => format!("print {steady}[$j], {steady}, $T, {steady}"),
                };
                let taking = self.fill_for(&template, item);
                self.spare = None;
                return Some(format!("{added};\n{taking}"));
            }
        };
        Some(self.fill_for(&template, item))
    }
}
