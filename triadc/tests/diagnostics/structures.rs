//! Includes, operations on routines, graphs, placing, observing, conditions and what runs.

use crate::diagnose;
use insta::assert_snapshot;
use std::path::Path;
use triadc::source::{Origin, Source};

/// What is said of a program whose every include gets the text that `included` makes of its path.
fn with_files(main: &str, included: fn(&str) -> String) -> String {
    let source = |path: &Path, text| Source { path: path.into(), text, origin: Origin::File };
    let mut load = |path: &Path| Ok(source(path, included(path.to_str().unwrap())));
    let compiled = triadc::compile(source(Path::new("test.tri"), main.into()), &mut load);
    triadc::render::plain(&compiled.sources, &compiled.diagnostics)
}

#[test]
fn includes() {
    let library = |_: &str| "routine Worker endrout".to_owned();
    let said = [
        diagnose(&["include \"absent.tri\";"]),
        with_files("include routine Wroker from \"library.tri\"", library),
        with_files("include \"library.tri\";\nroutine Worker endrout", library),
        with_files("include routine Worker from \"a.tri\";\nconst Worker := 1;", library),
        with_files("include \"0\";", |path| {
            format!("include \"{}\";", path.parse::<u32>().unwrap() + 1)
        }),
    ];
    assert_snapshot!(said.concat());
}

#[test]
fn what_runs() {
    let programs = &[
        "print 1;\nmodel M def enddef",
        "model M def enddef\nsimulate M;\nsimulate M until 2",
        "model Line def enddef\nsimulate Lime",
        "routine R endrout\nsimulate R",
        "design D def enddes\nsimulate D",
        "model M(integer n) def enddef\nsimulate M(1, 2)",
    ];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn operations_on_routines() {
    let programs = &["\
routine Lamp initial schedule On in 1 endi event On; ende event Off; ende endrout
A := Lamp - 2;
B := Lamp - Of;
C := Lamp - event;
D := Lamp + (On -> initial in 1);
E := Lamp - (On -> Off);
F := Lamp + event On; ende;
G := Lamp + Lump;
H := Lamp + (On -> Off);
I := Lamp + (Lamp * Lamp);
message(Limp) := 1;
message(Lamp, Lamp) := 1;
model M def enddef
M := Lamp - On;
if true then J := Lamp - On endif"];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn a_routine_cannot_double_for_ever() {
    let text = format!("routine R endrout\n{}", "R := R + R;\n".repeat(14));
    assert_snapshot!(diagnose(&[&text]));
}

#[test]
fn graphs() {
    let programs = &[
        "\
model M def
  set of node some;
  M := M / M;
  M := M + A;
  M := Start + B;
  M := M + 1;
  M := M - some;
  M := 1 <-> A;
  M := A[1..2] <-> B;
  M := node A[];
  M := node A[1.5];
  M := node A<P.Q>;
  M := node A[k] + node B[1..n];
  M := Delay(M);
  M := star();
  M := random(A, B);
  M := tree(A, B);
  M := grid(2)(A, B);
  M := path(1)(2)(A)
enddef",
        "const Ring := cycle(A, B);",
    ];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn placing() {
    let programs = &["\
routine R(input Left) endrout
model Lan def Lan := node Gate enddef
design D def
  graph g;
  integer k;
  routine(A) := R;
  routine() := R;
  routine(g.A) := Lan;
  routine(g.A) := k;
  put k on g.A;
  put Lan on g;
  put R on g.A <Lift = P>;
  put R on g.A <Left = P.Q>;
  put Lan on g.A <Gate(1)>
enddes"];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn observing() {
    let programs = &["\
message Job(real born);
routine R
  initial real wait; string name; array[2] of real a; Job job; map of string to real m endi
  event Tick; ende
endrout
model M def
  observe A;
  observe A.wiat;
  observe A.wait[1];
  observe A.name;
  observe A.a;
  observe A.job;
  observe A.Tick over time;
  observe A.Tick with quantiles;
  observe A.m[\"a\"..\"b\"]
enddef"];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn procedures() {
    let programs = &["\
infprocedure P(in real v; event e; polus q)
  handling
    print e;
    case in w: break event v: break list of real: endc;
    interlock;
    interlock v;
    IPCount(v)
  endh
endinf
infprocedure Sets(in real v){real a} handling v := 1 endh endinf
simcondition C(in integer n; in real x; event e) def
  integer k;
  Sets(n);
  Sets(e);
  Sets(k);
  Sets(x, x);
  Sets(x){k, k};
  Sets(x){k};
  Sets(x) : k;
  Sized[k](x);
  C(n, x, e)
endcond
infprocedure Sized[integer size](in real v) endinf"];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn simulating() {
    let programs = &["\
routine R initial string s; array[2] of real a endi event Tick; ende endrout
infprocedure P(in real v) endinf
simcondition Cond(in real v) def endcond
design D def
  graph g;
  Cond(A.s);
  P(A.s);
  simulate g on Cnod(A.s);
  simulate g on P(A.s);
  simulate g on Cond(100, A.s);
  simulate g on Cond(A);
  simulate g on Cond(A.s);
  simulate g on Cond(A.a);
  simulate g on Cond(A.Tick)
enddes"];
    assert_snapshot!(diagnose(programs));
}

#[test]
fn conditions_cannot_double_for_ever() {
    let level = |n: usize| format!("simcondition C{} def C{n}; C{n} endcond\n", n + 1);
    let text = format!("simcondition C0 def endcond\n{}", String::from_iter((0..9).map(level)));
    assert_snapshot!(diagnose(&[&text]));
}
