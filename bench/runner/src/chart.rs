//! The results as SVG: panels of bars, each bar a speed as a multiple of the baseline's.

use crate::contest::{Contest, Score};
use crate::process::Failure;
use crate::tables::figure;
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::{iter::once, path::Path};

const COLUMNS: usize = 3;
const PANEL: (u32, u32) = (330, 250);
const HEADING: u32 = 64;
const FONT: &str = "sans-serif";
const TRIAD: RGBColor = RGBColor(0x1f, 0x6f, 0xc5);
const BASELINE: RGBColor = RGBColor(0x55, 0x5b, 0x63);
const PEER: RGBColor = RGBColor(0xb0, 0xb6, 0xbe);

struct Bar {
    label: String,
    speed: Result<f64, Failure>,
    colour: RGBColor,
}

fn bar(contest: &Contest, label: &str, score: Result<Score, Failure>, colour: RGBColor) -> Bar {
    let speed = score.and_then(|score| Ok(contest.baseline()?.ns / score.ns));
    Bar { label: label.to_owned(), speed, colour }
}

fn panels(contests: &[Contest]) -> Vec<(String, Vec<Bar>)> {
    let (mut panels, mut others) = (Vec::new(), Vec::new());
    for contest in contests {
        let name = contest.workload.name();
        if contest.workload.has_peers() {
            let colours = once(BASELINE).chain(std::iter::repeat(PEER));
            let rivals = contest.entries.iter().zip(colours);
            let rivals = rivals.map(|(it, colour)| bar(contest, it.rival.name, it.score, colour));
            let triad = bar(contest, "Triad", Ok(contest.triad), TRIAD);
            panels.push((name, once(triad).chain(rivals).collect()));
        } else {
            others.push(bar(contest, &name, Ok(contest.triad), TRIAD));
        }
    }
    if !others.is_empty() {
        panels.push(("Triad on other workloads".to_owned(), others));
    }
    panels
}

fn draw_panel(area: &DrawingArea<SVGBackend, Shift>, title: &str, bars: &[Bar]) -> Result<()> {
    let longest = bars.iter().filter_map(|bar| bar.speed.ok()).fold(1.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 18))
        .margin(12)
        .y_label_area_size(64)
        .build_cartesian_2d(0.0..longest * 1.2, bars.len() as f64..0.0)?;
    let style = |side| TextStyle::from((FONT, 15)).pos(Pos::new(side, VPos::Center));
    for (place, bar) in (0..).map(f64::from).zip(bars) {
        let length = bar.speed.unwrap_or(0.0);
        let corners = [(0.0, place + 0.15), (length, place + 0.85)];
        chart.draw_series([Rectangle::new(corners, bar.colour.filled())])?;
        let value = bar.speed.map_or_else(|failure| failure.words().to_owned(), figure);
        chart.draw_series([
            EmptyElement::at((0.0, place + 0.5))
                + Text::new(bar.label.clone(), (-6, 0), style(HPos::Right)),
            EmptyElement::at((length, place + 0.5)) + Text::new(value, (5, 0), style(HPos::Left)),
        ])?;
    }
    Ok(())
}

pub fn draw(contests: &[Contest], hardware: &str, file: &Path) -> Result<()> {
    let panels = panels(contests);
    let rows = panels.len().div_ceil(COLUMNS);
    let size = (PANEL.0 * COLUMNS as u32, HEADING + PANEL.1 * rows as u32);
    let page = SVGBackend::new(file, size).into_drawing_area();
    page.fill(&WHITE)?;
    let title = "Speed on one thread, as a multiple of the hand-written baseline's";
    page.draw_text(title, &(FONT, 22).into(), (12, 12))?;
    page.draw_text(hardware, &TextStyle::from((FONT, 15)).color(&BASELINE), (12, 40))?;
    let areas = page.split_vertically(HEADING).1.split_evenly((rows, COLUMNS));
    for (area, (title, bars)) in areas.iter().zip(&panels) {
        draw_panel(area, title, bars)?;
    }
    Ok(page.present()?)
}
