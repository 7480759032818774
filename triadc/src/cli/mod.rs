//! The commands of `triadc`.

mod arguments;
mod cache;
mod cargo;
mod disk;
mod export;
mod failure;
mod model;
mod pictures;
mod project;
mod terminal;

use arguments::{Action, Arguments};
use cache::Cache;
use clap::Parser;
use failure::{At, Failure, Result};
use model::Model;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Does what the command line asks.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match (arguments.action, arguments.model.zip(arguments.output)) {
        (Some(Action::Run { words }), _) => run(words),
        (Some(Action::Build { model, output, mpi }), _) => build(&model, &output, mpi),
        (Some(Action::Check { models }), _) => return ExitCode::from(check(&models)),
        (Some(Action::Graph(request)), _) => pictures::graph(&request),
        (Some(Action::Report { results, output }), _) => pictures::report(&results, &output),
        (Some(Action::Clean), _) => clean(),
        (None, Some((model, folder))) => write_crate(&model, &folder),
        (None, None) => Err(Failure::usage("no command is given; try `triadc --help`")),
    };
    ExitCode::from(outcome.map_or_else(Failure::report, |()| 0))
}

fn write_crate(path: &Path, folder: &Path) -> Result<()> {
    let model = Model::compile(path)?;
    let entry = model.program.entry();
    export::write(project::standalone(&model, entry.as_ref().ok())?, folder, &model)?;
    if let Err(reason) = &entry {
        terminal::note(&format!("the crate is a library alone: {}", reason.message));
    }
    // `cd` would take a leading dash for an option.
    let prefix = if folder.to_string_lossy().starts_with('-') { "./" } else { "" };
    let folder = format!("{prefix}{}", folder.display());
    let folder = shlex::try_quote(&folder).expect("an argument holds no NUL");
    let verb = if entry.is_ok() { "run" } else { "build" };
    terminal::print(&format!("cd {folder} && cargo {verb} --release"));
    Ok(())
}

fn run(mut words: Vec<OsString>) -> Result<()> {
    let with_mpi = arguments::take_mpi(&mut words);
    let (path, options) = arguments::split_run(words)?;
    let executable = executable(&Model::compile(&path)?, with_mpi)?;
    let mut command = Command::new(&executable);
    command.args(options);
    #[cfg(unix)]
    let error = {
        use std::os::unix::process::CommandExt;
        // The program's usage line shows this name.
        let name = format!("triadc run {}", path.file_name().unwrap_or_default().display());
        command.arg0(name).exec()
    };
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    Err(error).at("run", &executable)
}

fn build(path: &Path, output: &Path, with_mpi: bool) -> Result<()> {
    let model = Model::compile(path)?;
    model.protect(output)?;
    let names_a_folder = output.to_string_lossy().ends_with(std::path::is_separator);
    if names_a_folder || fs::metadata(output).is_ok_and(|found| !found.is_file()) {
        let message = format!("`{}` is not an ordinary file", output.display());
        return Err(Failure::usage(message).help("give `-o` the name that the program is to have"));
    }
    let executable = executable(&model, with_mpi)?;
    disk::replace(output, File::open(&executable).at("read", &executable)?, disk::EXECUTABLE)
}

/// Checks every file, and gives the worst exit status.
fn check(paths: &[PathBuf]) -> u8 {
    let status = |path: &PathBuf| Model::compile(path).map_or_else(Failure::report, |_| 0);
    paths.iter().map(status).max().unwrap_or(0)
}

fn clean() -> Result<()> {
    let cache = Cache::open()?;
    cache.clear()?;
    terminal::print(&format!("emptied {}", cache.folder().display()));
    Ok(())
}

fn executable(model: &Model, with_mpi: bool) -> Result<PathBuf> {
    let project = project::cached(model, &model.entry()?, with_mpi);
    Cache::open()?.executable(&project, model.path())
}
