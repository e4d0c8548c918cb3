//! Appends a solved layer to the database.
//!
//! The keys that begin blocks cut it into runs. Each run is gathered and packed by one worker, and
//! worker 0 writes them in order, so the files are the same however many workers there are.

use std::fs::File;
use std::io::Read;

use super::super::block::{self, ENTRY, Entry, LONGEST, Worth};
use super::super::manifest::{BLOCKS, INDEX, Tally};
use super::super::space::Place;
use super::chain::{Section, Tail, cannot};
use super::journal::SOLVED;
use super::map::Key;
use super::worker::Worker;
use crate::Result;
use crate::base::error::OrRaise;

/// The runs that each worker packs in one round.
const RUNS: usize = 8;
pub(super) const LEVEL: i32 = 2;

/// What the files hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Written {
    pub blocks: u64,
    pub bytes: u64,
    pub tally: Tally,
}

impl Written {
    /// Adds a block to the index and the blocks.
    pub fn append(
        &mut self,
        [index, blocks]: &mut [Tail; 2],
        id: &str,
        (layer, first): Place,
        bytes: &[u8],
        tally: Tally,
    ) -> Result<()> {
        let checksum = block::checksum(id, self.blocks, bytes);
        let entry =
            Entry { layer, first, offset: self.bytes, length: bytes.len() as u32, checksum };
        blocks.write(bytes)?;
        index.write(&entry.write(id, self.blocks))?;
        self.blocks += 1;
        self.bytes += bytes.len() as u64;
        self.tally = self.tally.and(tally);
        Ok(())
    }

    /// What the notes of a step say, if it has solved a layer.
    fn read(notes: [u64; 8]) -> Option<Self> {
        let [SOLVED, _, blocks, bytes, tally @ ..] = notes else { return None };
        Some(Written { blocks, bytes, tally: Tally(tally) })
    }
}

impl<K: Key> Worker<'_, K> {
    pub fn written(&self) -> Written {
        self.journal.steps.last().and_then(|step| Written::read(step.notes)).unwrap_or_default()
    }

    /// How many steps of the journal the files bear out, with every checksum right.
    pub fn written_steps(&self) -> Result<usize> {
        let sound = if self.team.me == 0 { self.sound_blocks().unwrap_or(0) } else { u64::MAX };
        self.team.stop.check()?;
        let written = self.journal.steps.iter().map(|step| Written::read(step.notes));
        Ok(written.take_while(|it| it.is_none_or(|it| it.blocks <= sound)).count())
    }

    fn sound_blocks(&self) -> Option<u64> {
        let id = self.site.identity.id();
        let mut index = File::open(self.site.folder.work.join(INDEX)).ok()?;
        let mut blocks = File::open(self.site.folder.work.join(BLOCKS)).ok()?;
        let read = |file: &mut File, length| {
            let mut bytes = vec![0; length];
            file.read_exact(&mut bytes).ok().map(|()| bytes)
        };
        let check = |place: u64| {
            self.team.stop.check().ok()?;
            let entry = Entry::read(&read(&mut index, ENTRY)?, &id, place)?;
            let block = read(&mut blocks, entry.length as usize)?;
            (block::checksum(&id, place, &block) == entry.checksum).then_some(())
        };
        Some((0..).map_while(check).count() as u64)
    }

    /// Writes a layer, and ends its step with these `sections`. `worth` takes a place among the `keys`.
    pub fn publish(
        &mut self,
        layer: u32,
        keys: &[K],
        worth: impl Fn(usize) -> Worth,
        sections: Vec<Section>,
    ) -> Result<()> {
        let mut own = Vec::new();
        for &key in keys.iter().filter(|&&key| block::begins_block(key.into())) {
            K::write(key.into(), [], &mut own);
        }
        let cuts = self.team.gather(&own)?.concat();
        let mut cuts: Vec<_> = cuts.chunks_exact(K::WORDS).map(K::read).collect();
        cuts.sort_unstable();
        let mut written = self.written();
        let work = &self.site.folder.work;
        let mut files = None;
        if self.team.me == 0 {
            let index = Tail::open(work.join(INDEX), written.blocks * ENTRY as u64)?;
            files = Some([index, Tail::open(work.join(BLOCKS), written.bytes)?]);
        }
        let failed = |error| cannot("write", &work.join(BLOCKS), error);
        let mut packer = zstd::bulk::Compressor::new(LEVEL).map_err(failed)?;
        let mut sent = 0;
        for first_run in (0..=cuts.len()).step_by(RUNS * self.team.size) {
            self.budget.tick().or_raise();
            self.team.stop.check()?;
            for (to, words) in self.team.outbox.iter_mut().enumerate() {
                let cut = cuts.get(first_run + RUNS * (to + 1) - 1);
                let end = cut.map_or(keys.len(), |cut| keys.partition_point(|key| key < cut));
                for (place, &key) in keys[..end].iter().enumerate().skip(sent) {
                    let Worth { value, remoteness } = worth(place);
                    K::write(key.into(), [value as u64, remoteness.into()], words);
                }
                sent = end;
            }
            self.team.round(K::WORDS + 2, false)?;
            self.pack(&mut packer).map_err(failed)?;
            self.team.round(usize::MAX, false)?;
            if let Some(files) = &mut files {
                self.write_blocks(layer, files, &mut written)?;
            }
        }
        files.into_iter().flatten().try_for_each(Tail::close)?;
        let head = [SOLVED, layer.into(), written.blocks, written.bytes];
        self.journal.append(&[head, written.tally.0].concat(), sections)
    }

    /// Packs the positions in the inbox for worker 0. Each block goes as its first key, its tally, its
    /// length and its bytes.
    fn pack(&mut self, packer: &mut zstd::bulk::Compressor) -> std::io::Result<()> {
        let position = |words: &[u64]| {
            let (value, remoteness) = (words[K::WORDS] as i64, words[K::WORDS + 1] as u32);
            (K::read(words).into(), Worth { value, remoteness })
        };
        let mut positions: Vec<(u128, Worth)> = Vec::new();
        for words in &self.team.inbox {
            positions.extend(words.chunks_exact(K::WORDS + 2).map(position));
        }
        positions.sort_by_key(|position| position.0);
        let space = self.space();
        let runs = positions.chunk_by(|_, next| !block::begins_block(next.0));
        for block in runs.flat_map(|run| run.chunks(LONGEST)) {
            let mut bytes = block::pack(packer, block, |key| space.name(key))?;
            let words = &mut self.team.outbox[0];
            u128::write(block[0].0, [], words);
            words.extend(Tally::of(block.iter().map(|it| it.1)).0);
            words.push(bytes.len() as u64);
            bytes.resize(bytes.len().next_multiple_of(8), 0);
            words.extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
        }
        Ok(())
    }

    /// Appends the blocks in the inbox to the `files`.
    fn write_blocks(&self, layer: u32, files: &mut [Tail; 2], written: &mut Written) -> Result<()> {
        let id = self.site.identity.id();
        for mut words in self.team.inbox.iter().map(Vec::as_slice) {
            while let Some((&head, rest)) = words.split_first_chunk::<7>() {
                let [_, _, tally @ .., length] = head;
                let bytes = rest.iter().flat_map(|word| word.to_le_bytes());
                let bytes: Vec<_> = bytes.take(length as usize).collect();
                written.append(files, &id, (layer, u128::read(&head)), &bytes, Tally(tally))?;
                words = &rest[bytes.len().div_ceil(8)..];
            }
        }
        Ok(())
    }
}
