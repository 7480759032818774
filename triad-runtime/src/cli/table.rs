//! The table of statistics on standard output.

use crate::Figures;
use crate::experiment::{Estimate, Point, Results, Summary};
use crate::text::to_str;
use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};
use std::collections::HashMap;

/// The significant digits of a figure.
const DIGITS: i32 = 5;
const INTERVAL: &str = "± 95%";

/// One row for each statistic and point, or nothing if the model observes nothing. It does not
/// depend on the terminal.
pub fn draw(results: &Results) -> String {
    let rows = rows(results);
    if rows.is_empty() {
        return String::new();
    }
    let swept = results.swept();
    let has = |name: &str| rows.iter().any(|row| row.1.figure(name).is_some());
    let has_interval = |name: &str| {
        rows.iter().any(|row| row.1.main_figure() == name && row.1.half_width().is_some())
    };
    let columns = Figures::NAMES.into_iter().filter(|&name| name != "sum" && has(name));
    let columns: Vec<_> = columns.map(|name| (name, has_interval(name))).collect();

    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
    let mut header = vec!["statistic"];
    header.extend(swept.iter().map(|&position| results.points[0].parameters[position].0));
    for &(name, has_interval) in &columns {
        header.extend([name].into_iter().chain(has_interval.then_some(INTERVAL)));
    }
    table.set_header(header);
    for (point, summary) in &rows {
        let mut cells = vec![printable(&summary.name)];
        cells.extend(swept.iter().map(|&it| printable(&to_str(&point.parameters[it].1))));
        for &(name, has_interval) in &columns {
            let figure = summary.figure(name);
            let cell = |value: fn(&Estimate) -> Option<f64>, digits| match figure.map(value) {
                Some(Some(value)) => rounded(value, digits),
                Some(None) => "-".into(),
                None => String::new(),
            };
            let extra = if name == "count" { 0 } else { extra_digits(summary) };
            cells.push(cell(Estimate::mean, DIGITS + if name == "sd" { 0 } else { extra }));
            cells.extend(has_interval.then(|| cell(Estimate::half_width, 2)));
        }
        table.add_row(cells);
    }
    for (position, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if position == 0 { 0 } else { 2 }, 0));
        if position > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    format!("{}\n{}", table.trim_fmt(), footnote(results))
}

/// A statistic's points stand together, so that a sweep reads down a column.
fn rows(results: &Results) -> Vec<(&Point, Summary)> {
    let (mut rows, mut ranks) = (Vec::new(), HashMap::new());
    for point in &results.points {
        for summary in point.summaries() {
            let next = ranks.len();
            ranks.entry(summary.name.clone()).or_insert(next);
            rows.push((point, summary));
        }
    }
    rows.sort_by_cached_key(|row| ranks[&row.1.name]);
    rows
}

fn footnote(results: &Results) -> String {
    let counts = results.points.iter().map(|point| point.summarised_runs().count());
    let averages = match counts.max() {
        Some(count @ 2..) => {
            let bound = if results.is_partial { "up to " } else { "" };
            format!("Each figure is the average of {bound}{count} replications.\n")
        }
        _ => String::new(),
    };
    averages + if results.is_partial { "Partial results: the run was interrupted.\n" } else { "" }
}

/// The further digits that large values need for a small spread to show.
fn extra_digits(summary: &Summary) -> i32 {
    let spread = summary.figure("sd").and_then(Estimate::mean).filter(|&sd| sd > 0.0);
    let gap = summary.mean().zip(spread).map_or(0, |(mean, sd)| magnitude(mean) - magnitude(sd));
    (gap + 2 - DIGITS).clamp(0, 10)
}

fn magnitude(value: f64) -> i32 {
    if value.is_normal() { libm::log10(value.abs()).floor() as i32 } else { 0 }
}

/// To so many significant digits, but with all of its whole part.
fn rounded(value: f64, digits: i32) -> String {
    let digits = match magnitude(value) {
        magnitude @ ..15 => digits.max(magnitude + 1),
        _ => digits,
    };
    let short = format!("{value:.*e}", digits as usize - 1).parse().unwrap_or(value);
    to_str::<f64>(&short).into()
}

/// A model's text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
