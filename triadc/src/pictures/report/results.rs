//! Reads a results file. Keys that a report has no use for are skipped.

use crate::pictures::markup::shortened;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(expecting = "an object with `format`, `model`, `seed` and `points`")]
pub struct Results {
    #[serde(rename = "format")]
    _format: Format,
    pub model: String,
    pub seed: u64,
    pub warmup: Option<f64>,
    partial: Option<bool>,
    pub points: Vec<Point>,
}

#[derive(Deserialize)]
#[serde(try_from = "u64")]
struct Format;

impl TryFrom<u64> for Format {
    type Error = String;

    fn try_from(format: u64) -> Result<Self, String> {
        let refusal = || format!("this triadc reads format 1, and the file has format {format}");
        (format == 1).then_some(Self).ok_or_else(refusal)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a point: an object with `parameters`, `runs` and `summary`")]
pub struct Point {
    pub parameters: IndexMap<String, Value>,
    pub runs: Vec<Run>,
    pub summary: IndexMap<String, Summary>,
}

#[derive(Deserialize)]
#[serde(expecting = "a run: an object with `replication`, `events`, `stop` and `statistics`")]
pub struct Run {
    pub replication: u64,
    pub events: u64,
    pub end_time: Option<f64>,
    pub stop: Stop,
    pub statistics: IndexMap<String, Statistic>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Until,
    Eor,
    Empty,
    Interrupted,
}

#[derive(Deserialize)]
#[serde(expecting = "a statistic: an object of figures")]
pub struct Statistic {
    pub mean: Option<f64>,
    pub rate: Option<f64>,
    pub series: Option<Vec<Window>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a window: an object with `time` and figures")]
pub struct Window {
    pub start: Option<f64>,
    pub time: f64,
    pub count: Option<f64>,
    pub mean: Option<f64>,
    pub rate: Option<f64>,
}

#[derive(Deserialize)]
#[serde(expecting = "a summary: an object with `mean`, `ci95` and `fields`")]
pub struct Summary {
    mean: Option<f64>,
    ci95: Option<[f64; 2]>,
    #[serde(default)]
    pub fields: IndexMap<String, Estimate>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(expecting = "an object with `mean` and `ci95`")]
pub struct Estimate {
    pub mean: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

impl Results {
    /// The error gives the cause and the place.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let results: Self = serde_json::from_str(&text).map_err(|error| explain(&text, &error))?;
        let names = |point: &Point| {
            let first = &results.points[0].parameters;
            point.parameters.len() == first.len()
                && first.keys().all(|name| point.parameters.contains_key(name))
        };
        match results.points.iter().position(|point| !names(point)) {
            Some(odd) => Err(format!("`points[{odd}]` names other parameters than `points[0]`")),
            None => Ok(results),
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.points.iter().flat_map(|point| &point.runs)
    }

    pub fn is_partial(&self) -> bool {
        self.partial == Some(true) || self.runs().any(|run| run.stop == Stop::Interrupted)
    }
}

/// Reads the text again, now keeping track of the path, which a good file need not pay for.
fn explain(text: &str, error: &serde_json::Error) -> String {
    if text.trim().is_empty() {
        return "it is empty".into();
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let path = match serde_path_to_error::deserialize::<_, Results>(&mut reader) {
        Err(error) if error.path().iter().len() > 0 => {
            format!(", in `{}`", shortened(error.path().to_string().trim_end_matches(".?"), 120))
        }
        _ => String::new(),
    };
    let place = format!(" at line {} column {}", error.line(), error.column());
    let cause = error.to_string().replace("f64", "a number").replace("u64", "a whole number");
    let cause = match error.classify() {
        serde_json::error::Category::Eof => "it is cut short".into(),
        serde_json::error::Category::Syntax => format!("bad JSON: {cause}"),
        _ => cause,
    };
    shortened(cause.trim_end_matches(&place), 200) + &place + &path.replace(", in `?`", "")
}

impl Point {
    /// The runs that its summary covers: the complete ones, or if there are none, the interrupted.
    pub fn summarised_runs(&self) -> impl Iterator<Item = &Run> {
        let is_cut_short = self.is_cut_short();
        self.runs.iter().filter(move |run| (run.stop == Stop::Interrupted) == is_cut_short)
    }

    /// Whether no run of it is complete.
    pub fn is_cut_short(&self) -> bool {
        self.runs.iter().all(|run| run.stop == Stop::Interrupted)
    }
}

impl Summary {
    /// What its `mean` averages. An event has only a count besides its rate.
    pub fn main_figure(&self) -> &'static str {
        if self.fields.keys().eq(["count"]) { "rate" } else { "mean" }
    }

    pub fn main(&self) -> Estimate {
        Estimate { mean: self.mean, ci95: self.ci95 }
    }

    /// `None` if this kind of statistic has no such figure.
    pub fn figure(&self, name: &str) -> Option<Estimate> {
        if name == self.main_figure() { Some(self.main()) } else { self.fields.get(name).copied() }
    }
}
