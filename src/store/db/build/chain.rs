//! The files of an unfinished build, its steps and its log. Each is a chain of sections.
//!
//! A section is a header of little-endian words, and then its bytes. A header's checksum covers whose
//! file it is and the header before. So whatever happens to a file, what is kept of it is a start
//! that this build wrote in this place.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::super::block::checksum;
use crate::base::summed::damaged;
use crate::base::varint::{put, take};
use crate::{Error, ErrorKind, Result};

/// It goes into the checksums, so work of another version is done again.
const VERSION: u32 = 3;
/// The label, count, length, the bytes' checksum, and the header's own.
type Header = [[u8; 8]; 5];
pub(super) const LOG: &str = "log";

pub(super) fn cannot(verb: &str, path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::System, format!("cannot {verb} {}: {error}", path.display()))
}

/// A file that is appended to, after it has been cut to the length that is known to be sound.
pub(super) struct Tail(BufWriter<File>, PathBuf);

impl Tail {
    pub fn open(path: PathBuf, length: u64) -> Result<Self> {
        let open = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            // Some file systems hurry a file to the disk once it has been cut, even if it was empty.
            if file.seek(SeekFrom::End(0))? != length {
                file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0)))?;
            }
            Ok(file)
        };
        Ok(Tail(BufWriter::new(open().map_err(|error| cannot("write", &path, error))?), path))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(|error| cannot("write", &self.1, error))
    }

    pub fn close(mut self) -> Result<()> {
        self.0.flush().map_err(|error| cannot("write", &self.1, error))
    }
}

/// So many items, of what the label says.
pub(super) struct Section {
    pub label: u64,
    pub count: usize,
    pub bytes: Vec<u8>,
}

impl Section {
    pub fn new(label: u64) -> Self {
        Section { label, count: 0, bytes: Vec::new() }
    }

    /// Adds an item.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, numbers: [u128; N]) {
        numbers.into_iter().for_each(|number| put(&mut self.bytes, number));
        self.count += 1;
    }
}

pub(super) fn numbers(mut bytes: &[u8]) -> impl Iterator<Item = u128> {
    std::iter::from_fn(move || take(&mut bytes))
}

/// Where a section is in its file.
pub(super) struct Saved {
    pub label: u64,
    pub count: usize,
    offset: u64,
    length: usize,
    checksum: u64,
}

pub(super) struct Chain {
    path: PathBuf,
    owner: String,
    /// The length of what is sound, and the checksum of its last header.
    end: u64,
    seal: u64,
}

impl Chain {
    /// The log of the build `id`. It is taken as empty until it is recovered.
    pub fn log(work: &Path, id: &str) -> Self {
        Chain { path: work.join(LOG), owner: format!("{VERSION} {id}"), end: 0, seal: 0 }
    }

    /// The same for a step of one of the `workers`.
    pub fn step(work: &Path, id: &str, step: usize, worker: usize, workers: usize) -> Self {
        let owner = format!("{VERSION} {id}, step {step} of worker {worker} of {workers}");
        Chain { path: work.join(format!("step-{step}-{worker}")), owner, end: 0, seal: 0 }
    }

    /// The sections up to the first that is damaged, as one may be after a power cut.
    pub fn recover(&mut self) -> impl Iterator<Item = Saved> {
        let mut file = File::open(&self.path).ok().map(BufReader::new);
        std::iter::from_fn(move || {
            let file = file.as_mut()?;
            let mut found = Header::default();
            file.read_exact(found.as_flattened_mut()).ok()?;
            let [label, count, length, ..] = found.map(u64::from_le_bytes);
            let mut section = Section { label, count: count as usize, bytes: Vec::new() };
            file.take(length).read_to_end(&mut section.bytes).ok()?;
            (self.header(&section) == found).then(|| self.pass(found))
        })
    }

    pub fn append(&mut self, sections: &[Section]) -> Result<Vec<Saved>> {
        let mut file = Tail::open(self.path.clone(), self.end)?;
        let mut saved = Vec::new();
        for section in sections {
            let header = self.header(section);
            file.write(header.as_flattened())?;
            file.write(&section.bytes)?;
            saved.push(self.pass(header));
        }
        file.close().map(|()| saved)
    }

    /// The header that `section` has if it comes next.
    fn header(&self, Section { label, count, bytes }: &Section) -> Header {
        let sum = crc32fast::hash(bytes).into();
        let mut header = [*label, *count as u64, bytes.len() as u64, sum, 0].map(u64::to_le_bytes);
        let seal = checksum(&self.owner, self.seal, header.as_flattened());
        header[4] = u64::from(seal).to_le_bytes();
        header
    }

    /// Moves the end past the next section.
    fn pass(&mut self, header: Header) -> Saved {
        let [label, count, length, checksum, seal] = header.map(u64::from_le_bytes);
        let offset = self.end + size_of::<Header>() as u64;
        self.end = offset + length;
        self.seal = seal;
        Saved { label, count: count as usize, offset, length: length as usize, checksum }
    }

    pub fn read(&self, saved: &Saved) -> Result<Vec<u8>> {
        let mut bytes = vec![0; saved.length];
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(saved.offset)).and_then(|_| file.read_exact(&mut bytes))
        });
        read.map_err(|error| cannot("read", &self.path, error))?;
        let is_sound = u64::from(crc32fast::hash(&bytes)) == saved.checksum;
        is_sound.then_some(bytes).ok_or_else(|| self.unusable())
    }

    pub fn unusable(&self) -> Error {
        damaged(&self.path, "remove its folder to start the build afresh")
    }
}
