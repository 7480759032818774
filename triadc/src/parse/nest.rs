//! Nests the flat pieces of a body into blocks, in either style of `if`.

use super::body::{Body, Opener};
use super::piece::{Piece, PieceKind};
use super::reader::{MAX_DEPTH, Reader};
use super::recover::unclosed;
use super::words;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Arm, Block, Expr, Label, Statement, StatementKind};

/// The first `endif` in bodies that share a style. With none, the style is Pascal's.
pub fn first_endif<'b>(bodies: impl IntoIterator<Item = &'b Body>) -> Option<Span> {
    let mut pieces = bodies.into_iter().flat_map(|body| &body.pieces);
    pieces.find(|piece| matches!(piece.kind, PieceKind::Close("ENDIF"))).map(|piece| piece.span)
}

impl Reader<'_> {
    pub fn nest(&mut self, body: Body, endif: Option<Span>) -> Block {
        let Body { mut pieces, end, is_damaged, .. } = body;
        if is_damaged {
            return Vec::new();
        }
        if endif.is_some() {
            pieces = join_else_ifs(pieces);
        }
        pieces.reverse();
        Nester { reader: self, pieces, end, endif, open: Vec::new(), has_failed: false }.list()
    }

    /// Nests a body that has a style of its own.
    pub fn nest_alone(&mut self, body: Body) -> Block {
        let endif = first_endif([&body]);
        self.nest(body, endif)
    }
}

/// Rewrites `else if … endif endif` as `elsif … endif`, so that a long chain has no depth.
fn join_else_ifs(pieces: Vec<Piece>) -> Vec<Piece> {
    let is_real = |index: &usize| !matches!(pieces[*index].kind, PieceKind::Separator);
    let is_endif = |index: usize| matches!(pieces[index].kind, PieceKind::Close("ENDIF"));
    let mut joined = vec![false; pieces.len()];
    let mut open = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if matches!(piece.kind, PieceKind::If(_)) {
            open.push(index);
        } else if is_endif(index)
            && let Some(head) = open.pop()
            && let Some(before) = (0..head).rfind(is_real)
            && matches!(pieces[before].kind, PieceKind::Else)
            && (index + 1..pieces.len()).find(is_real).is_some_and(is_endif)
        {
            [before, head, index].into_iter().for_each(|part| joined[part] = true);
        }
    }
    let rewrite = |(piece, is_joined): (Piece, bool)| match piece.kind {
        _ if !is_joined => Some(piece),
        PieceKind::If(condition) => Some(Piece { kind: PieceKind::Elsif(condition), ..piece }),
        _ => None,
    };
    pieces.into_iter().zip(joined).filter_map(rewrite).collect()
}

/// The keyword of the block that a piece divides or closes.
fn owner(kind: &PieceKind) -> Option<&'static str> {
    Some(match kind {
        PieceKind::Elsif(_) | PieceKind::Else | PieceKind::Close("ENDIF") => "if",
        PieceKind::Break(_) | PieceKind::Otherwise | PieceKind::Close("ENDC") => "case",
        PieceKind::Close("ENDW") => "while",
        PieceKind::Close("ENDF") => "for",
        PieceKind::Close(_) => "BEGIN",
        _ => return None,
    })
}

struct Nester<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// The next one last.
    pieces: Vec<Piece>,
    end: Span,
    endif: Option<Span>,
    /// The keywords of the open blocks. After its `else`, an `if` is listed as `ELSE`.
    open: Vec<&'static str>,
    /// After one error, a piece that belongs to nothing is most likely its echo.
    has_failed: bool,
}

impl Nester<'_, '_> {
    fn take_if(&mut self, wanted: impl FnOnce(&PieceKind) -> bool) -> Option<Piece> {
        self.pieces.pop_if(|piece| wanted(&piece.kind))
    }

    fn fail(&mut self, error: Diagnostic) {
        self.has_failed = true;
        self.reader.report(error);
    }

    fn is_awaited(&self, kind: &PieceKind) -> bool {
        let is_endif = matches!(kind, PieceKind::Close("ENDIF"));
        self.open.iter().any(|open| match *open {
            "ELSE" => is_endif,
            "foreach" => owner(kind) == Some("for"),
            keyword => owner(kind) == Some(keyword),
        })
    }

    fn inside(&mut self, opener: Opener, read: fn(&mut Self) -> Block) -> Block {
        if self.open.len() >= MAX_DEPTH {
            self.reader.too_deep(opener.span);
            self.pieces.clear();
        }
        self.open.push(opener.keyword);
        let block = read(self);
        self.open.pop();
        block
    }

    /// Statements, up to a piece that an open block is waiting for.
    fn list(&mut self) -> Block {
        let mut block = Vec::new();
        while let Some(next) = self.pieces.last() {
            if let Some(keyword) = owner(&next.kind) {
                let is_closer = matches!(next.kind, PieceKind::Close(_));
                if self.is_awaited(&next.kind) || is_closer && !self.open.is_empty() {
                    break;
                }
                let word = self.reader.token_at(next.span.start as usize);
                let (typed, keyword) = (self.reader.describe(word), keyword.to_lowercase());
                if !self.has_failed {
                    self.fail(Diagnostic::error(
                        word.span,
                        format!("{typed} belongs to no `{keyword}`"),
                    ));
                }
                self.pieces.pop();
            } else if let Some(statement) = self.statement() {
                if self.endif.is_none() && matches!(statement.kind, StatementKind::If { .. }) {
                    self.check_layout(statement.span);
                }
                block.push(statement);
            }
        }
        block
    }

    fn check_layout(&mut self, head: Span) {
        self.take_if(|kind| matches!(kind, PieceKind::Separator));
        if let Some(next) = self.pieces.last()
            && owner(&next.kind).is_none()
            && !matches!(next.kind, PieceKind::Broken)
            && self.reader.is_indented_under(next.span, head)
        {
            let message = "this is indented as part of the `if`, but with no `endif` it is outside";
            let help = "end the `if` with `endif`, or put its statements between `begin` and `end`";
            let error = Diagnostic::error(next.span, message).help(help);
            self.fail(error.note(head, "each branch of this `if` is one statement"));
        }
    }

    fn statement(&mut self) -> Option<Statement> {
        let Piece { kind, span } = self.take_if(|kind| owner(kind).is_none())?;
        let kind = match kind {
            PieceKind::Simple(kind) => kind,
            PieceKind::If(condition) => self.conditional(condition, span),
            PieceKind::Case(labels) => self.case(labels, span),
            PieceKind::Begin => StatementKind::Block(self.block(Opener { keyword: "BEGIN", span })),
            PieceKind::Loop(keyword, head) => {
                let block = self.block(Opener { keyword, span });
                let mut kind = head?;
                if let StatementKind::While { body, .. }
                | StatementKind::For { body, .. }
                | StatementKind::Foreach { body, .. } = &mut kind
                {
                    *body = block;
                }
                kind
            }
            _ => return None,
        };
        Some(Statement { kind, span })
    }

    fn block(&mut self, opener: Opener) -> Block {
        let block = self.inside(opener, Self::list);
        self.close(opener);
        block
    }

    fn close(&mut self, opener: Opener) {
        let closer = words::closers(opener.keyword)[0];
        if self.take_if(|kind| matches!(kind, PieceKind::Close(word) if *word == closer)).is_some()
        {
            return;
        }
        let found = self.pieces.last().map_or(self.end, |next| next.span);
        let mut error = unclosed(opener, found);
        if self.pieces.last().is_some_and(|next| !self.is_awaited(&next.kind)) {
            error = error.help(self.reader.write_instead(opener, found));
            self.pieces.pop();
        } else if let Some(endif) = self.endif.filter(|_| opener.keyword == "if") {
            error = error.note(endif, "where one `if` ends with `endif`, all must");
        }
        self.fail(error);
    }

    fn conditional(&mut self, condition: Expr, span: Span) -> StatementKind {
        let opener = Opener { keyword: "if", span };
        let mut arms = vec![(condition, self.branch(opener))];
        let mut otherwise = Vec::new();
        while let Some(piece) = self.next_branch() {
            let head = match piece.kind {
                PieceKind::Else if self.endif.is_none() => {
                    self.take_if(|kind| matches!(kind, PieceKind::If(_)))
                }
                _ => Some(piece),
            };
            let Some(Piece {
                kind: PieceKind::If(condition) | PieceKind::Elsif(condition), ..
            }) = head
            else {
                otherwise = self.branch(Opener { keyword: "ELSE", span });
                break;
            };
            arms.push((condition, self.branch(opener)));
        }
        if let [Statement { kind: StatementKind::If { arms: more, otherwise: last }, .. }] =
            &mut otherwise[..]
        {
            arms.append(more);
            otherwise = std::mem::take(last);
        }
        if self.endif.is_some() {
            self.close(opener);
        }
        StatementKind::If { arms, otherwise }
    }

    fn next_branch(&mut self) -> Option<Piece> {
        let divides = |kind: &PieceKind| matches!(kind, PieceKind::Else | PieceKind::Elsif(_));
        if let [.., next, Piece { kind: PieceKind::Separator, span }] = &self.pieces[..]
            && divides(&next.kind)
        {
            let error = Diagnostic::error(*span, "this `;` ends the `if` before its `else`");
            self.fail(error.help("remove the `;`, or end the `if` with `endif`"));
            self.pieces.pop();
        }
        self.take_if(divides)
    }

    fn branch(&mut self, opener: Opener) -> Block {
        if self.endif.is_some() {
            return self.inside(opener, Self::list);
        }
        match self.pieces.last().map(|next| (&next.kind, next.span)) {
            Some((PieceKind::Separator, _)) => Vec::new(),
            Some((PieceKind::Begin, span)) => {
                self.pieces.pop();
                self.block(Opener { keyword: "BEGIN", span })
            }
            _ => self.inside(opener, |nester| nester.statement().into_iter().collect()),
        }
    }

    fn case(&mut self, labels: Vec<Label>, span: Span) -> StatementKind {
        let opener = Opener { keyword: "case", span };
        let mut arms = Vec::new();
        let mut otherwise = None;
        let mut next = Some(Piece { kind: PieceKind::Break(labels), span });
        while let Some(Piece { kind, span }) = next {
            let body = self.inside(opener, Self::list);
            let (is_late, span) = match kind {
                PieceKind::Break(labels) => match labels.first().map(|label| label.span) {
                    Some(span) => {
                        arms.push(Arm { labels, body });
                        (otherwise.is_some(), span)
                    }
                    None => (false, span),
                },
                _ => (otherwise.replace(body).is_some(), span),
            };
            if is_late {
                self.fail(Diagnostic::error(span, "no arm can follow the `else:` arm"));
            }
            next = self.take_if(|kind| matches!(kind, PieceKind::Break(_) | PieceKind::Otherwise));
        }
        self.close(opener);
        StatementKind::Case { arms, otherwise: otherwise.unwrap_or_default() }
    }
}
