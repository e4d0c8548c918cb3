//! Named text from a file, standard input or the command line.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::file::{open_input, standard_input};
use crate::{Error, Result};

/// Text to be read, and the name by which errors call it.
pub struct Source {
    pub(super) origin: Origin,
    /// In an encoding that has ASCII as it is, without a byte-order mark.
    bytes: Box<dyn Read + Send>,
}

/// Where text came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub name: String,
    has_lines: bool,
}

impl Origin {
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
            return Self::new("standard input", standard_input()?);
        }
        Self::new(path.display(), open_input(path)?)
    }

    /// Whatever `reader` gives, in UTF-8, UTF-16 with its byte-order mark, or a spreadsheet's older encoding.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn new(name: impl Display, reader: impl Read + Send + 'static) -> Result<Self> {
        let origin = Origin { name: name.to_string(), has_lines: true };
        let reader = super::witness::see(reader).map_err(|e| origin.unreadable(&e))?;
        let bytes =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Ok(Source { origin, bytes: Box::new(bytes) })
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
        self.take_text(spreadsheet_encoding)
    }

    /// The same for a program. A guess at its encoding could change its strings, so none is made.
    #[cfg(feature = "lua")]
    pub(crate) fn code(mut self) -> Result<String> {
        self.take_text(|_| UTF_8)
    }

    /// As [`text`](Self::text), but the source can still be read: for choosing its reader.
    ///
    /// # Errors
    /// As for `text`.
    pub fn peek(&mut self) -> Result<String> {
        let text = self.take_text(spreadsheet_encoding)?;
        self.bytes = Box::new(Cursor::new(text.clone()));
        Ok(text)
    }

    fn take_text(&mut self, encoding: fn(&[u8]) -> &'static Encoding) -> Result<String> {
        let mut bytes = Vec::new();
        let mut reader = BufReader::with_capacity(1 << 16, &mut self.bytes);
        // No text has a zero byte, and an endless device would fill the memory.
        reader.read_until(0, &mut bytes).map_err(|e| self.origin.unreadable(&e))?;
        let text = self.decode(&bytes, encoding(&bytes), 1)?;
        Ok(if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into()
        })
    }

    /// The text of `bytes`, which begin on `line`.
    pub(super) fn decode<'b>(
        &self,
        bytes: &'b [u8],
        encoding: &'static Encoding,
        line: usize,
    ) -> Result<Cow<'b, str>> {
        let (text, ..) = encoding.decode(bytes);
        let Some(at) = text.find('\0').or_else(|| text.find(char::REPLACEMENT_CHARACTER)) else {
            return Ok(text);
        };
        let found = if text[at..].starts_with('\0') {
            "the byte 0x00"
        } else {
            "a damaged character, or one in another encoding"
        };
        let cause = format!("expected text, found {found}; save the file as UTF-8");
        Err(self.origin.error(line + line_ends(&text[..at]), cause))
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

/// The encoding of what a spreadsheet may have saved.
pub(super) fn spreadsheet_encoding(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // In a mixture, one label would become two. As UTF-8 it is refused.
    let is_utf8 = |line: &[u8]| !line.is_ascii() && str::from_utf8(line).is_ok();
    let is_mixed =
        guess.is_single_byte() && bytes.split(|byte| matches!(byte, b'\n' | b'\r')).any(is_utf8);
    if is_mixed { UTF_8 } else { guess }
}

/// How many lines end in `text`, whether in LF, CRLF or CR.
fn line_ends(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name()).finish_non_exhaustive()
    }
}
