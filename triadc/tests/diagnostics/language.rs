//! Text, values, statements, routines and time. Each faulty line draws one error.

use crate::diagnose;
use insta::assert_snapshot;

#[test]
fn names() {
    let said = diagnose(&["const Size := 3; const Size := 4;
routine R(output P) initial
  integer count, count;
  cuont := 1; print cuont;
  print size;
  print Sqrt;
  print Exponental(1);
  early := 1; integer early;
  Tick;
  print P;
  print count(1);
  print sender;
  int a; a := a + 1;
  Reel b;
  list c;
endi event Tick; ende endrout"]);
    assert_snapshot!(said);
}

#[test]
fn misspelt_keywords() {
    let said = diagnose(&[
        "routine R initial integer x;
  prnt x;
  cancl Tick;
  shedule(Tick, 1);
  eorr;
  if ture then x := 1;
endi event Tick; ende endrout",
        "routine R initial
  shedule Tick in 1;
  whlie true do endw
endi evnt Tick; ende endrot",
    ]);
    assert_snapshot!(said);
}

#[test]
fn conversions() {
    let said = diagnose(&["model M def integer i; real r; string s; notype n;
  i := 7 / 2;
  s := i;
  i := s;
  r := s;
  if i then print 1;
  r := n;
  array[2, 2] of integer a := [[1, 2], [3]];
  array[4] of integer b := a;
  n := [1];
  print (integer)s;
  print (integer)true;
  print [1, [2]];
  list of integer l := [1, 2.5]
enddef"]);
    assert_snapshot!(said);
}

#[test]
fn operators() {
    let said = diagnose(&["model M def integer i; string s; notype n; set of integer t;
  print -s;
  print !i;
  print s + i;
  print 'a' in s;
  print i > 0 & i < 9;
  print i and true;
  print 2.5 div 2;
  print n + 1;
  print true < false;
  print t + 1;
  list of integer l; print l + 1;
  print s = 'a';
  print 0 < i < 9;
  print Abs(i<s>);
  i := i + event E; ende
enddef"]);
    assert_snapshot!(said);
}

#[test]
fn elements_and_fields() {
    let said = diagnose(&["message Job(real born); const N := 1;
model M def array[2, 2] of real a; list of list of real l; set of real t; string s; Job j;
  print a[0][1];
  print l[0, 1];
  print l[0.5];
  print l[0:1];
  print t[0];
  print j.bron;
  print s.length;
  s[0] := 'a';
  N := 2;
  SystemTime := 2;
  ListAdd([1], 2);
  array[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1] of real deep
enddef"]);
    assert_snapshot!(said);
}

#[test]
fn calls() {
    let said = diagnose(&["message Job(list of real times); model Net def enddef
function Log(integer n) print n endfunc
infprocedure Spy endinf
routine R initial list of integer l;
  Log(1, 2);
  print Log(1);
  print Job();
  print Sqrt(1, 2);
  print Sqrt(\"4\");
  print Length(5);
  ListAdd(l, \"x\");
  print l[0](1)(2), \"f\"(1);
  print Net(1);
  print Spy;
  print Result(\"a\", \"mean\");
  print ReadTable(\"a.csv\", real);
  print ReadTable(\"a.csv\", Job);
  Log(1) : l;
  l[0]
endi endrout"]);
    assert_snapshot!(said);
}

#[test]
fn declarations() {
    let said = diagnose(&[
        "const A := B; const B := A;
const Draw := Random();
const Now := later;
message Chain(Chain next);
message Loop(list of Loop all := [Loop([])]);
message Wide(array[-1] of real cells);
function Twice(integer n, n): integer n := 2; Twice := n endfunc
extern function Host(): integer;
function Mine(): integer return this endfunc
model M def print Mine() enddef",
        "resolution 0.5;\nresolution 1e-3;",
    ]);
    assert_snapshot!(said);
}

#[test]
fn a_constant_cannot_grow_without_bound() {
    let doubled = (1..=16).map(|n| format!("const C{n} := [C{0}, C{0}];\n", n - 1));
    let said = diagnose(&[&format!("const C0 := 0;\n{}", doubled.collect::<String>())]);
    assert_snapshot!(said);
}

#[test]
fn statements() {
    let said = diagnose(&["function Half(): real return endfunc
function Stop() eor endfunc
function Send() out 1 endfunc
model M def string s; integer i;
  exit;
  return;
  for s := 1 to 3 do endf;
  for i := 0.5 to 3 do endf;
  for i := 3 by -1 to 1 do endf;
  foreach x in 5 do print x endf;
  foreach i in [0.5] do endf;
  print this;
  print NodeCount;
  cancel all
enddef
routine R initial
  return 1;
  simulate M
endi endrout"]);
    assert_snapshot!(said);
}

#[test]
fn sections() {
    let said = diagnose(&["routine R
  initial endi
  initial endi
  event (integer a, b); real polusIndex ende
  event; ende
  event Tick; ende
  event Tick; ende
  event Done(integer n);
    schedule Tock in 1;
    schedule Finish in 1;
    schedule Done in 1;
    cancel Done(\"x\");
    schedule Tick in \"soon\";
    schedule Tick in 1e-10;
    out to \"Server\";
    case P: endc
  ende
  function F() endfunc
  function F() endfunc
  extern function G();
endrout"]);
    assert_snapshot!(said);
}

#[test]
fn poles() {
    let said = diagnose(&[
        "routine R(integer n)(A, A; B[n]; C[0]) endrout
routine S(D[100000000]) endrout",
        "message Job(real born);
routine R(input In; output Out[2]) event;
  out through Otu[0];
  out through In;
  out through Out[2];
  out through Out[0, 0];
  interlock In.x;
  case Jbo: endc;
  case Job j[0]: endc;
  case Job j, In: endc
ende endrout",
    ]);
    assert_snapshot!(said);
}

#[test]
fn joined_routines() {
    let said = diagnose(&["routine R(P[2]) initial real x endi event E(real t); ende endrout
routine S(P[3]) initial char x endi event E; ende endrout
model M def
  Q := R + S;
  if true then R := R - E
enddef"]);
    assert_snapshot!(said);
}
