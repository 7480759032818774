//! `triadc graph`.

use super::Destination;
use crate::cli::failure::{At, Failure, Result};
use crate::cli::{executable, model::Model, terminal};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use triadc::pictures::{Diagram, MAX_LINKS, MAX_NODES, Structure};

/// What to draw, and where.
#[derive(clap::Args)]
pub struct GraphRequest {
    /// The Triad file
    model: PathBuf,
    /// The picture to write: FILE.svg, or FILE.dot for Graphviz
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw this routine's events, after all operations on it; NAME@1 is the routine as declared
    #[arg(long, value_name = "NAME")]
    routine: Option<String>,
    /// Set a parameter of the model; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Seed of a random structure [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write every node and link to a .dot file, however many there are
    #[arg(long)]
    full: bool,
}

/// Writes the picture.
pub fn graph(request: &GraphRequest) -> Result<()> {
    let GraphRequest { output, full, .. } = request;
    let model = Model::compile(&request.model)?;
    model.protect(output)?;
    let destination = Destination::check(output)?;
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    let write = match extension.to_str() {
        Some("dot" | "gv") => Diagram::dot,
        Some("svg") if !full => Diagram::svg,
        Some("svg") => return Err(Failure::usage("`--full` writes only .dot files")),
        _ => {
            let message = format!("cannot tell a format from the name `{}`", output.display());
            return Err(Failure::usage(message).help("end it with .svg or .dot"));
        }
    };
    let diagram = match &request.routine {
        Some(name) => events(&model, name, request)?,
        None => structure(&model, request)?,
    };
    destination.write(&write(&diagram))
}

fn events(model: &Model, wanted: &str, request: &GraphRequest) -> Result<Diagram> {
    let (name, version) = wanted.split_once('@').map_or((wanted, None), |it| (it.0, Some(it.1)));
    let all = model.program.routine_names().enumerate();
    let versions: Vec<_> = all.filter(|it| it.1 == name).map(|it| it.0).collect();
    let count = versions.len();
    if count == 0 {
        let names = Vec::from_iter(model.program.routine_names().collect::<BTreeSet<_>>());
        let known = if names.is_empty() { "no routines".into() } else { names.join(", ") };
        let failure = Failure::usage(format!("there is no routine `{name}`"));
        return Err(failure.help(format!("the model has {known}")));
    }
    let number = version.map_or(Some(count), |it| it.parse().ok());
    let Some(number) = number.filter(|it| (1..=count).contains(it)) else {
        let failure = Failure::usage(format!("there is no version `{wanted}`"));
        return Err(failure.help(format!("the first is `{name}@1`, and the last `{name}@{count}`")));
    };
    if version.is_none() && count > 1 {
        let advice = format!("`--routine {name}@1` draws the first");
        terminal::note(&format!("this is the last of {count} versions of `{name}`; {advice}"));
    }
    if !request.set.is_empty() || request.seed.is_some() {
        terminal::note("`--set` and `--seed` do not change a routine's event graph");
    }
    let diagram = Diagram::from(&model.program.event_graph(versions[number - 1]));
    if !request.full && !diagram.is_readable() {
        let failure = too_large(&format!("`{name}`"), &diagram.size());
        return Err(failure.help("write all of it to a .dot file, with `--full`"));
    }
    Ok(diagram)
}

fn structure(model: &Model, request: &GraphRequest) -> Result<Diagram> {
    let program = executable(model, false)?;
    let mut command = Command::new(&program);
    command.arg("--structure").stderr(Stdio::inherit());
    command.args(request.set.iter().map(|setting| format!("--set={setting}")));
    command.args(request.seed.map(|seed| format!("--seed={seed}")));
    // Its errors name the program.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "triadc graph");
    let outcome = command.output().at("run", &program)?;
    match outcome.status.code() {
        Some(0) => {}
        Some(1) => return Err(Failure::DIAGNOSED),
        Some(2) => return Err(Failure::MISUSED),
        _ => return Err(Failure::new(format!("building the graph ended with {}", outcome.status))),
    }
    let structure = Structure::read(&outcome.stdout)
        .map_err(|error| Failure::new(format!("cannot read the model's structure: {error}")))?;
    if request.full || structure.is_readable() {
        return Ok(structure.whole());
    }
    let (summary, size) = (structure.summary(), structure.size());
    let advice =
        "draw a smaller case with `--set`, or write all of it to a .dot file with `--full`";
    if !summary.is_readable() {
        return Err(too_large("even a summary of the structure", &summary.size()).help(advice));
    }
    terminal::note(&format!("{size} are too many to read, so this is a summary; {advice}"));
    Ok(summary)
}

fn too_large(what: &str, size: &str) -> Failure {
    let limit = format!("a picture holds at most {MAX_NODES} nodes and {MAX_LINKS} links");
    Failure::new(format!("{what} has {size}, but {limit}"))
}
