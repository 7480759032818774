//! The trees of correct programs.

use crate::outline::outline;
use crate::parse_as;
use insta::assert_snapshot;
use triadc::source::Origin;
use triadc::syntax::{Item, StatementKind};

fn tree(origin: Origin, text: &str) -> String {
    let (items, errors) = parse_as(origin, text);
    assert_eq!(errors, [], "{text}");
    items.iter().map(|item| format!("    {}\n", outline(item))).collect()
}

fn trees(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("{text}\n{}", tree(Origin::File, text))).collect()
}

#[track_caller]
fn same(text: &str, plain: &str) {
    assert_eq!(tree(Origin::File, text), tree(Origin::File, plain));
}

#[test]
fn a_name_and_a_semicolon_start_a_header_only_before_a_def_of_their_own() {
    let nested = "routine R endrout structure S; def model m; endstr def endmod";
    same(&format!("model M; {nested}"), &format!("model M {nested}"));
    let later = "routine R endrout model N routine Q endrout def endmod";
    assert_eq!(
        tree(Origin::File, &format!("model m; {later}")),
        tree(Origin::File, "model m") + &tree(Origin::File, later)
    );
}

#[test]
fn spelling_does_not_change_the_tree() {
    same("IF a MOD 2 = 0 Then Print TRUE ENDIF", "if a % 2 = 0 then print true endif");
    same("\u{feff}a (* 1\n*) := // 2\r1;;\u{a0}F", "a := 1; F");
    same("x := a – b — c − d", "x := a - b - c - d");
    same("print A «B, A ↔ B, A ® B, A→B, N[1…n]", "print A <-> B, A <-> B, A -> B, A -> B, N[1:n]");
    same("print a ≠ b, a <> b, a ≤ b, a ≥ b", "print a != b, a != b, a <= b, a >= b");
    same("print \"a\r\nb\nc\rd\"", "print \"a b c d\"");
    same("и\u{306} := 1", "й := 1");
    same("x := 1. y := A.B.// c\nF.", "x := 1; y := A.B; F");
    same(
        "while a do endw for i := 1 to 2 do endf F",
        "while a do endw; for i := 1 to 2 do endf; F",
    );
    same("x := edge(A.P -- B) + arc(A –– B)", "x := (A.P <-> B) + (A -> B)");
    same("schedule(E, 1); cancel(E)", "schedule E in 1; cancel E");
    same("observe A.x as y with quantiles over time", "observe A.x over time with quantiles as y");
    same(
        "routine R; event; ende endrout. model M; def enddef;",
        "routine R event ende endrout model M def endmod",
    );
    same(
        "model M(k, m: integer; x: real := 1) def enddef",
        "model M[integer k, m](real x := 1) def enddef",
    );
    same(
        "message J(real a, b; c; integer d, real e)",
        "message J(real a; real b; real c; integer d; real e)",
    );
}

#[test]
fn precedence() {
    same("x := -2 ^ 2 ^ -1", "x := -(2 ^ 2 ^ (-1))");
    same("x := !a[1] ^ (real)b.c ^ 2", "x := (!(a[1])) ^ ((real)(b.c)) ^ 2");
    same("x := -a * b + c & d | e", "x := ((-a) * b) + (c & d) | e");
    same("x := not a < b + 1 and c or d and e", "x := ((not (a < (b + 1))) and c) or (d and e)");
    same("x := G + A -> B * H", "x := G + ((A -> B) * H)");
    same("x := R + (event -> F in d)", "x := R + ((event -> F) in d)");
    same("x := a--b", "x := a - (-b)");
    same("x := (bit) and (a) - 1", "x := bit and (a - 1)");
}

#[test]
fn both_styles_of_if_give_one_tree() {
    let chain = "if a then F elsif b then G; H else K endif";
    same("if a then F else if b then begin G; H end else K", chain);
    same("if a then F elsif b then begin G; H end else K", chain);
    same("if a then F else if b then G; H else K endif; endif", chain);
    same("if a then if b then F else G", "if a then if b then F else G endif endif");
    same("if a then F; G", "if a then F endif G");
    same(
        "routine R initial if a then F; G endi function H if a then F; G endif endfunc endrout",
        "routine R initial if a then F endif G endi function H if a then begin F; G end endfunc endrout",
    );
    same(
        "if a then F; G endif; Q := R + event E; if a then F; G ende",
        "if a then begin F; G end; Q := R + event E; if a then F endif G ende",
    );
}

#[test]
fn tokens_ignore_layout() {
    let spaced =
        "routine R endrout . ( * c * ) if a then\n  x := A . B [1 ..n] | # 01 # | # #;\n  F;
        begin end . y := End . x .";
    let file = "routine R endrout if a then x := A.B[1..n] | #01# | ##; F; begin end y := End.x";
    assert_eq!(tree(Origin::Tokens, spaced), tree(Origin::File, file));
}

#[test]
fn spans_cover_what_was_typed() {
    let text = "if  (я – 1)  (* c *) then F  endif";
    let (items, _) = parse_as(Origin::File, text);
    let [Item::Statement(statement)] = &items[..] else { panic!("{items:?}") };
    let StatementKind::If { arms, .. } = &statement.kind else { panic!("{statement:?}") };
    let typed = [statement.span, arms[0].0.span, arms[0].1[0].span]
        .map(|span| &text[span.start as usize..span.end as usize]);
    assert_eq!(typed, ["if  (я – 1)  (* c *) then", "(я – 1)", "F"]);
}

#[test]
fn literals_and_names() {
    assert_snapshot!(trees(&[
        r#"print 12, 2.4, 1e-3, 1E2, 1e-999, -9223372036854775808, 'я', '\n', #0101#, ##, nil, [], [1, 2]"#,
        r#"print "a\n\t\\\"(*//", счёт_1, M, m"#,
        "print := out; if[1] := end; End.x := not; case := node",
        "Exit e; Put(x); Out o",
        "Message Model; Model m; Model M def enddef",
        "message put; message End; put p; End e",
        "print node A<P, Q[0:3]>, node In + node End, node In[1..2], node in s, node mod 2",
        "for i := node by node to node do F endf",
        "begin x := node end; begin out end begin F end begin integer end end",
        "out node to node after node",
        "print F(a < b, c > d), F(A[1]<P, Q>, B), edge(a, b)",
        "x := a + event; y := a + event * 2",
        "routine R event; Event e; Message m; initial := 1 ende endrout",
    ]));
}

#[test]
fn statements() {
    assert_snapshot!(trees(&[
        "integer a, b[2] := 1; array[1..n, 2] of list of real c; map of string to set of node d",
        "routine r, s[2, 2]; model m; structure g[a:b]; graph h",
        "routine(G.N[1..n]) := R(1); message(R) := Job(1)",
        "F; F(1); P[](v){a} : r",
        "if a then F else if b then G endif; H endif",
        "while a do exit endw; foreach x in c do return endf; for i := 9 by 2 downto 1 do return i endf",
        "print; assert a; assert a, \"b\"; eor",
        "schedule E, F(1) in d; schedule E at t; cancel E(1), F; cancel all",
        "out; out through P, Q[0:1]; out 1 to u after d; out after 1",
        "interlock; interlock P, Q[1]; available P",
        "case P, Q[0:9]: F break Job j: break list of real: G else: H endc; case endc",
        "case in a[1], polus P: if a then F break; event E: break else: endc",
        "let S(1) be g; put r on M; put R(1) on M.A <P[0:1] = Q[0:1], Gateway>",
        "observe A.x at end every 2 as \"a b\"; observe A.y over time with quantiles",
        "simulate M(1) until 5; simulate m on C[1](A.x){r}, D",
        "Q := R + event F(real x); G ende + event; ende - E  \n; Q := R - event",
    ]));
}

#[test]
fn declarations() {
    assert_snapshot!(trees(&[
        "const N := 8; resolution 1e-12; message Token; message Job(real a[2])",
        "include \"a.tri\"; include routine R[integer n](input P) from \"b.tri\"",
        "function F(array of real a): list of real return a endfunc extern function G(): real;",
        "routine R(input P, Q; output R[2, 0:3]; T)[real x := 1] event (Token); ende event E(Job j) ende endrout",
        "structure S[n: integer; m: real](input P) def endstr",
        "design D const N := 1; function F endfunc model M; routine R endrout def endmod def model m enddes",
        "infprocedure P(in real v[2], u; passive integer w; event E; polus input Q[2])[real k]{real x}: real
            processing F endp initial G endi endinf",
        "simcondition C(event e) infprocedure P endinf def eor endcond",
    ]));
}
