//! Programs with their exact output in `NAME.out`, or with `// error: TEXT` on their faulty line.

use super::*;
use triadc::source::Source;

/// What is wrong with a case, if anything.
fn fault(name: &str) -> Option<String> {
    let source = Source::read(&root().join(name)).unwrap();
    let written = source.text.clone();
    let expected = (1..)
        .zip(written.lines())
        .find_map(|(number, line)| Some((number, line.split_once("// error: ")?.1)));
    let compiled = triadc::compile(source, &mut Source::read);
    let (status, printed, said) = match compiled.program {
        Some(_) => {
            let output = run(name, options_of(&written));
            (output.status.code(), text(&output.stdout).to_owned(), text(&output.stderr).to_owned())
        }
        None => (
            Some(1),
            String::new(),
            triadc::render::plain(&compiled.sources, &compiled.diagnostics),
        ),
    };
    let output = std::fs::read_to_string(root().join(name).with_extension("out"));
    let is_right = match expected {
        Some((line, words)) => {
            let own_words: String =
                said.lines().filter(|line| !line.contains("// error: ")).collect();
            let places = [format!(".tri:{line}:"), format!(".tri:{line}\n")];
            status == Some(1)
                && places.iter().any(|place| said.contains(place))
                && own_words.to_lowercase().contains(&words.to_lowercase())
                && output.ok().is_none_or(|output| output == printed)
        }
        None => status == Some(0) && output.is_ok_and(|output| output == printed),
    };
    (!is_right).then(|| format!("--- {name} ended with {status:?} and printed:\n{printed}{said}"))
}

fn check(folder: &str) {
    let faults: Vec<_> = models_in(folder).iter().filter_map(|name| fault(name)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn conformance() {
    check("tests/conformance");
}

#[test]
fn programs() {
    check("tests/programs");
}
