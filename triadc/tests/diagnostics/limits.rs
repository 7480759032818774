//! Programs just within the compiler's limits, and just past them.

use std::path::Path;
use triadc::source::{Origin, Source};

/// The first error. Every include gives `included`.
fn refusal(text: &str, included: &str) -> Option<String> {
    let source = |path: &Path, text: &str| Source {
        path: path.into(),
        text: text.into(),
        origin: Origin::File,
    };
    let compiled =
        triadc::compile(source("m.tri".as_ref(), text), &mut |path| Ok(source(path, included)));
    compiled.program.is_none().then(|| compiled.diagnostics[0].message.clone())
}

/// `start`, then `line` for each number below `count`, with `#` as that number and `$` as the next,
/// then `end`, with `#` as `count`.
fn program([start, line, end]: [&str; 3], count: usize) -> String {
    let fill =
        |text: &str, n: usize| text.replace('#', &n.to_string()).replace('$', &(n + 1).to_string());
    let lines = (0..count).map(|n| fill(line, n));
    [start.to_owned()].into_iter().chain(lines).chain([fill(end, count)]).collect()
}

#[test]
fn each_limit_is_exact_and_named() {
    for (shape, most, limit) in [
        (["const ", "n", " := 1;"], 1000, "1000 characters"),
        (["", "const C# := 1;", ""], 20_000, "20000 declarations"),
        (["", "include \"#\";", ""], 999, "1000 files"),
        (["", "const C# := C$;", "const C# := 1;"], 1999, "2000 levels"),
        (["const C0 := 2.0;", "const C$ := Sqrt(C#);", ""], 299, "300 levels"),
        (["", "message M#(M$ inner);", "message M#;"], 19, "20 levels"),
        (["", "message M#(M$ a, b);", "message M#(real a);"], 13, "10000 fields"),
    ] {
        assert_eq!(refusal(&program(shape, most), ""), None, "{limit}");
        let said = refusal(&program(shape, most + 1), "").expect(limit);
        assert!(said.contains(limit), "{said}");
    }
}

#[test]
fn files_and_uses_count_together() {
    let includes = program(["", "include \"#\";", ""], 5);
    assert!(refusal(&includes, &";".repeat(200_000)).unwrap().contains("1000000 words"));
    assert!(refusal(&includes, &" ".repeat(64 << 20)).unwrap().contains("64 MiB"));
    let large = program(["const Large := [0", ", #", "];"], 10_000);
    let uses = program([&large, "const C# := Large;", ""], 101);
    assert!(refusal(&uses, "").unwrap().contains("1000000 parts"));
}
