//! Graphs, and the model that places and observes the routines.

use super::*;
use Type::*;

/// What the holes for graphs stand for. `$H` is the hub, and `$M` the stem of the other nodes.
pub fn alternatives(hole: char) -> &'static [&'static str] {
    match hole {
        // All the core nodes, one of them, any node, and an end of a link.
        'C' => &["node $H<$I, $U, $R[0:2]> + node $M[1..4]<$I, $U, $R[0:2]>"],
        'O' => &["$H", "$M[$k]", "$M[4]"],
        'o' => &["$O", "$O", "$O", "Spare", "Cell[$j, $j]", "Host[\"kyiv\"]"],
        'e' => &["$o", "$o.$I", "$o.$U", "$o.$R[$j]"],
        // Four nodes.
        'L' => &[
            "$M[1..4]",
            "$H, $M[1:3]",
            "$M[1..4]<$I, $U>",
            "$H<$R[1]>, $M[2..4]<$R[$j]>",
            "$o, Disk[ж..и]",
        ],
        // A link, and any graph.
        'E' => &["($o <-> $o)", "($o -> $o)", "edge($e -- $e)", "arc($e -- $e)"],
        'G' => &["$E", "$E", "$F($L)", "$F($L)", "$F($L)", "Delay($F($L), $d)", "node $o"],
        'F' => &[
            "star",
            "dstar",
            "path",
            "dpath",
            "cycle",
            "dcycle",
            "dcycle(4)",
            "compl",
            "grid(2, 2)",
            "torus(1, 4)",
            "tree($k)",
            "hypercube(2)",
            "bipart(1, 3)",
            "random($p)",
            "scalefree($j)",
        ],
        _ => unreachable!("no template has the hole ${hole}"),
    }
}

pub struct Model {
    pub name: String,
    /// What the hub runs, and what the other core nodes do.
    pub at_hub: Routine,
    pub at_others: Routine,
}

impl Generator {
    pub fn model(&mut self, routines: &[Routine], items: &mut Vec<String>) -> Model {
        let model = Model { name: self.name(), at_hub: pick(routines), at_others: pick(routines) };
        let inner = one_in(4).then(|| self.inner_model(&pick(routines), items));
        let structure = one_in(4).then(|| self.name());
        if let Some(name) = &structure {
            items.push(self.fill(&format!("structure {name} def {name} := $G + $G endstr")));
        }
        items.push(self.apart(|this| {
            let (name, ty) = (&model.name, pick(&types::SCALARS[..6]));
            let parameter = format!("{ty} {} := {}", this.declare(&ty, true), pick(ty.literals()));
            let mut body = vec![this.fill(&format!("{name} := $C + $F($L) + $G"))];
            body.extend(structure.map(|it| format!("{name} := {name} + {it}()")));
            this.scope.variables.push(Variable {
                name: name.clone(),
                ty: Graph,
                is_writable: true,
            });
            body.extend(this.statements(0..=2));
            body.extend(inner.map(|inner| {
                let link = format!("{name} := {name} + ($O <-> Site[1]) + (Site[2] -> $O)");
                this.fill(&format!("{link};\nput {inner}($j) on {name}.Site[1..2] <Gate>"))
            }));
            body.push(this.placement(name, "$H", &model.at_hub));
            body.push(this.placement(name, "$M[1..4]", &model.at_others));
            body.extend(several(0..=3, || match one_in(2) {
                true => this.observation("$H", &model.at_hub),
                false => this.observation(pick(&["$M[1..4]", "$M[2]"]), &model.at_others),
            }));
            format!("model {name}({parameter}) def{}{}", lines(&body), pick(&["enddef", "endmod"]))
        }));
        model
    }

    fn inner_model(&mut self, routine: &Routine, items: &mut Vec<String>) -> String {
        let name = self.name();
        let body = [
            self.fill(&format!("{name} := Delay(star(Gate, Desk[1..desks]), $d)")),
            format!("put {} on {name}", self.instance(routine)),
            self.observation("Gate", routine),
        ];
        items.push(format!("model {name}[integer desks] def{}enddef", lines(&body)));
        name
    }

    fn instance(&mut self, routine: &Routine) -> String {
        format!("{}({})", routine.name, self.arguments(&routine.parameters))
    }

    fn placement(&mut self, graph: &str, nodes: &str, routine: &Routine) -> String {
        let instance = self.instance(routine);
        let bindings = match routine.has_poles {
            true => {
                pick(&["", " <$I = $U, $U = $R[0:2]>", " <$R[0:1] = $R[1:2], $U = $U, $I = $I>"])
            }
            false => "",
        };
        let template = match fastrand::u32(..3) {
            0 => format!("routine({nodes}) := {instance}"),
            1 => format!("put {instance} on {graph}.{nodes}{bindings}"),
            _ => {
                let it = self.name();
                format!(
                    "routine {it};\nlet {instance} be {it};\nput {it} on {graph}.{nodes}{bindings}"
                )
            }
        };
        self.fill(&template)
    }

    fn observation(&mut self, nodes: &str, routine: &Routine) -> String {
        let variables = routine.variables.iter().filter(|it| it.ty.has_scalar_keys());
        let parts = variables.flat_map(|it| self.parts(&it.name, &it.ty));
        let measurable = parts
            .filter(|it| matches!(it.1, Integer | Real | Boolean | List(_) | Set(_) | Map(..)));
        let subject = match pick_any(measurable).filter(|_| !one_in(5)) {
            Some((path, _)) => {
                let kind = pick(&["", " over time", " at end"]);
                format!("{path}{kind}{}", pick(&["", " with quantiles"]))
            }
            None => pick(&routine.events).name,
        };
        let (series, name) = (pick(&["", "", " every 500"]), self.name());
        self.fill(&format!("observe {nodes}.{subject}{series} as \"{name}\""))
    }
}
