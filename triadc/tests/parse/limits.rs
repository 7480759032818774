//! Deep, long and hopeless programs.

use crate::messages;

fn nested(shape: [&str; 4], depth: usize) -> String {
    let [start, open, middle, close] = shape;
    format!("{start}{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_stops_at_100() {
    for shape in [
        ["x := ", "(", "1", ")"],
        ["x := ", "[", "1", "]"],
        ["x := ", "F(", "1", ")"],
        ["x := ", "a[", "1", "]"],
        ["x := ", "edge(", "1", ")"],
        ["x := ", "F(a or b and c = d + e * f -> g ^ ", "1", ")"],
        ["x := ", "-", "1", ""],
        ["x := ", "not ", "a", ""],
        ["x := ", "(real)", "1", ""],
        ["x := a", ".b", "", ""],
        ["", "list of ", "real a", ""],
        ["", "while a do ", "F", " endw"],
        ["", "if a then ", "F", ""],
        ["", "if a then begin ", "F", " end"],
        ["", "if a then F else F; ", "F", " endif"],
        ["", "case P: ", "F", " endc"],
        ["", "model M ", "", " def enddef "],
    ] {
        assert_eq!(messages(&nested(shape, 100)), [""; 0], "{shape:?}");
        for depth in [101, 5000] {
            let errors = messages(&nested(shape, depth));
            assert_eq!(errors, ["this nests more than 100 levels deep"], "{shape:?}");
        }
    }
}

#[test]
fn chains_have_no_depth() {
    for shape in [
        ["x := ", "a + ", "1", ""],
        ["", "if a then F else ", "G", ""],
        ["", "if a then F else ", "G", " endif"],
    ] {
        assert_eq!(messages(&nested(shape, 5000)), [""; 0], "{shape:?}");
    }
}

#[test]
fn errors_stop_at_50() {
    assert_eq!(messages(&"x := ;".repeat(1000)).len(), 50);
}
