//! Declarations that hold code: functions, routines, procedures and those with a `def`.

use super::body::{Body, Opener, Scope};
use super::grammar::{Parts, Rule};
use super::header::Extras;
use super::nest::first_endif;
use super::reader::Reader;
use super::token::Token;
use super::words::{self, DECLARATIONS, PROCEDURE_MEMBERS, ROUTINE_MEMBERS};
use crate::diagnostic::Diagnostic;
use crate::syntax::{
    Composite, DeclarationKind, Function, Header, Item, Member, Name, Procedure, Routine, Section,
    SectionKind, Type,
};

/// `None` if the header has an error. The rest is read all the same, for errors of its own.
type Declared = Option<(Name, DeclarationKind)>;

impl<'a> Reader<'a> {
    fn signature(&mut self, mut parts: Parts<'a>, extras: Extras) -> (Name, Header, Option<Type>) {
        let name = self.name(&parts.required());
        (name, self.header(&mut parts, extras), self.annotation(&mut parts))
    }

    fn read_signature(
        &mut self,
        rule: Rule,
        extras: Extras,
    ) -> Option<(Name, Header, Option<Type>)> {
        self.heading(rule).map(|phrase| self.signature(Parts::of(phrase), extras))
    }

    /// Reads what follows `function` or `extern`.
    pub fn function(&mut self, opener: Opener) -> Option<(Name, Function)> {
        let (phrase, body) = if opener.keyword == "extern" {
            let word = self.peek();
            if word.text != "function" {
                self.skip_header(word.start, self.expected("`function`", word));
                return None;
            }
            self.advance();
            (self.one_line(Rule::function_header), None)
        } else {
            let phrase = self.heading(Rule::function_header);
            let body = self.closed_body(Scope::Section, opener);
            (phrase, Some(self.nest_alone(body)))
        };
        let (name, header, result) = self.signature(Parts::of(phrase?), Extras::None);
        Some((name, Function { parameters: header.parameters, result, body }))
    }

    pub fn routine(&mut self, opener: Opener) -> Declared {
        let signature = self.read_signature(Rule::header, Extras::Poles);
        let mut members = Vec::new();
        let mut bodies = Vec::new();
        while let Some(member) = self.next_member(opener, ROUTINE_MEMBERS) {
            self.enclosing.push(opener.keyword);
            if matches!(member.keyword, "function" | "extern") {
                members.extend(self.function(member).map(|(name, it)| Member::Function(name, it)));
            } else {
                let (section, body) = self.section(member);
                bodies.push((members.len(), body));
                members.push(Member::Section(section));
            }
            self.enclosing.pop();
        }
        let endif = first_endif(bodies.iter().map(|(_, body)| body));
        for (index, body) in bodies {
            if let Member::Section(section) = &mut members[index] {
                section.body = self.nest(body, endif);
            }
        }
        let (name, header, _) = signature?;
        Some((name, DeclarationKind::Routine(Routine { header, members })))
    }

    /// Reads `event … ende` as an operand.
    pub fn inline_event(&mut self) -> Section {
        let span = self.advance().span;
        let (section, body) = self.section(Opener { keyword: "event", span });
        Section { body: self.nest_alone(body), ..section }
    }

    /// Reads what follows `initial` or `event`. The section's own body is left empty.
    fn section(&mut self, opener: Opener) -> (Section, Body) {
        let mut kind = SectionKind::Initial;
        let mut parameters = Vec::new();
        if opener.keyword == "event" {
            kind = SectionKind::Input;
            let word = self.peek();
            if word.is_reserved() && self.after(word).text == ";" && !word.ends_body() {
                let help = format!("{} is reserved, so it cannot be a name", self.describe(word));
                self.report(self.expected("a name", word).help(help));
                self.advance();
            } else if let Some(phrase) = self.heading(Rule::event_header) {
                let has_brackets = phrase.as_str().contains('(');
                let mut parts = Parts::of(phrase);
                let name = parts.optional(Rule::name).map(|name| self.name(&name));
                parameters = self.event_parameters(&mut parts, name.is_none());
                kind = name.map_or(kind, SectionKind::Event);
                let next = self.peek();
                if !has_brackets && !next.ends_statement() {
                    self.skip_header(
                        next.start,
                        self.expected("`;` after the event's header", next),
                    );
                }
            }
        }
        let section = Section { kind, span: opener.span, parameters, body: Vec::new() };
        (section, self.closed_body(Scope::Section, opener))
    }

    pub fn procedure(&mut self, opener: Opener) -> Declared {
        let signature = self.read_signature(Rule::procedure_header, Extras::Watched);
        let mut sections: Vec<(Opener, Body)> = Vec::new();
        while let Some(member) = self.next_member(opener, PROCEDURE_MEMBERS) {
            if let Some((twin, _)) = sections.iter().find(|(it, _)| it.keyword == member.keyword) {
                let message = format!("a procedure has only one `{}` section", member.keyword);
                self.report(
                    Diagnostic::error(member.span, message).note(twin.span, "the first one"),
                );
            }
            self.enclosing.push(opener.keyword);
            sections.push((member, self.closed_body(Scope::Section, member)));
            self.enclosing.pop();
        }
        let endif = first_endif(sections.iter().map(|(_, body)| body));
        let (mut initial, mut handling, mut processing) = Default::default();
        for (member, body) in sections {
            *match member.keyword {
                "initial" => &mut initial,
                "handling" => &mut handling,
                _ => &mut processing,
            } = self.nest(body, endif);
        }
        let (name, header, result) = signature?;
        let procedure = Procedure { header, result, initial, handling, processing };
        Some((name, DeclarationKind::Procedure(procedure)))
    }

    /// Reads the keyword of the next section, or else the closing word of `owner`.
    fn next_member(&mut self, owner: Opener, members: &'static [&'static str]) -> Option<Opener> {
        loop {
            let word = self.skip_separators();
            let closer = words::closers(owner.keyword)[0];
            let closes_section = members.iter().any(|it| words::closers(it).contains(&word.text));
            if let Some(keyword) = self.keyword_among(members, word) {
                self.advance();
                return Some(Opener { keyword, span: word.span });
            } else if word.ends_body() && !closes_section || self.declaration_ahead().is_some() {
                self.close(owner);
                return None;
            } else if word.is_name() && words::closer_meant(word.text, owner.keyword).is_some() {
                self.misspelt(word.span, closer);
                self.advance();
                return None;
            }
            let sections = members[..3].join("`, `");
            let wanted = format!("`{sections}` or `{}`", closer.to_lowercase());
            let mut error = self.expected(&wanted, word);
            if word.is_name() && word.text != "end" {
                error =
                    error.help("variables and statements go inside a section, such as `initial`");
            }
            self.report(error);
            let stop = self.find(word, |token| token.ends_body() || members.contains(&token.text));
            let ends_section = members.iter().any(|it| words::closers(it).contains(&stop.text));
            self.position = if ends_section { stop.end() } else { stop.start };
            if word.text == "end" && stop.text != closer && !members.contains(&stop.text) {
                return None;
            }
        }
    }

    /// The keyword that `word` is, or (with an error) that it resembles.
    fn keyword_among(
        &mut self,
        keywords: &[&'static str],
        word: Token<'a>,
    ) -> Option<&'static str> {
        if let Some(keyword) = keywords.iter().find(|keyword| **keyword == word.text) {
            return Some(keyword);
        }
        let keyword = keywords.iter().find(|keyword| words::resembles(word.text, keyword))?;
        if self.is_assignment(word) {
            return None;
        }
        self.misspelt(word.span, keyword);
        Some(keyword)
    }

    pub fn composite(&mut self, opener: Opener) -> Declared {
        let (rule, extras, kind): (_, _, fn(_) -> _) = match opener.keyword {
            "model" => (Rule::header, Extras::None, DeclarationKind::Model),
            "structure" => (Rule::header, Extras::Poles, DeclarationKind::Structure),
            "design" => (Rule::header, Extras::None, DeclarationKind::Design),
            _ => (Rule::condition_header, Extras::Watched, DeclarationKind::Condition),
        };
        let signature = self.read_signature(rule, extras);
        self.enclosing.push(opener.keyword);
        let nested = self.nested_items(opener);
        self.enclosing.pop();
        let body = self.closed_body(Scope::Composite, opener);
        let body = self.nest_alone(body);
        let (name, mut header, _) = signature?;
        header.poles.clear();
        Some((name, kind(Composite { header, nested, body })))
    }

    /// Reads the declarations before a `def`, and the `def`.
    fn nested_items(&mut self, owner: Opener) -> Vec<Item> {
        let mut items = Vec::new();
        loop {
            let word = self.skip_separators();
            if word.text == "DEF" {
                self.advance();
                return items;
            }
            let is_variable = matches!(word.text, "routine" | "model" | "structure")
                && self.declaration_ahead().is_none()
                && words::closers(owner.keyword).contains(&self.find(word, Token::ends_body).text);
            if !is_variable
                && !self.is_assignment(word)
                && let Some(keyword) = self.keyword_among(DECLARATIONS, word)
            {
                items.extend(self.item(keyword));
                continue;
            }
            let note = format!("the statements of this `{}` go after `def`", owner.keyword);
            self.report(self.expected("`def` or a declaration", word).note(owner.span, note));
            let stop = self.find(word, |token| {
                token.ends_body() || DECLARATIONS.contains(&token.text) && token.start > word.start
            });
            let next = self.find(stop, Token::ends_body);
            if word.ends_body() || words::closers(owner.keyword).contains(&next.text) {
                return items;
            }
            self.position = stop.start;
        }
    }
}
