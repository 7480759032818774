//! Explains an error by its likely cause, and finds where reading can go on.

use super::body::{Body, Opener, Scope};
use super::grammar::Rule;
use super::piece::PieceKind;
use super::reader::Reader;
use super::token::Token;
use super::words::{self, DECLARATIONS, PROCEDURE_MEMBERS, ROUTINE_MEMBERS, STATEMENTS};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind};

/// The error for an `opener` that is still open at `found`.
pub fn unclosed(opener: Opener, found: Span) -> Diagnostic {
    let keyword = opener.keyword.to_lowercase();
    let closer = words::closers(opener.keyword)[0].to_lowercase();
    Diagnostic::error(found, format!("this `{keyword}` has no `{closer}`"))
        .note(opener.span, format!("the `{keyword}` starts here"))
}

impl<'a> Reader<'a> {
    pub fn misspelt(&mut self, span: Span, keyword: &str) {
        let typed = self.typed(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let error = Diagnostic::error(span, format!("`{typed}` is not a keyword"));
        self.report(error.help(format!("did you mean `{}`?", keyword.to_lowercase())));
    }

    /// Reads the closing word of a declaration or section.
    pub fn close(&mut self, opener: Opener) {
        let found = self.peek();
        let closes = |keyword: &str| words::closers(keyword).contains(&found.text);
        if closes(opener.keyword) {
            self.advance();
            return;
        }
        let mut error = unclosed(opener, found.span);
        let is_for_outer = found.text == "DEF" || self.enclosing.iter().any(|outer| closes(outer));
        if found.is_reserved() && !is_for_outer {
            error = error.help(self.write_instead(opener, found.span));
            self.advance();
        }
        self.report(error);
    }

    pub fn write_instead(&self, opener: Opener, wrong: Span) -> String {
        let closer = words::closers(opener.keyword)[0].to_lowercase();
        format!("write `{closer}` in place of `{}`", self.typed(wrong))
    }

    /// Takes `word` as the closing word that it resembles, unless it could be a declared name.
    pub fn misspelt_closer(
        &mut self,
        word: Token<'a>,
        body: &mut Body,
        opener: Option<Opener>,
        is_wrong: bool,
    ) -> bool {
        if !word.is_name() || !word.text.contains('d') && !word.text.starts_with("en") {
            return false;
        }
        let mut last = word;
        let mut typed = word.text.to_owned();
        if word.text == "end" {
            let second = self.after(word);
            let third = self.after(second);
            if body.open.last() == Some(&"BEGIN") || !second.is_name() || !third.ends_statement() {
                return false;
            }
            typed += second.text;
            last = second;
        }
        let own = opener.map(|opener| opener.keyword);
        let meant = [body.open.last().copied(), Some("if"), own]
            .into_iter()
            .flatten()
            .find_map(|keyword| Some((keyword, words::closer_meant(&typed, keyword)?)));
        let Some((keyword, closer)) = meant else { return false };
        if !is_wrong && (self.is_assignment(word) || !self.is_surely_undeclared(word)) {
            return false;
        }
        let span = word.span.to(last.span);
        self.misspelt(span, closer);
        self.position = last.end();
        if Some(keyword) == own {
            body.is_closed = true;
        } else {
            body.push(PieceKind::Close(closer), span);
        }
        true
    }

    /// At a declaration or section inside a body. Indented, it is misplaced: it is skipped, and the
    /// result is `true`. Otherwise the body lacks its closing word.
    pub fn misplaced_declaration(&mut self, keyword: &'static str, opener: Opener) -> bool {
        let word = self.peek();
        let is_inside = self.is_indented_under(word.span, opener.span)
            || words::closers(keyword).is_empty() && !self.starts_line(word.span);
        if !is_inside || !DECLARATIONS.contains(&keyword) {
            return false;
        }
        let message = format!("`{keyword}` cannot stand among the statements of a body");
        self.report(Diagnostic::error(word.span, message).help("move it to the top level"));
        self.item(keyword);
        true
    }

    pub fn arm_without_break(&mut self, first: Token<'a>, body: &mut Body) -> bool {
        if body.open.last() != Some(&"case") {
            return false;
        }
        let resume = std::mem::replace(&mut self.position, first.start);
        let Ok(labels) = self.phrase(Rule::labels) else {
            self.position = resume;
            return false;
        };
        self.error(first.span, "expected `break` before the next arm");
        body.push(PieceKind::Break(self.labels(labels)), first.span);
        true
    }

    /// Goes on after the statement at `first` has failed, keeping any block that it opens.
    pub fn recover(
        &mut self,
        error: Diagnostic,
        first: Token<'a>,
        body: &mut Body,
        opener: Option<Opener>,
    ) {
        let found = self.token_at(error.span.start as usize);
        if self.misspelt_closer(first, body, opener, true)
            || self.misspelt_closer(found, body, opener, true)
            || self.misspelt_keyword(first, body)
        {
            return;
        }
        if first.text == "case" {
            self.skip_label(error);
            return body.push(PieceKind::Case(Vec::new()), first.span);
        }
        // The next turn reports the closing word that is missing before this heading.
        self.position = found.start;
        let is_heading = opener.is_some() && self.heading_ahead(body.scope).is_some();
        if is_heading && found.start > first.start && !self.may_be_name(found) {
            return body.push(PieceKind::Broken, first.span);
        }
        let lacks_only_separator = error.message.starts_with("expected `;`")
            && found.is_name()
            && (self.starts_line(found.span) || STATEMENTS.contains(&found.text));
        self.report(error);
        let from = if found.start == first.start { self.after(first) } else { found };
        let stop = self.find(from, |token| {
            lacks_only_separator || token.is_reserved() || token.ends_statement()
        });
        self.position = stop.start;
        let unknown = || Expr { kind: ExprKind::Nil, span: first.span };
        let loop_keyword = ["while", "for", "foreach"].into_iter().find(|word| *word == first.text);
        let (kind, last_word) = match (first.text, loop_keyword) {
            ("if", _) => (PieceKind::If(unknown()), "THEN"),
            ("ELSIF", _) => (PieceKind::Elsif(unknown()), "THEN"),
            (_, Some(keyword)) => (PieceKind::Loop(keyword, None), "DO"),
            _ => (PieceKind::Broken, ""),
        };
        body.push(kind, first.span);
        if matches!(stop.text, "THEN" | "DO") {
            self.advance();
            // The head of some other block may have been skipped.
            body.is_damaged |= stop.text != last_word;
        } else if !last_word.is_empty() && stop.text != "BEGIN" {
            body.push(PieceKind::Broken, first.span);
        }
    }

    /// Reads the statement again as each keyword that its first word resembles.
    fn misspelt_keyword(&mut self, first: Token<'a>, body: &mut Body) -> bool {
        if !first.is_name() || STATEMENTS.contains(&first.text) || self.is_assignment(first) {
            return false;
        }
        let similar = |keyword: &&&str| words::resembles(first.text, keyword);
        for keyword in STATEMENTS.iter().filter(similar) {
            self.position = first.start;
            if let Ok(kind) = self.keyword_piece(keyword, body) {
                self.misspelt(first.span, keyword);
                body.push(kind, first.span);
                return true;
            }
        }
        let is_heading = body.scope == Scope::TopLevel && self.after(first).is_name();
        let (keyword, kind) = match DECLARATIONS.iter().find(similar).filter(|_| is_heading) {
            Some(keyword) if *keyword != first.text => (*keyword, PieceKind::Broken),
            _ if words::resembles(first.text, "BEGIN") => ("BEGIN", PieceKind::Begin),
            _ if words::resembles(first.text, "ELSE") => ("ELSE", PieceKind::Else),
            _ => return false,
        };
        self.misspelt(first.span, keyword);
        self.position = first.end();
        if matches!(kind, PieceKind::Broken) {
            self.position = first.start;
            self.item(keyword);
        }
        body.push(kind, first.span);
        true
    }

    pub fn skip_label(&mut self, error: Diagnostic) {
        let found = self.token_at(error.span.start as usize);
        let stop = self.find(found, |token| token.text == ":" || token.ends_statement());
        self.position = if stop.text == ":" { stop.end() } else { stop.start };
        self.report(error);
    }

    /// Skips a stray `.` and the rest of the statement on its line.
    pub fn skip_selected(&mut self, dot: Token<'a>) {
        let is_next = |token: Token<'a>| {
            token.is_reserved() || token.ends_statement() || self.starts_line(token.span)
        };
        self.position = self.find(self.after(dot), is_next).start;
    }

    /// Skips what is left of the header that starts at `start`.
    pub fn skip_header(&mut self, start: usize, error: Diagnostic) {
        let mut from = self.token_at(error.span.start as usize);
        let mut depth = self.open_brackets(start, from.start).len() as isize;
        if depth > 0 {
            let last = self.find(from, |token| {
                depth += token.nesting();
                depth == 0 || token.is_reserved() && token.start != from.start
            });
            from = if depth == 0 { self.after(last) } else { from };
        }
        depth = 0;
        let stop = self.find(from, |token| {
            let lists = [DECLARATIONS, ROUTINE_MEMBERS, PROCEDURE_MEMBERS];
            let opens = lists.iter().any(|list| list.contains(&token.text));
            let is_next = token.text == ";" || opens || self.starts_line(token.span);
            let stops = token.ends_body() || depth <= 0 && is_next;
            depth += token.nesting();
            stops
        });
        self.position = stop.start;
        self.report(error);
    }
}
