//! What runs: a `simulate` or a design, with conditions and information procedures.

use super::models::Model;
use super::*;
use Type::*;

/// Something that a condition watches and hands on to a procedure, under the same name.
struct Object {
    /// Its entry in a header.
    entry: String,
    name: String,
    /// How `simulate` names it.
    path: String,
    label: String,
    value: Option<Variable>,
    standard_procedures: &'static [&'static str],
}

fn listed(objects: &[Object], separator: &str, part: fn(&Object) -> &str) -> String {
    objects.iter().map(part).collect::<Vec<_>>().join(separator)
}

impl Generator {
    pub fn entry(&mut self, model: &Model, items: &mut Vec<String>) -> String {
        let until = pick(&["", " until 3", " until 2500"]);
        if one_in(3) {
            return format!("simulate {}{until};", model.name);
        }
        let (name, output) = (self.name(), self.any_type());
        let condition = (!self.is_divisible).then(|| self.condition(model, &output, items));
        let mut body = vec![self.fill_for(&format!("{output} answer := $V"), &output)];
        let graph = self.declare(&Graph, false);
        body.push(format!("graph {graph};\nlet {}() be {graph}", model.name));
        body.extend(self.statements(0..=2));
        body.push(self.fill(&format!("observe {graph}.$H.turns as \"turns\"")));
        body.extend(several(1..=1 + u32::from(condition.is_none()), || {
            let on = condition.as_ref().map(|it| {
                format!(" on {}", several(1..=2, || format!("{it}{{answer}}")).join(", "))
            });
            self.fill(&format!("simulate {graph}{}{until}", on.unwrap_or_default()))
        }));
        body.push("print answer, \" \", Result(\"turns\", \"count\")".into());
        if one_in(6) {
            items.push("message Row(integer count; real share; string label);".into());
            body.push("print ReadTable(\"rows.csv\", Row)".into());
        }
        body.push(self.dump());
        format!("design {name} def{}enddes", lines(&body))
    }

    fn object(&mut self, model: &Model) -> Object {
        let name = self.name();
        let of_node = |kind: &str, path: String, standard_procedures| Object {
            entry: format!("{kind} {name}"),
            name: name.clone(),
            path,
            label: format!("{kind} {name}"),
            value: None,
            standard_procedures,
        };
        let variable = pick(&model.at_others.variables);
        match fastrand::u32(..7) {
            0 => {
                let path = format!("$H.{}", pick(&model.at_hub.events).name);
                of_node("event", path, &["IPTimeEvent(@)", "IPIntervalEvent(@, @)"])
            }
            1 => {
                let path = pick(&["$H.$I", "$M[2].$R[1]"]).into();
                of_node("polus", path, &["IPTimePolus(@)", "IPIntervalPolus(@, @)"])
            }
            2 if variable.ty.is_scalar() => Object {
                entry: format!("in array[4] of {} {name}", variable.ty),
                label: format!("in {name}[0:1]"),
                value: Some(Variable { name: format!("{name}[2]"), ..variable.clone() }),
                ..of_node("in", format!("$M[1:4].{}", variable.name), &[])
            },
            choice => {
                let kind = if choice == 3 { "passive" } else { "in" };
                let standard: &[&str] = match variable.ty {
                    _ if kind == "passive" => &[],
                    Integer | Real => &["IPMin(@)", "IPMax(@)", "IPMean(@)", "IPDispersion(@)"],
                    _ => &["IPCount(@)", "IPTimeChange(@)", "IPIntervalChange(@, @)"],
                };
                Object {
                    entry: format!("{kind} {} {name}", variable.ty),
                    value: Some(Variable { name: name.clone(), ..variable.clone() }),
                    ..of_node("in", format!("$M[1].{}", variable.name), standard)
                }
            }
        }
    }

    /// Declares a condition, and gives a call of it.
    fn condition(&mut self, model: &Model, output: &Type, items: &mut Vec<String>) -> String {
        let (name, objects) = (self.name(), several(1..=3, || self.object(model)));
        let (procedure, result) = (self.name(), self.any_type());
        let text = self.apart(|this| this.procedure(&procedure, &objects, &result));
        items.push(text);
        items.push(self.apart(|this| {
            this.watch(&objects);
            let names = listed(&objects, ", ", |it| &it.name);
            let answer = this.declare(&result, true);
            let mut body = vec![
                format!("integer passed, seen;\nreal figure;\n{result} {answer}"),
                format!("{procedure}[most]({names}){{seen}} : {answer}"),
            ];
            for object in &objects {
                let call = pick_any(object.standard_procedures).filter(|_| one_in(2));
                let call = call.map(|it| it.replace('@', &object.name));
                body.extend(call.map(|it| format!("{it} : figure;\nprint figure")));
            }
            body.extend(this.statements(0..=2));
            body.push(this.fill_for("print seen;\nfound := $V", output));
            body.extend([this.dump(), this.counting("passed", 60, "eor")]);
            let entries = listed(&objects, "; ", |it| &it.entry);
            let header = format!("{name}[integer most]({entries}){{{output} found}}");
            format!("simcondition {header} def{}endcond", lines(&body))
        }));
        format!("{name}[$k + 5]({})", listed(&objects, ", ", |it| &it.path))
    }

    fn watch(&mut self, objects: &[Object]) {
        self.scope.is_in_run = true;
        self.scope.variables.extend(objects.iter().filter_map(|it| it.value.clone()));
    }

    fn procedure(&mut self, name: &str, objects: &[Object], result: &Type) -> String {
        let initial = lines(&several(1..=2, || self.declaration()));
        self.watch(objects);
        let arms = objects.iter().map(|object| {
            let mut arm = self.block();
            if object.entry.starts_with("polus") {
                arm.push(format!(
                    "print message;\n{} {}",
                    pick(&["interlock", "available"]),
                    object.name
                ));
            }
            format!("\n{}:{}", object.label, lines(&arm))
        });
        let case = format!("case{}endc", arms.collect::<Vec<_>>().join("break"));
        // At time 0, the routines may not have given their variables values yet.
        let test = "SystemTime > 0 and seen < most".to_owned();
        let handled = vec!["seen := seen + 1".into(), case, self.dump()];
        let handling = lines(&[self.branch(&[(test, handled)], None)]);
        let processing = lines(&[self.fill_for(&format!("{name} := $V"), result)]);
        let entries = listed(objects, "; ", |it| &it.entry);
        format!(
            "infprocedure {name}[integer most]({entries}){{integer seen}} : {result}\n\
             initial{initial}endi\nhandling{handling}endh\nprocessing{processing}endp\nendinf"
        )
    }
}
