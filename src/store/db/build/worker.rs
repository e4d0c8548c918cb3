//! One worker's way through the steps of a build.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use super::super::manifest::{Manifest, Summary};
use super::super::space::Space;
use super::journal::{Journal, Section};
use super::logged::Logged;
use super::map::{Key, owner};
use super::team::Team;
use super::{Built, Site, Source};
use crate::Result;
use crate::base::error::OrRaise;
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Lease};
use crate::engine::model::KeyMoves;

/// The first note of a step. Each has its layer for the second.
pub(super) const SEEDED: u64 = 0;
/// Its other notes say whether any move stays in the layer, whether any has a reward, and how many
/// positions the worker has in it.
pub(super) const LISTED: u64 = 1;
/// Its other notes, for worker 0, are the [`Written`](super::publish::Written) so far.
pub(super) const SOLVED: u64 = 2;
/// A step of a book. Its one section has the number and the value of each position that it has solved.
pub(super) const SEARCHED: u64 = 3;

pub(super) struct Worker<'w, K> {
    pub site: &'w Site<'w>,
    pub team: &'w mut Team,
    pub budget: Budget,
    pub journal: Journal<'w>,
    /// The moves of the layer that is being worked on, and its number.
    space: Option<(u32, Arc<dyn Space + 'w>)>,
    pub expansion: KeyMoves,
    /// Whether the game has any, once all layers are listed.
    pub rewards: bool,
    /// For each layer, the steps and sections that have this worker's keys of it.
    runs: BTreeMap<u32, Vec<(usize, usize)>>,
    /// How many steps `runs` covers.
    noted: usize,
    key: PhantomData<K>,
}

impl<'w, K: Key> Worker<'w, K> {
    pub fn new(site: &'w Site<'w>, team: &'w mut Team, budget: Budget) -> Self {
        let journal = Journal::new(site.folder, &site.identity.id(), team.me, team.size);
        Worker {
            site,
            team,
            budget,
            journal,
            space: None,
            expansion: KeyMoves::default(),
            rewards: false,
            runs: BTreeMap::new(),
            noted: 0,
            key: PhantomData,
        }
    }

    pub fn run(mut self) -> Result<Built> {
        if matches!(self.site.source, Source::Nothing) {
            let finished = self.site.folder.finished.as_ref().filter(|_| self.team.me == 0);
            return self.conclude(finished.cloned(), 0);
        }
        self.journal.recover(&self.team.stop)?;
        let sound = self.written_steps()?;
        let resumed = self.team.least(Some([sound as u64]))?.map_or(0, |[count]| count as usize);
        self.journal.truncate(resumed);
        match &self.site.source {
            Source::Book(book) => self.write_book(book)?,
            _ => self.solve_all()?,
        }
        let written = self.written();
        let manifest = Manifest {
            identity: self.site.identity.clone(),
            id: self.site.identity.id(),
            rewards: self.rewards,
            tally: written.tally,
            blocks: written.blocks,
            block_bytes: written.bytes,
        };
        let manifest = (self.team.me == 0)
            .then(|| self.site.folder.publish(&manifest).map(|()| manifest))
            .transpose()?;
        self.conclude(manifest, resumed)
    }

    fn solve_all(&mut self) -> Result<()> {
        if self.journal.steps.is_empty() {
            self.seed()?;
        }
        while let Some(layer) = self.next_layer()? {
            self.list(layer)?;
        }
        let listed: Vec<_> = (0..self.journal.steps.len())
            .filter(|&step| self.journal.steps[step].notes[0] == LISTED)
            .collect();
        self.rewards = listed.iter().any(|&step| self.journal.steps[step].notes[3] == 1);
        let solved = self.journal.steps.len() - listed.len() - 1;
        for &step in listed.iter().rev().skip(solved) {
            self.solve(step)?;
        }
        Ok(())
    }

    /// Worker 0, which has the manifest, tells the others its counts.
    fn conclude(self, manifest: Option<Manifest>, resumed: usize) -> Result<Built> {
        let words = manifest.map(|manifest| {
            let Summary { positions, wins, losses, draws, longest_win, bytes, .. } =
                manifest.summary();
            [positions, wins, losses, draws, longest_win.map_or(0, |plies| plies + 1), bytes]
        });
        let [positions, wins, losses, draws, longest, bytes] =
            self.team.least(words)?.unwrap_or_default();
        let longest_win = longest.checked_sub(1);
        let summary = Summary {
            positions,
            wins,
            losses,
            draws,
            longest_win,
            bytes,
            depth: self.site.identity.depth,
        };
        Ok(Built { summary, resumed, sent: self.team.sent })
    }

    /// Gets ready to expand the positions of `layer`.
    pub fn enter(&mut self, layer: u32) -> Result<()> {
        self.space.take_if(|space| space.0 != layer);
        let space: Arc<dyn Space> = match &self.site.source {
            _ if self.space.is_some() => return Ok(()),
            Source::Rules(space) => space.clone(),
            Source::Book(book) => book.clone(),
            Source::Log(log) => {
                let only = self.site.identity.scheme.layers.then_some(layer);
                Arc::new(Logged::load(log, only, &self.team.stop, &self.budget)?)
            }
            Source::Nothing => unreachable!("a finished build takes no step"),
        };
        self.space = Some((layer, space));
        Ok(())
    }

    pub fn space(&self) -> Arc<dyn Space + 'w> {
        self.space.as_ref().expect("a step enters its layer first").1.clone()
    }

    fn seed(&mut self) -> Result<()> {
        let mut roots: Vec<_> = self
            .site
            .roots
            .iter()
            .filter(|root| owner(root.1, self.team.size) == self.team.me)
            .collect();
        roots.sort_unstable();
        roots.dedup();
        let section = |roots: &[&(u32, u128)]| {
            Section::of_keys(roots[0].0, &roots.iter().map(|root| root.1).collect::<Vec<_>>())
        };
        self.journal
            .append(&[SEEDED], &roots.chunk_by(|a, b| a.0 == b.0).map(section).collect::<Vec<_>>())
    }

    /// The lowest layer that has been reached and not yet listed.
    fn next_layer(&mut self) -> Result<Option<u32>> {
        self.note_runs();
        let last = self
            .journal
            .steps
            .iter()
            .rfind(|step| step.notes[0] == LISTED)
            .map(|step| step.notes[1] as u32);
        let own = self
            .runs
            .range(last.unwrap_or(0)..)
            .map(|run| *run.0)
            .find(|&layer| Some(layer) > last);
        Ok(self.team.least(own.map(|layer| [layer.into()]))?.map(|[layer]| layer as u32))
    }

    fn note_runs(&mut self) {
        for (number, step) in self
            .journal
            .steps
            .iter()
            .enumerate()
            .skip(self.noted)
            .filter(|(_, step)| step.notes[0] != SOLVED)
        {
            for (section, [layer, ..]) in step.sections.iter().enumerate() {
                self.runs.entry(*layer as u32).or_default().push((number, section));
            }
        }
        self.noted = self.journal.steps.len();
    }

    /// This worker's keys of a layer, in order, and what pays for their memory.
    pub fn keys(&mut self, layer: u32) -> Result<(Vec<K>, Lease)> {
        let runs = self.runs.get(&layer).map_or(&[][..], Vec::as_slice);
        let count: usize = runs
            .iter()
            .map(|&(step, section)| self.journal.steps[step].sections[section][1] as usize)
            .sum();
        let mut lease = Lease::new(&self.budget.ledger);
        // Positions are numbered in 31 bits.
        i32::try_from(count)
            .map_err(|_| Halt::MEMORY)
            .and_then(|_| lease.take(count * size_of::<K>()))
            .or_raise();
        let mut keys = Vec::with_capacity(count);
        for &(step, section) in runs {
            let mut key = 0;
            keys.extend(
                self.journal
                    .read(step, section)?
                    .numbers()
                    .map(|gap| K::narrow((key += gap, key).1)),
            );
        }
        if runs.len() > 1 {
            keys.sort_unstable();
            keys.dedup();
        }
        Ok((keys, lease))
    }

    /// Expands the next few of `keys`, and tells how many that was.
    pub fn expand(&mut self, keys: &[K]) -> usize {
        // A round's moves should stay in the cache, unless it must cross a network.
        let most_moves = if self.team.spans_processes() { 1 << 17 } else { 1 << 13 };
        self.expansion.moves.clear();
        self.expansion.endings.clear();
        let (space, mut done) = (&self.space.as_ref().expect("a layer is entered").1, 0);
        for some in keys[..keys.len().min(1 << 15)].chunks(64) {
            let wide: [u128; 64] =
                std::array::from_fn(|place| some.get(place).map_or(0, |&key| key.into()));
            space.expand(done as u16, &wide[..some.len()], &mut self.expansion, &mut self.budget);
            done += some.len();
            if self.expansion.moves.len() >= most_moves {
                break;
            }
        }
        done
    }
}
