//! Rust names for the model's. Each is kept as written unless Rust or a neighbour has it.

use crate::ir::*;
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use std::collections::{HashMap, HashSet};

/// Names that generated code uses for its own ends, at top level and inside functions.
const RESERVED: &[&str] = &[
    "Default",
    "From",
    "bool",
    "char",
    "ctx",
    "f64",
    "i32",
    "i64",
    "message",
    "port",
    "rt",
    "run",
    "settings",
    "std",
    "str",
    "triad_runtime",
    "trigger",
    "u32",
    "u64",
    "usize",
    "watch",
];
/// A type can have these names too, but a value cannot.
const VARIANTS: [&str; 4] = ["Ok", "Err", "Some", "None"];
/// What a routine's struct has already, of its own or from a trait.
const OWN_METHODS: &[&str] = &[
    "DECLARED",
    "KIND",
    "clone",
    "clone_from",
    "clone_into",
    "control",
    "default",
    "initial",
    "input",
    "inspect",
    "into",
    "measure",
    "prepare",
    "to_owned",
    "try_into",
];

/// Hands out distinct identifiers, and takes the latest ones back.
#[derive(Default)]
pub struct Scope<'outer> {
    outer: Option<&'outer Scope<'outer>>,
    taken: HashSet<String>,
    /// Each name as wanted and as given.
    history: Vec<(String, String)>,
    /// The last number that went after each wanted name.
    suffixes: HashMap<String, usize>,
}

impl<'outer> Scope<'outer> {
    pub fn with(reserved: &[&str]) -> Self {
        Self { taken: reserved.iter().map(|&name| name.to_owned()).collect(), ..Self::default() }
    }

    pub fn inside(outer: &'outer Scope) -> Self {
        Self { outer: Some(outer), ..Self::default() }
    }

    fn has(&self, name: &str) -> bool {
        self.taken.contains(name) || self.outer.is_some_and(|outer| outer.has(name))
    }

    pub fn fresh(&mut self, wanted: &str) -> Ident {
        let ident = self.lasting(wanted);
        self.history
            .push((spelling(wanted), ident.to_string().trim_start_matches("r#").to_owned()));
        ident
    }

    /// A name that is never taken back.
    pub fn lasting(&mut self, wanted: &str) -> Ident {
        let base = spelling(wanted);
        let mut name = base.clone();
        while self.has(&name) {
            let suffix = self.suffixes.entry(base.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{base}_{suffix}");
        }
        self.taken.insert(name.clone());
        identifier(&name)
    }

    pub fn mark(&self) -> usize {
        self.history.len()
    }

    pub fn release(&mut self, mark: usize) {
        for (base, name) in self.history.drain(mark..) {
            self.taken.remove(&name);
            self.suffixes.remove(&base);
        }
    }
}

/// The nearest text that Rust takes as an identifier, if need be a raw one.
fn spelling(name: &str) -> String {
    let mut text: String =
        name.chars().map(|it| if unicode_ident::is_xid_continue(it) { it } else { '_' }).collect();
    if !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        text.insert(0, '_');
    }
    if matches!(&*text, "_" | "self" | "Self" | "super" | "crate") {
        text.push('_');
    }
    text
}

pub fn identifier(name: &str) -> Ident {
    let name = spelling(name);
    let is_keyword = name.len() <= 8 && (name == "gen" || syn::parse_str::<Ident>(&name).is_err());
    if is_keyword {
        Ident::new_raw(&name, Span::call_site())
    } else {
        Ident::new(&name, Span::call_site())
    }
}

pub struct RoutineNames {
    pub ty: Ident,
    /// Its vector of instances.
    pub instances: Ident,
    pub poles: Vec<Ident>,
    /// For each event, its variant and its timer.
    pub events: Vec<(Ident, Ident)>,
}

pub struct Names {
    pub global: Scope<'static>,
    pub constants: Vec<Ident>,
    pub records: Vec<Ident>,
    pub routines: Vec<RoutineNames>,
    pub models: Vec<Ident>,
    pub monitors: Vec<Ident>,
    pub functions: HashMap<FunctionId, Ident>,
    /// Of every variable that is in a struct.
    pub fields: HashMap<VariableId, Ident>,
    pub program: Ident,
    pub context: Ident,
    pub event: Ident,
    pub message: Ident,
    pub condition: Ident,
    /// The type whose functions call the user's Rust.
    pub externs: Ident,
    pub has_non_ascii: bool,
}

/// Whether a struct with no fields can go without braces. That makes its name a pattern, which
/// must not capture a variable of generated code.
pub fn can_be_unit(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with(char::is_uppercase) && !VARIANTS.contains(&&*name)
}

impl Names {
    pub fn new(program: &Program) -> Self {
        let mut global = Scope::with(RESERVED);
        let records: Vec<_> = program.records.iter().map(|it| global.lasting(&it.name)).collect();
        // The last version of a routine is the one that its name means in the end.
        let mut routine_types: Vec<_> =
            program.routines.iter().rev().map(|it| global.lasting(&it.name)).collect();
        routine_types.reverse();
        let models = program.models.iter().map(|it| {
            let is_shared = global.has(&it.name);
            global.lasting(&if is_shared { format!("{}Model", it.name) } else { it.name.clone() })
        });
        let models = models.collect();
        let monitors = program.monitors.iter().map(|it| global.lasting(&it.name)).collect();
        global.taken.extend(VARIANTS.map(String::from));
        let constants = program.constants.iter().map(|(name, _)| {
            global.lasting(&if name.starts_with(|it: char| it.is_ascii_lowercase()) {
                name.to_shouty_snake_case()
            } else {
                name.clone()
            })
        });
        let constants = constants.collect();
        let free = program.functions.iter().enumerate().filter(|(_, it)| it.role == Role::Free);
        let functions = free.map(|(id, it)| (id, global.lasting(&it.name))).collect();
        let [whole, context, event, message, condition] =
            ["Program", "Context", "Event", "Message", "Condition"].map(|it| global.lasting(it));
        let externs = global.lasting("Externs");
        let all = program
            .variables
            .iter()
            .map(|it| &it.name)
            .chain(program.functions.iter().map(|it| &it.name));
        let poles = program.routines.iter().flat_map(|it| &it.poles).map(|it| &it.name);
        let has_non_ascii = all.chain(poles).chain(&global.taken).any(|name| !name.is_ascii());
        let (routines, fields) = (Vec::new(), HashMap::new());
        let mut names = Self {
            global,
            constants,
            records,
            routines,
            models,
            monitors,
            functions,
            fields,
            program: whole,
            context,
            event,
            message,
            condition,
            externs,
            has_non_ascii,
        };
        names.name_members(program, routine_types);
        names
    }

    fn name_fields<'v>(
        &mut self,
        program: &Program,
        variables: impl IntoIterator<Item = &'v VariableId>,
    ) -> Scope<'static> {
        let mut scope = Scope::default();
        self.fields.extend(
            variables.into_iter().map(|&id| (id, scope.lasting(&program.variables[id].name))),
        );
        scope
    }

    fn name_members(&mut self, program: &Program, routine_types: Vec<Ident>) {
        let records = program.records.iter().map(|it| &it.fields);
        let models = program.models.iter().map(|it| &program.functions[it.body].parameters);
        for variables in records.chain(models).chain(program.monitors.iter().map(|it| &it.members))
        {
            self.name_fields(program, variables);
        }
        let (mut vectors, mut variants) = (Scope::default(), Scope::default());
        for (routine, ty) in program.routines.iter().zip(routine_types) {
            let mut fields =
                self.name_fields(program, routine.parameters.iter().chain(&routine.variables));
            let mut methods = Scope::with(OWN_METHODS);
            let own =
                routine.events.iter().map(|it| it.function).chain(routine.methods.iter().copied());
            self.functions.extend(own.map(|id| (id, methods.lasting(&program.functions[id].name))));
            let events = routine.events.iter().map(|event| {
                let name = &program.functions[event.function].name;
                let variant =
                    variants.lasting(&format!("{}{}", routine.name, name.to_upper_camel_case()));
                (variant, fields.lasting(&format!("{}_timer", name.to_snake_case())))
            });
            self.routines.push(RoutineNames {
                ty,
                instances: vectors.lasting(&routine.name.to_snake_case()),
                events: events.collect(),
                poles: routine.poles.iter().map(|pole| methods.lasting(&pole.name)).collect(),
            });
        }
    }
}
