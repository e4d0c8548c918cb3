//! One worker's finished steps, a file each.
//!
//! A file is its sections, then a header of 64-bit words, then the header's length and checksum.
//! The header has the version, the step's notes, and for each section its layer, count, length and
//! checksum. The header's checksum also covers the build, the number of workers, the worker and the
//! step's number, so a file is sound only in its own place. One that is not is written again.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::super::block::checksum;
use super::super::{cannot, damaged};
use super::MOST_THREADS;
use super::folder::{self, Folder};
use super::map::Key;
use super::team::Stop;
use crate::base::varint::{put, take};
use crate::{Error, Result};

const VERSION: u64 = 2;
const NOTES: usize = 8;

/// Positions of one layer: their keys, or their worths.
pub(super) struct Section {
    pub layer: u32,
    pub count: usize,
    pub bytes: Vec<u8>,
}

impl Section {
    /// The keys must be in order.
    pub fn of_keys<K: Key>(layer: u32, keys: &[K]) -> Self {
        let (mut bytes, mut last) = (Vec::new(), 0);
        keys.iter().for_each(|&key| {
            put(&mut bytes, key.into() - std::mem::replace(&mut last, key.into()))
        });
        Section { layer, count: keys.len(), bytes }
    }

    pub fn numbers(&self) -> impl Iterator<Item = u128> {
        let mut bytes = &self.bytes[..];
        std::iter::from_fn(move || take(&mut bytes))
    }
}

pub(super) struct Step {
    pub notes: [u64; NOTES],
    /// Each section's layer, count, length and checksum.
    pub sections: Vec<[u64; 4]>,
}

pub(super) struct Journal<'f> {
    folder: &'f Folder,
    /// Whose steps these are, for their checksums.
    owner: String,
    worker: usize,
    pub steps: Vec<Step>,
}

pub(super) fn unusable(path: &Path) -> Error {
    damaged(path, "remove its folder to start the build afresh")
}

fn owner(id: &str, worker: usize, workers: usize) -> String {
    format!("{id}, worker {worker} of {workers}")
}

fn path(work: &Path, step: usize, worker: usize) -> PathBuf {
    work.join(format!("step-{step}-{worker}"))
}

/// How many threads wrote the steps in `work`, if they are of the build `id` by as many processes.
pub(super) fn threads(work: &Path, id: &str, [processes, process]: [usize; 2]) -> Option<usize> {
    (1..=MOST_THREADS).find(|threads| {
        let worker = process * threads;
        check(&path(work, 0, worker), &owner(id, worker, processes * threads), 0).is_some()
    })
}

impl<'f> Journal<'f> {
    pub fn new(folder: &'f Folder, id: &str, worker: usize, workers: usize) -> Self {
        Journal { folder, owner: owner(id, worker, workers), worker, steps: Vec::new() }
    }

    fn path(&self, step: usize) -> PathBuf {
        path(&self.folder.work, step, self.worker)
    }

    /// Reads the steps up to the first that is missing or damaged, as one may be after a power cut.
    pub fn recover(&mut self, stop: &Stop) -> Result<()> {
        while let Some(step) = check(&self.path(self.steps.len()), &self.owner, self.steps.len()) {
            self.steps.push(step);
            stop.check()?;
        }
        Ok(())
    }

    /// Forgets the steps from `count` on. Each would be written again with the same content.
    pub fn truncate(&mut self, count: usize) {
        self.steps.truncate(count);
    }

    pub fn append(&mut self, notes: &[u64], sections: &[Section]) -> Result<()> {
        let describe = |it: &Section| {
            [
                it.layer.into(),
                it.count as u64,
                it.bytes.len() as u64,
                crc32fast::hash(&it.bytes).into(),
            ]
        };
        let step = Step {
            notes: std::array::from_fn(|at| notes.get(at).copied().unwrap_or(0)),
            sections: sections.iter().map(describe).collect(),
        };
        let mut header: Vec<_> = [VERSION]
            .iter()
            .chain(&step.notes)
            .chain(step.sections.as_flattened())
            .flat_map(|word| word.to_le_bytes())
            .collect();
        let sum = checksum(&self.owner, self.steps.len() as u64, &header);
        header.extend([header.len() as u32, sum].into_iter().flat_map(u32::to_le_bytes));
        let parts = sections.iter().map(|it| &it.bytes[..]).chain([&header[..]]);
        folder::write(&self.path(self.steps.len()), parts)?;
        self.steps.push(step);
        self.folder.note_progress();
        Ok(())
    }

    pub fn read(&self, step: usize, section: usize) -> Result<Section> {
        let (path, sections) = (self.path(step), &self.steps[step].sections);
        let ([layer, count, length, checksum], offset) =
            (sections[section], sections[..section].iter().map(|it| it[2]).sum());
        let mut bytes = vec![0; length as usize];
        let read = File::open(&path).and_then(|mut file| {
            file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes))
        });
        read.map_err(|error| cannot("read", &path, error))?;
        let is_whole = u64::from(crc32fast::hash(&bytes)) == checksum;
        is_whole
            .then_some(Section { layer: layer as u32, count: count as usize, bytes })
            .ok_or_else(|| unusable(&path))
    }
}

/// The header of a step's file, if all of the file is sound.
fn check(path: &Path, owner: &str, number: usize) -> Option<Step> {
    let bytes = std::fs::read(path).ok()?;
    let (bytes, sum) = bytes.split_last_chunk()?;
    let (bytes, length) = bytes.split_last_chunk()?;
    let start = bytes.len().checked_sub(u32::from_le_bytes(*length) as usize)?;
    let (mut body, header) = bytes.split_at(start);
    (checksum(owner, number as u64, header) == u32::from_le_bytes(*sum)).then_some(())?;
    let words: Vec<_> = header.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).collect();
    let (notes, sections) = words.strip_prefix(&[VERSION])?.split_first_chunk()?;
    let sections = sections.as_chunks::<4>().0.to_vec();
    let is_sound = |it: &[u64; 4]| {
        body.split_off(..it[2] as usize)
            .is_some_and(|part| u64::from(crc32fast::hash(part)) == it[3])
    };
    sections.iter().all(is_sound).then_some(Step { notes: *notes, sections })
}
