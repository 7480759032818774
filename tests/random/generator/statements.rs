//! The statements that work in every kind of body.

use super::*;
use Type::*;
use std::ops::RangeInclusive;

const MAX_NESTING: usize = 2;

impl Generator {
    pub fn statements(&mut self, count: RangeInclusive<u32>) -> Vec<String> {
        several(count, || retry(|| self.statement()))
    }

    /// The statements of a branch, a loop or an arm.
    pub fn block(&mut self) -> Vec<String> {
        self.nesting += 1;
        let block = self.scoped(|this| this.statements(u32::from(!one_in(8))..=2));
        self.nesting -= 1;
        block
    }

    fn statement(&mut self) -> Option<String> {
        let may_nest = self.nesting < MAX_NESTING && (self.nesting == 0 || one_in(2));
        match fastrand::u32(..24) {
            0 | 1 => Some(self.declaration()),
            2..6 => self.assignment(),
            6..9 => self.change_of_collection(),
            9..12 => Some(self.fill_any(&["print $A", "print $A, \" \", $A"])),
            12 => pick_any(self.scope.functions.clone()).map(|it| self.call(&it)),
            13 | 14 if may_nest => Some(self.conditional()),
            15 | 16 if may_nest => self.scoped(Self::repetition),
            17 if self.nesting > 0 => self.jump(),
            18 if one_in(3) => Some(self.fill_any(&["assert $b or true", "assert $k > 0, $s"])),
            19 | 20 if may_nest && self.scope.is_in_input => Some(self.case()),
            21.. => self.action(),
            _ => None,
        }
    }

    pub fn declaration(&mut self) -> String {
        let ty = self.any_type();
        let is_bare = ty.starts_whole() && one_in(3);
        let value = if is_bare { String::new() } else { self.fill_for(" := $V", &ty) };
        let written = match &ty {
            Array(it) => format!("{} of {it}", self.fill_any(&["array[1..3]", "array[2 + $k]"])),
            _ => ty.to_string(),
        };
        let other = (ty.starts_whole() && one_in(6)).then(|| self.declare(&ty, true) + ", ");
        format!("{written} {}{}{value}", other.unwrap_or_default(), self.declare(&ty, true))
    }

    pub fn assignment(&mut self) -> Option<String> {
        let (place, ty) = self.place(true, |_| true)?;
        let place = self.fill(&place);
        let updates: &[&str] = match ty {
            Integer => &["+ $i", "- 1"],
            Real => &["+ $n", "* $n"],
            Text => &["+ $t", "+ $t + $t"],
            Set(_) => &["+ $T", "- $T", "* $T", "+ $T - $T"],
            Graph => &["+ $G", "- $E", "+ $G - $E"],
            _ => &[],
        };
        let template = match pick_any(updates).filter(|_| one_in(2)) {
            Some(update) => {
                let same = self.helper("Same", &ty);
                format!("{place} := {OPEN}{same}{BETWEEN}{place}{CLOSE} {update}")
            }
            None => format!("{place} := $V"),
        };
        Some(self.fill_for(&template, &ty))
    }

    fn conditional(&mut self) -> String {
        let arms = several(1..=2, || (self.fill("$b"), self.block()));
        let otherwise = one_in(2).then(|| self.block());
        self.branch(&arms, otherwise)
    }

    /// An `if` in the program's style.
    pub fn branch(&self, arms: &[(String, Vec<String>)], otherwise: Option<Vec<String>>) -> String {
        let body = |block: &[String]| match block {
            _ if !self.is_pascal => lines(block),
            [only] if !only.contains(['\n', ';']) && !only.starts_with("if") => format!(" {only} "),
            _ => format!(" begin{}end ", lines(block)),
        };
        let (between, end) = if self.is_pascal { ("else if", "") } else { ("elsif", "endif") };
        let arms: Vec<_> = arms.iter().map(|it| format!(" {} then{}", it.0, body(&it.1))).collect();
        let otherwise = otherwise.map(|it| format!("else{}", body(&it))).unwrap_or_default();
        format!("if{}{otherwise}{end}", arms.join(between))
    }

    /// Counts a pass, and does `leave` once there have been enough.
    pub fn counting(&self, counter: &str, most: u32, leave: &str) -> String {
        let test = self.branch(&[(format!("{counter} > {most}"), vec![leave.into()])], None);
        format!("{counter} := {counter} + 1;\n{test}")
    }

    fn repetition(&mut self) -> Option<String> {
        let in_scope = self.scope.variables.len();
        let (head, end) = match fastrand::u32(..5) {
            0 => (self.fill_any(&["while $b", "while true"]), "endw"),
            1 | 2 => {
                let (ty, range) = pick(&[
                    (Integer, "$j to $k"),
                    (Integer, "3 by $j downto $j"),
                    (Real, "0.5 by $p to $j"),
                ]);
                let range = self.fill(range);
                (format!("for {} := {range}", self.loop_variable(&ty)), "endf")
            }
            _ => {
                let (collection, ty) = self.anything();
                (format!("foreach {} in {collection}", self.loop_variable(ty.element()?)), "endf")
            }
        };
        self.scope.is_in_loop = true;
        // A `for` that has its own variable ends by itself.
        if head.starts_with("for ") && self.scope.variables.len() > in_scope {
            return Some(format!("{head} do{}{end}", lines(&self.block())));
        }
        let passes = self.name();
        let body = [vec![self.counting(&passes, 3, "exit")], self.block()].concat();
        Some(format!("integer {passes} := 0;\n{head} do{}{end}", lines(&body)))
    }

    fn loop_variable(&mut self, ty: &Type) -> String {
        let declared = self.scope.variables.iter().filter(|it| it.is_writable && it.ty == *ty);
        let declared = pick_any(declared).filter(|it| !it.name.contains('[') && one_in(2));
        declared.map(|it| it.name.clone()).unwrap_or_else(|| self.declare(ty, false))
    }

    fn jump(&mut self) -> Option<String> {
        match self.scope.result.clone() {
            _ if self.scope.is_in_loop && one_in(2) => Some("exit".into()),
            Some(Void) => Some("return".into()),
            result => Some(self.fill_for("return $V", &result?)),
        }
    }

    /// Prints every variable that can change.
    pub fn dump(&self) -> String {
        let shown = self.scope.variables.iter().filter(|it| it.is_writable && it.ty != Graph);
        shown.fold("print \"state\"".into(), |text, it| format!("{text}, \" \", {}", it.name))
    }
}
