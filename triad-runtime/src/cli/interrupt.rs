//! Ctrl-C: the first asks the runs to end, and the second ends the program.

use crate::Output;
use signal_hook::{consts::SIGINT, consts::SIGTERM, flag};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Tools such as `timeout` send one interrupt twice, to the process and to its group.
const ECHO: Duration = Duration::from_millis(100);

/// Gives a function that says whether Ctrl-C has been pressed. Where it cannot be caught, it ends
/// the program as usual.
/// A launcher of processes passes it on as `SIGTERM`, so for one that `is_launched` that counts too.
pub fn catch(is_launched: bool) -> impl Fn() -> bool + Clone + Send + Sync {
    let [is_pressed, is_fatal] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let (pressed, fatal) = (is_pressed.clone(), is_fatal.clone());
    // A thread of its own, since the main one may be stuck writing to a pipe that nobody reads.
    let arm = move || {
        while !pressed.load(SeqCst) {
            thread::sleep(ECHO);
        }
        thread::sleep(ECHO);
        fatal.store(true, SeqCst);
    };
    let _ = thread::Builder::new()
        .spawn(arm)
        .and_then(|_| flag::register(SIGINT, is_pressed.clone()))
        .and_then(|_| {
            flag::register_conditional_shutdown(SIGINT, super::INTERRUPTED.into(), is_fatal)
        });
    if is_launched {
        let _ = flag::register(SIGTERM, is_pressed.clone());
    }
    move || is_pressed.load(SeqCst)
}

/// Standard output that is not waited for after Ctrl-C. A launcher stops reading it then, and
/// allows only a second for saving the results.
pub fn impatient_output(is_pressed: impl Fn() -> bool + Send + Sync + 'static) -> Output {
    let (requests, queue) = mpsc::channel::<(String, mpsc::Sender<io::Result<()>>)>();
    thread::spawn(move || {
        for (text, reply) in queue {
            let _ = reply.send(io::stdout().write_all(text.as_bytes()));
        }
    });
    let is_stuck = AtomicBool::new(false);
    Output::Custom(Arc::new(move |text| {
        let (reply, written) = mpsc::channel();
        let _ = requests.send((text.to_owned(), reply));
        while !is_stuck.load(SeqCst) {
            match written.recv_timeout(ECHO) {
                Err(RecvTimeoutError::Timeout) => is_stuck.store(is_pressed(), SeqCst),
                outcome => return outcome.map_err(io::Error::other)?,
            }
        }
        Ok(())
    }))
}
