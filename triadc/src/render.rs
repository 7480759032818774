//! Draws diagnostics for a terminal.

use crate::diagnostic::{Diagnostic, MAX_SHOWN, Severity};
use crate::source::{LINE_ENDS, Lines, Sources, Span};
use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

/// Draws diagnostics as plain text, with a blank line after each.
pub fn plain(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    draw_all(&Renderer::plain(), sources, diagnostics)
}

/// Draws what [`plain`] does, with ANSI colours.
pub fn coloured(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    draw_all(&Renderer::styled(), sources, diagnostics)
}

fn draw_all(renderer: &Renderer, sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    // Errors get their places first, so that warnings cannot hide why compiling failed.
    let mut ranked: Vec<_> = diagnostics.iter().enumerate().collect();
    ranked.sort_by_key(|(_, diagnostic)| diagnostic.severity == Severity::Warning);
    let (shown, hidden) = ranked.split_at_mut(diagnostics.len().min(MAX_SHOWN));
    shown.sort_by_key(|&(position, _)| position);

    let lines = Lines::new(sources);
    let drawn = shown.iter().map(|(_, diagnostic)| draw(renderer, sources, &lines, diagnostic));
    let mut text: String = drawn.map(|drawn| drawn + "\n\n").collect();
    for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        match hidden.iter().filter(|(_, diagnostic)| diagnostic.severity == severity).count() {
            0 => {}
            1 => text += &format!("1 more {noun} is not shown\n"),
            count => text += &format!("{count} more {noun}s are not shown\n"),
        }
    }
    text
}

fn draw(renderer: &Renderer, sources: &Sources, lines: &Lines, diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let finding = level
        .primary_title(&diagnostic.message)
        .element(snippet(sources, lines, diagnostic.span))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    let notes = diagnostic.notes.iter().map(|(span, caption)| {
        Level::NOTE.secondary_title(caption).element(snippet(sources, lines, *span))
    });
    renderer.render(&[finding].into_iter().chain(notes).collect::<Vec<_>>())
}

/// The lines that `span` touches, with the span marked.
fn snippet<'s>(sources: &'s Sources, lines: &Lines, span: Span) -> Snippet<'s, Annotation<'s>> {
    let source = sources.get(span.file);
    let text = &source.text;

    // The end of the file is shown after its last word, not on a blank line below.
    let (start, end) = (span.start as usize, span.end as usize);
    let start = if start < text.len() { start } else { text.trim_end().len() };
    let marked = text.get(start..end.min(text.len())).unwrap_or_default().trim_end();
    let end = start + marked.len();

    let first = text[..start].rfind(LINE_ENDS).map_or(0, |newline| newline + 1);
    let last = text[end..].find(LINE_ENDS).map_or(text.len(), |newline| end + newline + 1);
    // The renderer knows only LF and CRLF. The replacement keeps every byte's offset.
    let shown = text[first..last].split("\r\n").map(|part| part.replace('\r', "\n"));
    Snippet::source(shown.collect::<Vec<_>>().join("\r\n"))
        .path(source.path.to_string_lossy())
        .line_start(lines.line_in_file(span.file, start as u32) as usize)
        .annotation(AnnotationKind::Primary.span(start - first..end - first))
}
