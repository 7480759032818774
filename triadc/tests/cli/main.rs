//! The `triadc` program, as far as it can be tested without building a model.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod cache;
mod commands;
mod export;
mod graph;
#[cfg(unix)]
mod install;
mod lock;
mod render;
mod report;

use assert_cmd::Command;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, time::SystemTime};

const MODEL: &str = "routine R initial print 1 endi endrout";

/// A working folder that starts with `m.tri`, and has its own cache.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        sandbox.write("m.tri", MODEL);
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The only cargo that it can find is one that the test puts in `bin`.
    fn triadc(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_triadc"));
        command.args(arguments).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.env("TRIAD_CACHE", "cache").env("PATH", self.path("bin"));
        command
    }

    fn export(&self, model: &str, folder: &str) {
        self.triadc(&[model, "-o", folder]).assert().success();
    }

    /// Checks the exit status and a phrase on standard error, and gives all of that.
    #[track_caller]
    fn says(&self, arguments: &[&str], status: i32, phrase: &str) -> String {
        let outcome = self.triadc(arguments).assert().code(status);
        let said = String::from_utf8_lossy(&outcome.get_output().stderr).into_owned();
        assert!(said.contains(phrase) && !said.contains('\x1b'), "{said}");
        said
    }

    /// When each file was last written.
    fn times(&self) -> BTreeMap<PathBuf, SystemTime> {
        fn visit(path: &Path, times: &mut BTreeMap<PathBuf, SystemTime>) {
            times.insert(path.to_owned(), path.symlink_metadata().unwrap().modified().unwrap());
            for entry in fs::read_dir(path).into_iter().flatten() {
                visit(&entry.unwrap().path(), times);
            }
        }
        let mut times = BTreeMap::new();
        visit(self.0.path(), &mut times);
        times
    }

    /// Checks that a command is wrong usage, and changes nothing.
    #[track_caller]
    fn refuses(&self, arguments: &[&str], phrase: &str) {
        let before = self.times();
        self.says(arguments, 2, phrase);
        assert_eq!(self.times(), before);
    }
}
