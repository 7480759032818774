//! Errors and warnings as data, for the terminal and the macro to draw in their own ways.

use crate::source::Span;

/// How many diagnostics are drawn. The rest are only counted.
pub const MAX_SHOWN: usize = 50;

/// Whether a diagnostic stops compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program is wrong.
    Error,
    /// The program is legal, but probably not what was meant.
    Warning,
}

/// One finding about a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong, starting in lower case, with no full stop.
    pub message: String,
    /// Where.
    pub span: Span,
    /// Other places that explain it, each with its caption.
    pub notes: Vec<(Span, String)>,
    /// How to fix it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, message, span, notes: Vec::new(), help: None }
    }

    pub(crate) fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub(crate) fn note(mut self, span: Span, caption: impl Into<String>) -> Self {
        self.notes.push((span, caption.into()));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the candidate that is spelt most like `typed`, if one is close.
    pub(crate) fn suggest<'a>(
        self,
        typed: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let lower = typed.to_lowercase();
        let length = typed.chars().count();
        // Short words differ by two letters without being alike, as `count` and `Round` do.
        let allowed = if length < 3 { 0 } else { (length / 3).min(3) };
        let closest = candidates
            .into_iter()
            .filter(|candidate| *candidate != typed)
            .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
            .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
            .min()
            .filter(|&(distance, _)| distance <= allowed);
        match closest {
            Some((_, name)) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}
