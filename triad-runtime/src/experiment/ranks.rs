//! Runs spread over processes. They are dealt out in turn, and process 0 takes what they produce.

use super::Progress;
use super::crew::{Crew, Delivery, Source, WATCH_EVERY};
use crate::Result;
use crate::parallel::{Cluster, Letter, Notice};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// About the most output in one letter.
const LETTER_BYTES: usize = 1 << 20;
const NAP: Duration = Duration::from_micros(500);

/// Hands all that this process's runs produce to process 0.
pub fn serve(
    cluster: &Cluster,
    crew: &mut Crew,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result {
    let (mut is_last, mut is_wanted) = (false, true);
    while !is_last && is_wanted {
        let (started, mut batch, mut bytes) = (Instant::now(), Vec::new(), 0);
        while !is_last && bytes < LETTER_BYTES && started.elapsed() < WATCH_EVERY {
            let delivery = crew.next()?;
            is_last = delivery.is_none();
            bytes += delivery.iter().flat_map(|it| &it.chunks).map(|it| it.bytes()).sum::<usize>();
            batch.extend(delivery);
        }
        let mut letter = Letter::default();
        letter.put((batch, is_last));
        cluster.hand_to_leader(letter, &mut |notice| {
            is_wanted &= !matches!(notice, Some(Notice::Farewell(_)));
            if notice.is_some() || watch(crew.progress()).is_break() {
                crew.interrupt();
            }
        });
    }
    Ok(())
}

/// The runs of all the processes, as process 0 sees them.
pub struct Gathering<'g> {
    cluster: &'g Cluster,
    crew: &'g mut Crew,
    runs: u64,
    /// The first run that has not been wholly delivered.
    front: u64,
    /// By process: what has come from it, and whether that is all.
    inboxes: Vec<(VecDeque<Delivery>, bool)>,
}

impl<'g> Gathering<'g> {
    pub fn new(cluster: &'g Cluster, crew: &'g mut Crew, runs: u64) -> Self {
        let inboxes = (0..cluster.size).map(|_| Default::default()).collect();
        Self { cluster, crew, runs, front: 0, inboxes }
    }

    fn fetch(&mut self, rank: usize) -> Result<(Vec<Delivery>, bool)> {
        if rank == 0 {
            let delivery = self.crew.next()?;
            let is_last = delivery.is_none();
            return Ok((Vec::from_iter(delivery), is_last));
        }
        match self.cluster.poll(rank) {
            Some(Notice::Letter(mut letter)) => Ok(letter.take()),
            Some(Notice::Farewell(reason)) => Err(Cluster::deserted(rank, &reason)),
            Some(Notice::Interrupt) | None => {
                std::thread::sleep(NAP);
                Ok((Vec::new(), false))
            }
        }
    }
}

impl Source for Gathering<'_> {
    fn next(&mut self) -> Result<Option<Delivery>> {
        while self.front < self.runs {
            let rank = (self.front % self.cluster.size as u64) as usize;
            if let (inbox, false) = &self.inboxes[rank]
                && inbox.is_empty()
            {
                let (batch, is_last) = self.fetch(rank)?;
                self.inboxes[rank] = (batch.into(), is_last);
            }
            let (inbox, is_last) = &mut self.inboxes[rank];
            match inbox.front() {
                None if !*is_last => return Ok(Some(Delivery::default())),
                Some(next) if next.run == self.front => {
                    self.front += u64::from(next.outcome.is_some());
                    return Ok(inbox.pop_front());
                }
                // After an interrupt, the run was given up or never started.
                _ => self.front += 1,
            }
        }
        Ok(None)
    }

    fn interrupt(&mut self) {
        self.crew.interrupt();
        self.cluster.interrupt_others();
    }

    /// The other processes are taken to be as far as this one.
    fn progress(&self) -> Progress {
        let own = self.crew.progress();
        let events = own.events * self.runs.div_ceil(own.runs);
        Progress { finished: self.front, runs: self.runs, events, ..own }
    }
}
