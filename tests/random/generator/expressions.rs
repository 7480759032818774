//! Expressions, mostly from templates in which `$` and a letter is a hole.

use super::*;
use Type::*;

/// Integers that may well end the run, so that errors are compared too.
const MAY_FAIL: &[&str] = &["($i * $i)", "($i div $i)", "((integer)$a)", "StrToInt($s)"];

/// The operators and casts that give a type. `$T` is that type.
fn forms(ty: &Type) -> &'static [&'static str] {
    match ty {
        Integer => &[
            "($i + $i)",
            "($i - $i)",
            "($i + $i - $i mod 9 * $k)",
            "(-$i)",
            "($i mod 99 * $k − 1)",
            "($i div $k)",
            "($i % $k)",
            "($k ^ $k)",
            "((integer)$f)",
            "((integer)$c)",
            "((integer)($x & #1111#))",
            "((integer)(notype)$i)",
            "($i + 1 + 2 - 3 + $l + 4 - 5 + 6 - 7 + 8 - $l + 9 - 10 + $i)",
        ],
        Real => &[
            "($r + $n)",
            "($n - $r)",
            "($r * $n)",
            "($n / $n)",
            "($r mod $n)",
            "($r ^ $k)",
            "(-$r)",
            "($r - ($r - $n) * $n)",
            "((real)$i)",
            "((real)$c)",
            "((real)$x)",
            "((real)(notype)$r)",
        ],
        Boolean => &[
            "($b and $b)",
            "($b or $b)",
            "($b & $b | $b)",
            "(not $b)",
            "(!$b)",
            "($n $< $n)",
            "($i $< $i)",
            "($s $< $s)",
            "($c $< $c)",
            "($x $< $x)",
            "($a $= $i)",
            "($i in [$i, $n])",
            "($i in [])",
            "($S in [nil, $S])",
            "((boolean)(notype)$b)",
        ],
        Char => &["((char)(64 + $k))", "((char)(notype)$c)", "(\"abя\" + $t)[$j]"],
        Text => &["($s + $t)", "($t + $s + $t)", "Clip(ToStr($A))", "((string)(notype)$s)"],
        Bit => &["($x & $x)", "($x | $x)", "(!$x)", "($x & ($x | $x))", "((bit)$k)", "((bit)$c)"],
        Any => &["((notype)$S)"],
        Set(_) => &["($T + $T)", "($T - $T)", "($T * $T)", "($T + $T - $T)"],
        Graph => {
            &["($g + $G)", "($g - $E)", "($g * $g)", "Delay($g, $d)", "($g + $G - node Spare)"]
        }
        _ => &[],
    }
}

/// What the holes that are not simply a type stand for.
fn alternatives(hole: char) -> &'static [&'static str] {
    match hole {
        '<' => &["<", "<=", ">", ">=", "=", "!="],
        '=' => &["=", "=", "!=", "<>", "≠"],
        // Any number, a finite one, one in (0, 1], and a delay.
        'n' => &["$i", "$r"],
        'f' => &["Tame($r)", "($i mod 50 / 4)", "2.5"],
        'p' => &["0.5", "1", "0.125", "($k / 4)"],
        'd' => &["0", "0", "1", "1", "0.5", "2", "$j", "($k / 4)", "Uniform(0.5, 2)", "1000"],
        // A positive delay in a routine, whose least value the compiler may be able to tell.
        'D' => &[
            "1",
            "0.5",
            "lag",
            "lag * 2",
            "0.25 + Abs($f)",
            "Max(0.5, $f)",
            "Min($D, $p)",
            "2 - Uniform(0, 1)",
        ],
        // From 1 to 3, from 1 to 2, and a node's number.
        'k' => &["1", "2", "3", "(Abs($i) mod 3 + 1)"],
        'j' => &["1", "2", "(Abs($i) mod 2 + 1)"],
        'u' => &["0", "$k", "(Abs($i) mod NodeCount)"],
        // A short text.
        't' => &["\"+\"", "Clip($s)", "ToStr($n)", "ToStr($b)"],
        _ => models::alternatives(hole),
    }
}

impl Generator {
    pub fn fill(&mut self, template: &str) -> String {
        self.fill_for(template, &Void)
    }

    pub fn fill_any(&mut self, templates: &[&str]) -> String {
        self.fill(pick(templates))
    }

    pub fn fill_for(&mut self, template: &str, ty: &Type) -> String {
        let mut pieces = template.split('$').map(str::chars);
        let mut text: String = pieces.next().into_iter().flatten().collect();
        for mut piece in pieces {
            text += &self.hole(piece.next().expect("a hole has a letter"), ty);
            text.extend(piece);
        }
        text
    }

    fn hole(&mut self, hole: char, ty: &Type) -> String {
        let ty = match hole {
            'i' => Integer,
            'r' => Real,
            'b' => Boolean,
            'c' => Char,
            's' => Text,
            'x' => Bit,
            'a' => Any,
            'g' => Graph,
            'S' => pick(&types::SCALARS),
            'T' => ty.clone(),
            'V' => return self.value_for(ty),
            'l' => return self.leaf(&Integer),
            'A' => return self.anything().0,
            'H' => return self.hub.clone(),
            'M' => return self.stem.clone(),
            'I' => return self.poles.input.clone(),
            'U' => return self.poles.output.clone(),
            'R' => return self.poles.array.clone(),
            _ => return self.fill_any(alternatives(hole)),
        };
        self.expression(&ty)
    }

    /// An expression of exactly this type.
    pub fn expression(&mut self, ty: &Type) -> String {
        if self.depth == 0 || one_in(4) {
            return self.leaf(ty);
        }
        self.depth -= 1;
        let compound = self.compound(ty);
        self.depth += 1;
        compound.unwrap_or_else(|| self.leaf(ty))
    }

    fn compound(&mut self, ty: &Type) -> Option<String> {
        if let Some((list, _)) = self.spare.take_if(|it| it.1 == *ty) {
            return Some(format!("ListTake({list})"));
        }
        match fastrand::u32(..10) {
            _ if *ty == Integer && one_in(150) => Some(self.fill_any(MAY_FAIL)),
            0..3 if *ty != Boolean || one_in(3) => {
                self.part_of_call(ty).or_else(|| self.operator(ty))
            }
            0..3 => Some(self.comparison()),
            3..6 => self
                .builtin(|it| it == ty && ty.is_scalar())
                .map(|(call, _)| self.operand(call, ty)),
            _ => self.operator(ty),
        }
    }

    fn operator(&mut self, ty: &Type) -> Option<String> {
        pick_any(forms(ty)).map(|form| self.fill_for(form, ty))
    }

    fn comparison(&mut self) -> String {
        let ty = self.any_type();
        match (&ty, ty.element()) {
            (Set(_), _) if one_in(3) => self.fill_for(pick(&["($T <= $T)", "($T >= $T)"]), &ty),
            (_, Some(it)) if one_in(2) => {
                format!("({} in {})", self.expression(it), self.expression(&ty))
            }
            _ => self.fill_for(pick(&["($T $= $T)", "($T $= $V)"]), &ty),
        }
    }

    fn leaf(&mut self, ty: &Type) -> String {
        let depth = self.depth;
        self.depth = depth.saturating_sub(1);
        let place = self.place(false, |it| it == ty).filter(|_| !ty.is_scalar() || !one_in(4));
        let text = match (place, ty) {
            // At the last level, an index must not hold another element.
            (Some((place, _)), _) if depth == 0 => place.replace("$j", pick(&["1", "2"])),
            (Some((place, _)), _) => self.fill(&place),
            (_, Graph) => self.fill("($C)"),
            _ if ty.is_scalar() => pick(ty.literals()).into(),
            _ => self.typed(ty, Self::expression),
        };
        self.depth = depth;
        self.operand(text, ty)
    }

    /// Marks what the plain spelling passes through a function.
    fn operand(&mut self, text: String, ty: &Type) -> String {
        format!("{OPEN}{}{BETWEEN}{text}{CLOSE}", self.helper("Same", ty))
    }

    /// An expression for a place where the type is expected, and conversions happen by themselves.
    pub fn value_for(&mut self, ty: &Type) -> String {
        match ty {
            _ if !one_in(3) => self.expression(ty),
            Real => self.fill("$i"),
            Any => self.fill("$S"),
            Set(_) if one_in(4) => "[]".into(),
            Set(it) if **it == Any => self.expression(&Set(Box::new(pick(&types::SCALARS)))),
            Array(_) | Matrix(_) | List(_) | Set(_) => self.composed(ty, Self::leaf),
            _ => self.expression(ty),
        }
    }

    /// Something to print or to walk through, which may lack the usual indices.
    pub fn anything(&mut self) -> (String, Type) {
        if self.depth > 0 && one_in(3) {
            self.depth -= 1;
            let call = self.builtin(|it| !matches!(it, Void | Graph));
            self.depth += 1;
            return call.expect("some built-in gives a value");
        }
        let in_scope = self.place(false, |it| *it != Graph).filter(|_| one_in(2));
        let ty = in_scope.map_or_else(|| self.any_type(), |it| it.1);
        (self.expression(&ty), ty)
    }

    /// A variable or a part of one, with its holes unfilled.
    pub fn place(
        &mut self,
        to_write: bool,
        is_wanted: impl Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        let variables = self.scope.variables.clone();
        let usable = variables.iter().filter(|it| it.is_writable || !to_write);
        pick_any(usable.flat_map(|it| self.parts(&it.name, &it.ty)).filter(|it| is_wanted(&it.1)))
    }
}
