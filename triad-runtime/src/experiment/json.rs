//! The results file and the lines of a trace.

use super::{Estimate, Point, Results, Summary};
use crate::text::to_str;
use crate::{Figures, NoType, Run, Statistic, Text, TraceRecord, Window};
use serde_core::ser::{Serialize, Serializer};
use std::io::{self, Write};

/// A value whose keys keep their order, and whose lists are made only as they are written.
enum Json<'j> {
    Null,
    Boolean(bool),
    Count(u64),
    Integer(i64),
    Real(f64),
    Borrowed(&'j str),
    Owned(Text),
    Object(Vec<(Key<'j>, Json<'j>)>),
    List(usize, Box<dyn Fn(usize) -> Json<'j> + 'j>),
}

type Key<'j> = std::borrow::Cow<'j, str>;

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => to.serialize_unit(),
            Self::Boolean(value) => to.serialize_bool(value),
            Self::Count(value) => to.serialize_u64(value),
            Self::Integer(value) => to.serialize_i64(value),
            Self::Real(value) if value.abs() < 9e15 && value == value as i64 as f64 => {
                to.serialize_i64(value as i64)
            }
            Self::Real(value) => to.serialize_f64(value),
            Self::Borrowed(text) => to.serialize_str(text),
            Self::Owned(ref text) => to.serialize_str(text),
            Self::Object(ref fields) => to.collect_map(fields.iter().map(|it| (&*it.0, &it.1))),
            Self::List(length, ref item) => to.collect_seq((0..length).map(item)),
        }
    }
}

fn object<'j>(fields: impl IntoIterator<Item = (impl Into<Key<'j>>, Json<'j>)>) -> Json<'j> {
    Json::Object(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn list<'j, T>(items: &'j [T], convert: fn(&'j T) -> Json<'j>) -> Json<'j> {
    Json::List(items.len(), Box::new(move |position| convert(&items[position])))
}

fn real<'j>(value: Option<f64>) -> Json<'j> {
    value.map_or(Json::Null, Json::Real)
}

impl Results {
    /// Writes the results file, in format 1.
    pub fn write_json(&self, writer: &mut dyn Write) -> io::Result<()> {
        let fields = [
            Some(("format", Json::Count(1))),
            Some(("model", Json::Borrowed(self.model))),
            Some(("seed", Json::Count(self.seed))),
            (self.warmup > 0.0).then_some(("warmup", Json::Real(self.warmup))),
            self.is_partial.then_some(("partial", Json::Boolean(true))),
            Some(("points", list(&self.points, point))),
        ];
        let mut writer = io::BufWriter::new(writer);
        serde_json::to_writer_pretty(&mut writer, &object(fields.into_iter().flatten()))?;
        writeln!(writer)?;
        writer.flush()
    }
}

fn point(point: &Point) -> Json<'_> {
    let summaries = point.summaries().into_iter().map(|it| (it.name.clone(), summary(&it)));
    object([
        ("parameters", object(point.parameters.iter().map(|(name, value)| (*name, scalar(value))))),
        ("runs", list(&point.runs, run)),
        ("summary", object(summaries)),
    ])
}

fn scalar<'j>(value: &NoType) -> Json<'j> {
    match *value {
        NoType::Nil => Json::Null,
        NoType::Boolean(value) => Json::Boolean(value),
        NoType::Integer(value) => Json::Integer(value),
        NoType::Real(value) if value.is_finite() => Json::Real(value),
        _ => Json::Owned(to_str(value)),
    }
}

fn run(run: &Run) -> Json<'_> {
    object([
        ("replication", Json::Count(run.replication)),
        ("events", Json::Count(run.events)),
        ("end_time", Json::Real(run.end_time)),
        ("stop", Json::Borrowed(run.stop.name())),
        ("statistics", object(run.statistics.iter().map(|it| (it.name.as_str(), statistic(it))))),
    ])
}

fn figures<'j>(figures: &Figures) -> impl Iterator<Item = (&'j str, Json<'j>)> + use<'j> {
    figures.iter().map(|(name, value)| (name, real(value)))
}

fn statistic(statistic: &Statistic) -> Json<'_> {
    let series = statistic.series.as_ref().map(|series| ("series", list(series, window)));
    object(figures(statistic).chain(series))
}

fn window(window: &Window) -> Json<'_> {
    let times = [("start", Json::Real(window.start)), ("time", Json::Real(window.time))];
    object(times.into_iter().chain(figures(window)))
}

fn summary<'j>(summary: &Summary) -> Json<'j> {
    let others = summary.figures().iter().filter(|figure| figure.0 != summary.main_figure());
    let fields = object(others.map(|(name, value)| (*name, object(estimate(value)))));
    object(estimate(summary).into_iter().chain([("fields", fields)]))
}

fn estimate<'j>(estimate: &Estimate) -> [(&'static str, Json<'j>); 2] {
    let ends = |ends: [f64; 2]| Json::List(2, Box::new(move |end| Json::Real(ends[end])));
    [("mean", real(estimate.mean())), ("ci95", estimate.ci95().map_or(Json::Null, ends))]
}

/// `run` is the point and the replication, if the experiment has several runs.
pub(super) fn trace_line(line: &mut Vec<u8>, run: Option<(usize, u64)>, record: &TraceRecord) {
    let text = |text: Option<_>| text.map_or(Json::Null, Json::Borrowed);
    let fields = [
        run.map(|run| ("point", Json::Count(run.0 as u64))),
        run.map(|run| ("replication", Json::Count(run.1))),
        (record.simulate > 0).then_some(("simulate", Json::Count(record.simulate))),
        Some(("time", Json::Real(record.time))),
        Some(("node", Json::Borrowed(record.node))),
        Some(("event", Json::Borrowed(record.event))),
        record.message.map(|message| ("from", text(message.from))),
        record.message.map(|message| ("value", text(message.value))),
    ];
    serde_json::Serializer::new(&mut *line)
        .collect_map(fields.iter().flatten().map(|(key, value)| (key, value)))
        .expect("writing to memory does not fail");
    line.push(b'\n');
}
