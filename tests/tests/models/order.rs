//! The tuned scheduler against the plain binary heap, on whole models.

use super::*;

fn assert_same_as_reference(name: &str, options: &str) {
    let [tuned, reference] = [name, &format!("{name}#reference")].map(|name| run(name, options));
    assert!(tuned.status.success(), "{name} {options}: {}", text(&tuned.stderr));
    assert!(
        tuned.stdout == reference.stdout,
        "{name} {options} prints something else on the reference scheduler"
    );
    let counts = |output: &Output| text(&output.stderr).split(", seed").next().unwrap().to_owned();
    assert_eq!(counts(&tuned), counts(&reference), "{name} {options}");
}

#[test]
fn models_full_of_ties_and_cancels_keep_their_order() {
    for name in models_in("tests/order") {
        for (seed, nodes) in [(1, 1), (2, 2), (3, 3), (4, 7), (5, 40), (6, 700)] {
            assert_same_as_reference(&name, &format!("--seed {seed} --set n={nodes}"));
        }
    }
}

#[test]
fn the_benchmarks_keep_their_order() {
    assert_same_as_reference("bench/mm1.tri", "--until 20000");
    assert_same_as_reference("bench/phold.tri", "--set n=64 --until 200");
    assert_same_as_reference("bench/phold.tri", "--set n=40000 --until 1");
    assert_same_as_reference("bench/star.tri", "--set n=1000 --until 100");
}
