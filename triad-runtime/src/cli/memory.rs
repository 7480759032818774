//! The limit on the whole program's memory, which catches many large things that are each allowed.
//!
//! A thread looks from outside, so that allocating costs the runs nothing.

use super::messages;
use indicatif::HumanBytes;
use std::time::Duration;
use std::{process, thread};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Ends the program once it holds more than `limit` bytes, or than the machine can spare.
pub fn watch(limit: Option<u64>) {
    // If no thread can be had, starting the runs fails too, and says so.
    let _ = thread::Builder::new().spawn(move || {
        // A short run is over before it has paid for any of this.
        thread::sleep(LOOK_EVERY);
        let mut system = System::new();
        let Some(limit) = limit.or_else(|| spare(&mut system)) else { return };
        while in_use(&mut system) <= limit {
            thread::sleep(LOOK_EVERY);
        }
        messages::tell(&format!(
            "error: the model takes more memory than the limit of {}\n = help: look for values \
             that grow without end, or use fewer --threads; if it needs so much, raise --max-memory",
            HumanBytes(limit)
        ));
        process::exit(1)
    });
}

fn in_use(system: &mut System) -> u64 {
    let this = Pid::from_u32(process::id());
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, memory);
    system.process(this).map_or(0, sysinfo::Process::memory)
}

fn spare(system: &mut System) -> Option<u64> {
    system.refresh_memory();
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    let spare = system.cgroup_limits().map_or(machine, |it| it.total_memory) / 4 * 3;
    // Past `ulimit -v` an allocation aborts, so there must be room for everything to double.
    #[cfg(unix)]
    if let Some(addresses) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return Some(spare.min(addresses / 5 * 2));
    }
    Some(spare)
}
