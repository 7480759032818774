//! Writing a crate, and writing it again.

use crate::{MODEL, Sandbox};

#[test]
fn writes_a_crate_and_prints_its_command() {
    let sandbox = Sandbox::new();
    for (folder, typed) in [("m_rs", "m_rs"), ("my crate", "'my crate'"), ("-x", "./-x")] {
        let command = format!("cd {typed} && cargo run --release\n");
        let output = format!("--output={folder}");
        sandbox.triadc(&["m.tri", &output]).assert().success().stdout(command).stderr("");
    }
    assert_eq!(sandbox.read("m_rs/triad-model/m.tri"), MODEL);
    assert!(sandbox.read("m_rs/src/main.rs").contains(r#"include_str!("../triad-model/m.tri")"#));
    for file in ["src/lib.rs", ".gitignore", "Cargo.lock", "triad-runtime/src/lib.rs"] {
        assert!(!sandbox.read(&format!("m_rs/{file}")).is_empty());
    }
}

#[test]
fn any_file_name_gives_a_usable_package_name() {
    let sandbox = Sandbox::new();
    for (file, package) in [
        ("My Net.v2.txt", "my_net_v2"),
        ("сеть.tri", "model"),
        ("2nodes.tri", "model_2nodes"),
        ("self.tri", "model_self"),
        ("gen.tri", "model_gen"),
        ("test", "model_test"),
        ("build.tri", "model_build"),
        ("std.tri", "model_std"),
        ("com1.tri", "model_com1"),
        ("rand.tri", "model_rand"),
        ("triad-runtime.tri", "model_triad_runtime"),
    ] {
        sandbox.write(file, MODEL);
        sandbox.export(file, "out");
        assert!(sandbox.read("out/Cargo.toml").contains(&format!("name = \"{package}\"")));
    }
}

#[test]
fn an_unchanged_model_rewrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.export("m.tri", "out");
    let before = sandbox.times();
    sandbox.export("m.tri", "out");
    assert_eq!(sandbox.times(), before);
}

#[test]
fn stale_files_go_and_the_users_stay() {
    let sandbox = Sandbox::new();
    sandbox.write("other.tri", MODEL);
    sandbox.export("m.tri", "out");
    let own = ["out/src/mine.rs", "out/target/release/m", "out/triad-model/notes.txt"];
    own.iter().for_each(|file| sandbox.write(file, "mine"));
    sandbox.triadc(&["other.tri", "-o", "out"]).assert().success().stderr("");
    assert!(!sandbox.path("out/triad-model/m.tri").exists());
    assert_eq!(own.map(|file| sandbox.read(file)), ["mine"; 3]);
}

#[test]
fn every_edit_is_kept_and_reported() {
    let sandbox = Sandbox::new();
    sandbox.export("m.tri", "out");
    let generated = sandbox.read("out/src/lib.rs");
    for edit in ["1", "2"] {
        sandbox.write("out/src/lib.rs", edit);
        sandbox.says(&["m.tri", "-o", "out"], 0, &format!("lib.rs.edited-{edit}"));
        assert_eq!(sandbox.read("out/src/lib.rs"), generated);
    }
    assert_eq!(sandbox.read("out/src/lib.rs.edited-1"), "1");
    assert_eq!(sandbox.read("out/src/lib.rs.edited-2"), "2");
}

#[test]
fn a_folder_of_unrelated_files_is_fine() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "mine");
    sandbox.export("m.tri", ".");
    sandbox.export("m.tri", ".");
    assert_eq!([sandbox.read(".gitignore"), sandbox.read("m.tri")], ["mine", MODEL]);
}

#[test]
fn files_of_others_are_refused() {
    for (file, phrase) in [
        ("out/Cargo.toml", "did not write"),
        ("out/src/main.rs", "did not write"),
        ("out/src/lib.rs/file", "not an ordinary file"),
        ("out/src", "not a folder"),
        ("out", "not a folder"),
        ("out/.triadc-files.toml", "not triadc's list"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, "'../m.tri' = '0'");
        sandbox.refuses(&["m.tri", "-o", "out"], phrase);
    }
}

#[test]
fn the_models_source_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("triad-model/m.tri", MODEL);
    sandbox.refuses(&["triad-model/m.tri", "-o", "."], "did not write");
    sandbox.export("m.tri", "out");
    sandbox.write("out/src/lib.rs", MODEL);
    sandbox.refuses(&["out/src/lib.rs", "-o", "out"], "is a source of the model");
}
