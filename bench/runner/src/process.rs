//! Runs one process within limits, and takes its time and peak memory.

use crate::setup::scratch;
use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};
use wait4::Wait4;

pub const MIB: u64 = 1 << 20;

pub struct Limits {
    pub time: Duration,
    pub bytes: u64,
}

/// Why a program has no figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Missing,
    TimedOut,
    OutOfMemory,
    Crashed,
    WrongAnswer,
}

impl Failure {
    pub fn words(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::TimedOut => "timed out",
            Self::OutOfMemory => "out of memory",
            Self::Crashed => "failed",
            Self::WrongAnswer => "wrong answer",
        }
    }
}

pub struct Finished {
    pub seconds: f64,
    pub mib: f64,
    pub printed: String,
}

/// What Rust, C++ and Python say when an allocation fails.
const NO_MEMORY: [&str; 3] = ["memory allocation of", "bad_alloc", "MemoryError"];

/// The outer error is the runner's own; the inner one is the program's.
pub fn measure(command: &mut Command, limits: &Limits) -> Result<Result<Finished, Failure>> {
    let (out, err) = (scratch().join("stdout"), scratch().join("stderr"));
    command.stdout(File::create(&out)?).stderr(File::create(&err)?);
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let pid = Pid::from_child(&child);
    let bytes = Some(limits.bytes);
    prlimit(Some(pid), Resource::Data, Rlimit { current: bytes, maximum: bytes })
        .context("cannot limit a program's memory")?;

    let (ended, end) = mpsc::channel::<()>();
    let time = limits.time;
    let watchdog = thread::spawn(move || {
        end.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
            && kill_process(pid, Signal::KILL).is_ok()
    });
    let used = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    drop(ended);
    if watchdog.join().expect("the watchdog does not panic") {
        return Ok(Err(Failure::TimedOut));
    }

    let printed = fs::read_to_string(out)?;
    if used.status.success() {
        return Ok(Ok(Finished { seconds, mib: used.rusage.maxrss as f64 / MIB as f64, printed }));
    }
    let said = printed + &fs::read_to_string(err)?;
    let was_killed = used.status.signal() == Some(Signal::KILL.as_raw());
    if was_killed || NO_MEMORY.iter().any(|words| said.contains(words)) {
        return Ok(Err(Failure::OutOfMemory));
    }
    eprintln!("{command:?} ended with {}:\n{said}", used.status);
    Ok(Err(Failure::Crashed))
}
