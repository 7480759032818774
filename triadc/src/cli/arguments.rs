//! The command line.

use super::failure::{Failure, Result};
use clap::{Parser, Subcommand};
use std::{ffi::OsString, path::PathBuf};

const AFTER_HELP: &str = "\
`triadc run MODEL --help` lists the run options and the model's parameters.
Built programs are kept in the user's cache folder, or in $TRIAD_CACHE if that is set.

Exit status: 0 done, 1 an error in the model or a failed build, 2 wrong usage, 130 interrupted.";

/// Compiles Triad models of distributed systems to Rust
#[derive(Parser)]
#[command(name = "triadc", version, after_help = AFTER_HELP, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Arguments {
    /// The command, unless a crate is to be written.
    #[command(subcommand)]
    pub action: Option<Action>,
    /// The Triad file to write as a Cargo project
    #[arg(required = true)]
    pub model: Option<PathBuf>,
    /// The folder for the Cargo project
    #[arg(short, long, required = true, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
}

/// The named commands.
#[derive(Subcommand)]
pub enum Action {
    /// Build a model and run it
    #[command(override_usage = "triadc run <MODEL> [--mpi] [RUN OPTIONS]")]
    Run {
        /// The Triad file, then its options, which `triadc run MODEL --help` lists
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        #[arg(value_name = "MODEL")]
        words: Vec<OsString>,
    },
    /// Build a model into a program that runs without triadc
    Build {
        /// The Triad file
        model: PathBuf,
        /// Where to put the program
        #[arg(short, long, value_name = "PROGRAM")]
        output: PathBuf,
        /// Build with MPI, so that `mpirun -n 4 PROGRAM` spreads its work over processes
        #[arg(long)]
        mpi: bool,
    },
    /// Report errors and warnings, and run nothing
    Check {
        /// The Triad files
        #[arg(required = true, value_name = "MODEL")]
        models: Vec<PathBuf>,
    },
    /// Draw a model's structure, or a routine's events
    Graph(super::pictures::GraphRequest),
    /// Turn a results file into one page of tables and plots
    Report {
        /// The file that a run wrote with --json
        results: PathBuf,
        /// The HTML file to write
        #[arg(short, long, value_name = "PAGE")]
        output: PathBuf,
    },
    /// Empty the cache of built programs
    Clean,
}

/// Takes `--mpi` out of the words after `run`, and says whether it was there.
pub fn take_mpi(words: &mut Vec<OsString>) -> bool {
    words.extract_if(.., |word| word == "--mpi").count() > 0
}

/// Takes the model file out of the words after `run`. Each option before it has one value.
pub fn split_run(mut words: Vec<OsString>) -> Result<(PathBuf, Vec<OsString>)> {
    let mut position = 0;
    while let Some(word) = words.get(position).map(|word| word.as_encoded_bytes()) {
        if !word.starts_with(b"--") {
            return Ok((words.remove(position).into(), words));
        }
        position += if word.contains(&b'=') { 1 } else { 2 };
    }
    Err(Failure::usage("no model file is given").help("put it first: triadc run MODEL [OPTIONS]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn run_passes_on_everything_but_the_model() {
        for (line, options) in [
            ("m.tri --help", "--help"),
            ("m.tri -- -h --version other.tri", "-- -h --version other.tri"),
            ("--seed 3 --set=a=1 m.tri --until 5", "--seed 3 --set=a=1 --until 5"),
        ] {
            let parsed = Arguments::parse_from(format!("triadc run {line}").split(' '));
            let Some(Action::Run { words }) = parsed.action else { panic!("{line}") };
            let (model, passed) = split_run(words).unwrap();
            assert_eq!(model, PathBuf::from("m.tri"));
            assert_eq!(passed, options.split(' ').collect::<Vec<_>>());
        }
    }
}
