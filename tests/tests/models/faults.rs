//! Run-time errors, from models that have many each.

use super::*;

const MODEL: &str = "tests/models/faults.tri";

#[test]
fn an_event_past_the_last_tick_needs_an_end_time() {
    let output = run(MODEL, "--set fault=-1");
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("resolution"));
    assert!(run(MODEL, "--set fault=-1 --until 5").status.success());
}

#[test]
fn each_fault_is_reported_on_its_line() {
    check_marked_lines(MODEL);
}

#[test]
fn so_is_each_fault_of_a_structure() {
    check_marked_lines("tests/models/structure_faults.tri");
}

fn check_marked_lines(model: &str) {
    let written = std::fs::read_to_string(root().join(model)).unwrap();
    let marked = (1..)
        .zip(written.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("// fails: ")?.1)));
    assert!(run(model, "").status.success());
    let mut wrong = String::new();
    for (fault, (line, words)) in (1..).zip(marked) {
        let output = run(model, &format!("--set fault={fault} --max-loop 1000"));
        let said = text(&output.stderr);
        let is_right = output.status.code() == Some(1)
            && said.lines().next().is_some_and(|message| message.contains(words))
            && said.contains(&format!("faults.tri:{line}\n"));
        if !is_right {
            wrong += &format!("line {line} should say `{words}`:\n{said}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
