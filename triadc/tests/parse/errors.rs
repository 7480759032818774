//! Each syntax error, and that none brings others with it.

use crate::parse_as;
use insta::assert_snapshot;
use triadc::source::{Origin, Span};

fn report(text: &str, count: usize) -> String {
    let (_, errors) = parse_as(Origin::File, text);
    let place =
        |span: Span| format!("{} {:?}", span.start, &text[span.start as usize..span.end as usize]);
    let mut report = format!("{text:?}\n");
    for error in &errors {
        report += &format!("    {}: {}\n", place(error.span), error.message);
        for (span, caption) in &error.notes {
            report += &format!("      {}: {caption}\n", place(*span));
        }
        report.extend(error.help.iter().map(|help| format!("      help: {help}\n")));
    }
    assert_eq!(errors.len(), count, "{report}");
    report
}

fn one_error_each(texts: &[&str]) -> String {
    texts.iter().map(|text| report(text, 1)).collect()
}

#[test]
fn text() {
    assert_snapshot!(one_error_each(&[
        "routine R initial print \"a;\n print \"b\" endi endrout",
        "routine R initial (* a endi endrout",
        "x := 9223372036854775808",
        "x := 1e999",
        "x := #012#",
        "x := #01",
        &format!("x := #{}#", "1".repeat(65)),
        "x := 'ab'",
        "x := \"C:\\data\"",
        "x := “a”",
        "x := 1 $ 2",
        "\0",
    ]));
}

#[test]
fn phrases() {
    assert_snapshot!(one_error_each(&[
        "x := 1\ny := 2",
        "x = 1",
        "integer x = 1",
        "for i = 1 to 2 do F endf",
        "if a == 1 then F else G",
        "if a := 1 then F endif",
        "while a && b do F endw",
        "x := (1 + ; F",
        "F(a, b[1]; G",
        "if a thne F endif",
        "if a\n while b do F endw endif",
        "schedule Tick; F",
        "out x thruogh P",
        "integer do; F",
        "array[3] real a",
        "put r on M <P = Q",
        "observe A.x over time at end",
        "model M def x := A. B enddef",
        "include routine R \"a\"",
    ]));
}

#[test]
fn blocks() {
    assert_snapshot!(one_error_each(&[
        "function F while a do G endfunc",
        "while a do F endf",
        "while a do F(1) end",
        "for i := 1 to 2 do while a do F endf",
        "if a then F endif; if b then G",
        "if a then F; else G",
        "if a then\n\tF;\n\tG\nelse H",
        "if a then\r  if b then F;\r  G",
        "F; endw",
        "F; G; else H",
        "whlie a > 1 do F endw",
        "if a then F; elseif b then G endif",
        "while a do F(1) endwhile; G",
        "if a then F; end if; G",
        "if a then begn F(1); G(1) end",
        "while a do if b then break endif endw",
        "case P: F; Q: x := 1 endc",
        "case P F(1) G break Q: endc",
        "case else: F break P: G endc",
    ]));
}

#[test]
fn declarations() {
    assert_snapshot!(one_error_each(&[
        "routine R\n  event A; F;\n  event B; G ende\nendrout",
        "routine R\n  event A; x := 1\n  event B; G ende\nendrout",
        "routine R event A; F endi endrout",
        "routine R event A; F(1) edne endrout",
        "routine R event A; F endrout",
        "routine R event A\n print 1 ende endrout",
        "routine R event do; ende endrout",
        "routine R evnt A; ende endrout",
        "routine R integer n; initial endi endrout",
        "routine R initial endi endroutine model M def enddef",
        "routine R initial endi\nmodel M def enddef",
        "rutine R initial endi endrout",
        "routine R(real x\n initial F(1) endi endrout",
        "routine R(real x y z; input P) initial endi endrout",
        "routine R(input P := 1) endrout",
        "routine R(in real x) endrout",
        "function F(x) endfunc",
        "function F(real x: real) endfunc",
        "model M M := A enddef",
        "model M def\n  const N := 1;\n  F\nenddef",
        "model M def F;\nmodel N def enddef",
        "design D integer n; def enddes",
        "infprocedure P(in v) endinf",
        "infprocedure P handling endh handling endh endinf",
        "extern F(real x);",
        "const N = 1;",
        "const N := 1 2;",
        "endrout",
    ]));
}

#[test]
fn independent_errors_come_in_one_pass() {
    let text = "routine R[x] event; x := ; while a do y = 1 ende endrout model M def F( enddef";
    assert_snapshot!(report(text, 5));
}
