//! The tables of a report.

use super::results::{Estimate, Point, Stop, Summary};
use super::sweep::{Parameter, Sweep};
use crate::pictures::markup::{Markup, markup, shortened};
use crate::pictures::number::{at_most_to_place, brief, counted, grouped, magnitude, to_place};

const MAX_ROWS: usize = 500;
const MAX_LISTED_VALUES: usize = 12;
const FIGURES: [&str; 11] =
    ["mean", "rate", "sd", "min", "p50", "p90", "p95", "p99", "max", "count", "sum"];

/// What a row of figures is about.
pub struct Row<'r> {
    pub keys: Vec<&'r str>,
    pub point: &'r Point,
    pub summary: Option<&'r Summary>,
}

pub fn parameters(sweep: &Sweep) -> Markup {
    let entry = |parameter: &Parameter| {
        let mut values: Vec<_> = parameter.values.iter().map(|it| shortened(it, 200)).collect();
        let count = values.len();
        if count > MAX_LISTED_VALUES {
            values.splice(MAX_LISTED_VALUES - 2..count - 1, ["…".to_owned()]);
        }
        let tag = parameter.is_swept().then(|| tag(&counted(count, "value")));
        let (values, tag) = (values.join(", "), tag.unwrap_or_default());
        markup!("<dt>{}</dt><dd>{}{}</dd>\n", parameter.name, values, tag)
    };
    markup!(
        "<dl class=\"parameters\">{}</dl>",
        Markup::from_iter(sweep.parameters.iter().map(entry))
    )
}

pub fn figures<'r>(keys: &[&str], rows: impl ExactSizeIterator<Item = Row<'r>>) -> Markup {
    let count = rows.len();
    let rows: Vec<_> = rows.take(MAX_ROWS).collect();
    let estimates = |name| rows.iter().filter_map(move |row| row.summary?.figure(name));
    let columns = FIGURES.into_iter().filter(|name| estimates(name).next().is_some()).map(|name| {
        (name, matches!(name, "mean" | "rate") && estimates(name).any(|it| it.ci95.is_some()))
    });
    let columns: Vec<_> = columns.collect();
    let header = columns.iter().flat_map(|it| [it.0].into_iter().chain(it.1.then_some("± 95%")));
    let body = rows.iter().map(|row| {
        let cells =
            columns.iter().map(|&(name, has_interval)| cells(row.summary, name, has_interval));
        table_row(&row.keys, row.point, cells.collect())
    });
    table(keys, header, body.collect(), count)
}

/// A figure, and its interval if the column has them. One that a statistic cannot have is blank.
fn cells(summary: Option<&Summary>, name: &str, has_interval: bool) -> Markup {
    let estimate = summary.map_or(Some(Estimate::default()), |it| it.figure(name));
    let Some(Estimate { mean, ci95 }) = estimate else {
        return Markup("<td></td>".repeat(1 + usize::from(has_interval)));
    };
    let half = ci95.map(|[low, high]| (high / 2.0 - low / 2.0).abs());
    // Large values with a small spread need more than the usual four digits.
    let spread = summary.and_then(|it| it.figure("sd")?.mean).filter(|&sd| sd > 0.0);
    let spread = spread.filter(|_| !matches!(name, "count" | "sum"));
    let place = |value| {
        (magnitude(value) - 3)
            .min(spread.map_or(0, |sd| magnitude(sd) - 1).max(magnitude(value) - 14))
    };
    let shown_half =
        half.zip(mean).filter(|(half, mean)| has_interval && *half > mean.abs() * 1e-14);
    let write = |value: f64| match shown_half {
        Some((half, _)) => to_place(value, magnitude(half) - 1),
        None if value.fract() == 0.0 => at_most_to_place(value, place(value)),
        None => to_place(value, place(value)),
    };
    let value = match (mean, ci95) {
        (Some(mean), Some([low, high])) => {
            markup!("<td title=\"95%: {} to {}\">{}</td>", write(low), write(high), write(mean))
        }
        _ => cell(mean.map(write)),
    };
    let interval = match half {
        _ if !has_interval => Markup::default(),
        Some(half) => {
            markup!("<td class=\"half\">± {}</td>", write(shown_half.map_or(0.0, |_| half)))
        }
        None => cell(None),
    };
    markup!("{}{}", value, interval)
}

pub fn runs(swept: &[&Parameter], points: &[Point]) -> Markup {
    let rows = points.iter().enumerate().take(MAX_ROWS).map(|(position, point)| {
        let ends = point.runs.iter().filter_map(|run| run.end_time);
        let ends = ends.clone().reduce(f64::min).zip(ends.reduce(f64::max));
        let events: u128 = point.runs.iter().map(|run| u128::from(run.events)).sum();
        let cells = [
            Some(grouped(&point.runs.len().to_string())),
            Some(grouped(&events.to_string())),
            ends.map(|(first, last)| match (brief(first), brief(last)) {
                (first, last) if first == last => first,
                (first, last) => format!("{first} to {last}"),
            }),
            stops(point),
        ];
        let keys: Vec<_> = swept.iter().map(|it| it.at(position)).collect();
        table_row(&keys, point, cells.into_iter().map(cell).collect())
    });
    let keys: Vec<_> = swept.iter().map(|it| it.name).collect();
    let header = ["runs", "events in all", "end time", "ended by"];
    table(&keys, header.into_iter(), rows.collect(), points.len())
}

fn stops(point: &Point) -> Option<String> {
    let reasons = [
        (Stop::Until, "end time"),
        (Stop::Eor, "eor"),
        (Stop::Empty, "no more events"),
        (Stop::Interrupted, "interrupt"),
    ];
    let reasons = reasons.into_iter().filter_map(|(stop, words)| {
        match point.runs.iter().filter(|run| run.stop == stop).count() {
            0 => None,
            count if count == point.runs.len() => Some(words.to_owned()),
            count => Some(format!("{words} ({count})")),
        }
    });
    reasons.reduce(|all, next| all + ", " + &next)
}

fn cell(text: Option<String>) -> Markup {
    match text {
        Some(text) => markup!("<td>{}</td>", text),
        None => markup!("<td class=\"absent\" title=\"no value\">–</td>"),
    }
}

fn tag(text: &str) -> Markup {
    markup!(" <span class=\"tag\">{}</span>", text)
}

fn table_row(keys: &[&str], point: &Point, cells: Markup) -> Markup {
    let state = match point.runs.len() {
        0 => tag("not run"),
        _ if point.is_cut_short() => tag("cut short"),
        _ => Markup::default(),
    };
    let keys = keys.iter().enumerate().map(|(position, key)| {
        let state = if position + 1 == keys.len() { &state } else { &Markup::default() };
        markup!("<th scope=\"row\">{}{}</th>", shortened(key, 80), state)
    });
    markup!("<tr>{}{}</tr>\n", keys.collect::<Markup>(), cells)
}

fn table<'h>(
    keys: &[&str],
    header: impl Iterator<Item = &'h str>,
    body: Markup,
    rows: usize,
) -> Markup {
    let keys = keys.iter().map(|key| markup!("<th class=\"key\">{}</th>", key));
    let header: Markup = keys.chain(header.map(|name| markup!("<th>{}</th>", name))).collect();
    let rest = (rows > MAX_ROWS).then(|| {
        let all = counted(rows, "row");
        markup!(
            "<p class=\"note\">The first {} of {}. The results file has them all.</p>",
            MAX_ROWS,
            all
        )
    });
    markup!(
        "<div class=\"table\" tabindex=\"0\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>{}\n",
        header,
        body,
        rest.unwrap_or_default()
    )
}
