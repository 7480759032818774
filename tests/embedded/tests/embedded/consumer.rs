//! A crate outside the checkout, which gets Triad from a git URL.

use super::conformance::{expected_error, REJECTED};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

const MAIN: &str = r#"//! A user's crate.
#![deny(warnings, missing_docs)]
#![forbid(unsafe_code)]

fn twice(x: i64) -> i64 {
    2 * x
}

triad_macros::include_triad!("models/main.tri");

fn main() -> triad_runtime::Result {
    triad_runtime::Scenario::run(&Show, &Default::default()).map(drop)
}
"#;
const MODEL: &str = "include \"parts/size.tri\";
extern function twice(integer x): integer;
design Show def integer размер := twice(SIZE); print размер enddes";
const SCRIPT: &str = r#"fn main() -> Result<(), triadc::build::Error> {
    triadc::build::model("models/main.tri", "main.rs")
}"#;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

#[track_caller]
fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Commits the working tree. Equal files give an equal commit at one URL, so cargo keeps its build.
fn repository() -> PathBuf {
    let repository = Path::new(env!("CARGO_TARGET_TMPDIR")).join("triad.git");
    if repository.exists() {
        fs::remove_dir_all(&repository).unwrap();
    }
    for command in ["init", "add Cargo.toml triadc triad-macros triad-runtime", "commit -m Triad"] {
        let mut git = Command::new("git");
        git.current_dir(root()).env("GIT_DIR", &repository).env("GIT_WORK_TREE", root());
        git.env_remove("GIT_INDEX_FILE").env("GIT_CONFIG_GLOBAL", repository.join("no-config"));
        for role in ["AUTHOR", "COMMITTER"] {
            let values = [("NAME", "test"), ("EMAIL", "test@localhost"), ("DATE", "@0 +0000")];
            git.envs(values.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
        }
        stdout(git.args(command.split(' ')).output().unwrap());
    }
    repository
}

struct Crate {
    folder: tempfile::TempDir,
    url: String,
}

impl Crate {
    fn new() -> Self {
        let url = format!("file://{}", repository().display());
        let this = Self { folder: tempfile::tempdir().unwrap(), url };
        this.manifest("2024", "");
        // With the workspace's versions and target folder, most libraries are built already.
        fs::copy(root().join("Cargo.lock"), this.folder.path().join("Cargo.lock")).unwrap();
        this.write("src/main.rs", MAIN);
        this.write("models/main.tri", MODEL);
        this
    }

    fn manifest(&self, edition: &str, rest: &str) {
        let url = &self.url;
        let text = format!(
            "package = {{ name = 'consumer', edition = '{edition}' }}
            profile.dev.debug = 'line-tables-only'
            dependencies.triad-macros.git = '{url}'
            dependencies.triad-runtime.git = '{url}'
            {rest}"
        );
        self.write("Cargo.toml", &text);
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn cargo(&self, arguments: &str) -> Output {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(&self.folder).env("CARGO_TARGET_DIR", target);
        cargo.env("CARGO_TERM_COLOR", "never").output().unwrap()
    }

    fn complaints(&self) -> String {
        let output = self.cargo("build --quiet");
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }

    fn follows_edits(&self) {
        for size in [3, 4] {
            self.write("models/parts/size.tri", &format!("const SIZE := {size};"));
            assert_eq!(stdout(self.cargo("run")), format!("{}\n", 2 * size));
        }
        self.write("models/main.tri", &MODEL.replace("print", "print \"edited \","));
        assert_eq!(stdout(self.cargo("run")), "edited 8\n");
        self.write("models/main.tri", MODEL);

        self.write("models/parts/size.tri", "// Wrong.\nconst SIZE := 1 + счёт;");
        let said = self.complaints();
        assert!(said.contains("models/parts/size.tri:2:19") && said.contains("`счёт`"), "{said}");
    }

    fn has_nothing_of_the_command_line(&self) {
        let tree = stdout(self.cargo("tree --prefix none"));
        assert!(tree.contains("triadc v") && tree.contains(&self.url), "{tree}");
        let heavy = ["annotate-snippets", "anstream", "clap", "comfy", "dirs", "include_dir"];
        assert!(!tree.lines().any(|line| heavy.iter().any(|it| line.starts_with(it))), "{tree}");

        // Any other library of `triadc` is missing until it is a deliberate choice for the macro too.
        let direct = stdout(self.cargo("tree --prefix none --package triadc --depth 1"));
        let names: Vec<_> = direct.lines().filter_map(|line| line.split(' ').next()).collect();
        let compiler = "triadc chardetng encoding_rs heck pest pest_derive petgraph prettyplease \
            proc-macro2 quote strsim syn unicode-ident unicode-normalization";
        assert_eq!(names.join(" "), compiler);
    }

    fn rejects_the_faulty_conformance_cases(&self) {
        let read = |name| fs::read_to_string(root().join("tests/conformance/errors").join(name));
        let mut main = String::from("fn main() {}\n");
        for name in REJECTED {
            self.write(name, &read(name).unwrap());
            main += &format!("triad_macros::include_triad!({name:?});\n");
        }
        self.write("src/main.rs", &main);
        let said = self.complaints().to_lowercase();
        for name in REJECTED {
            let (line, words) = expected_error(&read(name).unwrap()).unwrap();
            let is_it = |error: &str| {
                error.starts_with(&format!("{name}:{line}:")) && error.contains(&words)
            };
            assert!(said.split("error: ").any(is_it), "{name}: {said}");
        }
    }

    fn builds_from_a_script(&self) {
        let triadc =
            format!("git = '{}', default-features = false, features = ['build']", self.url);
        self.manifest("2021", &format!("build-dependencies.triadc = {{ {triadc} }}"));
        self.write("build.rs", SCRIPT);
        let call = "triad_macros::include_triad!(\"models/main.tri\")";
        self.write(
            "src/main.rs",
            &MAIN.replace(call, "include!(concat!(env!(\"OUT_DIR\"), \"/main.rs\"))"),
        );
        self.follows_edits();
        assert!(self.complaints().contains("2 | const SIZE := 1 + счёт;"));
    }
}

/// One test, because each part builds on the one before.
#[test]
fn a_crate_builds_from_a_git_url() {
    let consumer = Crate::new();
    consumer.has_nothing_of_the_command_line();
    consumer.follows_edits();
    consumer.rejects_the_faulty_conformance_cases();
    consumer.builds_from_a_script();
}
