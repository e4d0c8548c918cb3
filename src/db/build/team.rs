//! Workers talk in rounds: in each, every one sends a list of words to every one.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::{Error, ErrorKind, Limit, Result};

/// A list of words for each worker, or from each.
pub(super) type Post = Vec<Vec<u64>>;

pub(super) trait Link: Send {
    /// One round. It fails if a worker is gone.
    fn swap(&mut self, post: Post) -> Option<Post>;
}

struct Channels {
    to: Vec<Sender<Vec<u64>>>,
    from: Vec<Receiver<Vec<u64>>>,
}

/// Links for the threads of one machine.
pub(super) fn threads(count: usize) -> Vec<Box<dyn Link>> {
    let mut all: Vec<_> =
        (0..count).map(|_| Channels { to: Vec::new(), from: Vec::new() }).collect();
    for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
        let (sender, receiver) = channel();
        all[from].to.push(sender);
        all[to].from.push(receiver);
    }
    all.into_iter().map(|channels| Box::new(channels) as _).collect()
}

impl Link for Channels {
    fn swap(&mut self, post: Post) -> Option<Post> {
        self.to.iter().zip(post).try_for_each(|(to, words)| to.send(words).ok())?;
        // The others are seldom far behind, and a thread that sleeps is slow to wake.
        let soon = |from: &Receiver<_>| {
            (0..400).find_map(|_| from.try_recv().inspect_err(|_| std::thread::yield_now()).ok())
        };
        self.from.iter().map(|from| soon(from).or_else(|| from.recv().ok())).collect()
    }
}

/// The last word of each list.
const IDLE: u64 = 0;
const BUSY: u64 = 1;
/// The other words are then the bytes of a message, and what is added to this its kind.
const FAILED: u64 = 2;
const KINDS: [ErrorKind; 6] = [
    ErrorKind::Input,
    ErrorKind::System,
    ErrorKind::Limit(Limit::Time),
    ErrorKind::Limit(Limit::Memory),
    ErrorKind::Limit(Limit::Cancelled),
    ErrorKind::CycleWithReward,
];

pub(super) struct Team {
    link: Box<dyn Link>,
    pub me: usize,
    pub size: usize,
    /// The workers of this process.
    local: Range<usize>,
    /// What is to be sent in the next round, and what came in the last.
    pub outbox: Post,
    pub inbox: Post,
    /// The moves and positions sent to other processes, and the bytes.
    pub sent: [u64; 2],
    has_failed: bool,
}

impl Team {
    pub fn new(link: Box<dyn Link>, me: usize, size: usize, local: Range<usize>) -> Self {
        let (outbox, inbox) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        Team { link, me, size, local, outbox, inbox, sent: [0; 2], has_failed: false }
    }

    pub fn local_size(&self) -> usize {
        self.local.len()
    }

    pub fn spans_processes(&self) -> bool {
        self.local.len() < self.size
    }

    /// Sends the outbox, whose messages have `width` words each, and fills the inbox. It tells
    /// whether any worker is `busy`.
    pub fn round(&mut self, width: usize, busy: bool) -> Result<bool> {
        for (to, words) in self.outbox.iter_mut().enumerate() {
            if !self.local.contains(&to) {
                self.sent = [
                    self.sent[0] + (words.len() / width) as u64,
                    self.sent[1] + 8 * words.len() as u64 + 8,
                ];
            }
            words.push(if busy { BUSY } else { IDLE });
        }
        self.has_failed = true;
        let gone = || {
            Error::new(
                ErrorKind::System,
                "another worker has stopped; run the build again to resume it",
            )
        };
        let inbox = self.link.swap(std::mem::take(&mut self.outbox)).ok_or_else(gone)?;
        self.outbox = std::mem::replace(&mut self.inbox, inbox);
        self.outbox.iter_mut().for_each(Vec::clear);
        let mut busy = false;
        for (from, words) in self.inbox.iter_mut().enumerate() {
            match words.pop() {
                Some(IDLE) => {}
                Some(BUSY) => busy = true,
                status => {
                    let kind =
                        status.and_then(|it| KINDS.get((it - FAILED) as usize)).ok_or_else(gone)?;
                    let bytes: Vec<_> = words.iter().map(|&word| word as u8).collect();
                    let error = Error::new(*kind, String::from_utf8_lossy(&bytes));
                    return Err(if self.local.contains(&from) {
                        error
                    } else {
                        error.at(format_args!("process {} has stopped", from / self.local.len()))
                    });
                }
            }
        }
        self.has_failed = false;
        Ok(busy)
    }

    /// Sends the same words to all, and gives every worker's.
    pub fn gather(&mut self, words: &[u64]) -> Result<&Post> {
        self.outbox.iter_mut().for_each(|list| list.extend(words));
        self.round(words.len().max(1), false).map(|_| &self.inbox)
    }

    /// The least of the workers' `words`, in the order of a dictionary.
    pub fn least<const N: usize>(&mut self, words: Option<[u64; N]>) -> Result<Option<[u64; N]>> {
        Ok(self
            .gather(words.as_slice().as_flattened())?
            .iter()
            .filter_map(|list| list.first_chunk().copied())
            .min())
    }

    pub fn any(&mut self, flag: bool) -> Result<bool> {
        self.round(1, flag)
    }

    /// Takes this worker's part in the round that the others are in, to tell them why it stops.
    pub fn abort(&mut self, error: &Error) {
        if !std::mem::replace(&mut self.has_failed, true) {
            let kind = KINDS.iter().position(|&kind| kind == error.kind()).unwrap_or(0);
            let words: Vec<_> =
                error.to_string().bytes().map(u64::from).chain([FAILED + kind as u64]).collect();
            self.link.swap(vec![words; self.size]);
        }
    }
}
