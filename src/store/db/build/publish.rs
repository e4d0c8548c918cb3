//! Appends a solved layer to the database.
//!
//! The keys that begin blocks cut it into runs. Each run is gathered and packed by one worker, and
//! worker 0 writes them in order, so the files are the same however many workers there are.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::PathBuf;

use super::super::block::{self, ENTRY, Entry, LONGEST, Worth};
use super::super::cannot;
use super::super::manifest::{BLOCKS, INDEX, Tally};
use super::map::Key;
use super::worker::{SOLVED, Worker};
use crate::Result;
use crate::base::error::OrRaise;

/// The runs that each worker packs in one round.
const RUNS: usize = 8;
const LEVEL: i32 = 2;

/// What the files hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Written {
    pub blocks: u64,
    pub bytes: u64,
    pub tally: Tally,
}

impl Written {
    pub fn words(self) -> [u64; 6] {
        let Tally([positions, wins, losses, longest]) = self.tally;
        [self.blocks, self.bytes, positions, wins, losses, longest]
    }

    fn read(&[_, _, blocks, bytes, tally @ ..]: &[u64; 8]) -> Self {
        Written { blocks, bytes, tally: Tally(tally) }
    }
}

/// A file that is appended to, from where the journal says that it ends.
struct Tail(BufWriter<File>, PathBuf);

impl Tail {
    fn open(path: PathBuf, length: u64) -> Result<Self> {
        let open = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.set_len(length).and_then(|()| file.seek(std::io::SeekFrom::End(0))).map(|_| file)
        };
        Ok(Tail(BufWriter::new(open().map_err(|error| cannot("write", &path, error))?), path))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(|error| cannot("write", &self.1, error))
    }

    fn close(mut self) -> Result<()> {
        self.0.flush().map_err(|error| cannot("write", &self.1, error))
    }
}

impl<K: Key> Worker<'_, K> {
    pub fn written(&self) -> Written {
        self.journal
            .steps
            .last()
            .filter(|step| step.notes[0] == SOLVED)
            .map_or_else(Written::default, |step| Written::read(&step.notes))
    }

    /// How many steps of the journal the files bear out, with every checksum right.
    pub fn written_steps(&self) -> Result<usize> {
        let (work, id) = (&self.site.folder.work, self.site.identity.id());
        let sound = || {
            let (mut index, mut blocks) =
                (File::open(work.join(INDEX)).ok()?, File::open(work.join(BLOCKS)).ok()?);
            let read = |file: &mut File, length| {
                let mut bytes = vec![0; length];
                std::io::Read::read_exact(file, &mut bytes).ok().map(|()| bytes)
            };
            let check = |place: u64| {
                self.team.stop.check().ok()?;
                let entry = Entry::read(&read(&mut index, ENTRY)?, &id, place)?;
                (block::checksum(&id, place, &read(&mut blocks, entry.length as usize)?)
                    == entry.checksum)
                    .then_some(())
            };
            Some((0..).map_while(check).count() as u64)
        };
        let sound = if self.team.me == 0 { sound().unwrap_or(0) } else { u64::MAX };
        self.team.stop.check()?;
        Ok(self
            .journal
            .steps
            .iter()
            .take_while(|step| {
                step.notes[0] != SOLVED || Written::read(&step.notes).blocks <= sound
            })
            .count())
    }

    pub fn publish(
        &mut self,
        layer: u32,
        keys: &[K],
        worth: impl Fn(usize) -> Worth,
    ) -> Result<Written> {
        let mut own = Vec::new();
        keys.iter()
            .filter(|&&key| block::begins_block(key.into()))
            .for_each(|&key| K::write(key.into(), [], &mut own));
        let mut cuts: Vec<_> = self
            .team
            .gather(&own)?
            .iter()
            .flat_map(|words| words.chunks_exact(K::WORDS).map(K::read))
            .collect();
        cuts.sort_unstable();
        let (mut written, work, id) =
            (self.written(), &self.site.folder.work, self.site.identity.id());
        let open = || {
            Ok::<_, crate::Error>([
                Tail::open(work.join(INDEX), written.blocks * ENTRY as u64)?,
                Tail::open(work.join(BLOCKS), written.bytes)?,
            ])
        };
        let mut files = (self.team.me == 0).then(open).transpose()?;
        let failed = |error| cannot("write", &work.join(BLOCKS), error);
        let (mut packer, mut positions) =
            (zstd::bulk::Compressor::new(LEVEL).map_err(failed)?, Vec::new());
        let (space, width, mut sent) = (self.space(), K::WORDS + 2, 0);
        for first_run in (0..=cuts.len()).step_by(RUNS * self.team.size) {
            self.budget.tick().or_raise();
            self.team.stop.check()?;
            for (to, words) in self.team.outbox.iter_mut().enumerate() {
                let end = cuts
                    .get(first_run + RUNS * (to + 1) - 1)
                    .map_or(keys.len(), |cut| keys.partition_point(|key| key < cut));
                for (place, &key) in
                    keys[..end].iter().enumerate().skip(std::mem::replace(&mut sent, end))
                {
                    let Worth { value, remoteness } = worth(place);
                    K::write(key.into(), [value as u64, remoteness.into()], words);
                }
            }
            self.team.round(width, false)?;
            let position = |words: &[u64]| {
                (
                    K::read(words).into(),
                    Worth { value: words[width - 2] as i64, remoteness: words[width - 1] as u32 },
                )
            };
            positions.clear();
            positions.extend(
                self.team.inbox.iter().flat_map(|words| words.chunks_exact(width).map(position)),
            );
            positions.sort_by_key(|position: &(u128, _)| position.0);
            // Each block goes as its first key, its tally, its length and its bytes.
            for block in positions
                .chunk_by(|_, next| !block::begins_block(next.0))
                .flat_map(|run| run.chunks(LONGEST))
            {
                let mut bytes =
                    block::pack(&mut packer, block, |key| space.name(key)).map_err(failed)?;
                let words = &mut self.team.outbox[0];
                u128::write(block[0].0, [], words);
                words.extend(
                    Tally::of(block.iter().map(|it| it.1))
                        .0
                        .into_iter()
                        .chain([bytes.len() as u64]),
                );
                bytes.resize(bytes.len().next_multiple_of(8), 0);
                words.extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
            }
            self.team.round(usize::MAX, false)?;
            let Some([index, blocks]) = &mut files else { continue };
            for mut words in self.team.inbox.iter().map(Vec::as_slice) {
                while let Some((&[low, high, tally @ .., length], rest)) =
                    words.split_first_chunk::<7>()
                {
                    let bytes: Vec<_> = rest
                        .iter()
                        .flat_map(|word| word.to_le_bytes())
                        .take(length as usize)
                        .collect();
                    let checksum = block::checksum(&id, written.blocks, &bytes);
                    let entry = Entry {
                        layer,
                        first: u128::read(&[low, high]),
                        offset: written.bytes,
                        length: length as u32,
                        checksum,
                    };
                    blocks
                        .write(&bytes)
                        .and_then(|()| index.write(&entry.write(&id, written.blocks)))?;
                    written = Written {
                        blocks: written.blocks + 1,
                        bytes: written.bytes + length,
                        tally: written.tally.and(Tally(tally)),
                    };
                    words = &rest[bytes.len().div_ceil(8)..];
                }
            }
        }
        files.into_iter().flatten().try_for_each(Tail::close).map(|()| written)
    }
}
