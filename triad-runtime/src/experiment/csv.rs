//! The results and the time series as tidy CSV.

use super::Results;
use crate::text::to_str;
use crate::{Figures, NoType, Run, Statistic, Text};
use std::io::{self, Write};

/// One row's figures, and its cells for the columns that only its file has.
type Row<'r> = (&'r Figures, Vec<Text>);
type Rows = for<'r> fn(&'r Run, &'r Statistic) -> Box<dyn Iterator<Item = Row<'r>> + 'r>;

impl Results {
    /// Writes one row for each run and statistic.
    pub fn write_csv(&self, writer: &mut dyn Write) -> io::Result<()> {
        self.write_rows(writer, &["events", "end_time", "stop"], |run, statistic| {
            let cells = vec![whole(run.events), to_str(&run.end_time), run.stop.name().into()];
            Box::new([(&statistic.figures, cells)].into_iter())
        })
    }

    /// Writes one row for each run, statistic and window of `every`.
    pub fn write_series(&self, writer: &mut dyn Write) -> io::Result<()> {
        self.write_rows(writer, &["start", "time"], |_, statistic| {
            let windows = statistic.series.iter().flatten();
            Box::new(windows.map(|it| (&it.figures, vec![to_str(&it.start), to_str(&it.time)])))
        })
    }

    fn write_rows(&self, writer: &mut dyn Write, columns: &[&str], rows: Rows) -> io::Result<()> {
        let mut writer = ::csv::Writer::from_writer(writer);
        let mut write = |cells: &[&[Text]]| {
            let cells = cells.iter().copied().flatten().map(|cell| cell.as_bytes());
            // The library's own conversion would hide that a pipe has closed.
            writer.write_record(cells).map_err(|error| match error.into_kind() {
                ::csv::ErrorKind::Io(cause) => cause,
                other => io::Error::other(format!("{other:?}")),
            })
        };
        write(&[&self.header(columns)])?;
        let mark = Vec::from_iter(self.is_partial.then(|| to_str(&true)));
        for (number, point) in (0..).zip(&self.points) {
            let parameters: Vec<_> = point.parameters.iter().map(|it| scalar(&it.1)).collect();
            for run in &point.runs {
                for statistic in &run.statistics {
                    let names = [whole(run.replication), inert(&statistic.name)];
                    for (figures, cells) in rows(run, statistic) {
                        let figures = Figures::NAMES.map(|name| figures.get(name).map(real));
                        let figures = figures.map(Option::unwrap_or_default);
                        write(&[&[whole(number)], &parameters, &names, &cells, &figures, &mark])?;
                    }
                }
            }
        }
        writer.flush()
    }

    /// A parameter keeps its name, and a column of ours that has the same one gives way.
    fn header(&self, columns: &[&str]) -> Vec<Text> {
        let first = self.points.iter().take(1).flat_map(|point| &point.parameters);
        let parameters: Vec<Text> = first.map(|it| it.0.into()).collect();
        let ours =
            ["point", "replication", "statistic"].iter().chain(columns).chain(&Figures::NAMES);
        let ours = ours.chain(self.is_partial.then_some(&"partial")).map(|&name| {
            let mut name = Text::from(name);
            while parameters.contains(&name) {
                name = Text::from("result_") + name;
            }
            name
        });
        let mut header: Vec<_> = ours.collect();
        header.splice(1..1, parameters);
        header
    }
}

fn whole(value: u64) -> Text {
    itoa::Buffer::new().format(value).into()
}

fn real(value: f64) -> Text {
    to_str(&value)
}

fn scalar(value: &NoType) -> Text {
    match value {
        NoType::Nil => Text::new(),
        NoType::Integer(_) | NoType::Real(_) => to_str(value),
        _ => inert(&to_str(value)),
    }
}

/// Text that a spreadsheet will not take for a formula.
fn inert(text: &str) -> Text {
    let is_live =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    Text::from(if is_live { "'" } else { "" }) + text
}
