//! Builds a database, on one machine or several.
//!
//! Each worker owns the positions whose keys hash to it, and all take the same steps together.
//! Going forwards, a step lists one layer and what it leads to. Going backwards, a step solves one
//! layer and appends it to the database. Each step ends in a file of the journal, so a build that
//! is stopped resumes at the first step that any worker lacks. A game whose states are known by
//! their texts is first explored into a log, which those steps read in place of its rules.

mod backward;
mod book;
#[cfg(feature = "cluster")]
mod cluster;
mod explore;
mod folder;
mod forward;
#[cfg(feature = "cluster")]
mod join;
mod journal;
mod log;
mod logged;
mod map;
mod publish;
mod residue;
mod team;
mod worker;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use self::book::Book;
use self::folder::Folder;
use self::log::Log;
use self::team::{Stop, Team};
use self::worker::Worker;
use super::manifest::{Identity, Scheme, Summary};
use super::space::{Keyed, Listed, Place, Space};
use crate::base::error::catch;
use crate::base::limits::{Budget, Lease};
use crate::base::system::cores;
use crate::engine::model::{Notated, Rules, State};
use crate::store::origin::{Origin, this_program};
use crate::{Error, ErrorKind, Limit, Options, Result};

/// The most threads of one process.
const MOST_THREADS: usize = 64;

pub(crate) struct Job<'j> {
    pub origin: Origin,
    /// Whether the game's rules are the same in every program.
    pub is_trusted: bool,
    /// For a book, how many plies it covers.
    pub depth: Option<u32>,
    pub folder: &'j Path,
    pub options: &'j Options,
    pub cluster: Option<Cluster>,
    /// Hears what the user should know, and is no error.
    pub note: &'j dyn Fn(&str),
}

#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
pub(crate) struct Cluster {
    /// The address of every process, and which of them this one is.
    pub hosts: Vec<String>,
    pub process: usize,
    /// How long another may be silent.
    pub timeout: Duration,
}

pub(crate) struct Built {
    pub summary: Summary,
    /// The steps that an earlier build had done.
    pub resumed: usize,
    /// The moves and positions that this process sent to others, and their bytes.
    pub sent: [u64; 2],
}

/// Where the steps get a layer's moves.
enum Source<'s> {
    Rules(Arc<dyn Space + 's>),
    Log(Log<'s>),
    Book(Arc<Book<'s>>),
    /// The database is finished, so there are no steps.
    Nothing,
}

/// What the workers of one process share.
struct Site<'s> {
    source: Source<'s>,
    roots: Vec<Place>,
    identity: Identity,
    folder: &'s Folder,
}

/// The game of a build, before any work in its folder.
struct Task<'t> {
    game: &'t dyn Notated,
    rules: Rules<'t>,
    roots: Vec<State>,
    identity: Identity,
    /// There is none if the game is to be explored.
    source: Option<Source<'t>>,
    budget: Budget,
    stop: Stop,
}

impl Job<'_> {
    /// The first of `roots` is the start.
    pub fn run(self, game: &dyn Notated, roots: &[State]) -> Result<Built> {
        let task = catch(|| Task::new(game, roots, &self)).flatten();
        let task = task.inspect_err(|error| self.note_nothing_saved(error.kind()))?;
        let place = self.cluster.as_ref().map_or([1, 0], |it| [it.hosts.len(), it.process]);
        let folder = Folder::claim(self.folder, &task.identity, place, &task.stop);
        let is_explored = task.source.is_none();
        let result = self.gather(task, folder.as_ref());
        let folder = folder?;
        if folder.has_work()
            && result.as_ref().is_err_and(|it| matches!(it.kind(), ErrorKind::Limit(_)))
        {
            (self.note)("the same command resumes the build");
        }
        match result.as_ref().map_err(Error::kind) {
            Ok(_) => folder.release()?,
            // The processes never agreed, and it may be this one that was given the wrong game.
            Err(_) if self.cluster.is_some() && !folder.is_begun() => folder.abandon(),
            Err(kind @ ErrorKind::Limit(_)) if !folder.has_progress() => {
                self.note_nothing_saved(kind)
            }
            Err(ErrorKind::Limit(_) | ErrorKind::System | ErrorKind::Input) => {}
            // The script must be mended, which makes it another game that this folder would refuse.
            Err(_) if is_explored => folder.abandon(),
            Err(_) => {}
        }
        result
    }

    fn note_nothing_saved(&self, cause: ErrorKind) {
        if cause == ErrorKind::Limit(Limit::Time) {
            (self.note)("this run was too short to save any work; the next needs more time");
        }
    }

    /// Brings the workers together, and has them do the task.
    fn gather(&self, task: Task, folder: Result<&Folder, &Error>) -> Result<Built> {
        let threads = match task.identity.scheme.key_bits {
            // The threads of a book's one worker share each search.
            _ if self.depth.is_some() => 1,
            Some(_) => self.options.threads.unwrap_or_else(cores).min(MOST_THREADS),
            // Such a game is often deep and narrow, so threads would only wait for each other.
            None => 1,
        };
        // An earlier build's shares are of use only to as many workers.
        let threads = folder.ok().and_then(Folder::threads).unwrap_or(threads);
        let finished = folder.is_ok_and(|folder| folder.finished.is_some());
        let (folder, stop) = (folder.map_err(Error::clone), task.stop.clone());
        match &self.cluster {
            None => task.run(folder?, Team::of_threads(threads, &stop), finished),
            #[cfg(feature = "cluster")]
            Some(cluster) => {
                let (id, has_failed) = (task.identity.id(), folder.is_err());
                let offer = join::Offer { id, threads, finished, has_failed };
                let joined = join::join(cluster, offer, &stop, self.note)?;
                let finished = joined.finished;
                cluster::run(cluster, joined, &stop, |teams| task.run(folder?, teams, finished))
            }
            #[cfg(not(feature = "cluster"))]
            Some(_) => {
                Err(Error::unsupported("this program was built without grundy's `cluster` feature"))
            }
        }
    }
}

impl<'t> Task<'t> {
    fn new(game: &'t dyn Notated, roots: &[State], job: &Job) -> Result<Self> {
        let Job { options, depth, .. } = *job;
        let (rules, mut budget) = (options.rules(game.model()), Budget::new(&options.limits));
        budget.restart();
        rules.allow_misere()?;
        let program = (depth.is_some() && !job.is_trusted).then(this_program).transpose()?;
        let roots: Vec<_> = roots.iter().map(|root| rules.canonical(root)).collect();
        let scheme = Scheme::new(game, rules, &roots[0]);
        let source = match (depth, scheme.key_bits) {
            (Some(depth), _) => Some(Source::Book(Arc::new(Book::new(
                game,
                &scheme,
                &roots,
                depth,
                options,
                &mut budget,
            )))),
            (_, Some(_)) => Some(Source::Rules(Arc::new(Keyed { game, rules }))),
            _ if explore::is_recognized(game, &roots[0]) => None,
            _ => Some(Source::Rules(Arc::new(Listed::new(game, rules, &roots, &mut budget)))),
        };
        let identity = Identity { origin: job.origin.clone(), scheme, depth, program };
        Ok(Task { game, rules, roots, identity, source, budget, stop: Stop::new(&options.limits) })
    }

    /// Does this process's share, with a worker for each of `teams`.
    fn run(self, folder: &'t Folder, teams: Vec<Team>, finished: bool) -> Result<Built> {
        let Task { game, rules, roots, mut identity, source, mut budget, stop } = self;
        let mut logged = 0;
        let site = catch(|| {
            if !finished {
                folder.prepare(&identity, teams.len())?;
            }
            let source = match source {
                _ if finished => Source::Nothing,
                Some(source) => source,
                None => {
                    let lease = Lease::new(&budget.ledger);
                    let mut log = Log::open(folder, identity.id(), lease, &stop)?;
                    logged = log.chunks();
                    explore::explore(game, rules, &roots, &mut log, &stop, &mut budget)?;
                    identity.scheme.layers = logged::has_layers(&log);
                    Source::Log(log)
                }
            };
            let roots = roots.iter().map(|root| identity.scheme.place(game, root)).collect();
            Ok::<_, Error>(Site { source, roots, identity, folder })
        })??;
        let built = together(teams, &site, budget)?;
        Ok(Built { resumed: logged + built.resumed, ..built })
    }
}

/// Runs a worker for each team.
fn together(teams: Vec<Team>, site: &Site, budget: Budget) -> Result<Built> {
    let budgets: Vec<_> = (1..teams.len()).map(|_| budget.follower()).collect();
    let work = |mut team: Team, budget| {
        let result = catch(|| match site.identity.scheme.key_bits {
            Some(..64) => Worker::<u64>::new(site, &mut team, budget).run(),
            _ => Worker::<u128>::new(site, &mut team, budget).run(),
        });
        result.flatten().map_err(|error| team.stop.fail(error))
    };
    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for (team, budget) in teams.into_iter().zip([budget].into_iter().chain(budgets)) {
            let spawned = std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, move || work(team, budget));
            workers.push(spawned.map_err(no_thread)?);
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

fn no_thread(error: std::io::Error) -> Error {
    Error::new(ErrorKind::System, format!("cannot start a thread: {error}"))
}
