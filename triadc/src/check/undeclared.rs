//! What to say about a name that means nothing.

use super::*;
use crate::builtins::{Builtin, FUNCTIONS};
use crate::parse::statement_keywords;
use crate::syntax::{self, Name, TypeKind};

impl Checker<'_> {
    /// Reports a name the first time that a routine, function or body uses it.
    pub(super) fn undeclared(&mut self, name: &str, span: Span) -> Expr {
        if self.earlier_complaint(name).is_some() {
            return Expr::error();
        }
        self.frame.variables.missing.insert(name.to_owned(), (self.diagnostics.len(), span));
        let error = Diagnostic::error(span, format!("`{name}` is not declared"));
        let announced = &self.frame.announced;
        let help = if let Some(row) = Builtin::named(name).first() {
            format!("declare it, or call the built-in as `{}`", row.describe())
        } else if announced.events.contains_key(name) {
            format!("`{name}` is an event; run it with `schedule {name} in 0`")
        } else if announced.poles.contains_key(name) {
            format!("`{name}` is a pole; send with `out … through {name}`, and receive with `case`")
        } else {
            let error = match self.frame.site {
                Site::Constant => {
                    error.help("only constants and built-in functions can be used here")
                }
                _ => error,
            };
            return self.report(error.suggest(name, self.to_offer(self.known_names())));
        };
        self.report(error.help(help))
    }

    fn known_names(&self) -> impl Iterator<Item = &str> {
        let words = ["message", "sender", "polusIndex", "ReadTable", "true", "false"];
        (self.frame.variables.names())
            .chain(self.frame.announced.methods.keys().map(String::as_str))
            .chain(self.resolved.visible_names(self.frame.scope).map(|name| name as &str))
            .chain(FUNCTIONS.iter().map(|row| row.name).chain(words).map(|name| name as &str))
            .chain(graph::graph_words())
            .chain(statement_keywords())
    }

    /// Some checks are only trials, whose diagnostics are taken back.
    fn earlier_complaint(&mut self, name: &str) -> Option<&mut Diagnostic> {
        let &(position, span) = self.frame.variables.missing.get(name)?;
        self.diagnostics.get_mut(position).filter(|diagnostic| diagnostic.span == span)
    }

    /// At a declaration, corrects what was said about a use above it.
    pub(super) fn explain_early_use(&mut self, name: &Name) {
        if let Some(error) = self.earlier_complaint(&name.text)
            && error.notes.is_empty()
        {
            let message = format!("`{}` is used before its declaration", name.text);
            *error = Diagnostic::error(error.span, message)
                .help("a variable is visible from its declaration on; move that above this use")
                .note(name.span, "declared here");
        }
    }

    /// `prnt x` has the form of a declaration. Reports it, so that it declares nothing.
    pub(super) fn is_misspelt_statement(&mut self, declared: &syntax::Parameter) -> bool {
        let TypeKind::Named(word) = &declared.ty.kind else { return false };
        if declared.default.is_some() || self.named_type(word).is_some() {
            return false;
        }
        let error = Diagnostic::error(declared.ty.span, format!("`{word}` is not a keyword"))
            .suggest(word, statement_keywords());
        let is_misspelt =
            error.help.is_some() && self.unknown_type(word, error.span).help.is_none();
        self.diagnostics.extend(is_misspelt.then_some(error));
        is_misspelt
    }
}
