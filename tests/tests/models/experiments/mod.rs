//! Statistics, experiments and the run options.

mod figures;
mod files;
mod paths;
mod runs;
#[cfg(unix)]
mod signals;
mod theory;
mod typed;

use super::{assert_near, root, text};
use serde_json::{Value, json};
use std::fs;
use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder for a test's runs to write in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `line` is a model of `tests/models/experiments`, then its options.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let name = format!("tests/models/experiments/{}.tri", words.next().unwrap());
        let mut command = super::model(&name);
        command.args(words).current_dir(self.0.path());
        command
    }

    fn ends(&self, status: i32, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {}", text(&output.stderr));
        output
    }

    fn fails(&self, status: i32, line: &str, words: &str) {
        let said = self.ends(status, line).stderr;
        assert!(text(&said).contains(words), "{line}: {}", text(&said));
    }

    fn path(&self, file: &str) -> std::path::PathBuf {
        self.0.path().join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }
}

/// The points of a results file.
fn points(line: &str) -> Vec<Value> {
    let folder = Folder::new();
    folder.ends(0, &format!("{line} --json r.json"));
    folder.json("r.json")["points"].as_array().unwrap().clone()
}

/// One field of each item of a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
