//! What a built program tells `triadc graph`.

use crate::{is_built, run, text};

#[test]
fn a_design_describes_its_first_model_and_runs_nothing() {
    let name = "tests/programs/pictures/structure.tri";
    if !is_built(name) {
        return;
    }
    let output = run(name, "--structure --set delay=0.25");
    let expected = concat!(
        r#"{"model":"Study","nodes":[["A",null],["Site.Gate",null],["Site.Cpu","Talker"]],"#,
        r#""poles":[[0,"P"],[0,"Spare"],[1,"Q"]],"#,
        r#""links":[[[1,2],[null,null],null,false],[[0,1],[0,2],0.25,true]]}"#,
        "\n"
    );
    assert_eq!((text(&output.stdout), text(&output.stderr)), (expected, ""));
}
