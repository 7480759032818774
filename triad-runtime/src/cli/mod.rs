//! The command line of a generated program.

mod arguments;
mod results;

use crate::text::to_str;
use crate::{Entry, Error, ErrorKind, Options, Program, Result, Run};
use arguments::Request;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

/// Runs `E` as the command line asks. `sources` are the texts of its files, for errors to quote.
pub fn main<E: Entry>(sources: &[&str]) -> ExitCode {
    let request = Request::parse(E::NAME, E::PARAMETERS);
    match run::<E>(&request) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.kind() == ErrorKind::OutputClosed => ExitCode::SUCCESS,
        Err(error) => {
            tell(&describe(&error, E::Program::FILES, sources));
            ExitCode::from(if error.kind() == ErrorKind::Usage { 2 } else { 1 })
        }
    }
}

fn run<E: Entry>(request: &Request) -> Result {
    let started = Instant::now();
    let entry = E::configured(&request.settings, &request.options)?;
    let (run, _) = entry.run(&request.options)?;
    if let Some(path) = &request.json {
        results::write_json(
            path,
            E::NAME,
            request.options.seed,
            &entry.parameters(),
            run.as_ref(),
        )?;
    }
    if let Some(run) = &run {
        results::print_table(&run.statistics)?;
    }
    tell(&summary(run.as_ref(), &request.options, started));
    Ok(())
}

fn tell(text: &str) {
    // With standard error closed, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{text}");
}

fn summary(run: Option<&Run>, options: &Options, started: Instant) -> String {
    let outcome = run.map_or("nothing simulated".to_owned(), |run| {
        let (time, stop) = (to_str(&run.end_time), run.stop.name());
        format!("{} events, {} messages dropped, end time {time} ({stop})", run.events, run.dropped)
    });
    format!("{outcome}, seed {}, {:.3} s", options.seed, started.elapsed().as_secs_f64())
}

fn describe(error: &Error, files: &[(&str, u32)], sources: &[&str]) -> String {
    let place = error.place();
    let mut lines = vec![format!("error: {}", error.message())];
    let margin = " ".repeat(place.line.map_or(0, |line| line.to_string().len()));
    if let (Some(file), Some(line)) = (place.file, place.line) {
        lines.push(format!("{margin}--> {file}:{line}"));
        let source = files.iter().zip(sources).find(|(known, _)| known.0 == file);
        if let Some(text) = source.and_then(|(_, text)| text.lines().nth(line as usize - 1)) {
            let text: String =
                text.chars().filter(|&it| it == '\t' || !it.is_control()).take(200).collect();
            lines.extend([
                format!("{margin} |"),
                format!("{line} | {text}"),
                format!("{margin} |"),
            ]);
        }
    }
    lines.extend(place.moment().map(|moment| format!("{margin} = note: {moment}")));
    lines.extend(error.help().map(|help| format!("{margin} = help: {help}")));
    lines.join("\n")
}
