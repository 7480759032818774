//! Text, values, statements, routines and time.

use crate::diagnose;
use insta::assert_snapshot;

#[test]
fn names() {
    assert_snapshot!(diagnose(&["routine R initial integer count; cuont := 1 endi endrout"]));
}
