//! Files that are written and read as a stream: a line that names the format, a line of JSON, numbers
//! in LEB128, and the CRC-32 of all that.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::varint;
use crate::base::text::json_text;
use crate::{Error, Result};

/// The CRC-32 of any bytes that end in their own.
const RESIDUE: u32 = 0x2144_df1c;
const LONGEST_HEADER: u64 = 1 << 26;

/// Counts and sums the bytes that pass.
struct Tally<F> {
    file: F,
    sum: crc32fast::Hasher,
    bytes: u64,
}

impl<F> Tally<F> {
    fn new(file: F) -> Self {
        Tally { file, sum: crc32fast::Hasher::new(), bytes: 0 }
    }

    fn add(&mut self, bytes: &[u8]) -> usize {
        self.sum.update(bytes);
        self.bytes += bytes.len() as u64;
        bytes.len()
    }
}

impl<F: Write> Write for Tally<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map(|count| self.add(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Read for Tally<File> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.read(bytes).map(|count| self.add(&bytes[..count]))
    }
}

pub(crate) struct Writer<'f>(BufWriter<Tally<&'f mut File>>);

impl<'f> Writer<'f> {
    pub fn new(file: &'f mut File, kind: &str, version: u32, header: &Value) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, Tally::new(file));
        write!(out, "grundy {kind} {version}\n{}\n", json_text(header)).map(|()| Writer(out))
    }

    #[inline]
    pub fn number(&mut self, number: u128) -> io::Result<()> {
        let (mut bytes, mut count) = ([0; 19], 0);
        varint::write(number, |byte| (bytes[count], count) = (byte, count + 1));
        self.0.write_all(&bytes[..count])
    }

    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.number(text.len() as u128).and_then(|()| self.0.write_all(text.as_bytes()))
    }

    /// Gives the size of the file.
    pub fn finish(self) -> io::Result<u64> {
        let Tally { file, sum, bytes } = self.0.into_inner()?;
        file.write_all(&sum.finalize().to_le_bytes()).map(|()| bytes + 4)
    }
}

pub(crate) struct Reader {
    input: BufReader<Tally<File>>,
    path: PathBuf,
}

impl Reader {
    /// Opens a file of this `kind`, whose version is at most the `latest`, and gives its header.
    pub fn open(path: &Path, kind: &str, latest: u32) -> Result<(Self, Value)> {
        let unreadable = |error| Error::input(format!("cannot read {}: {error}", path.display()));
        let input =
            BufReader::with_capacity(1 << 16, Tally::new(File::open(path).map_err(unreadable)?));
        let mut reader = Reader { input, path: path.to_owned() };
        let mut line = |most| {
            let mut line = Vec::new();
            (&mut reader.input)
                .take(most)
                .read_until(b'\n', &mut line)
                .map(|_| line)
                .map_err(unreadable)
        };
        let first = line(64)?;
        let version =
            str::from_utf8(&first).ok().and_then(|it| it.strip_prefix(&format!("grundy {kind} ")));
        match version.and_then(|it| it.trim_end().parse::<u32>().ok()).filter(|&it| it > 0) {
            None => {
                return Err(Error::input(format!(
                    "{} is damaged, or is not a {kind} of grundy's",
                    path.display()
                )));
            }
            Some(version) if version > latest => {
                return Err(Error::input(format!(
                    "{} has format {version}, which is newer than this grundy's {latest}; upgrade grundy",
                    path.display()
                )));
            }
            Some(_) => {}
        }
        let header = serde_json::from_slice(&line(LONGEST_HEADER)?)
            .map_err(|_| reader.damaged("its header is not JSON"))?;
        Ok((reader, header))
    }

    pub fn damaged(&self, cause: &str) -> Error {
        Error::input(format!("{} is damaged: {cause}", self.path.display()))
    }

    /// `None` at the end of the file, or where it cannot be read.
    #[inline]
    pub fn number(&mut self) -> Option<u128> {
        varint::read(|| {
            self.input.fill_buf().ok()?.first().copied().inspect(|_| self.input.consume(1))
        })
    }

    pub fn text(&mut self) -> Option<String> {
        let (length, mut text) = (self.number()?.try_into().ok()?, String::new());
        (&mut self.input).take(length).read_to_string(&mut text).ok().map(|_| text)
    }

    /// Reads the rest and tests the checksum. It gives the file's size, and whether all else had been read.
    pub fn finish(&mut self) -> Result<(u64, bool)> {
        let rest = io::copy(&mut self.input, &mut io::sink());
        let rest = rest.map_err(|error| {
            Error::input(format!("cannot read {}: {error}", self.path.display()))
        })?;
        let Tally { sum, bytes, .. } = self.input.get_ref();
        match sum.clone().finalize() {
            RESIDUE => Ok((*bytes, rest == 4)),
            _ => Err(self.damaged("its checksum is wrong")),
        }
    }
}
