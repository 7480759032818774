//! Run-time errors, from one model that has them all.

use super::*;

#[test]
fn each_fault_is_reported_on_its_line() {
    let name = "tests/models/faults.tri";
    let written = std::fs::read_to_string(root().join(name)).unwrap();
    let marked = (1..)
        .zip(written.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("// fails: ")?.1)));
    assert!(run(name, "").status.success());
    let mut wrong = String::new();
    for (fault, (line, words)) in (1..).zip(marked) {
        let output = run(name, &format!("--set fault={fault} --max-loop 1000"));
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
