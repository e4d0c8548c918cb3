//! Carries the rounds between processes, over TCP.
//!
//! A process has a connection to each other one and another from it, with a thread for each. Those
//! threads never wait for the workers, so a process is silent only when it is frozen or cut off.
//!
//! A frame is four little-endian words, then more: its kind, the threads that it is from and for,
//! and how many words follow.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use super::join::{Joined, Peer, describe, is_timeout, spawn, stopped};
use super::team::{Cluster, Senders, Stop, Team};
use crate::{Error, ErrorKind, Limit, Result};

const WORDS: u64 = 0;
/// Shows that a process with nothing to send is alive.
const HEARTBEAT: u64 = 1;
const DONE: u64 = 2;
/// What is added to this is the error's place in [`KINDS`], and the words are its message's bytes.
const FAILED: u64 = 3;
const KINDS: [ErrorKind; 9] = [
    ErrorKind::Input,
    ErrorKind::Rules,
    ErrorKind::Overflow,
    ErrorKind::Unsupported,
    ErrorKind::CycleWithReward,
    ErrorKind::System,
    ErrorKind::Limit(Limit::Time),
    ErrorKind::Limit(Limit::Memory),
    ErrorKind::Limit(Limit::Cancelled),
];

/// It does not follow the timeout, since another process may have been given a shorter one.
const BETWEEN_HEARTBEATS: Duration = Duration::from_millis(200);
/// How long a process that has failed tries to say why.
const PARTING: Duration = Duration::from_millis(300);
const BUFFER: usize = 1 << 16;

#[derive(Clone, Default)]
struct Frame {
    kind: u64,
    from: usize,
    to: usize,
    words: Vec<u64>,
}

/// Gives `work` a team for each thread of this process, and tells the others how it ends.
pub(super) fn run<T>(
    cluster: &Cluster,
    joined: Joined,
    stop: &Stop,
    work: impl FnOnce(Vec<Team>) -> Result<T>,
) -> Result<T> {
    let (threads, first) = (joined.threads, cluster.process * joined.threads);
    let (mut teams, senders) =
        Team::unlinked(first..first + threads, cluster.hosts.len() * threads, stop);
    let (mut senders, mut queues) = (senders.into_iter(), Vec::new());
    // Nothing is sent on this. It closes when every frame has been written.
    let (writing, written) = channel::<()>();
    for (process, peer) in joined.peers.into_iter().enumerate() {
        let senders: Vec<_> = senders.by_ref().take(threads).collect();
        let Some(Peer { to: output, from: input }) = peer else {
            teams.iter_mut().zip(senders).for_each(|(team, senders)| team.link_local(senders));
            continue;
        };
        let ((queue, frames), writing) = (channel(), writing.clone());
        for (from, to) in (0..threads).flat_map(|from| (0..threads).map(move |to| (from, to))) {
            let queue = queue.clone();
            let send = move |words| _ = queue.send(Frame { kind: WORDS, from, to, words });
            teams[from].link(Box::new(send));
        }
        queues.push(queue);
        // If a write fails, the connection from that process tells why.
        spawn(move || drop((write_frames(output, &frames), writing)))?;
        let name = describe(cluster, process);
        let timeout = cluster.timeout;
        let stop = stop.clone();
        spawn(move || {
            let error = match read_frames(input, timeout, &senders) {
                Ok(None) => return,
                Ok(Some(error)) => error.at(format_args!("process {process} has stopped")),
                Err(error) if is_timeout(&error) => {
                    stopped(format_args!("{name} has been silent for {timeout:?}"))
                }
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    stopped(format_args!("{name} closed its connection"))
                }
                Err(error) => stopped(format_args!("{name}: {error}")),
            };
            stop.fail(error);
        })?;
    }
    let result = work(teams);
    let last = result.as_ref().map_or_else(failure, |_| Frame { kind: DONE, ..Frame::default() });
    queues.into_iter().for_each(|queue| _ = queue.send(last.clone()));
    drop(writing);
    let _ = written.recv_timeout(if result.is_ok() { cluster.timeout } else { PARTING });
    result
}

fn failure(error: &Error) -> Frame {
    let kind = KINDS.iter().position(|&kind| kind == error.kind()).unwrap_or(0);
    let words = error.to_string().bytes().map(u64::from).collect();
    Frame { kind: FAILED + kind as u64, words, ..Frame::default() }
}

fn write_frames(stream: TcpStream, frames: &Receiver<Frame>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut stream = BufWriter::with_capacity(BUFFER, stream);
    loop {
        let first = match frames.recv_timeout(BETWEEN_HEARTBEATS) {
            Ok(frame) => frame,
            Err(RecvTimeoutError::Timeout) => Frame { kind: HEARTBEAT, ..Frame::default() },
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        for Frame { kind, from, to, words } in [first].into_iter().chain(frames.try_iter()) {
            for word in [kind, from as u64, to as u64, words.len() as u64].iter().chain(&words) {
                stream.write_all(&word.to_le_bytes())?;
            }
        }
        stream.flush()?;
    }
}

/// Hands each list to its worker until the other process ends, and gives the error that ended it.
fn read_frames(
    stream: TcpStream,
    timeout: Duration,
    workers: &[Senders],
) -> io::Result<Option<Error>> {
    stream.set_read_timeout(Some(timeout))?;
    let mut stream = BufReader::new(stream);
    let mut buffer = vec![[0; 8]; BUFFER / 8];
    let garbled = || io::Error::other("what it sent makes no sense");
    loop {
        let mut head = [[0; 8]; 4];
        stream.read_exact(head.as_flattened_mut())?;
        let [kind, from, to, length] = head.map(u64::from_le_bytes);
        let mut words = Vec::new();
        words.try_reserve_exact(length as usize).map_err(io::Error::other)?;
        while words.len() < length as usize {
            let part = &mut buffer[..(length as usize - words.len()).min(BUFFER / 8)];
            stream.read_exact(part.as_flattened_mut())?;
            words.extend(part.iter().map(|&word| u64::from_le_bytes(word)));
        }
        match kind {
            WORDS => {
                let worker = workers.get(from as usize).and_then(|all| all.get(to as usize));
                let _ = worker.ok_or_else(garbled)?.send(words);
            }
            HEARTBEAT => {}
            DONE => return Ok(None),
            FAILED.. => {
                let kind = KINDS.get((kind - FAILED) as usize).ok_or_else(garbled)?;
                let bytes: Vec<_> = words.iter().map(|&word| word as u8).collect();
                return Ok(Some(Error::new(*kind, String::from_utf8_lossy(&bytes))));
            }
        }
    }
}
