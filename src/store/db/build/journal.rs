//! One worker's finished steps, a file each. A file has the step's sections, labelled by their layers,
//! and then its notes. One that does not come to those is written again.

use std::collections::BTreeMap;

use super::chain::{Chain, Saved, Section, numbers};
use super::folder::Folder;
use super::team::Stop;
use crate::Result;

/// The first note of a step. Each has its layer for the second.
pub(super) const SEEDED: u64 = 0;
/// Its other notes say whether any move stays in the layer, whether any has a reward, and how many
/// positions the worker has in it.
pub(super) const LISTED: u64 = 1;
/// Its other notes, for worker 0, are the [`Written`](super::publish::Written) so far.
pub(super) const SOLVED: u64 = 2;
/// A step of a book. Its one section has the number and the value of each position that it has solved.
pub(super) const SEARCHED: u64 = 3;

/// The label of the notes, which is no layer's.
const NOTES: u64 = u64::MAX;

pub(super) struct Step {
    pub notes: [u64; 8],
    pub sections: Vec<Saved>,
}

pub(super) struct Journal<'f> {
    folder: &'f Folder,
    id: String,
    worker: usize,
    workers: usize,
    pub steps: Vec<Step>,
    /// For each layer, the steps and sections that have this worker's keys of it.
    pub runs: BTreeMap<u32, Vec<(usize, usize)>>,
}

/// The keys must be in order.
pub(super) fn section_of_keys(layer: u32, keys: &[impl Copy + Into<u128>]) -> Section {
    let mut section = Section::new(layer.into());
    let mut last = 0;
    for &key in keys {
        section.push([key.into() - last]);
        last = key.into();
    }
    section
}

impl<'f> Journal<'f> {
    pub fn new(folder: &'f Folder, id: String, worker: usize, workers: usize) -> Self {
        Journal { folder, id, worker, workers, steps: Vec::new(), runs: BTreeMap::new() }
    }

    fn chain(&self, step: usize) -> Chain {
        Chain::step(&self.folder.work, &self.id, step, self.worker, self.workers)
    }

    /// Reads the steps up to the first that is missing or damaged.
    pub fn recover(&mut self, stop: &Stop) -> Result<()> {
        loop {
            let mut chain = self.chain(self.steps.len());
            let mut sections: Vec<_> = chain.recover().collect();
            let Some(notes) = sections.pop_if(|it| it.label == NOTES) else { return Ok(()) };
            self.push(&chain.read(&notes)?, sections);
            stop.check()?;
        }
    }

    /// Forgets the steps from `count` on. Each would be written again with the same content.
    pub fn truncate(&mut self, count: usize) {
        self.steps.truncate(count);
        self.runs.retain(|_, runs| {
            runs.retain(|&(step, _)| step < count);
            !runs.is_empty()
        });
    }

    pub fn append(&mut self, notes: &[u64], mut sections: Vec<Section>) -> Result<()> {
        let mut last = Section::new(NOTES);
        notes.iter().for_each(|&note| last.push([note.into()]));
        let notes = last.bytes.clone();
        sections.push(last);
        let mut saved = self.chain(self.steps.len()).append(&sections)?;
        saved.pop();
        self.push(&notes, saved);
        self.folder.note_progress();
        Ok(())
    }

    fn push(&mut self, notes: &[u8], sections: Vec<Saved>) {
        let mut notes = numbers(notes);
        let notes = std::array::from_fn(|_| notes.next().unwrap_or(0) as u64);
        for (number, section) in sections.iter().enumerate().filter(|_| notes[0] != SOLVED) {
            self.runs.entry(section.label as u32).or_default().push((self.steps.len(), number));
        }
        self.steps.push(Step { notes, sections });
    }

    pub fn read(&self, step: usize, section: usize) -> Result<Vec<u8>> {
        self.chain(step).read(&self.steps[step].sections[section])
    }
}
