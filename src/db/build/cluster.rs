//! Links the workers of several processes, through timely dataflow.
//!
//! Each process runs one timely worker. It carries the rounds of that process's threads.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use timely::dataflow::operators::{Exchange, Input, Inspect, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use super::team::{Link, Post};
use crate::base::system::stdout_to_stderr;
use crate::{Error, ErrorKind, Result};

/// A thread's end of its line to the timely worker, or that worker's end.
struct Line(Sender<Post>, Receiver<Post>);

impl Link for Line {
    fn swap(&mut self, post: Post) -> Option<Post> {
        self.0.send(post).ok()?;
        self.1.recv().ok()
    }
}

/// Connects to the other processes, and gives `work` a link for each thread: as many as the
/// process that offers fewest `threads`.
pub(super) fn join<T>(
    addresses: Vec<String>,
    process: usize,
    threads: usize,
    work: impl FnOnce(Vec<Box<dyn Link>>) -> Result<T>,
) -> Result<T> {
    let failed = |cause: String| {
        Error::new(
            ErrorKind::System,
            format!("cannot join the other processes as {}: {cause}", addresses[process]),
        )
    };
    let communication = timely::CommunicationConfig::Cluster {
        threads: 1,
        process,
        addresses: addresses.clone(),
        report: false,
        zerocopy: false,
    };
    let (offer, links) = channel();
    let offer = Mutex::new(offer);
    let carry = move |worker: &mut Worker| {
        carry(worker, threads, |links| _ = offer.lock().map(|offer| offer.send(links)))
    };
    // timely says on standard output whom it is waiting for.
    let guards = stdout_to_stderr(|| {
        timely::execute(timely::Config { communication, worker: Default::default() }, carry)
    })
    .map_err(failed)?;
    let result = work(links.recv().map_err(|error| failed(error.to_string()))?);
    guards.join();
    result
}

/// The round, the process that it is for, the workers that it is from and for, and the words.
type Parcel = (u64, u64, usize, usize, Vec<u64>);

fn carry(worker: &mut Worker, threads: usize, offer: impl FnOnce(Vec<Box<dyn Link>>)) {
    let (process, processes) = (worker.index(), worker.peers());
    let (mut input, probe, arrived) =
        (InputHandle::new(), ProbeHandle::new(), Rc::new(RefCell::new(Vec::<Parcel>::new())));
    let sink = arrived.clone();
    worker.dataflow::<u64, _, _>(|scope| {
        let parcels =
            scope.input_from(&mut input).container::<Vec<Parcel>>().exchange(|parcel| parcel.1);
        parcels.inspect(move |parcel| sink.borrow_mut().push(parcel.clone())).probe_with(&probe);
    });
    let mut round = |parcels: Vec<(usize, usize, usize, Vec<u64>)>| {
        let now = *input.time();
        parcels.into_iter().for_each(|(process, from, to, words)| {
            input.send((now, process as u64, from, to, words))
        });
        input.advance_to(now + 1);
        while probe.less_than(input.time()) {
            worker.step_or_park(Some(Duration::from_millis(100)));
        }
        arrived.borrow_mut().extract_if(.., |parcel| parcel.0 == now).collect::<Vec<_>>()
    };
    let offered = round((0..processes).map(|to| (to, threads, 0, Vec::new())).collect());
    let threads = offered.iter().map(|parcel| parcel.2).min().unwrap_or(1);
    let line = |_| {
        let (there, back) = (channel(), channel());
        (Box::new(Line(there.0, back.1)) as Box<dyn Link>, Line(back.0, there.1))
    };
    let (links, lines): (_, Vec<_>) = (0..threads).map(line).unzip();
    offer(links);
    while let Some(posts) = lines.iter().map(|line| line.1.recv().ok()).collect::<Option<Vec<_>>>()
    {
        let parcels = |(thread, post): (usize, Post)| {
            post.into_iter().enumerate().map(move |(to, words)| {
                (to / threads, process * threads + thread, to % threads, words)
            })
        };
        let mut posts_in = vec![vec![Vec::new(); processes * threads]; threads];
        for (_, _, from, to, words) in
            round(posts.into_iter().enumerate().flat_map(parcels).collect())
        {
            posts_in[to][from] = words;
        }
        lines.iter().zip(posts_in).for_each(|(line, post)| _ = line.0.send(post));
    }
}
