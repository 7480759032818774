//! Lines and indentation, which only a file has.

use super::reader::Reader;
use crate::source::{LINE_ENDS, Origin, Span};

impl Reader<'_> {
    pub fn starts_line(&self, span: Span) -> bool {
        let start = span.start as usize;
        let previous = self.plain[..start].trim_end_matches(' ').len();
        let gap = &self.original.as_bytes()[previous..start];
        self.origin == Origin::File && gap.iter().any(|byte| LINE_ENDS.contains(&char::from(*byte)))
    }

    /// Whether `inner` starts a line further right than `outer`, with tabs of either usual width.
    pub fn is_indented_under(&self, inner: Span, outer: Span) -> bool {
        self.starts_line(inner)
            && [4, 8].iter().all(|&tab| self.column(inner, tab) > self.column(outer, tab))
    }

    fn column(&self, span: Span, tab: usize) -> usize {
        let line = self.original[..span.start as usize].rsplit(LINE_ENDS).next().unwrap_or("");
        line.chars().fold(0, |column, next| match next {
            '\t' => column + tab - column % tab,
            _ => column + 1,
        })
    }
}
