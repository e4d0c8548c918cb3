//! Reads a database through memory maps, and checks each part that it reads.

use std::cmp::Reverse;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use memmap2::Mmap;

use super::block::{self, ENTRY, Entry, Record, Worth};
use super::manifest::{BLOCKS, INDEX, MANIFEST, Manifest, Summary, Tally};
use crate::base::file::{cannot_read, open_input};
use crate::base::summed::damaged;
use crate::base::text::quote;
use crate::engine::model::{MakeSpace, Settings, Space};
use crate::store::origin::{Origin, refuse_other_program};
use crate::{Error, Result};

/// How many unpacked blocks are kept, unless more are asked for; and about the bytes of one.
const CACHED: usize = 64;
const UNPACKED: usize = 4096 * size_of::<Record>() * 3 / 2;

/// A finished database. Its clones share their maps.
#[derive(Clone)]
pub struct Database {
    files: Arc<Files>,
    cache: Arc<[Mutex<Option<Unpacked>>]>,
    pub(super) is_trusted: bool,
}

/// A block's number and its positions.
type Unpacked = (u64, Vec<Record>);

struct Files {
    folder: PathBuf,
    manifest: Manifest,
    index: Mmap,
    blocks: Mmap,
    /// The latest game's space, with what has made it. Each line of a batch needs the same.
    space: Mutex<Option<(MakeSpace, SharedSpace)>>,
}

/// Gives the indices of a dense database.
pub(super) type SharedSpace = Arc<Mutex<Box<dyn Space>>>;

fn map(path: &Path, length: Option<u64>) -> Result<Mmap> {
    let file = open_input(path)?;
    // SAFETY: grundy never changes a finished database's files, and every byte that is used has
    // passed a checksum. The docs say not to change them while they are read.
    let map = unsafe { Mmap::map(&file) }.map_err(|error| cannot_read(path, &error))?;
    if Some(map.len() as u64) != length {
        let cause = format!("it has {} bytes, which is not what the manifest says", map.len());
        return Err(damaged(path, &cause));
    }
    #[cfg(unix)]
    let _ = map.advise(memmap2::Advice::Random);
    Ok(map)
}

impl Database {
    /// Opens the database in `folder`. That reads only its manifest.
    ///
    /// # Errors
    /// When there is none, it is unfinished or of a newer format, or a file has the wrong size.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let mut text = Vec::new();
        let path = folder.join(MANIFEST);
        if !path.exists() && folder.join("work-0").is_dir() {
            let folder = folder.display();
            return Err(Error::input(format!(
                "the database in {folder} is unfinished; run its `db build` again to resume"
            )));
        }
        open_input(&path)?
            .take(1 << 28)
            .read_to_end(&mut text)
            .map_err(|error| cannot_read(&path, &error))?;
        let manifest = Manifest::read(&text, &path)?;
        let index = map(&folder.join(INDEX), manifest.blocks.checked_mul(ENTRY as u64))?;
        let blocks = map(&folder.join(BLOCKS), Some(manifest.block_bytes))?;
        let files = Arc::new(Files { folder, manifest, index, blocks, space: Mutex::default() });
        Ok(Database { files, cache: Arc::new([]), is_trusted: false }.with_cache(0))
    }

    /// The same, with so many bytes for blocks that are read again and again.
    pub(crate) fn with_cache(self, bytes: usize) -> Self {
        let slots = CACHED.max(bytes / UNPACKED);
        match self.cache.len() < slots {
            true => Database { cache: (0..slots).map(|_| Mutex::new(None)).collect(), ..self },
            false => self,
        }
    }

    /// Declares that the game's rules have not changed since the build. Without this, a solver tests
    /// each position that it reads, and all that play can reach from there, against the rules;
    /// and it refuses a book that another executable has written.
    #[must_use]
    pub fn trusted(self) -> Self {
        Database { is_trusted: true, ..self }
    }

    /// The text that names its rules: what [`build`](super::build) was given, or the game and its
    /// setup on the command line.
    pub fn rules(&self) -> String {
        self.manifest().identity.origin.words.join(" ")
    }

    /// Its counts, as the manifest has them.
    pub fn summary(&self) -> Summary {
        self.manifest().summary()
    }

    /// Reads all of it.
    ///
    /// # Errors
    /// When any byte is damaged.
    pub fn verify(&self) -> Result<()> {
        self.verify_while(|| Ok(()))
    }

    /// The same, for as long as it may `go_on`.
    pub(crate) fn verify_while(&self, go_on: impl Fn() -> Result<()>) -> Result<()> {
        let mut tally = Tally::default();
        self.for_each_block(|records| {
            tally = tally.and(Tally::of(records.iter().map(|it| it.worth)));
            go_on()
        })?;
        (tally == self.manifest().tally)
            .then_some(())
            .ok_or_else(|| damaged(&self.path(MANIFEST), "its counts are wrong"))
    }

    pub(crate) fn for_each_block(
        &self,
        mut visit: impl FnMut(&[Record]) -> Result<()>,
    ) -> Result<()> {
        (0..self.manifest().blocks)
            .try_for_each(|place| visit(&self.block(self.entry(place)?, place)?))
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.manifest().identity.origin
    }

    /// Whether its records are known by numbers, and not by texts.
    pub(crate) fn has_keys(&self) -> bool {
        self.manifest().identity.scheme.key_bits.is_some() || self.is_dense()
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.manifest().slices.is_some()
    }

    pub(crate) fn remoteness(&self, worth: Worth) -> Option<u64> {
        let is_known = !self.manifest().rewards && self.manifest().identity.depth.is_none();
        (worth.value != 0 && is_known).then_some(worth.remoteness.into())
    }

    pub(super) fn manifest(&self) -> &Manifest {
        &self.files.manifest
    }

    /// `None` unless it is a dense database, and the game has a space of its kind.
    pub(super) fn space(&self, make: MakeSpace) -> Option<SharedSpace> {
        let Manifest { identity, slices, .. } = self.manifest();
        let mut latest = self.files.space.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.as_ref().is_none_or(|it| !Arc::ptr_eq(&it.0, &make)) {
            let folds = slices.as_ref()?.folds_colours;
            let settings = Settings::new(true, identity.scheme.symmetry, identity.origin.misere);
            let space = make(settings, folds).filter(|it| it.folds_colours() == folds)?;
            *latest = Some((make, Arc::new(Mutex::new(space))));
        }
        latest.as_ref().map(|it| it.1.clone())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.files.folder.join(file)
    }

    /// Refuses a book that another program has written, unless it is trusted.
    pub(crate) fn check_program(&self) -> Result<()> {
        let program = self.manifest().identity.program.as_deref().filter(|_| !self.is_trusted);
        refuse_other_program(&self.files.folder, program, "Database::trusted")
    }

    /// The error of a game that this is not the database of.
    pub(crate) fn foreign(&self, because: &str) -> Error {
        let path = self.path(MANIFEST);
        let rules = quote(&self.rules());
        Error::input(format!("{} belongs to another game, {rules}: {because}", path.display()))
    }

    fn entry(&self, place: u64) -> Result<Entry> {
        let bytes = &self.files.index[place as usize * ENTRY..][..ENTRY];
        Entry::read(bytes, &self.manifest().id, place).ok_or_else(|| {
            damaged(&self.path(INDEX), &format!("the checksum of entry {place} is wrong"))
        })
    }

    fn block(&self, entry: Entry, place: u64) -> Result<Vec<Record>> {
        let rest =
            usize::try_from(entry.offset).ok().and_then(|offset| self.files.blocks.get(offset..));
        let packed = rest.and_then(|rest| rest.get(..entry.length as usize));
        let packed = packed
            .filter(|packed| block::checksum(&self.manifest().id, place, packed) == entry.checksum);
        let records = packed.and_then(|packed| match self.is_dense() {
            true => block::unpack_run(packed, entry.first),
            false => block::unpack(packed, entry.first, !self.has_keys()),
        });
        records.ok_or_else(|| {
            let cause = format!("the checksum or the content of block {place} is wrong");
            damaged(&self.path(BLOCKS), &cause)
        })
    }

    /// What a position is worth, if it is stored.
    pub(super) fn find(&self, layer: u32, key: u128, name: Option<&str>) -> Result<Option<Worth>> {
        let mut low = 0;
        let mut high = self.manifest().blocks;
        let mut found = None;
        while low < high {
            let middle = low.midpoint(high);
            let entry = self.entry(middle)?;
            if (Reverse(entry.layer), entry.first) <= (Reverse(layer), key) {
                low = middle + 1;
                found = Some((entry, middle));
            } else {
                high = middle;
            }
        }
        let Some((entry, place)) = found.filter(|(entry, _)| entry.layer == layer) else {
            return Ok(None);
        };
        let mut slot = self.cache[place as usize % self.cache.len()]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let (_, records) = match &mut *slot {
            Some(cached) if cached.0 == place => cached,
            slot => slot.insert((place, self.block(entry, place)?)),
        };
        let record = records.binary_search_by_key(&key, |it| it.key).ok().map(|at| &records[at]);
        Ok(record.filter(|it| it.name.as_deref() == name).map(|it| it.worth))
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database").field("folder", &self.files.folder).finish_non_exhaustive()
    }
}
