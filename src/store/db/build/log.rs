//! What a game's rules have answered so far, in one file that only grows.
//!
//! The file is a row of chunks. Each is a header of little-endian words, and then records of one
//! kind and one layer, each after its length. A header's checksum covers the build and the header
//! before, so whatever happens to the file, what is kept of it is a start that this build wrote.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::super::block::checksum;
use super::super::cannot;
use super::folder::{Folder, LOG};
use super::journal::unusable;
use super::team::Stop;
use crate::Result;
use crate::base::error::OrRaise;
use crate::base::limits::Lease;
use crate::base::threshold;
use crate::base::varint::{put, take};

const VERSION: u64 = 1;
/// The version, kind, layer, count, length, the records' checksum, and the header's own.
const WORDS: usize = 7;
const HEADER: u64 = 8 * WORDS as u64;
/// The most bytes that wait to be saved.
const UNSAVED: usize = threshold(1 << 20, 100);

/// The nth record of moves in a layer belongs to its nth position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// These are saved first, so that no saved move leads to a position that is not.
    Position,
    Moves,
}

struct Chunk {
    offset: u64,
    length: usize,
    checksum: u32,
}

/// The records of one kind in one layer.
#[derive(Default)]
struct Series {
    /// It counts those that are not yet saved.
    count: usize,
    chunks: Vec<Chunk>,
}

pub(super) struct Log<'f> {
    folder: &'f Folder,
    path: PathBuf,
    file: File,
    id: String,
    /// The length of the file, and the checksum of its last header.
    end: u64,
    seal: u64,
    layers: BTreeMap<u32, [Series; 2]>,
    /// The records that are not yet saved, with their count, and the size of them all.
    unsaved: BTreeMap<(Kind, u32), (u64, Vec<u8>)>,
    unsaved_bytes: usize,
    lease: Lease,
}

/// Whether the log in `work` begins as one of the build `id` does.
pub(super) fn is_of(work: &Path, id: &str) -> bool {
    let mut header = [[0; 8]; WORDS];
    let read =
        File::open(work.join(LOG)).and_then(|mut it| it.read_exact(header.as_flattened_mut()));
    let [words @ .., seal] = header;
    read.is_ok() && u64::from_le_bytes(seal) == u64::from(checksum(id, 0, words.as_flattened()))
}

impl<'f> Log<'f> {
    /// Opens the log of the build `id`, and cuts it off where it stops being sound.
    pub fn open(folder: &'f Folder, id: String, lease: Lease, stop: &Stop) -> Result<Self> {
        let path = folder.work.join(LOG);
        let failed = |error| cannot("write", &path, error);
        let file = File::options().create(true).truncate(false).read(true).write(true).open(&path);
        let (file, (layers, unsaved)) = (file.map_err(failed)?, Default::default());
        let mut reader = BufReader::new(File::open(&path).map_err(failed)?);
        let mut log = Log {
            folder,
            path: path.clone(),
            file,
            id,
            end: 0,
            seal: 0,
            layers,
            unsaved,
            unsaved_bytes: 0,
            lease,
        };
        let mut records = Vec::new();
        while log.recover_chunk(&mut reader, &mut records).is_some() {
            stop.check()?;
        }
        log.file.set_len(log.end).map_err(failed)?;
        Ok(log)
    }

    fn recover_chunk(&mut self, file: &mut impl Read, records: &mut Vec<u8>) -> Option<()> {
        let mut header = [[0; 8]; WORDS];
        file.read_exact(header.as_flattened_mut()).ok()?;
        let [VERSION, kind @ (0 | 1), layer, count, length, sum, seal] =
            header.map(u64::from_le_bytes)
        else {
            return None;
        };
        let expected = checksum(&self.id, self.seal, header[..WORDS - 1].as_flattened());
        (seal == u64::from(expected)).then_some(())?;
        records.clear();
        file.take(length).read_to_end(records).ok()?;
        (records.len() as u64 == length && sum == u64::from(crc32fast::hash(records)))
            .then_some(())?;
        self.series(kind as usize, layer as u32).count += count as usize;
        self.note_chunk(kind as usize, layer as u32, [length, sum, seal]);
        Some(())
    }

    fn series(&mut self, kind: usize, layer: u32) -> &mut Series {
        let new = || {
            self.lease.take(128).or_raise();
            Default::default()
        };
        &mut self.layers.entry(layer).or_insert_with(new)[kind]
    }

    fn note_chunk(&mut self, kind: usize, layer: u32, [length, sum, seal]: [u64; 3]) {
        let offset = self.end + HEADER;
        let chunk = Chunk { offset, length: length as usize, checksum: sum as u32 };
        self.series(kind, layer).chunks.push(chunk);
        (self.end, self.seal) = (offset + length, seal);
    }

    /// The layers from `first` on that have a record.
    pub fn layers(&self, first: u32) -> impl Iterator<Item = u32> {
        self.layers.range(first..).map(|(&layer, _)| layer)
    }

    pub fn count(&self, kind: Kind, layer: u32) -> usize {
        self.layers.get(&layer).map_or(0, |series| series[kind as usize].count)
    }

    /// How many chunks have been saved.
    pub fn chunks(&self) -> usize {
        self.layers.values().flatten().map(|series| series.chunks.len()).sum()
    }

    pub fn add(&mut self, kind: Kind, layer: u32, record: &[u8]) -> Result<()> {
        self.series(kind as usize, layer).count += 1;
        let (count, bytes) = self.unsaved.entry((kind, layer)).or_default();
        put(bytes, record.len() as u128);
        bytes.extend(record);
        (*count, self.unsaved_bytes) = (*count + 1, self.unsaved_bytes + record.len());
        if self.unsaved_bytes < UNSAVED { Ok(()) } else { self.save() }
    }

    pub fn save(&mut self) -> Result<()> {
        let (start, mut bytes) = (self.end, Vec::new());
        for ((kind, layer), (count, records)) in std::mem::take(&mut self.unsaved) {
            let (length, sum) = (records.len() as u64, crc32fast::hash(&records).into());
            let header = [VERSION, kind as u64, layer.into(), count, length, sum];
            let header = header.map(u64::to_le_bytes);
            let seal = u64::from(checksum(&self.id, self.seal, header.as_flattened()));
            for part in [header.as_flattened(), &seal.to_le_bytes(), &records] {
                bytes.extend(part);
            }
            self.note_chunk(kind as usize, layer, [length, sum, seal]);
            self.folder.note_progress();
        }
        self.unsaved_bytes = 0;
        let written =
            self.file.seek(SeekFrom::Start(start)).and_then(|_| self.file.write_all(&bytes));
        written.map_err(|error| cannot("write", &self.path, error))
    }

    /// Visits the saved records of one kind in one layer, in order. `visit` fails on a wrong one.
    pub fn read(
        &self,
        kind: Kind,
        layer: u32,
        stop: &Stop,
        mut visit: impl FnMut(&[u8]) -> Option<()>,
    ) -> Result<()> {
        let series = self.layers.get(&layer).map(|series| &series[kind as usize]);
        let mut bytes = Vec::new();
        for chunk in series.into_iter().flat_map(|series| &series.chunks) {
            stop.check()?;
            bytes.resize(chunk.length, 0);
            let mut file = &self.file;
            let read =
                file.seek(SeekFrom::Start(chunk.offset)).and_then(|_| file.read_exact(&mut bytes));
            read.map_err(|error| cannot("read", &self.path, error))?;
            let mut visit_all = |mut rest: &[u8]| {
                (crc32fast::hash(rest) == chunk.checksum).then_some(())?;
                while let Some(length) = take(&mut rest) {
                    visit(rest.split_off(..length as usize)?)?;
                }
                Some(())
            };
            visit_all(&bytes).ok_or_else(|| unusable(&self.path))?;
        }
        Ok(())
    }
}
