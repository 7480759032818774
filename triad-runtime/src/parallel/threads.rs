//! Letters between threads.

use super::transport::{Letter, Transport};
use crate::{Error, Result};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// Going to sleep and being woken costs about as much as waiting this long awake.
const WAKEFUL: Duration = Duration::from_micros(150);

/// A letter with its sender. `None` says that a worker has gone.
type Post = Option<(usize, Letter)>;

/// A thread can be one exchange ahead of another, so exchanges take turns on two channels.
pub(super) struct Mailbox {
    rank: usize,
    turn: usize,
    incoming: [Receiver<Post>; 2],
    outgoing: Arc<[[Sender<Post>; 2]]>,
}

impl Mailbox {
    pub fn for_each_of(workers: usize) -> Vec<Self> {
        let pair = |_| {
            let [(a, b), (c, d)] = [channel(), channel()];
            ([a, c], [b, d])
        };
        let (outgoing, incoming): (Vec<_>, Vec<_>) = (0..workers).map(pair).unzip();
        let outgoing = Arc::from(outgoing);
        let mailbox =
            |(rank, incoming)| Self { rank, turn: 0, incoming, outgoing: Arc::clone(&outgoing) };
        incoming.into_iter().enumerate().map(mailbox).collect()
    }

    fn receive(&self, since: Instant) -> Post {
        let incoming = &self.incoming[self.turn];
        loop {
            match incoming.try_recv() {
                Ok(post) => return post,
                // The thread that is waited for may need this core.
                Err(_) if since.elapsed() < WAKEFUL => std::thread::yield_now(),
                Err(_) => return incoming.recv().ok()?,
            }
        }
    }
}

impl Transport for Mailbox {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.outgoing.len()
    }

    fn exchange(&mut self, letters: Vec<Letter>) -> Result<Vec<Letter>> {
        for (letter, to) in letters.into_iter().zip(&*self.outgoing) {
            // A worker that has gone has said so, which is noticed below.
            let _ = to[self.turn].send(Some((self.rank, letter)));
        }
        let (mut letters, since) = (self.letters(), Instant::now());
        for _ in 0..self.size() {
            let (from, letter) =
                self.receive(since).ok_or_else(|| Error::new("a thread has gone"))?;
            letters[from] = letter;
        }
        self.turn ^= 1;
        Ok(letters)
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        self.outgoing.iter().for_each(|to| drop(to[self.turn].send(None)));
    }
}
