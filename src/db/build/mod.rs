//! Builds a database, on one machine or several.
//!
//! Each worker owns the positions whose keys hash to it, and all take the same steps together.
//! Going forwards, a step lists one layer and what it leads to. Going backwards, a step solves one
//! layer and appends it to the database. Each step ends in a file of the journal, so a build that
//! is stopped resumes at the first step that any worker lacks.

mod backward;
#[cfg(feature = "cluster")]
mod cluster;
mod folder;
mod forward;
mod journal;
mod map;
mod publish;
mod residue;
mod team;
mod worker;

use std::path::Path;

use self::folder::Folder;
use self::team::{Link, Team};
use self::worker::Worker;
use super::manifest::{Identity, Origin, Scheme, Summary};
use super::space::{Keyed, Listed, Place, Space};
use crate::base::error::catch;
use crate::base::system::cores;
use crate::limits::Budget;
use crate::model::{Notated, State};
use crate::{Error, ErrorKind, Options, Result};

/// The most threads of one process.
const MOST_THREADS: usize = 64;

pub(crate) struct Job<'j> {
    pub origin: Origin,
    pub folder: &'j Path,
    pub options: &'j Options,
    /// The address of every process, and which of them this one is.
    pub cluster: Option<(Vec<String>, usize)>,
}

pub(crate) struct Built {
    pub summary: Summary,
    /// The steps that an earlier build had done.
    pub resumed: usize,
    /// The moves and positions that this process sent to others, and their bytes.
    pub sent: [u64; 2],
}

/// What the workers of one process share.
struct Site<'s> {
    space: &'s dyn Space,
    roots: &'s [Place],
    identity: &'s Identity,
    folder: &'s Folder,
}

impl Job<'_> {
    /// The first of `roots` is the start.
    pub fn run(self, game: &dyn Notated, roots: &[State]) -> Result<Built> {
        let (rules, mut budget) =
            (self.options.rules(game.model()), Budget::new(&self.options.limits));
        budget.restart();
        rules.allow_misere()?;
        catch(|| {
            let roots: Vec<_> = roots.iter().map(|root| rules.canonical(root)).collect();
            let scheme = Scheme::new(game, rules, &roots[0]);
            let places: Vec<_> = roots.iter().map(|root| scheme.place(game, root)).collect();
            match scheme.key_bits {
                Some(_) => self.solve(&Keyed { game, rules }, &places, scheme, budget),
                None => self.solve(
                    &Listed::new(game, rules, &roots, &mut budget),
                    &places,
                    scheme,
                    budget,
                ),
            }
        })?
    }

    fn solve(
        self,
        space: &dyn Space,
        roots: &[Place],
        scheme: Scheme,
        budget: Budget,
    ) -> Result<Built> {
        // A game without keys is small, and often deep, so threads would only wait for each other.
        let threads = if scheme.key_bits.is_none() {
            1
        } else {
            self.options.threads.unwrap_or_else(cores).min(MOST_THREADS)
        };
        let (processes, process) =
            self.cluster.as_ref().map_or((1, 0), |(hosts, process)| (hosts.len(), *process));
        let identity = Identity { origin: self.origin, scheme };
        let folder = Folder::claim(self.folder, &identity, [processes, process]);
        // An earlier build's shares are of use only to as many workers.
        let threads = folder.as_ref().ok().and_then(Folder::threads).unwrap_or(threads);
        let work = |links: Vec<Box<dyn Link>>| {
            let threads = links.len();
            let folder =
                folder.and_then(|folder| folder.prepare(&identity, threads).map(|()| folder));
            let site =
                folder.as_ref().map(|folder| Site { space, roots, identity: &identity, folder });
            let outcome = together(
                links,
                [processes * threads, process * threads],
                site.as_ref().map_err(|error| *error),
                budget,
            )?;
            folder?.release().map(|()| outcome)
        };
        match self.cluster {
            None => work(team::threads(threads)),
            #[cfg(feature = "cluster")]
            Some((hosts, process)) => cluster::join(hosts, process, threads, work),
            #[cfg(not(feature = "cluster"))]
            Some(_) => {
                Err(Error::unsupported("this program was built without grundy's `cluster` feature"))
            }
        }
    }
}

/// Runs a worker on each link. They are the workers from `first` on, of `size` in all.
fn together(
    links: Vec<Box<dyn Link>>,
    [size, first]: [usize; 2],
    site: Result<&Site, &Error>,
    budget: Budget,
) -> Result<Built> {
    let local = first..first + links.len();
    let budgets: Vec<_> = (1..links.len()).map(|_| budget.follower()).collect();
    let work = |link, me, budget| {
        let mut team = Team::new(link, me, size, local.clone());
        let result =
            site.map_err(Error::clone).and_then(|site| match site.identity.scheme.key_bits {
                Some(..64) => catch(|| Worker::<u64>::new(site, &mut team, budget).run())?,
                _ => catch(|| Worker::<u128>::new(site, &mut team, budget).run())?,
            });
        result.inspect_err(|error| team.abort(error))
    };
    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for ((link, me), budget) in
            links.into_iter().zip(local.clone()).zip([budget].into_iter().chain(budgets))
        {
            let spawned = std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, move || work(link, me, budget));
            workers.push(spawned.map_err(|error| {
                Error::new(ErrorKind::System, format!("cannot start a thread: {error}"))
            })?);
        }
        let results = workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        let add =
            |a: Built, b: Built| Built { sent: [0, 1].map(|it| a.sent[it] + b.sent[it]), ..a };
        Ok(results
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .reduce(add)
            .expect("there is a worker"))
    })
}
