//! The results as Markdown.

use crate::contest::{Contest, FAR_BEHIND, LONG_SECONDS, Score};
use crate::process::Failure;
use comfy_table::{Table, presets::ASCII_MARKDOWN};
use std::iter::once;

/// Three significant digits at least.
pub fn figure(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

fn cell(score: Result<Score, Failure>, show: impl Fn(Score) -> String) -> String {
    score.map_or_else(|failure| failure.words().to_owned(), show)
}

fn time(score: Score, rounds: u32) -> String {
    let scaled = if score.is_scaled { " †" } else { "" };
    let sat_out = if score.rounds < rounds { " ‡" } else { "" };
    format!("{}{scaled}{sat_out}", figure(score.ns))
}

fn memory(score: Score) -> String {
    format!("{:.0}", score.mib)
}

fn ratio(contest: &Contest) -> String {
    cell(contest.baseline(), |baseline| format!("**{}**", figure(baseline.ns / contest.triad.ns)))
}

fn verdict(goal: f64, is_met: bool) -> String {
    format!("{goal}, {}", if is_met { "met" } else { "missed" })
}

fn goal(contest: &Contest) -> String {
    let goal = contest.workload.goal;
    cell(contest.baseline(), |baseline| verdict(goal, baseline.ns / contest.triad.ns >= goal))
}

fn table(rows: Vec<Vec<String>>) -> String {
    let mut rows = rows.into_iter();
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(rows.next().unwrap_or_default()).add_rows(rows);
    table.to_string()
}

fn row(contests: &[&Contest], label: &str, show: impl Fn(&Contest) -> String) -> Vec<String> {
    once(label.to_owned()).chain(contests.iter().map(|contest| show(contest))).collect()
}

/// A row for each program.
fn programs(contests: &[&Contest], show: impl Fn(Score) -> String) -> Vec<Vec<String>> {
    let rivals = contests[0].entries.iter().enumerate().map(|(index, entry)| {
        let label = format!("{} {}", entry.rival.name, entry.rival.version);
        row(contests, label.trim(), |it| cell(it.entries[index].score, &show))
    });
    once(row(contests, "Triad", |it| show(it.triad))).chain(rivals).collect()
}

fn against_peers(contests: &[&Contest], rounds: u32) -> Vec<String> {
    let name = |it: &Contest| it.workload.name();
    let mut times =
        vec![row(contests, "ns for each", |it| format!("{} ({})", name(it), it.workload.unit))];
    times.extend(programs(contests, |score| time(score, rounds)));
    times.push(row(contests, "**Triad's speed, times the baseline's**", ratio));
    times.push(row(contests, "Goal", goal));
    if contests[0].entries.len() > 1 {
        times.push(row(contests, "**Triad's speed, times the fastest peer's**", |it| {
            it.fastest_peer().map_or_else(String::new, |(peer, score)| {
                format!("**{}** ({peer})", figure(score.ns / it.triad.ns))
            })
        }));
    }
    let mut parts = vec![table(times)];

    let scores = || contests.iter().flat_map(|it| &it.entries).filter_map(|it| it.score.ok());
    if scores().any(|score| score.is_scaled) {
        parts.push("† Scaled up from a shorter run, with the start-up counted once.".to_owned());
    }
    if scores().any(|score| score.rounds < rounds) {
        parts.push(format!(
            "‡ Fewer rounds: a run took over {LONG_SECONDS} s, and another peer was over \
             {FAR_BEHIND} times as fast."
        ));
    }

    let mut sizes = vec![row(contests, "Peak memory, MiB", name)];
    sizes.extend(programs(contests, memory));
    if contests.iter().any(|it| it.workload.goal_mib.is_some()) {
        sizes.push(row(contests, "Triad's goal", |it| {
            it.workload.goal_mib.map_or_else(String::new, |mib| verdict(mib, it.triad.mib <= mib))
        }));
    }
    parts.push(table(sizes));
    parts
}

fn against_baseline(contests: &[&Contest], rounds: u32) -> String {
    let header = [
        "Workload",
        "Triad, ns",
        "Baseline, ns",
        "Times the baseline's speed",
        "Goal",
        "Triad, MiB",
        "Baseline, MiB",
    ];
    let rows = contests.iter().map(|it| {
        vec![
            format!("{} ({})", it.workload.name(), it.workload.unit),
            time(it.triad, rounds),
            cell(it.baseline(), |score| time(score, rounds)),
            ratio(it),
            goal(it),
            memory(it.triad),
            cell(it.baseline(), memory),
        ]
    });
    table(once(header.map(str::to_owned).to_vec()).chain(rows).collect())
}

fn agreement(contests: &[Contest]) -> String {
    if !contests.iter().all(Contest::is_sound) {
        return "**A program failed, or its answer does not agree with Triad's.**".to_owned();
    }
    let scores = contests.iter().flat_map(|it| &it.entries).filter_map(|it| it.score.ok());
    let worst = scores.map(|score| score.deviation).fold(0.0, f64::max);
    format!(
        "All answers agree with Triad's within five standard deviations, or exactly where chance \
         plays no part. The largest difference is {:.0}% of its tolerance.",
        worst * 100.0
    )
}

pub fn markdown(contests: &[Contest], rounds: u32, conditions: &str) -> String {
    let (main, others): (Vec<_>, Vec<_>) = contests.iter().partition(|it| it.workload.has_peers());
    let mut parts = vec![conditions.to_owned()];
    if !main.is_empty() {
        parts.extend(against_peers(&main, rounds));
    }
    if !others.is_empty() {
        parts.push(against_baseline(&others, rounds));
    }
    parts.push(agreement(contests));
    parts.join("\n\n") + "\n"
}
