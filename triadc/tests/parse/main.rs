//! Tests of reading and parsing source text.

mod accepted;
mod encodings;
mod errors;
mod limits;
mod outline;

use std::path::{Path, PathBuf};
use triadc::diagnostic::Diagnostic;
use triadc::source::{Origin, Source};
use triadc::syntax::Item;

fn parse_as(origin: Origin, text: &str) -> (Vec<Item>, Vec<Diagnostic>) {
    let source = Source { path: "test.tri".into(), text: text.to_owned(), origin };
    let mut diagnostics = Vec::new();
    (triadc::parse::parse(&source, 0, &mut 0, &mut diagnostics), diagnostics)
}

fn messages(text: &str) -> Vec<String> {
    parse_as(Origin::File, text).1.into_iter().map(|error| error.message).collect()
}

fn sample_programs() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["core", "errors", "full"].map(|part| root.join("tests/conformance").join(part));
    let mut paths: Vec<_> = (folders.into_iter().chain([root.join("bench")]))
        .flat_map(|folder| folder.read_dir().unwrap().map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "tri"))
        .collect();
    paths.sort();
    paths
}

#[test]
fn sample_programs_parse() {
    let paths = sample_programs();
    assert!(paths.len() > 40);
    for path in paths {
        let errors = messages(&Source::read(&path).unwrap().text);
        let expected = usize::from(path.ends_with("forgotten_endif.tri"));
        assert_eq!(errors.len(), expected, "{}: {errors:?}", path.display());
    }
}

#[test]
fn mutated_programs_give_errors_inside_the_text() {
    let texts: Vec<_> = sample_programs().iter().map(|it| Source::read(it).unwrap().text).collect();
    let extras = "( ) [ ] { } < > ; : . , ' \" # \\ ` – ≤ … ↔ я (* *) // \r := end begin else break \
                  case if then endif def event + node routine model function ende 1e999";
    let extras: Vec<_> = extras.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..3000 {
        let text = &texts[random.usize(..texts.len())];
        let mut words: Vec<_> =
            text.split_inclusive(|next: char| !next.is_alphanumeric()).collect();
        for _ in 0..random.usize(1..6) {
            let (here, there) = (random.usize(..words.len()), random.usize(..words.len()));
            match random.u8(..4) {
                0 => _ = words.remove(here),
                1 => words.swap(here, there),
                2 => words.insert(here, words[there]),
                _ => _ = words.splice(here..here, [extras[random.usize(..extras.len())], " "]),
            }
        }
        let text = words.concat();
        let origin = if random.bool() { Origin::File } else { Origin::Tokens };
        let (_, errors) = parse_as(origin, &text);
        refused += usize::from(!errors.is_empty());
        for error in errors {
            for span in error.notes.iter().map(|note| note.0).chain([error.span]) {
                assert!(text.get(span.start as usize..span.end as usize).is_some(), "{text}");
            }
        }
    }
    assert!(refused > 1500, "{refused}");
}
