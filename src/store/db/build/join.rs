//! Connects a process to the others, and makes sure that all are at the same build.
//!
//! Each listens at its own address and calls every other. Both ends of a connection first send a
//! line of text, so that either can say what is wrong with the other.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::team::{Cluster, MOST_THREADS, POLL, Stop, no_thread};
use crate::base::text::quote;
use crate::store::origin::digest;
use crate::{Error, ErrorKind, Result};

/// Every version's line begins with this, and then that version.
const MAGIC: &[u8; 8] = b"grundy: ";
/// The number after the slash rises with any change to the greeting, the frames or the rounds.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");
const LONGEST_LINE: usize = 512;

/// A process may take this many timeouts to start, since people start them by hand.
const TIMEOUTS_TO_START: u32 = 4;
/// How long a process that cannot go on stays for those that have yet to hear of it.
const LINGER: Duration = Duration::from_secs(2);
const BETWEEN_CALLS: Duration = Duration::from_millis(50);
const LONGEST_CALL: Duration = Duration::from_secs(5);

/// What a process brings to a build.
pub(super) struct Offer {
    pub id: String,
    pub threads: usize,
    /// Whether its folder holds the finished database.
    pub finished: bool,
    /// It has failed already, and joins only to say so.
    pub has_failed: bool,
}

pub(super) struct Peer {
    pub to: TcpStream,
    pub from: TcpStream,
}

pub(super) struct Joined {
    /// One for each process but this.
    pub peers: Vec<Option<Peer>>,
    /// The fewest that any process offers.
    pub threads: usize,
    /// Whether process 0 has the database already.
    pub finished: bool,
}

enum Event {
    /// What came of the call to the process with this number.
    Called(usize, io::Result<(TcpStream, String)>),
    Accepted(SocketAddr, io::Result<(TcpStream, String)>),
    Unreachable(usize, io::Error),
}

/// What is known of another process.
#[derive(Default)]
struct Contact {
    to: Option<TcpStream>,
    from: Option<TcpStream>,
    /// Why the last call to it failed.
    unreachable: Option<io::Error>,
}

struct Meeting<'m> {
    cluster: &'m Cluster,
    offer: Offer,
    /// A digest of the hosts' ports. Their names are left out: a machine may know itself by another.
    ports: String,
    contacts: Vec<Contact>,
}

pub(super) fn join(
    cluster: &Cluster,
    offer: Offer,
    stop: &Stop,
    note: &dyn Fn(&str),
) -> Result<Joined> {
    let own = &cluster.hosts[cluster.process];
    let listener = TcpListener::bind(own).and_then(|it| it.set_nonblocking(true).map(|()| it));
    let listener = listener.map_err(|error| {
        Error::new(ErrorKind::System, format!("cannot join the other processes as {own}: {error}"))
    })?;
    let ports: Vec<_> = cluster.hosts.iter().filter_map(|it| it.rsplit(':').next()).collect();
    let contacts = cluster.hosts.iter().map(|_| Contact::default()).collect();
    let mut meeting =
        Meeting { cluster, offer, ports: digest(ports.join(" ").as_bytes()), contacts };
    let line = Arc::new(meeting.line());
    let (report, events) = channel();
    let timeout = cluster.timeout;
    for process in meeting.missing() {
        let host = cluster.hosts[process].clone();
        let line = Arc::downgrade(&line);
        let report = report.clone();
        spawn(move || call(process, &host, &line, timeout, &report))?;
    }
    let longest = timeout.saturating_mul(TIMEOUTS_TO_START);
    let (started, mut failure) = (Instant::now(), None);
    let mut patience = if meeting.offer.has_failed { LINGER } else { longest };
    while let Some(&absent) = meeting.missing().first() {
        if let Err(error) = stop.check() {
            return Err(failure.unwrap_or(error));
        } else if started.elapsed() > patience {
            return Err(failure.unwrap_or_else(|| meeting.absence(absent, longest)));
        }
        for (stream, caller) in (0..64).map_while(|_| listener.accept().ok()) {
            let (line, report) = (line.clone(), report.clone());
            spawn(move || _ = report.send(Event::Accepted(caller, greet(stream, &line, timeout))))?;
        }
        let Ok(event) = events.recv_timeout(POLL) else { continue };
        if let Err(error) = meeting.hear(event, note) {
            patience = patience.min(started.elapsed() + LINGER);
            failure.get_or_insert(error);
        }
    }
    let peer = |it: Contact| it.to.zip(it.from).map(|(to, from)| Peer { to, from });
    let Offer { threads, finished, .. } = meeting.offer;
    let peers = meeting.contacts.into_iter().map(peer).collect();
    failure.map_or(Ok(Joined { peers, threads, finished }), Err)
}

impl Meeting<'_> {
    fn line(&self) -> String {
        let Offer { id, threads, finished, .. } = &self.offer;
        let process = self.cluster.process;
        format!("{VERSION} {} {id} {process} {threads} {finished}\n", self.ports)
    }

    fn missing(&self) -> Vec<usize> {
        let lacks = |it: &Contact| it.to.is_none() || it.from.is_none();
        let others = (0..self.contacts.len()).filter(|&it| it != self.cluster.process);
        others.filter(|&it| lacks(&self.contacts[it])).collect()
    }

    fn absence(&self, process: usize, waited: Duration) -> Error {
        let cause = match &self.contacts[process] {
            Contact { to: None, unreachable: Some(error), .. } => error.to_string(),
            Contact { to: None, .. } => "it does not answer".to_owned(),
            _ => "it answers, but has not called this one".to_owned(),
        };
        let name = describe(self.cluster, process);
        let fix = "start them all with the same hosts file, or allow more with --peer-timeout";
        let message = format!("{name} has not joined within {waited:?} ({cause}); {fix}");
        Error::new(ErrorKind::System, message)
    }

    fn hear(&mut self, event: Event, note: &dyn Fn(&str)) -> Result<()> {
        match event {
            Event::Unreachable(process, error) => self.contacts[process].unreachable = Some(error),
            Event::Called(process, Err(error)) => {
                let (name, timeout) = (describe(self.cluster, process), self.cluster.timeout);
                return Err(if is_timeout(&error) {
                    stopped(format_args!("{name} has been silent for {timeout:?}"))
                } else {
                    let causes = "it has stopped, or is another program or another version";
                    let message = format!("{name} does not answer as this grundy does: {causes}");
                    Error::new(ErrorKind::System, message)
                });
            }
            Event::Called(process, Ok((stream, line))) => {
                let name = describe(self.cluster, process);
                if self.agree(&line, &name)? != process {
                    return Err(other_hosts(&name));
                }
                self.contacts[process].to = Some(stream);
            }
            Event::Accepted(caller, Err(_)) => {
                note(&format!("ignored a connection from {caller}, which is not a grundy build"));
            }
            Event::Accepted(caller, Ok((stream, line))) => {
                let process = self.agree(&line, &format!("a process at {}", caller.ip()))?;
                let earlier = self.contacts[process].from.replace(stream);
                if earlier.is_some() || process == self.cluster.process {
                    return Err(Error::input(format!(
                        "two processes have joined as process {process}; start them all again, each with its own --process"
                    )));
                }
            }
        }
        Ok(())
    }

    /// Takes in the line of the process that is known as `name`, and gives its number.
    fn agree(&mut self, line: &str, name: &str) -> Result<usize> {
        let words: Vec<_> = line.split(' ').collect();
        let [VERSION, ports, id, process, threads, finished] = words[..] else {
            let theirs = quote(words[0]);
            return Err(Error::input(format!(
                "{name} runs another version of grundy, {theirs}, and this is `{VERSION}`; all must run the same"
            )));
        };
        let process = process.parse().ok().filter(|&it| it < self.contacts.len());
        let process = process.filter(|_| ports == self.ports).ok_or_else(|| other_hosts(name))?;
        if id != self.offer.id {
            return Err(Error::input(format!(
                "the processes were given different games or options: process {process} differs from this one"
            )));
        }
        let threads = threads.parse::<usize>().unwrap_or(1).clamp(1, MOST_THREADS);
        self.offer.threads = self.offer.threads.min(threads);
        if process == 0 {
            self.offer.finished = finished == "true";
        }
        Ok(process)
    }
}

/// Calls a process until it is there, or nobody holds the `line` any more.
fn call(process: usize, host: &str, line: &Weak<String>, timeout: Duration, to: &Sender<Event>) {
    while let Some(line) = line.upgrade().map(|line| String::clone(&line)) {
        match connect(host) {
            Ok(stream) => {
                let _ = to.send(Event::Called(process, greet(stream, &line, timeout)));
                return;
            }
            Err(error) => _ = to.send(Event::Unreachable(process, error)),
        }
        std::thread::sleep(BETWEEN_CALLS);
    }
}

fn connect(host: &str) -> io::Result<TcpStream> {
    let mut failure = io::ErrorKind::ConnectionRefused.into();
    for address in host.to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, LONGEST_CALL) {
            // A call to a free port of this machine can be given that very port, and reach itself.
            Ok(stream) if stream.local_addr()? == address => {}
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// Sends this process's line, and reads the other's without a byte of what follows it.
fn greet(mut stream: TcpStream, own: &str, timeout: Duration) -> io::Result<(TcpStream, String)> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(timeout))?;
    stream.write_all(&[MAGIC, own.as_bytes()].concat())?;
    let mut magic = [0; 8];
    let mut line = String::new();
    let mut byte = [0];
    stream.read_exact(&mut magic)?;
    while magic == *MAGIC && line.len() < LONGEST_LINE {
        stream.read_exact(&mut byte)?;
        match byte {
            [b'\n'] => return Ok((stream, line)),
            [byte] => line.push(byte.into()),
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}

/// Starts a thread that nobody waits for, since it may be stuck on the network.
pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    std::thread::Builder::new().spawn(work).map(drop).map_err(no_thread)
}

pub(super) fn describe(cluster: &Cluster, process: usize) -> String {
    format!("process {process} at {}", cluster.hosts[process])
}

pub(super) fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut)
}

pub(super) fn stopped(cause: impl Display) -> Error {
    let fix = "start them all again to resume the build";
    Error::new(ErrorKind::System, format!("another process has stopped ({cause}); {fix}"))
}

fn other_hosts(name: &str) -> Error {
    Error::input(format!("{name} has another hosts file; all must list the same, in one order"))
}
