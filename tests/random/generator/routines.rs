//! Routines, what only they can do, and operations on them.

use super::*;
use Type::*;

/// The names of the poles, of routines and nodes alike: `$I`, `$U` and `$R` in templates.
#[derive(Default)]
pub struct Poles {
    pub input: String,
    pub output: String,
    pub array: String,
}

#[derive(Clone, Default)]
pub struct Routine {
    pub name: String,
    pub parameters: Vec<Type>,
    pub has_poles: bool,
    /// Those that have a value once `initial` has run.
    pub variables: Vec<Variable>,
    pub events: Vec<Function>,
}

impl Generator {
    pub fn routines(&mut self, items: &mut Vec<String>) -> Vec<Routine> {
        let names = several(1..=1 + u32::from(one_in(2)), || self.name());
        let are_merged = names.len() == 2 && one_in(6);
        let mut routines = Vec::new();
        for name in names {
            let write = |this: &mut Self| this.routine(name, items);
            // In a merge, equal names would have to agree in type.
            routines.push(if are_merged { self.scoped(write) } else { self.apart(write) });
        }
        let members = routines.iter().flat_map(|it| {
            it.variables.iter().map(|it| &it.name).chain(it.events.iter().map(|it| &it.name))
        });
        self.taken_names.extend(members.cloned());
        if are_merged {
            let (right, left) = (routines.remove(1), &mut routines[0]);
            items.push(format!("{0} := {0} + {1};", left.name, right.name));
            left.parameters.extend(right.parameters);
            left.events.extend(right.events);
            left.has_poles |= right.has_poles;
        }
        if one_in(12) {
            let variant = self.scoped(|this| this.variant(&routines[0], items));
            routines.push(variant);
        }
        routines
    }

    fn routine(&mut self, name: String, items: &mut Vec<String>) -> Routine {
        let mut routine = Routine {
            name,
            parameters: self.parameter_types(),
            has_poles: one_in(2),
            ..Routine::default()
        };
        routine.events = several(1..=2, || self.event_header());
        let list = self.parameters(&routine.parameters, true);
        let poles = if routine.has_poles { "(input $I; output $U; inout $R[3])" } else { "" };
        let header = format!("routine {}[{list}]{}", routine.name, self.fill(poles));
        self.enter(&routine);
        let mut initial = vec!["integer turns, calls".to_owned(), self.fill("real lag := $p")];
        initial.extend(several(2..=3, || self.declaration()));
        routine.variables =
            self.scope.variables.iter().filter(|it| it.is_writable).cloned().collect();
        let mut sections = several(0..=2, || self.function());
        initial.extend([self.schedule(&routine), self.send(&routine)]);
        initial.extend(self.scoped(|this| this.statements(0..=1)));
        sections.insert(0, format!("initial{}endi", lines(&initial)));
        sections.extend(routine.events.iter().map(|event| self.event(event)));
        sections.push(self.scoped(Self::input_event));
        items.push(format!("{header}\n{}\nendrout", sections.join("\n")));
        routine
    }

    fn enter(&mut self, routine: &Routine) {
        self.scope.routine = Some(routine.clone());
        (self.scope.is_in_run, self.scope.result) = (true, Some(Void));
    }

    fn event_header(&mut self) -> Function {
        let parameters = if one_in(2) { self.parameter_types() } else { Vec::new() };
        Function { name: self.name(), parameters, result: Void }
    }

    fn event(&mut self, event: &Function) -> String {
        self.scoped(|this| {
            let list = this.parameters(&event.parameters, true);
            let list = if list.is_empty() { list } else { format!("({list})") };
            format!("event {}{list};{}ende", event.name, this.event_body(None))
        })
    }

    fn input_event(&mut self) -> String {
        self.scope.is_in_input = true;
        for (name, ty) in [("sender", Integer), ("polusIndex", Integer), ("Clip(message)", Text)] {
            self.scope.variables.push(Variable { name: name.into(), ty, is_writable: false });
        }
        if let [ty] = &self.messages.clone()[..] {
            self.scope.variables.push(Variable {
                name: "got".into(),
                ty: ty.clone(),
                is_writable: true,
            });
            return format!("event ({ty} got);{}ende", self.event_body(None));
        }
        let case = self.case();
        format!("event;{}ende", self.event_body(Some(case)))
    }

    fn event_body(&mut self, first: Option<String>) -> String {
        let mut body = vec![self.counting("turns", 9, "return"), self.dump()];
        body.extend(first);
        body.extend(self.statements(1..=2));
        body.extend(several(1..=2, || self.action()).into_iter().flatten());
        lines(&body)
    }

    pub fn case(&mut self) -> String {
        let has_poles = self.scope.routine.as_ref().is_some_and(|it| it.has_poles);
        let mut arms = several(1..=2, || {
            self.scoped(|this| {
                let ty = pick(&this.messages);
                let label = match ty {
                    _ if has_poles && one_in(2) => this.fill_any(&["$I", "$R[$j]", "$I, $R[0:$j]"]),
                    Message(_) if one_in(3) => ty.to_string(),
                    _ => format!("{ty} {}", this.declare(&ty, true)),
                };
                format!("\n{label}:{}", lines(&this.block()))
            })
        });
        arms.extend(one_in(3).then(|| format!("\nelse:{}", lines(&self.block()))));
        format!("case{}endc", arms.join("break"))
    }

    /// A statement that only a routine has.
    pub fn action(&mut self) -> Option<String> {
        let routine = self.scope.routine.clone()?;
        let poles = if routine.has_poles { pick(&["", "$I", "$U, $R[$j]", "$R[0:1]"]) } else { "" };
        Some(match fastrand::u32(..20) {
            0..6 => self.schedule(&routine),
            6..14 => self.send(&routine),
            14 | 15 => format!("cancel {}", self.event_call(&routine)),
            16 if one_in(3) => "cancel all".into(),
            16 => format!("cancel {}, {}", pick(&routine.events).name, routine.events[0].name),
            17 => self.fill(&format!("interlock {poles}")),
            18 if self.is_divisible => {
                self.fill_any(&["lag := $D", "lag := lag / 2", "lag := lag + $p"])
            }
            19 if !self.is_divisible && one_in(3) => {
                self.branch(&[("turns > 6".into(), vec!["eor".into()])], None)
            }
            _ => self.fill(&format!("available {poles}")),
        })
    }

    fn event_call(&mut self, routine: &Routine) -> String {
        match pick(&routine.events) {
            event if event.parameters.is_empty() => event.name,
            event => format!("{}({})", event.name, self.arguments(&event.parameters)),
        }
    }

    fn schedule(&mut self, routine: &Routine) -> String {
        let call = self.event_call(routine);
        let template = match fastrand::u32(..6) {
            0 => format!("schedule({call}, $d)"),
            1 => format!("schedule {call} at SystemTime + $d"),
            2 => format!("schedule {call}, {} in $d", self.event_call(routine)),
            _ => format!("schedule {call} in $d"),
        };
        self.fill(&template)
    }

    fn send(&mut self, routine: &Routine) -> String {
        let value = if self.messages.len() > 1 && one_in(6) { "" } else { " $T" };
        let route = match routine.has_poles && one_in(2) {
            true => pick(&[" through $U", " through $R[$j]", " through $U, $R[0:$j]"]),
            false => pick(&["", "", " to $u"]),
        };
        let ty = pick(&self.messages);
        let after = if self.is_divisible { " after $D" } else { pick(&["", "", " after $d"]) };
        self.fill_for(&format!("out{value}{route}{after}"), &ty)
    }

    /// A new routine, by operations on an old one.
    fn variant(&mut self, old: &Routine, items: &mut Vec<String>) -> Routine {
        let mut new = Routine { name: self.name(), ..old.clone() };
        let (name, first) = (new.name.clone(), &old.events[0].name);
        let added = Function { name: self.name(), parameters: Vec::new(), result: Void };
        self.scope.variables.extend(old.variables.clone());
        self.enter(old);
        items.push(format!("{name} := {} + {};", old.name, self.event(&added)));
        items.push(self.fill(&format!("{name} := {name} + ({first} -> {} in $d);", added.name)));
        items.push(match fastrand::u32(..5) {
            2 => format!("{name} := {name} - ({first} -> {});", added.name),
            0 => format!("{name} := {name} - event;"),
            1 => format!("{name} := {name} - {};", new.events.remove(0).name),
            _ => {
                let ty = pick(&self.messages);
                self.fill_for(&format!("message({name}) := $T;"), &ty)
            }
        });
        new.events.push(added);
        new
    }
}
