//! What goes to standard error.

use super::destination::Sources;
use crate::Error;
use crate::experiment::{Results, Usage};
use crate::text::to_str;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::Duration;

pub fn tell(text: &str) {
    // With standard error closed, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{text}");
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn summary(results: &Results, usage: &Usage, elapsed: Duration) -> String {
    let (runs, mut parts) = (results.runs(), Vec::new());
    let times = runs.clone().map(|run| run.end_time);
    match times.clone().reduce(f64::min).zip(times.reduce(f64::max)) {
        None => parts.push("nothing simulated".to_owned()),
        Some((first, last)) => {
            let count = runs.clone().count() as u64;
            parts.extend((count > 1).then(|| counted(count, "run")));
            parts.push(counted(runs.clone().map(|run| run.events).sum(), "event"));
            parts.push(counted(runs.clone().map(|run| run.dropped).sum(), "message") + " dropped");
            let from = if first < last { format!("{} to ", to_str(&first)) } else { String::new() };
            let stops = Vec::from_iter(BTreeSet::from_iter(runs.map(|run| run.stop.name())));
            parts.push(format!("end time {from}{} ({})", to_str(&last), stops.join(", ")));
        }
    }
    parts.push(format!("seed {}", results.seed));
    let Usage { at_once, processes, spread } = *usage;
    let is_shared = at_once * processes > 1;
    parts.extend(is_shared.then(|| match processes {
        1 => format!("on {at_once} threads"),
        _ if at_once == 1 => format!("on {processes} ranks"),
        _ => format!("on {processes} ranks of {at_once} threads"),
    }));
    parts.extend(spread.filter(|it| !is_shared || it.workers.0 > 0).map(|it| it.to_string()));
    let mark = if results.is_partial { "interrupted, so the results are partial: " } else { "" };
    format!("{mark}{}, {:.3} s", parts.join(", "), elapsed.as_secs_f64())
}

/// Explains results that are emptier than the user will expect.
pub fn warnings(results: &Results, wants_series: bool) -> impl Iterator<Item = String> {
    let cold = results.runs().filter(|run| results.warmup > 0.0 && run.end_time <= results.warmup);
    let cold = Some(cold.count() as u64).filter(|&count| count > 0);
    let cold = cold.map(|count| format!("{} ended within the warm-up", counted(count, "run")));
    let has_series = results.runs().flat_map(|run| &run.statistics).any(|it| it.series.is_some());
    let no_series = (wants_series && !has_series && !results.is_partial)
        .then(|| "--series has no rows, as no `observe` has `every`".to_owned());
    cold.into_iter().chain(no_series).map(|warning| format!("warning: {warning}"))
}

pub fn describe(error: &Error, sources: Sources) -> String {
    let place = error.place();
    let mut lines = vec![format!("error: {}", error.message())];
    let margin = " ".repeat(place.line.map_or(0, |line| line.to_string().len()));
    if let (Some(file), Some(line)) = (place.file, place.line) {
        lines.push(format!("{margin}--> {file}:{line}"));
        let source = sources.files.iter().zip(sources.texts).find(|(known, _)| known.0 == file);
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
    lines.extend(place.notes().map(|note| format!("{margin} = note: {note}")));
    lines.extend(error.help().map(|help| format!("{margin} = help: {help}")));
    lines.join("\n")
}
