//! Sorts the entries of a header's groups into parameters, poles and watched objects.

use super::expression::with_dimensions;
use super::grammar::{Pair, Parts, Rule, first};
use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::syntax::{
    Direction, Expr, Header, Index, Name, Parameter, Pole, Type, TypeKind, Watched, WatchedKind,
};

/// What round brackets may hold besides parameters.
#[derive(Clone, Copy, PartialEq)]
pub enum Extras {
    None,
    Poles,
    Watched,
}

/// What the words before a name, or the type after it, make of it.
#[derive(Clone)]
enum Cover {
    Parameter(Type),
    Pole(Direction),
    In(Type),
    Passive(Type),
    WatchedEvent,
    WatchedPole,
}

struct Entry {
    name: Name,
    dimensions: Option<Vec<Index>>,
    default: Option<Expr>,
    cover: Option<Cover>,
}

fn direction(word: &str) -> Option<Direction> {
    match word {
        "input" => Some(Direction::Input),
        "output" => Some(Direction::Output),
        "inout" => Some(Direction::InOut),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    /// Takes the groups that come next in `parts`.
    pub fn header(&mut self, parts: &mut Parts<'a>, extras: Extras) -> Header {
        let mut header = Header::default();
        let brackets = [Rule::round, Rule::square, Rule::curly];
        while let Some(group) = brackets.iter().find_map(|rule| parts.optional(*rule)) {
            self.add_group(group, extras, &mut header);
        }
        header
    }

    fn add_group(&mut self, group: Pair<'a>, extras: Extras, header: &mut Header) {
        let rule = group.as_rule();
        let extras = if rule == Rule::round { extras } else { Extras::None };
        let uncovered = (extras == Extras::Poles).then_some(Cover::Pole(Direction::InOut));
        // A type reaches past a `;`, but a direction does not.
        let mut carried = None;
        for clause in Parts::of(group) {
            for mut entry in self.clause(clause, extras) {
                entry.cover = entry.cover.or(carried).or_else(|| uncovered.clone());
                carried = entry.cover.clone().filter(|cover| !matches!(cover, Cover::Pole(_)));
                self.add(entry, rule == Rule::curly, header);
            }
        }
    }

    /// The type after a `:`, if one comes next.
    pub fn annotation(&mut self, parts: &mut Parts<'a>) -> Option<Type> {
        parts.optional(Rule::annotation).map(|annotation| self.ty(first(annotation)))
    }

    /// The parameters of an event. The input event's may be a type alone.
    pub fn event_parameters(&mut self, parts: &mut Parts<'a>, is_input: bool) -> Vec<Parameter> {
        let Some(group) = parts.optional(Rule::round) else { return Vec::new() };
        let inside = group.clone().into_inner().flatten().map(|part| part.as_rule());
        if is_input && inside.eq([Rule::clause, Rule::entry, Rule::name]) {
            let Name { text, span } = self.name(&first(first(group)));
            let ty = Type { kind: TypeKind::Named(text), span };
            return vec![Parameter { name: Name { text: String::new(), span }, ty, default: None }];
        }
        let mut header = Header::default();
        self.add_group(group, Extras::None, &mut header);
        header.parameters
    }

    /// The entries between two `;`.
    fn clause(&mut self, clause: Pair<'a>, extras: Extras) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut cover = None;
        for entry in Parts::of(clause) {
            let mut parts = Parts::of(entry);
            let role = parts.optional(Rule::role);
            let lead = parts.optional(Rule::lead);
            let has_lead = lead.is_some();
            if let Some(lead) = lead {
                cover = Some(self.cover(role, first(lead), cover, extras));
            }
            let name = self.name(&parts.required());
            let dimensions = self.dimensions(&mut parts);
            let annotation = self.annotation(&mut parts);
            let default = parts.next().map(|default| self.value(default));
            if annotation.is_some() {
                cover = None;
            }
            entries.push(Entry { name, dimensions, default, cover: cover.clone() });
            let Some(ty) = annotation else { continue };
            if has_lead {
                self.error(ty.span, "a type goes before the name or after it, not in both places");
            }
            for waiting in entries.iter_mut().rev().take_while(|entry| entry.cover.is_none()) {
                waiting.cover = Some(Cover::Parameter(ty.clone()));
            }
        }
        entries
    }

    fn cover(
        &mut self,
        role: Option<Pair<'a>>,
        lead: Pair<'a>,
        previous: Option<Cover>,
        extras: Extras,
    ) -> Cover {
        let word = lead.as_str().trim_end();
        let role_word = role.as_ref().map(|role| role.as_str().trim_end());
        if let (Extras::Poles, None, Some(direction)) = (extras, role_word, direction(word)) {
            return Cover::Pole(direction);
        }
        match (extras, role_word, word) {
            (Extras::Watched, Some("in"), _) => Cover::In(self.ty(lead)),
            (Extras::Watched, Some("passive"), _) => Cover::Passive(self.ty(lead)),
            (Extras::Watched, None, "event") => Cover::WatchedEvent,
            (Extras::Watched, None, "polus") => Cover::WatchedPole,
            (Extras::Watched, Some("polus"), other) | (Extras::Watched, Some(other), "polus")
                if direction(other).is_some() =>
            {
                Cover::WatchedPole
            }
            (Extras::Watched, None, "in" | "passive") => {
                let error = format!("a watched variable needs a type after `{word}`");
                let help = format!("for example: `{word} real level`");
                self.report(Diagnostic::error(self.span_of(&lead), error).help(help));
                Cover::In(self.ty(lead))
            }
            _ => {
                if let (Some(role), Some(word)) = (&role, role_word) {
                    self.error(
                        self.span_of(role),
                        format!("`{word}` cannot stand before a type here"),
                    );
                }
                let ty = self.ty(lead);
                match previous {
                    Some(Cover::In(_)) => Cover::In(ty),
                    Some(Cover::Passive(_)) => Cover::Passive(ty),
                    _ => Cover::Parameter(ty),
                }
            }
        }
    }

    fn add(&mut self, entry: Entry, is_output: bool, header: &mut Header) {
        let Entry { name, dimensions, default, cover } = entry;
        let Some(cover) = cover else {
            let error = Diagnostic::error(name.span, format!("`{}` needs a type", name.text));
            return self.report(error.help(format!("for example: `real {}`", name.text)));
        };
        if let Some(default) = default.as_ref().filter(|_| !matches!(cover, Cover::Parameter(_))) {
            self.error(default.span, "only a parameter with a type can have a default");
        }
        let kind = match cover {
            Cover::Parameter(ty) => {
                let list = if is_output { &mut header.outputs } else { &mut header.parameters };
                return list.push(Parameter {
                    name,
                    ty: with_dimensions(&ty, dimensions),
                    default,
                });
            }
            Cover::Pole(direction) => {
                let dimensions = dimensions.unwrap_or_default();
                return header.poles.push(Pole { name, direction, dimensions });
            }
            Cover::In(ty) => WatchedKind::In(with_dimensions(&ty, dimensions)),
            Cover::Passive(ty) => WatchedKind::Passive(with_dimensions(&ty, dimensions)),
            Cover::WatchedEvent => WatchedKind::Event(dimensions.unwrap_or_default()),
            Cover::WatchedPole => WatchedKind::Pole(dimensions.unwrap_or_default()),
        };
        header.watched.push(Watched { name, kind });
    }
}
