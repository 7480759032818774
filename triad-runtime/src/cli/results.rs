//! The table of statistics, and the results file.

use crate::engine::unwritten;
use crate::text::to_str;
use crate::{Error, NoType, Result, Run, Statistic};
use serde_json::{Map, Value, json};
use std::io::{self, Write};
use std::path::Path;

pub fn print_table(statistics: &[Statistic]) -> Result {
    let mut out = io::stdout().lock();
    for statistic in statistics {
        let figures = statistic.figures.iter().map(|(name, value)| {
            format!("  {name} {}", value.map_or("-".into(), |it| to_str(&it)))
        });
        writeln!(out, "{}{}", statistic.name, String::from_iter(figures)).map_err(unwritten)?;
    }
    Ok(())
}

fn number(value: Option<f64>) -> Value {
    match value {
        Some(value) if value.fract() == 0.0 && value.abs() < 9e15 => json!(value as i64),
        _ => json!(value),
    }
}

fn scalar(value: &NoType) -> Value {
    match value {
        NoType::Nil => Value::Null,
        NoType::Boolean(value) => json!(value),
        NoType::Integer(value) => json!(value),
        NoType::Real(value) => number(Some(*value)),
        other => json!(to_str(other).as_str()),
    }
}

pub fn write_json(
    path: &Path,
    model: &str,
    seed: u64,
    parameters: &[(&str, NoType)],
    run: Option<&Run>,
) -> Result {
    let by_name = |describe: fn(&Statistic) -> Value| -> Map<_, _> {
        run.iter()
            .flat_map(|run| &run.statistics)
            .map(|it| (it.name.clone(), describe(it)))
            .collect()
    };
    let statistics =
        by_name(|it| it.figures.iter().map(|(name, value)| (*name, number(*value))).collect());
    let summary = by_name(|it| {
        let single = |value| json!({ "mean": number(value), "ci95": null });
        let (main, others): (Vec<_>, Vec<_>) =
            it.figures.iter().partition(|figure| matches!(figure.0, "mean" | "rate"));
        let mut summary = single(main.first().and_then(|figure: &&(_, _)| figure.1));
        summary["fields"] = others.iter().map(|(name, value)| (*name, single(*value))).collect();
        summary
    });
    let runs = run.map(|run| {
        json!({ "replication": 0, "events": run.events, "end_time": number(Some(run.end_time)), "stop": run.stop.name(), "statistics": statistics })
    });
    let parameters: Value = parameters.iter().map(|(name, value)| (*name, scalar(value))).collect();
    let point =
        json!({ "parameters": parameters, "runs": Vec::from_iter(runs), "summary": summary });
    let results = json!({ "format": 1, "model": model, "seed": seed, "points": [point] });
    std::fs::write(path, format!("{results:#}\n"))
        .map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))
}
