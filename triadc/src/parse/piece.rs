//! Reads one flat piece of a body: a statement, or a word that opens, divides or closes a block.

use super::body::{Body, Scope};
use super::grammar::{Pair, Parts, Rule, first};
use super::precedence::Term;
use super::reader::{Fallible, Reader};
use super::statement::rule_after;
use super::token::Token;
use super::words::{CLAUSES, STATEMENTS};
use crate::source::{Origin, Span};
use crate::syntax::{Expr, ExprKind, Label, StatementKind};
use std::collections::VecDeque;

pub struct Piece {
    pub kind: PieceKind,
    pub span: Span,
}

pub enum PieceKind {
    Simple(StatementKind),
    /// A statement whose error has been reported.
    Broken,
    Separator,
    If(Expr),
    Elsif(Expr),
    Else,
    /// A keyword and its loop, which is `None` after an error.
    Loop(&'static str, Option<StatementKind>),
    Begin,
    /// With the labels of the first arm, if it has one.
    Case(Vec<Label>),
    /// With the labels of the next arm, if there is one.
    Break(Vec<Label>),
    /// `else:`
    Otherwise,
    Close(&'static str),
}

const SCALARS: &[&str] = &["integer", "real", "boolean", "char", "string", "bit", "notype"];

impl<'a> Reader<'a> {
    pub fn is_assignment(&self, word: Token<'a>) -> bool {
        word.is_name() && self.after_place(word).text == ":="
    }

    /// Reads what starts with a word: an assignment, else a keyword statement, else the others.
    pub fn worded_piece(&mut self, body: &Body) -> Fallible<PieceKind> {
        let word = self.peek();
        if word.text == "end" && self.is_closing_end(word, body) {
            self.advance();
            return Ok(PieceKind::Close("end"));
        }
        if self.is_assignment(word) {
            return self.assignment(body);
        }
        let Some(keyword) = STATEMENTS.iter().find(|keyword| **keyword == word.text) else {
            return self.declaration_or_call(body);
        };
        self.keyword_piece(keyword, body).or_else(|error| {
            self.position = word.start;
            if word.is_name() && self.may_be_name(word) {
                self.declaration_or_call(body).map_err(|_| error)
            } else {
                Err(error)
            }
        })
    }

    fn is_closing_end(&self, end: Token<'a>, body: &Body) -> bool {
        let has_full_stop = self.origin == Origin::Tokens && self.after(end).text == ".";
        if body.is_inside("BEGIN") {
            has_full_stop || !self.is_assignment(end)
        } else {
            !self.is_assignment(end) && !self.is_declared(end)
        }
    }

    /// Reads the next word as `keyword`, and the phrase after it.
    pub fn keyword_piece(&mut self, keyword: &'static str, body: &Body) -> Fallible<PieceKind> {
        self.advance();
        let rule = rule_after(keyword);
        Ok(match keyword {
            "case" => PieceKind::Case(self.next_labels()?),
            "if" => PieceKind::If(self.condition()?),
            "ELSIF" => PieceKind::Elsif(self.condition()?),
            "while" | "for" | "foreach" => {
                let head = self.phrase(rule)?;
                PieceKind::Loop(keyword, Some(self.statement(keyword, head)))
            }
            _ => self.simple(keyword, rule, body)?,
        })
    }

    fn condition(&mut self) -> Fallible<Expr> {
        self.phrase(Rule::if_head).map(|head| self.value(first(head)))
    }

    /// The labels after `case` or `break`. There are none before `else` or a closing word.
    pub fn next_labels(&mut self) -> Fallible<Vec<Label>> {
        let next = self.find(self.peek(), |token| token.text != ";");
        if next.is_reserved() || next.text.is_empty() {
            return Ok(Vec::new());
        }
        self.position = next.start;
        self.phrase(Rule::labels).map(|labels| self.labels(labels))
    }

    fn declaration_or_call(&mut self, body: &Body) -> Fallible<PieceKind> {
        let word = self.peek();
        let second = self.after(word);
        let after_place = self.after_place(word);
        let is_scalar = SCALARS.contains(&word.text);
        let declares = match second.text {
            "end" if body.is_inside("BEGIN") => {
                is_scalar || matches!(self.after(second).text, ":=" | ",")
            }
            "[" => word.text == "array" && after_place.is_name(),
            _ => second.is_name() || second.is_reserved() && is_scalar && !self.is_declared(word),
        };
        match after_place.text {
            _ if declares => self.simple("", Rule::variables, body),
            "=" => Err(self.expected("`:=`", after_place).into()),
            _ => self.simple("", Rule::call, body),
        }
    }

    fn simple(&mut self, keyword: &str, rule: Rule, body: &Body) -> Fallible<PieceKind> {
        let phrase = self.statement_phrase(rule, body)?;
        self.end_of_statement()?;
        Ok(PieceKind::Simple(self.statement(keyword, phrase)))
    }

    /// Leaves to an open `begin` the `end` that the grammar would take for a name.
    fn statement_phrase(&mut self, rule: Rule, body: &Body) -> Fallible<Pair<'a>> {
        if !body.is_inside("BEGIN") {
            return self.phrase(rule);
        }
        let next = self.peek();
        if next.text == "end"
            && matches!(rule, Rule::out | Rule::print | Rule::optional_value | Rule::poles)
        {
            return self.phrase_before(rule, self.position);
        }
        let phrase = self.phrase(rule)?;
        let last = phrase.clone().into_inner().flatten().rfind(|part| part.as_rule() == Rule::node);
        match last.map(|node| self.span_of(&first(node))) {
            Some(name) if self.typed(name) == "end" && name.end as usize == self.position => {
                self.position = next.start;
                self.phrase_before(rule, name.start as usize)
            }
            _ => Ok(phrase),
        }
    }

    pub fn end_of_statement(&self) -> Fallible<()> {
        let next = self.peek();
        if next.ends_statement() {
            return Ok(());
        }
        let error = self.expected("`;` after the statement", next);
        Err(Box::new(if self.starts_line(next.span) {
            error.note(self.span(self.position - 1, self.position), "add `;` after this")
        } else {
            error.suggest(next.text, CLAUSES.iter().copied())
        }))
    }

    fn assignment(&mut self, body: &Body) -> Fallible<PieceKind> {
        let mut parts = Parts::of(self.statement_phrase(Rule::assignment, body)?);
        let target = parts.required();
        let mut terms: VecDeque<_> = parts.map(Term::Parsed).collect();
        while self.peek().text == "+" {
            let rest = if body.scope != Scope::Section && self.is_inline_event() {
                terms.push_back(Term::Parsed(self.phrase(Rule::operator)?));
                let keyword = self.peek();
                let event = ExprKind::Event(Box::new(self.inline_event()));
                terms.push_back(Term::Built(Expr { kind: event, span: self.span_from(keyword) }));
                Rule::operations
            } else {
                Rule::operation
            };
            terms.extend(Parts::of(self.phrase(rest)?).map(Term::Parsed));
        }
        if !matches!(terms.back(), Some(Term::Built(_))) {
            self.end_of_statement()?;
        }
        let target = self.value(target);
        Ok(PieceKind::Simple(StatementKind::Assign { target, value: self.group(terms, 0) }))
    }

    /// At `+ event`: only an `ende` further on tells `R + event; … ende` from a variable `event`.
    fn is_inline_event(&self) -> bool {
        let next = self.after(self.after(self.peek()));
        let operators = ["end", "in", "mod", "div", "and", "or"];
        if next.is_name() && !operators.contains(&next.text) {
            return true;
        }
        let mut previous = "";
        let stop = self.find(next, |token| {
            let is_added = std::mem::replace(&mut previous, token.text) == "+";
            let opens_another = match token.text {
                "event" => is_added || !self.may_be_name(token),
                word => word == "routine",
            };
            opens_another || token.ends_body()
        });
        stop.text == "ENDE"
    }
}
