//! Named text from a file, standard input or the command line.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::{Error, Result};

/// Text to be read, and the name by which errors call it.
pub struct Source {
    pub(super) origin: Origin,
    /// In an encoding that has ASCII as it is. A byte-order mark counts as white space.
    bytes: Box<dyn Read + Send>,
    /// The first line that was not UTF-8, and the encoding that the text was then read in.
    pub(super) guess: Option<(usize, &'static str)>,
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
            return Self::new("standard input", io::stdin());
        }
        let name = path.display();
        let file =
            File::open(path).map_err(|e| Error::input(format!("cannot read {name}: {e}")))?;
        Self::new(name, file)
    }

    /// Whatever `reader` gives, in UTF-8, UTF-16 or an older encoding, which is guessed.
    ///
    /// # Errors
    /// When it cannot be read.
    pub fn new(name: impl Display, reader: impl Read + Send + 'static) -> Result<Self> {
        let origin = Origin { name: name.to_string(), has_lines: true };
        let mut reader = super::witness::see(reader).map_err(|e| origin.unreadable(&e))?;
        let mut head = Vec::new();
        (&mut reader).take(2).read_to_end(&mut head).map_err(|e| origin.unreadable(&e))?;
        // Without a mark, UTF-16 shows in the zero byte of a first character that is ASCII.
        let encoding = match head[..] {
            [1..0x80, 0] => Some(UTF_16LE),
            [0, 1..0x80] => Some(UTF_16BE),
            _ => Encoding::for_bom(&head).map(|it| it.0),
        };
        if let Some(encoding) = encoding {
            reader.read_to_end(&mut head).map_err(|e| origin.unreadable(&e))?;
            let (text, _, is_broken) = encoding.decode(&head);
            if let Some((sound, _)) = text.split_once('\u{fffd}').filter(|_| is_broken) {
                return Err(origin.error(line_after(sound.as_bytes()), "broken UTF-16 text"));
            }
            let bytes = Box::new(Cursor::new(text.into_owned()));
            return Ok(Source { origin, bytes, guess: None });
        }
        Ok(Source { origin, bytes: Box::new(Cursor::new(head).chain(reader)), guess: None })
    }

    /// Words from the command line. Errors give `name` and no line.
    pub fn words(name: impl Display, words: &[String]) -> Self {
        let origin = Origin { name: name.to_string(), has_lines: false };
        Source { origin, bytes: Box::new(Cursor::new(words.join(" "))), guess: None }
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
        self.take_text()
    }

    /// As [`text`](Self::text), but the source can still be read: for choosing its reader.
    ///
    /// # Errors
    /// As for `text`.
    pub fn peek(&mut self) -> Result<String> {
        self.take_text().inspect(|text| self.bytes = Box::new(Cursor::new(text.clone())))
    }

    pub(super) fn take_text(&mut self) -> Result<String> {
        let (mut bytes, mut reader) =
            (Vec::new(), BufReader::with_capacity(1 << 16, &mut self.bytes));
        // No text has a zero byte, and an endless device would fill the memory.
        reader.read_until(0, &mut bytes).map_err(|e| self.origin.unreadable(&e))?;
        if bytes.last() == Some(&0) {
            return Err(self
                .origin
                .error(line_after(&bytes), "expected text, found the byte 0x00"));
        }
        let (mut text, guess) = decode(bytes);
        self.guess = self.guess.or(guess);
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

/// The text of `bytes`. If it is not UTF-8, also the first line that is not, and what it is instead.
pub(super) fn decode(bytes: Vec<u8>) -> (String, Option<(usize, &'static str)>) {
    String::from_utf8(bytes).map(|text| (text, None)).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let encoding = detector.guess(None, Utf8Detection::Deny);
        let line = line_after(&bytes[..error.utf8_error().valid_up_to()]);
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        (encoding.decode(bytes).0.into(), Some((line, encoding.name())))
    })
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
