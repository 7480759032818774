//! Types, their literals, and the parts of their values.

use super::*;
use Type::*;

#[derive(Clone, PartialEq)]
pub enum Type {
    Integer,
    Real,
    Boolean,
    Char,
    Text,
    Bit,
    Any,
    Array(Box<Type>),
    Matrix(Box<Type>),
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Message(Record),
    Graph,
    Node,
    Void,
}

#[derive(Clone, PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<(String, Type)>,
}

pub const SCALARS: [Type; 7] = [Integer, Real, Boolean, Char, Text, Bit, Any];

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Integer => "integer",
            Real => "real",
            Boolean => "boolean",
            Char => "char",
            Text => "string",
            Bit => "bit",
            Any => "notype",
            Array(it) => return write!(f, "array[3] of {it}"),
            Matrix(it) => return write!(f, "array[3, 3] of {it}"),
            List(it) => return write!(f, "list of {it}"),
            Set(it) => return write!(f, "set of {it}"),
            Map(key, value) => return write!(f, "map of {key} to {value}"),
            Message(record) => &record.name,
            Graph => "graph",
            Node => "node",
            Void => "",
        })
    }
}

impl Type {
    pub fn is_scalar(&self) -> bool {
        SCALARS.contains(self)
    }

    /// What `foreach` and `in` see.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Array(it) | Matrix(it) | List(it) | Set(it) | Map(it, _) => Some(it),
            _ => None,
        }
    }

    /// Whether its start value has every part that code takes for granted.
    pub fn starts_whole(&self) -> bool {
        match self {
            List(_) | Map(..) | Graph | Node => false,
            Array(it) | Matrix(it) => it.starts_whole(),
            Message(record) => record.fields.iter().all(|it| it.1.starts_whole()),
            _ => true,
        }
    }

    /// Whether `observe` can name each of its parts.
    pub fn has_scalar_keys(&self) -> bool {
        match self {
            Map(key, value) => key.is_scalar() && value.has_scalar_keys(),
            Message(record) => record.fields.iter().all(|it| it.1.has_scalar_keys()),
            _ => self.element().is_none_or(Self::has_scalar_keys),
        }
    }

    /// The first is the type's home value.
    pub fn literals(&self) -> &'static [&'static str] {
        match self {
            Integer => &["1", "0", "2", "3", "7", "10", "(-1)", "(-12)", "255", "4294967296"],
            Real => &["0.5", "0.0", "1.0", "2.25", "(-1.5)", "0.1", "3.14159", "1e21", "1e-7"],
            Boolean => &["true", "false"],
            Char => &["'a'", "'Z'", "' '", "'я'", "'\"'", "'\\\\'", "'{'", "'7'"],
            Text => &[
                "\"a\"",
                "\"\"",
                "\"12\"",
                "\"a,b\"",
                "\"да\"",
                "\"{0} \\\" \\\\ \\t */\"",
                "\"too long to be kept inline\"",
            ],
            Bit => &["#1#", "##", "#0110#", "#111111111111111111111111111111111#"],
            _ => &["nil"],
        }
    }
}

impl Generator {
    pub fn new_type(&mut self, depth: usize) -> Type {
        let inner =
            |this: &mut Self| Box::new(this.new_type(if one_in(2) { depth - 1 } else { 0 }));
        match fastrand::u32(..9) {
            0 | 1 if !self.records.is_empty() => Message(pick(&self.records)),
            _ if depth == 0 => pick(&SCALARS),
            0 | 2 | 3 => List(inner(self)),
            1 | 4 => Set(inner(self)),
            5 => Array(inner(self)),
            6 => Matrix(Box::new(pick(&SCALARS))),
            _ => Map(inner(self), inner(self)),
        }
    }

    pub fn any_type(&mut self) -> Type {
        match fastrand::u32(..5) {
            0 => pick(&[Integer, Integer, Real, Text]),
            1 | 2 => pick(&SCALARS),
            _ => pick(&self.palette),
        }
    }

    pub fn record(&mut self) -> String {
        let name = self.name();
        let fields =
            self.apart(|this| several(0..=3, || (this.name(), this.new_type(one_in(3).into()))));
        let list: Vec<_> = fields.iter().map(|(name, ty)| format!("{ty} {name}")).collect();
        self.records.push(Record { name: name.clone(), fields });
        match list.is_empty() {
            true => format!("message {name};"),
            false => format!("message {name}({});", list.join(pick(&["; ", ", "]))),
        }
    }

    /// A value made of the parts that `part` writes. It has its type only where that is expected.
    pub fn composed(&mut self, ty: &Type, part: fn(&mut Self, &Type) -> String) -> String {
        let mut row = |element, count| {
            format!("[{}]", several(count..=count, || part(self, element)).join(", "))
        };
        match ty {
            Array(it) | List(it) => row(it, 3),
            Set(it) => row(it, 2),
            Matrix(it) => {
                let others = format!("[{}]", [it.literals()[0]; 3].join(", "));
                format!("[{others}, {}, {others}]", row(it, 3))
            }
            Map(_, value) => format!("{}({})", self.helper("Holding", ty), part(self, value)),
            Message(Record { name, fields }) if fields.is_empty() => name.clone(),
            Message(Record { name, fields }) => {
                let values: Vec<_> = fields.iter().map(|it| part(self, &it.1)).collect();
                format!("{name}({})", values.join(", "))
            }
            _ => ty.literals()[0].into(),
        }
    }

    /// The same, with its type wherever it stands.
    pub fn typed(&mut self, ty: &Type, part: fn(&mut Self, &Type) -> String) -> String {
        let value = self.composed(ty, part);
        match ty {
            Array(_) | Matrix(_) | List(_) => format!("{}({value})", self.helper("Same", ty)),
            _ => value,
        }
    }

    /// One fixed value of the type.
    pub fn home(&mut self, ty: &Type) -> String {
        self.typed(ty, Self::home)
    }

    /// The value and all its parts, with the hole `$j` for each index.
    pub fn parts(&mut self, whole: &str, ty: &Type) -> Vec<(String, Type)> {
        let mut parts = match ty {
            Array(it) | List(it) => self.parts(&format!("{whole}[$j]"), it),
            Matrix(it) => self.parts(&format!("{whole}[$j, $j]"), it),
            Map(key, value) => {
                let key = self.home(key);
                self.parts(&format!("{whole}[{key}]"), value)
            }
            Message(record) => (record.fields.iter())
                .flat_map(|(name, ty)| self.parts(&format!("{whole}.{name}"), ty))
                .collect(),
            _ => Vec::new(),
        };
        parts.push((whole.to_owned(), ty.clone()));
        parts
    }
}
