//! `triadc` as users get it, from packages and from git, with the real cargo.
//!
//! Nothing is optimised, and the builds share their dependencies where they can.

use crate::Sandbox;
use assert_cmd::Command;
use std::fs;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const AWKWARD: &str = "моя папка";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Outlives the test, so that the next one has little to build.
fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("install").join(name)
}

fn emptied(folder: PathBuf) -> PathBuf {
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn cargo(folder: &Path, words: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).args(words.split(' ')).env("CARGO_TARGET_DIR", kept("target"));
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    cargo
}

fn install_from_packages(root: &Path) {
    // Cargo looks for no workspace above `target/package`.
    let packages = emptied(kept("target/package"));
    cargo(checkout(), "package --workspace --no-verify --allow-dirty --locked").assert().success();
    for name in ["triadc", "triad-runtime", "triad-macros"] {
        let archive = format!("{name}-{VERSION}.crate");
        Command::new("tar").args(["-xmzf", &archive]).current_dir(&packages).assert().success();
        for file in ["LICENSE", "README.md"] {
            let packaged = fs::read(packages.join(format!("{name}-{VERSION}/{file}"))).unwrap();
            assert_eq!(packaged, fs::read(checkout().join(file)).unwrap());
        }
    }
    let package = packages.join(format!("triadc-{VERSION}"));
    let patch = format!("--config=patch.crates-io.triad-runtime.path='../triad-runtime-{VERSION}'");
    cargo(&package, "update --workspace").arg(&patch).assert().success();
    let mut install = cargo(&package, "install --debug --locked --path . --root");
    install.arg(root).arg(&patch).assert().success();
}

fn install_from_git(root: &Path) {
    let repository = emptied(kept("repository"));
    for words in ["init", "add --all", "commit --message=Triad"] {
        let mut git = Command::new("git");
        git.args(words.split(' ')).current_dir(checkout()).env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.env("GIT_DIR", &repository)
            .env("GIT_WORK_TREE", checkout())
            .env_remove("GIT_INDEX_FILE");
        // The same files then make the same commit, which cargo has built already.
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "");
            git.env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
        }
        git.assert().success();
    }
    let mut install = cargo(&repository, "install triadc --debug --locked --root");
    install.arg(root).arg(format!("--git=file://{}", repository.display())).assert().success();
}

#[test]
#[ignore = "it builds triadc twice, which takes minutes; .ci/run runs it"]
fn an_installed_triadc_works_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{AWKWARD}/Cargo.toml"), "[workspace]\nmembers = []");
    sandbox.write(&format!("{AWKWARD}/.cargo/config.toml"), "build.target-dir = 'theirs'");
    let home = sandbox.path(AWKWARD);
    let triadc = |source: &str, arguments: &[&str]| {
        let mut triadc = Command::new(home.join(source).join("bin/triadc"));
        triadc.args(arguments).current_dir(&home).env("TRIAD_CACHE", kept(AWKWARD));
        let outcome = triadc.env("RUSTFLAGS", "-C opt-level=0").assert().success();
        String::from_utf8(outcome.get_output().stdout.clone()).unwrap()
    };
    install_from_packages(&home.join("packages"));
    install_from_git(&home.join("git"));

    triadc("packages", &["new", "моя сеть"]);
    // The two carry different manifests for the runtime, so they share the cache as versions do.
    let tables = ["packages", "git"].map(|source| triadc(source, &["run", "моя сеть.tri"]));
    assert!(tables[0].contains("response") && tables[0] == tables[1], "{tables:?}");
    assert!(!home.join("theirs").exists());

    triadc("packages", &["моя сеть.tri", "-o", "first"]);
    let moved = home.join("второе место");
    fs::rename(home.join("first"), &moved).unwrap();
    fs::remove_file(home.join("моя сеть.tri")).unwrap();
    cargo(&moved, "clippy --locked --workspace -- -D warnings").assert().success();
}
