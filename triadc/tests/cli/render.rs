//! How diagnostics are drawn.

use std::ops::Range;
use triadc::diagnostic::{Diagnostic, Severity};
use triadc::source::{Origin, Source, Span};

fn error(bytes: Range<usize>) -> Diagnostic {
    let span = Span { file: 0, start: bytes.start as u32, end: bytes.end as u32 };
    Diagnostic { severity: Severity::Error, message: "bad".into(), span, notes: vec![], help: None }
}

fn draw(text: &str, diagnostics: &[Diagnostic]) -> String {
    let source = Source { path: "m.tri".into(), text: text.into(), origin: Origin::File };
    let sources = triadc::compile(source, &mut Source::read).sources;
    triadc::render::plain(&sources, diagnostics)
}

fn draw_at_x(text: &str) -> String {
    let start = text.find('X').unwrap();
    draw(text, &[error(start..start + 1)])
}

#[test]
fn shows_the_place_the_help_and_the_notes() {
    let notes = vec![(error(0..3).span, "first here".into())];
    let diagnostic = Diagnostic { notes, help: Some("rename it".into()), ..error(8..11) };
    let expected = "\
error: bad
 --> m.tri:2:5
  |
2 | two one
  |     ^^^
  |
  = help: rename it
note: first here
 --> m.tri:1:1
  |
1 | one
  | ^^^

";
    assert_eq!(draw("one\ntwo one\n", &[diagnostic]), expected);
}

#[test]
fn line_ends_make_no_difference() {
    let drawn = draw_at_x("a\n\n\tщи X\nb");
    assert!(drawn.contains("m.tri:3:5\n  |\n3 |     щи X\n  |        ^\n"), "{drawn}");
    assert_eq!(draw_at_x("a\r\n\r\n\tщи X\r\nb"), drawn);
    assert_eq!(draw_at_x("a\r\r\tщи X\rb"), drawn);
}

#[test]
fn a_long_line_is_cut_around_the_place() {
    let drawn = draw_at_x(&format!("{0}X{0}", "я ".repeat(50_000)));
    assert!(drawn.contains("m.tri:1:100001") && drawn.contains('X') && drawn.len() < 1000);
    let line = "я ".repeat(50_000);
    assert!(draw(&line, &[error(0..line.len())]).len() < 1000);
}

#[test]
fn the_end_of_the_file_follows_its_last_word() {
    for (text, place) in [("", ":1:1"), ("\n", ":1:1"), ("ab", ":1:3"), ("a\r\nb\r\n\r\n", ":2:2")]
    {
        let drawn = draw(text, &[error(text.len()..text.len())]);
        assert!(drawn.contains(place), "{drawn}");
    }
}

#[test]
fn every_span_can_be_drawn() {
    let text = "\u{feff}я\t界\r\n\r\u{301}\x1b\0 \n\n";
    let places: Vec<_> = (0..=text.len()).filter(|&it| text.is_char_boundary(it)).collect();
    for (position, &start) in places.iter().enumerate() {
        for &end in &places[position..] {
            let drawn = draw(text, &[error(start..end)]);
            assert!(drawn.contains("m.tri:") && !drawn.contains(['\r', '\x1b']), "{drawn}");
        }
    }
}

#[test]
fn past_fifty_they_are_counted_and_errors_come_first() {
    let mut diagnostics = vec![Diagnostic { severity: Severity::Warning, ..error(0..1) }; 60];
    diagnostics.push(error(0..1));
    let drawn = draw("a", &diagnostics);
    assert_eq!(drawn.matches("m.tri").count(), 50);
    assert!(drawn.contains("error: bad") && drawn.ends_with("11 more warnings are not shown\n"));
}
