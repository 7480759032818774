//! The run-time errors of graphs, placing and watching, from one model that can make each of them.

use super::*;

const MODEL: &str = "tests/models/structures/faults.tri";

#[test]
fn each_fault_is_reported_on_its_line() {
    let source = std::fs::read_to_string(root().join(MODEL)).unwrap();
    let faults = (1..).zip(source.lines()).filter_map(|(number, line)| {
        Some((number, line.split_once("// fault ")?.1.split_once(": ")?))
    });
    let mut wrong = String::new();
    for (line, (fault, words)) in faults {
        let output = run(MODEL, &format!("--set fault={fault}"));
        let said = text(&output.stderr);
        let has_words = said.lines().any(|it| it.contains(words) && !it.contains("// fault "));
        if output.status.code() != Some(1)
            || !has_words
            || !said.contains(&format!(".tri:{line}\n"))
        {
            wrong += &format!("--- fault {fault}\n{said}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(run(MODEL, "").status.success());
}
