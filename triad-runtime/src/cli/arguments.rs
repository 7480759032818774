//! The run options.

use crate::{Options, Parameter, Setting, Settings};
use clap::{Arg, ArgAction, Command, value_parser};
use std::path::PathBuf;

pub struct Request {
    pub options: Options,
    pub settings: Settings,
    pub json: Option<PathBuf>,
}

impl Request {
    /// Exits on `--help` and on wrong usage.
    pub fn parse(model: &'static str, parameters: &'static [Parameter]) -> Self {
        let defaults = Options::default();
        let option = |name: &'static str, value: &'static str, help: &str| {
            Arg::new(name).long(name).value_name(value).help(help.to_owned())
        };
        let count = |name, help: &str, default: u64| {
            option(name, "N", &format!("{help} [default: {default}]")).value_parser(positive)
        };
        let matches = Command::new(model)
            .about(format!("Runs the Triad model {model}."))
            .args_override_self(true)
            .allow_negative_numbers(true)
            .args([
                option(
                    "until",
                    "T",
                    "End time; replaces the model's own, and caps each simulate of a design",
                )
                .value_parser(time),
                option("set", "NAME=VALUE", "Set a parameter; repeatable")
                    .action(ArgAction::Append)
                    .value_parser(move |text: &str| setting(text, parameters)),
                option("seed", "N", "Seed of the random streams [default: 1]")
                    .value_parser(value_parser!(u64)),
                option("threads", "N", "The most threads to use; the results do not depend on it")
                    .value_parser(positive),
                option("json", "FILE", "Write the results as JSON")
                    .value_parser(value_parser!(PathBuf)),
                count("max-instant", "The most events at one instant", defaults.max_instant),
                count("max-pending", "The most pending events", defaults.max_pending),
                count("max-loop", "The most passes of one open-ended loop", defaults.max_loop),
            ])
            .after_help(parameter_list(parameters))
            .get_matches();
        let number = |name, default| matches.get_one(name).copied().unwrap_or(default);
        Self {
            options: Options {
                seed: number("seed", defaults.seed),
                until: matches.get_one("until").copied(),
                max_instant: number("max-instant", defaults.max_instant),
                max_pending: number("max-pending", defaults.max_pending),
                max_loop: number("max-loop", defaults.max_loop),
                ..defaults
            },
            settings: Settings(matches.get_many("set").into_iter().flatten().cloned().collect()),
            json: matches.get_one("json").cloned(),
        }
    }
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
