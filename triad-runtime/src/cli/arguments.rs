//! The run options.

use super::sweep::{self, Sweep};
use crate::{Options, Parameter, Setting, Settings, TraceFilter, Workers};
use clap::error::ErrorKind::ArgumentConflict;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::path::PathBuf;

pub struct Request {
    pub options: Options,
    pub settings: Settings,
    pub sweeps: Vec<Sweep>,
    pub replications: u64,
    pub threads: Option<usize>,
    /// `--json`, `--csv`, `--series` and `--trace`, each with its path.
    pub files: [(&'static str, Option<PathBuf>); 4],
    pub filter: TraceFilter,
    pub wants_structure: bool,
}

impl Request {
    /// Exits on `--help` and on wrong usage.
    pub fn parse(model: &'static str, parameters: &'static [Parameter]) -> Self {
        let mut command = command(model, parameters);
        let matches = command.get_matches_mut();
        let defaults = Options::default();
        let number = |name, default| matches.get_one(name).copied().unwrap_or(default);
        let time = |name| matches.get_one::<f64>(name).copied();
        let filter = TraceFilter {
            nodes: repeated::<Vec<String>>(&matches, "trace-nodes").concat(),
            from: time("trace-from").unwrap_or(0.0),
            until: time("trace-until"),
        };
        if filter.until.is_some_and(|until| until < filter.from) {
            command.error(ArgumentConflict, "--trace-until is before --trace-from").exit();
        }
        Self {
            options: Options {
                seed: number("seed", defaults.seed),
                until: time("until"),
                warmup: time("warmup").unwrap_or(defaults.warmup),
                max_instant: number("max-instant", defaults.max_instant),
                max_pending: number("max-pending", defaults.max_pending),
                max_loop: number("max-loop", defaults.max_loop),
                workers: match matches.get_one::<String>("force-split") {
                    Some(how) => Workers::default().forced(how == "restless"),
                    None => Workers::default(),
                },
                ..defaults
            },
            settings: Settings(repeated(&matches, "set")),
            sweeps: repeated(&matches, "sweep"),
            replications: number("replications", 1),
            threads: matches.get_one::<u64>("threads").map(|&count| count as usize),
            files: ["json", "csv", "series", "trace"].map(|it| (it, matches.get_one(it).cloned())),
            filter,
            wants_structure: matches.get_flag("structure"),
        }
    }
}

fn repeated<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}

fn command(model: &'static str, parameters: &'static [Parameter]) -> Command {
    let defaults = Options::default();
    let option = |name: &'static str, value: &'static str, help: &str| {
        Arg::new(name).long(name).value_name(value).help(help.to_owned())
    };
    let count = |name, help: &str, default: u64| {
        option(name, "N", &format!("{help} [default: {default}]")).value_parser(positive)
    };
    let moment = |name, help| option(name, "T", help).value_parser(time);
    let file = |name, help| option(name, "FILE", help).value_parser(value_parser!(PathBuf));
    Command::new(model)
        .about(format!("Runs the Triad model {model}."))
        .args_override_self(true)
        .allow_negative_numbers(true)
        .args([
            moment(
                "until",
                "End time; replaces the model's own, and caps each simulate of a design",
            ),
            option("set", "NAME=VALUE", "Set a parameter; repeatable")
                .action(ArgAction::Append)
                .value_parser(move |text: &str| setting(text, parameters)),
            option("seed", "N", "Seed of the random streams [default: 1]")
                .value_parser(value_parser!(u64)),
        ])
        .next_help_heading("Experiment")
        .args([
            count("replications", "Independent runs at each point", 1),
            option(
                "sweep",
                "NAME=VALUES",
                "Try a,b,c or from:to:step; repeat for every combination",
            )
            .action(ArgAction::Append)
            .value_parser(move |text: &str| swept(text, parameters)),
            moment("warmup", "Start the observe statistics at this time"),
            option("threads", "N", "Threads; the results do not depend on it [default: all cores]")
                .value_parser(positive),
            option("force-split", "HOW", "For tests")
                .value_parser(["steady", "restless"])
                .hide(true),
        ])
        .next_help_heading("Files (- is standard output)")
        .args([
            file("json", "Write the results as JSON"),
            file("csv", "Write a CSV row for each run and statistic"),
            file("series", "Write a CSV row for each window of `every`"),
            file("trace", "Write a line of JSON for each event"),
            option(
                "trace-nodes",
                "NODES",
                "Trace only these, as in Server,Host[3]; Host is every Host[i]",
            )
            .action(ArgAction::Append)
            .value_parser(sweep::items)
            .requires("trace"),
            moment("trace-from", "Trace from this time").requires("trace"),
            moment("trace-until", "Trace up to this time").requires("trace"),
        ])
        .next_help_heading("Limits")
        .args([
            count("max-instant", "The most events at one instant", defaults.max_instant),
            count("max-pending", "The most pending events", defaults.max_pending),
            count("max-loop", "The most passes of one open-ended loop", defaults.max_loop),
        ])
        .arg(Arg::new("structure").long("structure").action(ArgAction::SetTrue).hide(true))
        .after_help(parameter_list(parameters))
}

fn positive(text: &str) -> Result<u64, &'static str> {
    i64::parse(text)
        .ok()
        .filter(|&count| count > 0)
        .map(|count| count as u64)
        .ok_or("expected a whole number above 0")
}

fn time(text: &str) -> Result<f64, String> {
    let time = f64::parse(text).map_err(|error| error.message().to_owned())?;
    if time >= 0.0 { Ok(time) } else { Err("a time is 0 or more".into()) }
}

fn setting(text: &str, parameters: &[Parameter]) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
    match name.trim() {
        name if names.contains(&name) => Ok((name.to_owned(), value.to_owned())),
        _ if names.is_empty() => Err("the model has no parameters".into()),
        name => Err(format!("the model has no parameter `{name}`; it has {}", names.join(", "))),
    }
}

fn swept(text: &str, parameters: &[Parameter]) -> Result<Sweep, String> {
    let (name, values) = setting(text, parameters)?;
    let is_number = |it: &Parameter| matches!(it.ty, "integer" | "real" | "notype");
    let values =
        sweep::values(&values, parameters.iter().any(|it| it.name == name && is_number(it)))?;
    Ok((name, values))
}

fn parameter_list(parameters: &[Parameter]) -> String {
    let lines = parameters.iter().map(|Parameter { name, ty, default }| match default {
        Some(default) => format!("\n  {name}: {ty} [default: {default}]"),
        None => format!("\n  {name}: {ty} [required]"),
    });
    if parameters.is_empty() {
        "The model has no parameters.".into()
    } else {
        format!("Parameters:{}", String::from_iter(lines))
    }
}
