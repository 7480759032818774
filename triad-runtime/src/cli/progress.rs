//! The progress bar. The library draws it only if standard error is a terminal.

use crate::Output;
use crate::experiment::Progress;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

/// A shorter wait needs no explaining.
const SHOW_AFTER: Duration = Duration::from_millis(400);
const STEPS: u64 = 10_000;

/// Disappears when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let bar =
            ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr_with_hz(10));
        Self(bar.with_style(style("")))
    }

    pub fn show(&self, Progress { finished, runs, events, fraction }: Progress) {
        let (bar, elapsed) = (&self.0, self.0.elapsed());
        if bar.is_hidden() || elapsed < SHOW_AFTER {
            return;
        }
        let runs = if runs > 1 { format!("{finished}/{runs} runs, ") } else { String::new() };
        let done = format!("{runs}{} events", HumanCount(events));
        match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - fraction) / fraction) {
            Ok(left) => {
                bar.set_style(style("{bar:20} {percent:>3}% {wide_msg}"));
                bar.set_message(format!("about {} left, {done}", HumanDuration(left)));
            }
            Err(_) => {
                bar.set_style(style("{elapsed} {wide_msg}"));
                bar.set_message(done);
            }
        }
        bar.set_position((fraction * STEPS as f64) as u64);
    }

    /// Standard output, with the bar out of the way of each write.
    pub fn output(&self) -> Output {
        let bar = self.0.clone();
        Output::Custom(Arc::new(move |text| {
            bar.suspend(|| io::stdout().write_all(text.as_bytes()))
        }))
    }

    /// The same for another writer that may be the terminal.
    pub fn around(&self, writer: Box<dyn Write>) -> impl Write + use<> {
        Beside(self.0.clone(), writer)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the built-in templates are valid")
}

struct Beside(ProgressBar, Box<dyn Write>);

impl Write for Beside {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| self.1.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}
