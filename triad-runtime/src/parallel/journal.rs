//! What a worker prints and traces, kept until the leader can put it in order.
//!
//! Within an instant, a sequential run goes on to a higher node only when no lower one has anything
//! left. So it runs the workers' events by the highest node that each has reached in that instant.

use crate::engine::Traced;
use crate::{Result, World};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// A time, and the highest node that the worker has run at that time.
pub(super) type Moment = (u64, u32);

pub(super) enum Record {
    Printed(String),
    Traced(Box<Traced>),
}
crate::packed!(enum Record: Printed(0 line), Traced(0 event));

impl Record {
    /// About how much memory it takes.
    fn bytes(&self) -> usize {
        size_of::<(Moment, Self)>()
            + match self {
                Self::Printed(line) => line.len(),
                Self::Traced(event) => size_of::<Traced>() + event.value().map_or(0, str::len),
            }
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    /// Whether it must hear of every event, and not only of those that write something.
    pub hears_all: bool,
    moment: Moment,
    records: Vec<(Moment, Record)>,
    bytes: usize,
}

/// A run is cloned only while it is whole, and then it has no journal.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Journal {
    #[inline]
    pub fn reach(&mut self, now: u64, node: u32) -> (u64, u32) {
        self.moment = self.moment.max((now, node));
        self.moment
    }

    pub fn print(&mut self, now: u64, node: u32, line: String) {
        self.add(now, node, Record::Printed(line));
    }

    pub fn trace(&mut self, event: Traced) {
        self.add(event.now, event.node, Record::Traced(Box::new(event)));
    }

    fn add(&mut self, now: u64, node: u32, record: Record) {
        self.bytes += record.bytes();
        let moment = self.reach(now, node);
        self.records.push((moment, record));
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn take(&mut self) -> Vec<(Moment, Record)> {
        self.bytes = 0;
        std::mem::take(&mut self.records)
    }
}

/// The records that have reached the leader, by worker.
#[derive(Default)]
pub(super) struct Backlog {
    waiting: Vec<VecDeque<(Moment, Record)>>,
    pub bytes: usize,
}

impl Backlog {
    pub fn add(&mut self, worker: usize, records: Vec<(Moment, Record)>) {
        self.waiting.resize_with(self.waiting.len().max(worker + 1), VecDeque::new);
        self.bytes += records.iter().map(|it| it.1.bytes()).sum::<usize>();
        self.waiting[worker].extend(records);
    }

    /// Writes out the records from before `end`.
    pub fn write(&mut self, end: Moment, world: &mut World) -> Result {
        let head = |worker, records: &VecDeque<(Moment, Record)>| {
            records.front().filter(|it| it.0 < end).map(|it| Reverse((it.0, worker)))
        };
        let heads = self.waiting.iter().enumerate().filter_map(|(worker, it)| head(worker, it));
        let mut heads: BinaryHeap<_> = heads.collect();
        while let Some(Reverse((_, worker))) = heads.pop()
            && let Some((_, record)) = self.waiting[worker].pop_front()
        {
            self.bytes -= record.bytes();
            match record {
                Record::Printed(line) => {
                    world.printer.buffer.push_str(&line);
                    world.printer.end_line()?;
                }
                Record::Traced(event) => world.tell_tracer(&event)?,
            }
            heads.extend(head(worker, &self.waiting[worker]));
        }
        Ok(())
    }
}
