//! The top level, and telling a declaration from a statement.

use super::body::{Opener, Scope};
use super::grammar::{Pair, Parts, Rule};
use super::header::Extras;
use super::nest::first_endif;
use super::reader::{MAX_DEPTH, Reader};
use super::token::{FULL_STOP, Token};
use super::words::{self, COMPOSITES, DECLARATIONS, PROCEDURE_MEMBERS, ROUTINE_MEMBERS};
use crate::syntax::{Declaration, DeclarationKind, Item};

impl<'a> Reader<'a> {
    pub fn file(&mut self) -> Vec<Item> {
        let mut runs = Vec::new();
        loop {
            let statements = self.body(Scope::TopLevel, None);
            let declaration = self.declaration_ahead();
            let is_last = self.peek().text.is_empty();
            if declaration.is_none() && !is_last {
                let stray = self.advance();
                self.error(
                    stray.span,
                    format!("{} belongs to no declaration", self.describe(stray)),
                );
            }
            runs.push((statements, declaration.and_then(|keyword| self.item(keyword))));
            if is_last {
                break;
            }
        }
        let endif = first_endif(runs.iter().map(|(statements, _)| statements));
        let mut items = Vec::new();
        for (statements, declaration) in runs {
            items.extend(self.nest(statements, endif).into_iter().map(Item::Statement));
            items.extend(declaration);
        }
        items
    }

    /// The keyword of the declaration that starts here, where a statement could too.
    pub fn declaration_ahead(&self) -> Option<&'static str> {
        let word = self.peek();
        let keyword = *DECLARATIONS.iter().find(|keyword| **keyword == word.text)?;
        let second = self.after(word);
        let declares = match keyword {
            "routine" | "model" | "structure" => self.is_header(keyword, second),
            "resolution" => !second.ends_statement() && !self.is_assignment(word),
            "include" => second.is_name() || second.text.starts_with('"'),
            _ => second.is_name() || second.is_reserved() && !self.is_declared(word),
        };
        // `Design d;` declares a variable if `Design` is a message type.
        let is_type = || {
            let typed = self.typed(word.span);
            typed != keyword
                && typed != self.typed(second.span)
                && self.is_declared(word)
                && !self.is_header(keyword, second)
        };
        (declares && !is_type()).then_some(keyword)
    }

    /// Tells `routine R …` from the variables of `routine r, s[2];`.
    fn is_header(&self, keyword: &str, name: Token<'a>) -> bool {
        if !name.is_name() {
            return name.is_reserved();
        }
        let (third, next) = (self.after(name), self.after_place(name));
        let inside = self.after(third);
        let second = self.after(inside);
        let is_typed =
            inside.is_name() && second.is_name() && !matches!(second.text, "mod" | "div");
        let has_clauses = || !self.open_brackets(name.start, next.start).is_empty();
        if third.text == "(" || third.text == "[" && (is_typed || has_clauses()) {
            return true;
        }
        match next.text {
            "DEF" | "ENDROUT" => true,
            ";" if keyword == "routine" => {
                let stop = |token: Token<'a>| matches!(token.text, "routine" | "ENDROUT");
                self.find(next, stop).text == "ENDROUT"
            }
            ";" => self.is_def_ahead(next),
            "," | ":=" => false,
            _ => !next.ends_statement(),
        }
    }

    /// Whether the declarations after the `;` of `model M;` lead to a `def` that is `M`'s own.
    fn is_def_ahead(&self, separator: Token<'a>) -> bool {
        let first = self.after(separator);
        if !DECLARATIONS.contains(&first.text) {
            return first.text == "DEF";
        }
        let (mut awaited, mut open, mut previous) = (0, 0, "");
        for token in self.tokens(first.start) {
            match token.text {
                "DEF" if awaited == 0 => return true,
                "DEF" => (awaited, open) = (awaited - 1, open + 1),
                word if COMPOSITES.iter().any(|it| words::closers(it).contains(&word)) => {
                    if open == 0 {
                        return false;
                    }
                    open -= 1;
                }
                word if open == 0 && previous != "include" && COMPOSITES.contains(&word) => {
                    let name = self.after(token);
                    let end = self.after(name);
                    // Another such case ends the search, which keeps a file of them linear.
                    if name.is_name() && end.text == ";" && self.after(end).text != "DEF" {
                        return false;
                    }
                    awaited += usize::from(name.is_name() && self.is_header(word, name));
                }
                _ => {}
            }
            previous = token.text;
        }
        false
    }

    /// The keyword of the declaration or section that seems to start here, inside a body.
    pub fn heading_ahead(&self, scope: Scope) -> Option<&'static str> {
        let word = self.peek();
        let members = match self.enclosing[..] {
            _ if scope != Scope::Section => &[],
            [.., "routine", _] => ROUTINE_MEMBERS,
            [.., "infprocedure", _] => PROCEDURE_MEMBERS,
            _ => &[],
        };
        let member = members.iter().copied().find(|keyword| *keyword == word.text);
        member.or_else(|| self.declaration_ahead()).filter(|_| !self.is_assignment(word))
    }

    /// Reads the next word as `keyword`, and the declaration after it.
    pub fn item(&mut self, keyword: &'static str) -> Option<Item> {
        let word = self.advance();
        if self.enclosing.len() >= MAX_DEPTH {
            self.too_deep(word.span);
            return None;
        }
        let opener = Opener { keyword, span: word.span };
        let (name, kind) = match keyword {
            "include" => {
                let mut parts = Parts::of(self.heading(Rule::include)?);
                let only = parts.all_of(Rule::name).last().map(|name| self.name(&name));
                let path = self.text(self.span_of(&parts.last()?));
                return Some(Item::Include { only, path, span: self.span_from(word) });
            }
            "resolution" => {
                return self
                    .one_line(Rule::expression)
                    .map(|tick| Item::Resolution(self.value(tick)));
            }
            "const" => {
                let mut parts = Parts::of(self.one_line(Rule::constant)?);
                (self.name(&parts.required()), DeclarationKind::Const(self.value(parts.required())))
            }
            "message" => {
                let mut parts = Parts::of(self.one_line(Rule::header)?);
                let name = self.name(&parts.required());
                (name, DeclarationKind::Message(self.header(&mut parts, Extras::None).parameters))
            }
            "function" | "extern" => {
                self.function(opener).map(|(name, body)| (name, DeclarationKind::Function(body)))?
            }
            "routine" => self.routine(opener)?,
            "infprocedure" => self.procedure(opener)?,
            _ => self.composite(opener)?,
        };
        Some(Item::Declaration(Declaration { name, kind }))
    }

    /// Reads a header, or reports and skips it.
    pub fn heading(&mut self, rule: Rule) -> Option<Pair<'a>> {
        let start = self.position;
        self.phrase(rule).map_err(|error| self.skip_header(start, *error)).ok()
    }

    /// Reads a declaration that has no closing word.
    pub fn one_line(&mut self, rule: Rule) -> Option<Pair<'a>> {
        let phrase = self.heading(rule)?;
        let next = self.peek();
        let opens = |list: &[&str]| list.contains(&next.text);
        if !(next.ends_statement() || opens(DECLARATIONS) || opens(ROUTINE_MEMBERS)) {
            self.skip_header(next.start, self.expected("`;` after the declaration", next));
        }
        Some(phrase)
    }

    /// Skips what may stand between declarations, and gives the token after it.
    pub fn skip_separators(&mut self) -> Token<'a> {
        while matches!(self.peek().text, ";" | "." | FULL_STOP) {
            self.advance();
        }
        self.peek()
    }
}
