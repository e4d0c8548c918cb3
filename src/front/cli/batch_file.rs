//! Opens a batch. `--time` is each position's, so in a pipe each line has that long to arrive.

use std::io::{self, Read};
use std::path::Path;

use super::backstop;
use crate::Result;
use crate::base::file::{open_input, standard_input};
use crate::rules::input::Source;

/// The bytes after which new lines earn no more time, so that an endless pipe still ends.
const PATIENCE: usize = 16 << 20;

pub(super) fn open(path: &Path) -> Result<Source> {
    if path == Path::new("-") {
        return Source::new("standard input", Pipe { reader: standard_input()?, bytes: 0 });
    }
    let reader = open_input(path)?;
    match path.is_file() {
        true => Source::new(path.display(), reader),
        false => Source::new(path.display(), Pipe { reader, bytes: 0 }),
    }
}

struct Pipe<R> {
    reader: R,
    bytes: usize,
}

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.bytes = self.bytes.saturating_add(count);
        if self.bytes <= PATIENCE && buffer[..count].contains(&b'\n') {
            backstop::restart();
        }
        Ok(count)
    }
}
