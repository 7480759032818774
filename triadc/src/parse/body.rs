//! Reads the flat pieces of a body, up to the word that ends it.

use super::piece::{Piece, PieceKind};
use super::reader::{MAX_DEPTH, Reader};
use super::token::{FULL_STOP, Token};
use super::words::{self, BLOCK_CLOSERS};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::StatementKind;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    TopLevel,
    /// After a `def`.
    Composite,
    /// A section or a function.
    Section,
}

/// The keyword that opens a declaration, section or block.
#[derive(Clone, Copy)]
pub struct Opener {
    pub keyword: &'static str,
    pub span: Span,
}

/// Statements that are not nested yet, because the style of their `if` is not known.
pub struct Body {
    pub scope: Scope,
    pub pieces: Vec<Piece>,
    /// What follows the last piece.
    pub end: Span,
    /// The keywords of the blocks that are open. An `if` is not one, as it may have no end.
    pub open: Vec<&'static str>,
    /// Whether a misspelt closing word has ended the body.
    pub is_closed: bool,
    /// Whether recovery has skipped the head of a block, so that nesting cannot be judged.
    pub is_damaged: bool,
}

impl Body {
    pub fn is_inside(&self, keyword: &str) -> bool {
        self.open.contains(&keyword)
    }

    pub fn push(&mut self, kind: PieceKind, span: Span) {
        match kind {
            PieceKind::Loop(keyword, _) => self.open.push(keyword),
            PieceKind::Begin => self.open.push("BEGIN"),
            PieceKind::Case(_) => self.open.push("case"),
            PieceKind::Close(closer) if closer != "ENDIF" => {
                let closed = self.open.iter().rposition(|open| words::closers(open) == [closer]);
                self.open.truncate(closed.unwrap_or(self.open.len().saturating_sub(1)));
            }
            PieceKind::Separator => {
                if let Some(Piece { kind: PieceKind::Separator, .. }) = self.pieces.last() {
                    return;
                }
            }
            _ => {}
        }
        self.pieces.push(Piece { kind, span });
    }
}

impl<'a> Reader<'a> {
    /// Reads the statements of `opener` and its closing word.
    pub fn closed_body(&mut self, scope: Scope, opener: Opener) -> Body {
        self.enclosing.push(opener.keyword);
        let body = self.body(scope, Some(opener));
        self.enclosing.pop();
        if !body.is_closed {
            self.close(opener);
        }
        body
    }

    /// Stops before a declaration, a closing word that is not a statement's, or the end.
    pub fn body(&mut self, scope: Scope, opener: Option<Opener>) -> Body {
        let (pieces, open) = (Vec::new(), Vec::new());
        let mut body =
            Body { scope, pieces, end: Span::default(), open, is_closed: false, is_damaged: false };
        loop {
            let first = self.peek();
            body.end = first.span;
            if first.ends_body() || scope == Scope::TopLevel && self.declaration_ahead().is_some() {
                return body;
            }
            if let Some(kind) = self.marker(scope) {
                body.push(kind, self.span_from(first));
            } else if first.text == "BREAK" {
                self.next_arm(&mut body);
            } else if !self.read_statement(first, &mut body, opener) || body.is_closed {
                return body;
            }
            if body.open.len() > MAX_DEPTH {
                self.too_deep(first.span);
            }
        }
    }

    /// A piece that is only punctuation or a reserved word.
    fn marker(&mut self, scope: Scope) -> Option<PieceKind> {
        let token = self.peek();
        let kind = match token.text {
            ";" => PieceKind::Separator,
            FULL_STOP | "." => {
                if scope != Scope::TopLevel {
                    let message = "a full stop can end only a declaration or a top-level statement";
                    let help =
                        "write `;` between statements, and no space after a `.` that selects";
                    self.report(Diagnostic::error(token.span, message).help(help));
                    self.skip_selected(token);
                    return Some(PieceKind::Separator);
                }
                PieceKind::Separator
            }
            "BEGIN" => PieceKind::Begin,
            "ELSE" if self.after(token).text == ":" => {
                self.advance();
                PieceKind::Otherwise
            }
            "ELSE" => PieceKind::Else,
            other => PieceKind::Close(BLOCK_CLOSERS.iter().find(|closer| **closer == other)?),
        };
        self.advance();
        Some(kind)
    }

    fn next_arm(&mut self, body: &mut Body) {
        let word = self.advance();
        let in_case = body.open.last() == Some(&"case");
        match body.is_inside("case").then(|| self.next_labels()) {
            Some(Ok(labels)) if in_case || !labels.is_empty() || self.peek().text == "ENDC" => {
                body.push(PieceKind::Break(labels), word.span);
            }
            Some(Err(error)) if in_case => {
                self.skip_label(*error);
                body.push(PieceKind::Break(Vec::new()), word.span);
            }
            _ => {
                let error = Diagnostic::error(word.span, "`break` only ends an arm of a `case`");
                self.report(error.help("`exit` leaves a loop"));
                self.position = word.end();
                body.push(PieceKind::Broken, word.span);
            }
        }
    }

    /// Returns `false`, having read nothing, if `first` shows that the body lacks its closing word.
    fn read_statement(
        &mut self,
        first: Token<'a>,
        body: &mut Body,
        opener: Option<Opener>,
    ) -> bool {
        if self.misspelt_closer(first, body, opener, false) {
            return true;
        }
        let heading = opener.and_then(|_| self.heading_ahead(body.scope));
        let piece = if first.is_name() || first.text == "ELSIF" {
            self.worded_piece(body)
        } else {
            Err(self.expected("a statement", first).into())
        };
        if let (Some(keyword), Some(opener)) = (heading, opener)
            && (piece.is_err() || !self.may_be_name(first))
        {
            self.position = first.start;
            return self.misplaced_declaration(keyword, opener);
        }
        let has_result =
            matches!(piece, Ok(PieceKind::Simple(StatementKind::Call { result: Some(_), .. })));
        if (piece.is_err() || has_result) && self.arm_without_break(first, body) {
            return true;
        }
        match piece {
            Ok(kind) => body.push(kind, self.span_from(first)),
            Err(error) => self.recover(*error, first, body, opener),
        }
        true
    }
}
