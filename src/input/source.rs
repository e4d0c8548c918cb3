//! Named text from a file, standard input or the command line.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::{Error, Result};

/// Text to be read, and the name by which errors call it.
pub struct Source {
    pub(super) origin: Origin,
    /// UTF-8, though not yet checked. A byte-order mark counts as white space.
    bytes: Box<dyn Read + Send>,
}

/// Where text came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    name: String,
    has_lines: bool,
}

impl Origin {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn place(&self, line: usize) -> String {
        if self.has_lines { format!("{}, line {line}", self.name) } else { self.name.clone() }
    }

    pub fn error(&self, line: usize, message: impl Display) -> Error {
        Error::input(message).at(self.place(line))
    }

    fn unreadable(&self, error: &io::Error) -> Error {
        Error::input(format!("cannot read {}: {error}", self.name))
    }
}

impl Source {
    /// The file at `path`, or standard input for `-`.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        let name = path.display();
        let file =
            File::open(path).map_err(|e| Error::input(format!("cannot read {name}: {e}")))?;
        Self::new(name, file)
    }

    /// Whatever `reader` gives, in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn new(name: impl Display, reader: impl Read + Send + 'static) -> Result<Self> {
        let origin = Origin { name: name.to_string(), has_lines: true };
        let mut reader = super::witness::see(reader).map_err(|e| origin.unreadable(&e))?;
        let mut head = Vec::new();
        (&mut reader).take(2).read_to_end(&mut head).map_err(|e| origin.unreadable(&e))?;
        let unit: fn([u8; 2]) -> u16 = match head[..] {
            [0xff, 0xfe] | [1..0x80, 0] => u16::from_le_bytes,
            [0xfe, 0xff] | [0, 1..0x80] => u16::from_be_bytes,
            _ => return Ok(Source { origin, bytes: Box::new(Cursor::new(head).chain(reader)) }),
        };
        reader.read_to_end(&mut head).map_err(|e| origin.unreadable(&e))?;
        let (pairs, odd) = head.as_chunks();
        let mut text = String::new();
        let cut = (!odd.is_empty()).then_some(None);
        for c in char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).chain(cut) {
            let broken = || origin.error(line_after(text.as_bytes()), "broken UTF-16 text");
            text.push(c.ok_or_else(broken)?);
        }
        Ok(Source { origin, bytes: Box::new(Cursor::new(text)) })
    }

    /// Words from the command line. Errors give `name` and no line.
    pub fn words(name: impl Display, words: &[String]) -> Self {
        let origin = Origin { name: name.to_string(), has_lines: false };
        Source { origin, bytes: Box::new(Cursor::new(words.join(" "))) }
    }

    /// The name by which errors call the text.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// All the text, with every line ending as `\n`.
    ///
    /// # Errors
    /// When it cannot be read, or is not text.
    pub fn text(mut self) -> Result<String> {
        let mut bytes = Vec::new();
        let mut block = vec![0; 1 << 16];
        loop {
            let count = self.read(&mut block)?;
            bytes.extend_from_slice(&block[..count]);
            if count == 0 || block[..count].contains(&0) {
                break;
            }
        }
        let not_text = |bytes: &[u8], at: usize| {
            let (line, found) = (line_after(&bytes[..at]), bytes[at]);
            self.origin
                .error(line, format!("expected UTF-8 or UTF-16 text, found the byte {found:#04x}"))
        };
        if bytes.contains(&0) {
            return Err(not_text(&bytes, bytes.iter().take_while(|&&byte| byte != 0).count()));
        }
        let mut text = String::from_utf8(bytes)
            .map_err(|e| not_text(e.as_bytes(), e.utf8_error().valid_up_to()))?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
    }

    /// Reads some bytes; none at the end.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        loop {
            match self.bytes.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map_err(|error| self.origin.unreadable(&error)),
            }
        }
    }
}

/// The line on which `text` ends, whether its lines end in LF, CRLF or CR.
fn line_after(text: &[u8]) -> usize {
    let ends = text.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
    1 + ends - text.windows(2).filter(|pair| pair == b"\r\n").count()
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name()).finish_non_exhaustive()
    }
}
