//! Keeps the slices that are needed in memory, and the others on the disk if memory is short.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::slice::{Arrays, Slice, Stage};
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Ledger};
use crate::base::system::{return_free_memory, zeroed_atomics};
use crate::{Error, ErrorKind};

pub(super) struct Shelf {
    pub ledger: Arc<Ledger>,
    pub folder: PathBuf,
    /// It has no name, so nothing stays behind however the process ends.
    file: Option<File>,
    length: u64,
    /// By slice.
    places: Vec<Place>,
    clock: u64,
}

#[derive(Clone, Copy, Default)]
struct Place {
    offset: u64,
    /// The bytes that it has there. A slice that has never been put away has none, and is empty.
    room: usize,
    /// Whether the disk has what is in memory.
    is_current: bool,
    needed_at: u64,
}

impl Shelf {
    pub fn new(folder: PathBuf, ledger: &Arc<Ledger>) -> Self {
        let ledger = ledger.clone();
        Shelf { ledger, folder, file: None, length: 0, places: Vec::new(), clock: 0 }
    }

    /// Brings the `needed` slices into memory, and leaves room for `more` bytes. It changes nothing
    /// if they cannot fit.
    pub fn fetch(&mut self, slices: &mut [Slice], needed: &[u32], more: usize) -> Result<(), Halt> {
        self.places.resize(slices.len(), Place::default());
        self.clock += 1;
        let mut missing = more;
        for &number in needed {
            let slice = &slices[number as usize];
            let last = std::mem::replace(&mut self.places[number as usize].needed_at, self.clock);
            missing += if slice.arrays.is_none() && last < self.clock { slice.bytes() } else { 0 };
        }
        if missing > 0 {
            self.make_room(slices, missing)?;
        }
        for &number in needed {
            let slice = &mut slices[number as usize];
            if slice.arrays.is_none() {
                slice.arrays = Some(self.arrays(slice.lengths())?);
                self.read(number, slice).unwrap_or_else(|error| self.failed(&error));
            }
            self.places[number as usize].is_current &= slice.stage == Stage::Solved;
        }
        Ok(())
    }

    fn make_room(&mut self, slices: &mut [Slice], bytes: usize) -> Result<(), Halt> {
        // The game's tables and the threads' work are not in the ledger.
        let bytes = bytes + self.ledger.limit() / 8;
        if self.ledger.has_room(bytes) {
            return Ok(());
        }
        let is_idle =
            |&it: &usize| slices[it].arrays.is_some() && self.places[it].needed_at < self.clock;
        let mut idle: Vec<_> = (0..slices.len()).filter(is_idle).collect();
        if self.ledger.free() + idle.iter().map(|&it| slices[it].bytes()).sum::<usize>() < bytes {
            return Err(Halt::MEMORY);
        }
        idle.sort_by_key(|&it| self.places[it].needed_at);
        for number in idle {
            if !self.ledger.has_room(bytes) {
                self.put_away(number as u32, &mut slices[number]);
            }
        }
        return_free_memory();
        Ok(())
    }

    pub fn arrays(&self, [words, codes]: [usize; 2]) -> Result<Arrays, Halt> {
        let mut lease = Lease::new(&self.ledger);
        lease.take(8 * (words + codes))?;
        Ok(Arrays { words: zeroed_atomics(words), codes: zeroed_atomics(codes), lease })
    }

    pub fn put_away(&mut self, number: u32, slice: &mut Slice) {
        self.write(number, slice).unwrap_or_else(|error| self.failed(&error));
        slice.arrays = None;
    }

    /// Says that a solved slice has been changed after all.
    pub fn touch(&mut self, number: u32) {
        self.places[number as usize].is_current = false;
    }

    fn write(&mut self, number: u32, slice: &Slice) -> io::Result<()> {
        let place = &mut self.places[number as usize];
        let Some(arrays) = slice.arrays.as_ref().filter(|_| !place.is_current) else {
            return Ok(());
        };
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.folder)?),
        };
        if place.room < slice.bytes() {
            place.offset = self.length;
            place.room = slice.bytes();
            self.length += place.room as u64;
        }
        file.seek(SeekFrom::Start(place.offset))?;
        let mut out = BufWriter::with_capacity(1 << 18, file);
        for word in arrays.words.iter().chain(&arrays.codes) {
            out.write_all(&word.load(Relaxed).to_ne_bytes())?;
        }
        out.flush().map(|()| place.is_current = true)
    }

    fn read(&mut self, number: u32, slice: &Slice) -> io::Result<()> {
        let place = self.places[number as usize];
        let Some(file) = self.file.as_mut().filter(|_| place.room > 0) else { return Ok(()) };
        file.seek(SeekFrom::Start(place.offset))?;
        let mut input = BufReader::with_capacity(slice.bytes().min(1 << 18), file);
        let mut bytes = [0; 8];
        for word in slice.arrays().words.iter().chain(&slice.arrays().codes) {
            input.read_exact(&mut bytes)?;
            word.store(u64::from_ne_bytes(bytes), Relaxed);
        }
        Ok(())
    }

    fn failed(&self, error: &io::Error) -> ! {
        let message =
            format!("cannot keep slices on the disk in {}: {error}", self.folder.display());
        Error::new(ErrorKind::System, message).raise()
    }
}
