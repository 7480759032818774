//! From a results file to one page that needs no script, network or other file.

mod axis;
mod chart;
mod plots;
mod results;
mod series;
mod sweep;
mod tables;

use super::markup::{Markup, markup, shortened};
use super::number::{brief, counted, grouped};
use indexmap::IndexMap;
use plots::Plots;
use results::Results;
use sweep::{Parameter, Sweep};
use tables::Row;

/// The most statistics that get a section of their own.
const MAX_SECTIONS: usize = 50;

/// The HTML page for the bytes of a results file, or what is wrong with them and where.
pub fn report(bytes: &[u8]) -> Result<String, String> {
    let results = Results::read(bytes)?;
    let sweep = Sweep::new(&results.points);
    let page = Page { results: &results, swept: sweep.swept().collect(), sweep: &sweep };
    Ok(page.whole().0)
}

struct Page<'r> {
    results: &'r Results,
    sweep: &'r Sweep<'r>,
    swept: Vec<&'r Parameter<'r>>,
}

impl Page<'_> {
    fn whole(&self) -> Markup {
        let parameters = (!self.sweep.parameters.is_empty())
            .then(|| section("parameters", "Parameters", tables::parameters(self.sweep)));
        markup!(
            r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}: simulation report</title>
<style>
{1}{2}</style></head>
<body><header><p class="kind">Triad simulation report</p><h1>{0}</h1>{3}</header>
<main>{4}{5}{6}</main></body></html>
"#,
            self.results.model,
            Markup(include_str!("page.css").into()),
            chart::style_sheet(),
            self.introduction(),
            parameters.unwrap_or_default(),
            self.statistics(),
            section("runs", "Runs", tables::runs(&self.swept, &self.results.points)),
        )
    }

    fn introduction(&self) -> Markup {
        let Results { points, seed, warmup, .. } = self.results;
        let counts = points.iter().map(|point| point.summarised_runs().count());
        let (fewest, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
        let replications =
            if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        let events: u128 = self.results.runs().map(|run| u128::from(run.events)).sum();
        let facts = [
            (points.len() > 1).then(|| ("Points", grouped(&points.len().to_string()))),
            Some(("Replications", replications)),
            Some(("Events", grouped(&events.to_string()))),
            warmup.map(|warmup| ("Warm-up", brief(warmup))),
            Some(("Seed", seed.to_string())),
        ];
        let facts = facts.iter().flatten();
        let facts =
            facts.map(|(name, value)| markup!("<div><dt>{}</dt><dd>{}</dd></div>", name, value));
        let warning = self.results.is_partial().then(|| {
            markup!(
                "<p class=\"partial\"><strong>Partial results.</strong> The experiment was \
                 interrupted. Figures cover the complete runs; a point that has none is marked, \
                 and shows what its runs had reached.</p>"
            )
        });
        let reading = if most > 1 {
            "Each figure is an average over the replications. Bands, whiskers and ± give its 95% \
             confidence interval."
        } else {
            "One run gives no confidence intervals: ask for more with --replications."
        };
        markup!(
            "{}<dl class=\"facts\">{}</dl><p class=\"note\">{} A dash is a figure that does not exist.</p>",
            warning.unwrap_or_default(),
            facts.collect::<Markup>(),
            reading
        )
    }

    fn statistics(&self) -> Markup {
        let points = &self.results.points[..];
        let mut statistics = IndexMap::new();
        for (name, summary) in points.iter().flat_map(|point| &point.summary) {
            statistics.entry(name.as_str()).or_insert(summary.main_figure());
        }
        if statistics.is_empty() {
            let advice = "There are none. A model gathers statistics with observe.";
            return section("statistics", "Statistics", markup!("<p>{}</p>", advice));
        }
        let free = self.sweep.free();
        let sections = statistics.iter().take(MAX_SECTIONS).enumerate();
        let sections = sections.filter_map(|(position, (&statistic, &figure))| {
            let charts = Plots { statistic, figure, points, swept: &free }.draw();
            let table = (points.len() > 1).then(|| self.by_point(statistic));
            if charts.0.is_empty() && table.is_none() {
                return None;
            }
            let id = format!("statistic-{position}");
            let body =
                markup!("<div class=\"charts\">{}</div>{}", charts, table.unwrap_or_default());
            let link = markup!("<a href=\"#{}\">{}</a> ", id, shortened(statistic, 40));
            Some((link, section(&id, statistic, body)))
        });
        let (links, sections): (Vec<_>, Vec<_>) = sections.unzip();
        let overview = match points {
            [point] => {
                let rows = point.summary.iter();
                let rows =
                    rows.map(|(name, it)| Row { keys: vec![name], point, summary: Some(it) });
                section("statistics", "Statistics", tables::figures(&["statistic"], rows))
            }
            _ if links.len() > 2 => markup!("<nav>{}</nav>", Markup::from_iter(links)),
            _ => Markup::default(),
        };
        let rest = (statistics.len() > MAX_SECTIONS).then(|| {
            let all = counted(statistics.len(), "statistic");
            markup!(
                "<p class=\"note\">Only the first {} of {} have a section below.</p>",
                MAX_SECTIONS,
                all
            )
        });
        markup!("{}{}{}", overview, rest.unwrap_or_default(), Markup::from_iter(sections))
    }

    fn by_point(&self, statistic: &str) -> Markup {
        let rows = self.results.points.iter().enumerate().map(|(position, point)| Row {
            keys: self.swept.iter().map(|it| it.at(position)).collect(),
            point,
            summary: point.summary.get(statistic),
        });
        tables::figures(&Vec::from_iter(self.swept.iter().map(|it| it.name)), rows)
    }
}

fn section(id: &str, title: &str, body: Markup) -> Markup {
    markup!("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, body)
}
