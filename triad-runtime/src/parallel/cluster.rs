//! Letters between processes, over MPI.
//!
//! No call blocks inside the library, which would keep a core busy. Each process ends by saying so
//! to all the others, so none waits for one that has given up.

use super::transport::{Letter, Transport};
use crate::{Error, Result};
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Source};
use mpi::{Threading, request};
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// MPI counts bytes in 31 bits.
const PIECE: usize = 1 << 30;
/// How long a worker waits awake for a window's letters.
const WAKEFUL: Duration = Duration::from_millis(2);
const NAPS: [Duration; 2] = [Duration::from_micros(50), Duration::from_millis(2)];

/// The tags of messages.
const PART: i32 = 0;
const LETTER: i32 = 1;
const INTERRUPT: i32 = 2;
const FAREWELL: i32 = 3;
/// A letter that has not gone until it is taken, so that its sender cannot get far ahead.
const DELIVERY: i32 = 4;

/// What has come from another process.
pub(crate) enum Notice {
    Letter(Letter),
    Interrupt,
    /// It has ended, for this reason if it failed.
    Farewell(String),
}

#[derive(Clone, Debug, Default)]
struct Peer {
    /// The start of a long letter.
    bytes: Vec<u8>,
    farewell: Option<String>,
}

/// The processes of the job. Its lock also keeps two threads from calling MPI at once.
#[derive(Debug)]
pub(crate) struct Cluster {
    pub rank: usize,
    pub size: usize,
    peers: Mutex<Vec<Peer>>,
}

impl Peer {
    fn poll(&mut self, rank: usize) -> Option<Notice> {
        while self.farewell.is_none() {
            let world = SimpleCommunicator::world();
            let found = world.process_at_rank(rank as i32).immediate_matched_probe()?;
            let (mut bytes, status) = found.matched_receive_vec::<u8>();
            if !self.bytes.is_empty() {
                self.bytes.append(&mut bytes);
                bytes = std::mem::take(&mut self.bytes);
            }
            match status.tag() {
                PART => self.bytes = bytes,
                LETTER | DELIVERY => return Some(Notice::Letter(Letter::from_bytes(bytes))),
                INTERRUPT => return Some(Notice::Interrupt),
                _ => self.farewell = Some(String::from_utf8_lossy(&bytes).into()),
            }
        }
        self.farewell.clone().map(Notice::Farewell)
    }
}

/// Sends each `(rank, tag, bytes)`, and polls until they have gone and `is_done` agrees: at first
/// awake, and then with growing naps.
fn send(messages: &[(usize, i32, Vec<u8>)], wakeful: Duration, mut is_done: impl FnMut() -> bool) {
    request::scope(|scope| {
        let (world, mut requests) = (SimpleCommunicator::world(), Vec::new());
        for (rank, tag, bytes) in messages {
            let (to, count) = (world.process_at_rank(*rank as i32), bytes.len() / PIECE + 1);
            for (number, piece) in (1..=count).zip(bytes.chunks(PIECE).chain([&[][..]])) {
                let tag = if number < count { PART } else { *tag };
                requests.push(match tag {
                    DELIVERY => to.immediate_synchronous_send_with_tag(scope, piece, tag),
                    _ => to.immediate_send_with_tag(scope, piece, tag),
                });
            }
        }
        let since = Instant::now();
        loop {
            requests = requests.into_iter().filter_map(|request| request.test().err()).collect();
            match (is_done() && requests.is_empty(), since.elapsed()) {
                (true, _) => return,
                (false, waited) if waited < wakeful => std::thread::yield_now(),
                (false, waited) => std::thread::sleep((waited / 16).clamp(NAPS[0], NAPS[1])),
            }
        }
    });
}

/// This process's place in a job, which it must [`leave`](Self::leave).
pub(crate) struct Membership {
    /// Ending MPI waits for all the processes, which a panic must not do.
    universe: ManuallyDrop<Universe>,
    pub cluster: Arc<Cluster>,
}

impl Membership {
    pub fn join() -> Result<Self> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Serialized)
            .filter(|(_, granted)| *granted >= Threading::Serialized)
            .ok_or_else(|| {
                Error::usage("this MPI library cannot be used by a program with threads")
            })?;
        let (rank, size) = (universe.world().rank() as usize, universe.world().size() as usize);
        if size > u16::MAX.into() {
            return Err(Error::usage(format!("a job can have at most {} processes", u16::MAX)));
        }
        let cluster = Cluster { rank, size, peers: Mutex::new(vec![Peer::default(); size]) };
        Ok(Self { universe: ManuallyDrop::new(universe), cluster: Arc::new(cluster) })
    }

    /// Waits until all the others leave too, and drops what else they send.
    pub fn leave(self, reason: &str) {
        let cluster = &self.cluster;
        // A run that is stuck holds the lock. The launcher then ends the job, as this process goes.
        let Ok(mut peers) = cluster.peers.try_lock() else { return };
        let farewells: Vec<_> = cluster.others().map(|to| (to, FAREWELL, reason.into())).collect();
        send(&farewells, Duration::ZERO, || {
            let is_gone = |&rank: &usize| {
                let mut notices = std::iter::from_fn(|| peers[rank].poll(rank));
                notices.any(|notice| matches!(notice, Notice::Farewell(_)))
            };
            cluster.others().filter(is_gone).count() == farewells.len()
        });
        drop(ManuallyDrop::into_inner(self.universe));
        // A run that was left behind must not call MPI again.
        std::mem::forget(peers);
    }
}

impl Cluster {
    fn peers(&self) -> MutexGuard<'_, Vec<Peer>> {
        self.peers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.size).filter(|&rank| rank != self.rank)
    }

    /// The next notice from a process, if one has come.
    pub fn poll(&self, from: usize) -> Option<Notice> {
        self.peers()[from].poll(from)
    }

    /// Returns when the leader has taken the letter. Meanwhile `hear` is told what it says.
    pub fn hand_to_leader(&self, letter: Letter, hear: &mut dyn FnMut(Option<Notice>)) {
        let mut peers = self.peers();
        send(&[(0, DELIVERY, letter.into_bytes())], Duration::ZERO, || {
            hear(peers[0].poll(0));
            true
        });
    }

    pub fn interrupt_others(&self) {
        let (_turn, others) = (self.peers(), self.others().map(|to| (to, INTERRUPT, Vec::new())));
        send(&Vec::from_iter(others), WAKEFUL, || true);
    }

    /// The error for a process that has ended before its work did.
    pub fn deserted(rank: usize, reason: &str) -> Error {
        let colon = if reason.is_empty() { "" } else { ": " };
        Error::new(format!("process {rank} has ended early{colon}{reason}"))
            .with_help("every process needs the same program, options and files")
    }
}

impl Transport for &Cluster {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn exchange(&mut self, mut letters: Vec<Letter>) -> Result<Vec<Letter>> {
        let mut peers = self.peers();
        let packed = |to: usize| (to, LETTER, std::mem::take(&mut letters[to]).into_bytes());
        let (outgoing, mut outcome) = (Vec::from_iter(self.others().map(packed)), Ok(()));
        let mut awaited = Vec::from_iter(self.others());
        send(&outgoing, WAKEFUL, || {
            awaited.retain(|&from| {
                match peers[from].poll(from) {
                    Some(Notice::Letter(letter)) => letters[from] = letter,
                    Some(Notice::Farewell(reason)) => {
                        outcome = Err(Cluster::deserted(from, &reason))
                    }
                    Some(Notice::Interrupt) | None => return true,
                }
                false
            });
            awaited.is_empty()
        });
        outcome.map(|()| letters)
    }
}
