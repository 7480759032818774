//! Where the macros can stand, and how `triad!` reads Rust's tokens.

use super::printed;

/// Two programs with the same routine, among items named as the generated code's helpers.
mod neighbours {
    pub struct Program;
    pub struct Event;
    pub struct Message;
    pub struct Result;
    pub mod rt {}

    triad_macros::triad! {
        const SIZE := 3;
        routine Worker initial print "first" endi endrout
        model First def First := node A; routine(A) := Worker enddef
    }
    triad_macros::triad! {
        message Context(integer declared);
        message declared;
        routine Worker initial print "second ", Context(1) endi endrout
        model Second def Second := node B; routine(B) := Worker enddef
    }
    triad_macros::triad! {}
}

#[test]
fn neighbours_do_not_clash() {
    use neighbours::*;
    let _ = (Program, Event, Message, Result, Context { declared: SIZE });
    assert_eq!(printed(First) + &printed(Second), "0\tA\tfirst\n0\tB\tsecond Context(1)\n");
}

#[test]
fn what_runs_hides_a_glob_import() {
    use triad_runtime::*;
    triad_macros::triad! { design Run def print "mine" enddes }
    assert_eq!(Run.run(&super::capturing()).unwrap().output, "mine\n");
}

#[test]
#[rustfmt::skip]
fn layout_means_nothing() {
    triad_macros::triad! {
        //! A comment, as are the next two.
        message Job(real born); /// Not an attribute.
        (* Nor is this. *)
        routine Loose
          initial
            Job j := Job(1.5);
            integer r#fn := -2;
            if false then
              print "skipped";
              print j.
                born, fn - -1, "two
lines", 1e-3, '\'', #01#;
            begin print 1<=2 end
          endi
        endrout. const LAST := true.
    }
    assert_eq!(printed(LooseModel), "0\tLoose\t1.5-1two lines0.001'1\n0\tLoose\tTrue\n");
}

#[test]
fn macro_rules_can_fill_in_a_model() {
    macro_rules! tripled {
        ($name:ident, $value:expr) => {
            triad_macros::triad! { design $name def print 3 * $value enddes }
        };
    }
    tripled!(Sum, 1 + 1);
    tripled!(Single, 5);
    assert_eq!(printed(Sum) + &printed(Single), "6\n15\n");
}

#[test]
fn an_include_is_relative_to_the_rust_file_and_has_its_own_lines() {
    use triad_runtime::Scenario;
    triad_macros::triad! { include "included/share.tri"; design Split def print Share(0) enddes }
    let error = Split.run(&super::capturing()).unwrap_err();
    assert!(error.place().file.unwrap().ends_with("share.tri"));
    assert_eq!(error.place().line, Some(2));
}
