//! A stream of whole numbers, as contests give them.

use std::collections::VecDeque;
use std::fmt::Display;
use std::num::IntErrorKind;

use super::Integers;
use super::source::{Source, spreadsheet_encoding};
use crate::base::text::{NO_BREAK, is_space, quote};
use crate::{Error, Result};

const BLOCK: usize = 1 << 16;

/// Reads whole numbers separated by white space, commas or semicolons, in brackets or not.
///
/// ```
/// use grundy::input::{Numbers, Source};
///
/// let mut numbers = Numbers::new(Source::new("sample", &b"3\n[1, -2, 5]"[..])?);
/// let count = numbers.count("the number of cards")?;
/// assert_eq!(numbers.list(count, "card")?, [1, -2, 5]);
/// numbers.end("after the cards")?;
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Numbers {
    pub(super) source: Source,
    /// The unread text is `buffer[at..]`.
    buffer: Vec<u8>,
    at: usize,
    line: usize,
    /// The line of the latest number.
    pub(super) latest_line: usize,
    /// The words left of a run of text that held several, such as `1,2,3`.
    pending: VecDeque<String>,
    in_brackets: bool,
    after_return: bool,
}

impl Numbers {
    /// The most items that a header may announce.
    pub(super) const MOST: usize = 1_000_000_000;

    /// Begins to read `source`.
    pub fn new(source: Source) -> Self {
        Numbers {
            source,
            buffer: Vec::new(),
            at: 0,
            line: 1,
            latest_line: 1,
            pending: VecDeque::new(),
            in_brackets: false,
            after_return: false,
        }
    }

    /// The next number, which errors call `what`.
    ///
    /// # Errors
    /// At the end of the input, and for anything but a whole number of 64 bits.
    #[inline(always)]
    pub fn number(&mut self, what: impl Display) -> Result<i64> {
        match self.quick() {
            Some(number) => Ok(number),
            None => self.careful(&what)?.ok_or_else(|| self.ended(&what)),
        }
    }

    /// The next number, as the count of what follows.
    ///
    /// # Errors
    /// As for [`number`](Numbers::number), and when it is negative or above 10⁹.
    pub fn count(&mut self, what: &str) -> Result<usize> {
        let count = self.number(what)?;
        usize::try_from(count).ok().filter(|&count| count <= Self::MOST).ok_or_else(|| {
            self.error(format!("expected {what}, from 0 to {}, found {count}", Self::MOST))
        })
    }

    /// The next `count` numbers, each of which errors call a `what`.
    ///
    /// # Errors
    /// As for [`number`](Numbers::number).
    pub fn list(&mut self, count: usize, what: &str) -> Result<Vec<i64>> {
        Ok(self.compact_list(count, what)?.range(0..count).collect())
    }

    /// The same in half the memory, for lists of millions.
    ///
    /// # Errors
    /// As for [`number`](Numbers::number).
    pub fn compact_list(&mut self, count: usize, what: &str) -> Result<Integers> {
        let mut list = Integers::default();
        let mut room = 0;
        let mut batch = [0; 512];
        while list.len() < count {
            if list.len() >= room {
                // Untouched pages cost nothing, so the steps can be long.
                room = count.min(16 * list.len() + BLOCK);
                list.reserve(room - list.len())?;
            }
            let wanted = batch.len().min(room - list.len());
            let mut filled = self.many_short(&mut batch[..wanted]);
            if filled < wanted {
                let place = list.len() + filled + 1;
                batch[filled] = self.number(format_args!("{what} {place} of {count}"))?;
                filled += 1;
            }
            list.append(&batch[..filled]);
        }
        Ok(list)
    }

    /// All the numbers that are left, each of which errors call a `what`.
    ///
    /// # Errors
    /// For anything but whole numbers of 64 bits.
    pub fn rest(mut self, what: &str) -> Result<Vec<i64>> {
        let mut list = Vec::new();
        loop {
            let place = list.len() + 1;
            list.push(match self.quick() {
                Some(number) => number,
                None => match self.careful(&format_args!("{what} {place}"))? {
                    Some(number) => number,
                    None => return Ok(list),
                },
            });
        }
    }

    /// Makes sure that nothing is left. `after` says what came last, as in "after 4 cards".
    ///
    /// # Errors
    /// When something is.
    pub fn end(&mut self, after: impl Display) -> Result<()> {
        let Some(word) = self.word()? else { return Ok(()) };
        Err(self.error(format!("expected the end of the input {after}, found {}", quote(&word))))
    }

    /// An error at the latest number.
    pub fn error(&self, message: impl Display) -> Error {
        self.source.origin.error(self.latest_line, message)
    }

    /// The commonest case of a long list: numbers of up to eight digits, one space apart. The
    /// spaces are found 64 bytes at a time, so that no number waits for the one before it.
    fn many_short(&mut self, out: &mut [i64]) -> usize {
        let mut filled = 0;
        while self.pending.is_empty()
            && let Some(text @ [b' ', ..]) = self.buffer[self.at..].first_chunk::<72>()
        {
            let mut spaces = spaces(text) & !1;
            let mut gap = 0;
            while spaces != 0 && filled < out.len() {
                let next = spaces.trailing_zeros() as usize;
                let (number, length) = leading_digits(text[gap + 1..gap + 9].try_into().unwrap());
                if length == 0 || gap + 1 + length != next {
                    break;
                }
                out[filled] = number;
                filled += 1;
                gap = next;
                spaces = spaces & (spaces - 1);
            }
            self.at += gap;
            if gap == 0 {
                break;
            }
            self.latest_line = self.line;
        }
        filled
    }

    /// The common case, eight bytes at a time: one space or line ending, perhaps a minus, up to
    /// 15 digits, and white space.
    #[inline(always)]
    fn quick(&mut self) -> Option<i64> {
        let text: &[u8; 24] = self.buffer.get(self.at..)?.first_chunk()?;
        let mut start = usize::from(text[0] == b'\r' && text[1] == b'\n');
        let gap = text[start];
        if !(gap == b' ' || gap == b'\n') || !self.pending.is_empty() {
            return None;
        }
        start += 1;
        let negative = text[start] == b'-';
        if negative {
            start += 1;
        }
        let (mut number, mut length) = leading_digits(*text[start..].first_chunk()?);
        if length == 8 {
            let (low, more) = leading_digits(*text[start + 8..].first_chunk()?);
            number = number * 10_i64.pow(more as u32) + low;
            length = 8 + more;
        }
        if length == 0 || !matches!(text[start + length], b' ' | b'\n' | b'\r') {
            return None;
        }
        self.at += start + length;
        self.line += usize::from(gap == b'\n');
        self.latest_line = self.line;
        Some(if negative { -number } else { number })
    }

    #[cold]
    fn careful(&mut self, what: &dyn Display) -> Result<Option<i64>> {
        let Some(word) = self.word()? else { return Ok(None) };
        whole_number(&word)
            .map(Some)
            .map_err(|found| self.error(format!("expected {what}, {found}")))
    }

    #[cold]
    fn ended(&self, what: &dyn Display) -> Error {
        self.error(format!("expected {what}, found the end of the input"))
    }

    fn word(&mut self) -> Result<Option<String>> {
        while self.pending.is_empty() {
            let Some(run) = self.run()? else { return Ok(None) };
            self.latest_line = self.line;
            let run = self.source.decode(&run, spreadsheet_encoding(&run), self.line)?;
            if let Some(cell) =
                run.split(';').find(|it| it.len() < run.len() && has_spaced_thousands(it))
            {
                return Err(self.error(format!(
                    "{} may be one number or several: write one without spaces, \
                     and several with semicolons",
                    quote(cell)
                )));
            }
            run.split(is_space).try_for_each(|part| self.split(part))?;
        }
        Ok(self.pending.pop_front())
    }

    fn split(&mut self, part: &str) -> Result<()> {
        let bare = part.trim_matches([',', ';']);
        if !self.in_brackets && (has_thousands(bare) || has_commas_in_cells(bare)) {
            return Err(self.error(format!(
                "{} may be one number or several: write one without commas, \
                 and several with spaces or in [brackets]",
                quote(part)
            )));
        }
        if let Some(debt) = bare.split([',', ';']).find(|it| is_debt(it)) {
            return Err(self.error(format!(
                "{} may be a negative number, as in accounts: \
                 write it with a minus, or without the brackets",
                quote(debt)
            )));
        }
        if let Some(bracket) = part.rfind(['[', ']', '(', ')', '{', '}']) {
            self.in_brackets = part[bracket..].starts_with(['[', '(', '{']);
        }
        let words = part.split([',', ';', '[', ']', '(', ')', '{', '}']);
        self.pending
            .extend(words.filter(|word| !word.is_empty()).map(|it| unquoted(it).to_owned()));
        Ok(())
    }

    /// The next run of bytes between ASCII white space. A very long one is cut between numbers.
    fn run(&mut self) -> Result<Option<Vec<u8>>> {
        let mut run = Vec::new();
        loop {
            if self.at == self.buffer.len() {
                self.buffer.resize(BLOCK, 0);
                let count = self.source.read(&mut self.buffer)?;
                self.buffer.truncate(count);
                self.at = 0;
            }
            let next = self.buffer.get(self.at).copied();
            if next.is_none_or(|byte| byte.is_ascii_whitespace()) && !run.is_empty() {
                return Ok(Some(run));
            }
            let Some(byte) = next else { return Ok(None) };
            self.at += 1;
            self.line += usize::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
            self.after_return = byte == b'\r';
            if !byte.is_ascii_whitespace() {
                run.push(byte);
            }
            if run.len() >= BLOCK && ends_between_numbers(&run) {
                return Ok(Some(run));
            }
            if run.len() > 2 * BLOCK {
                // Marked as cut, or a word of zeros would pass for two numbers.
                run.extend(b"...");
                return Ok(Some(run));
            }
        }
    }
}

const EACH: u64 = 0x0101_0101_0101_0101;

/// A bit for each of the first 64 bytes that is a space.
#[inline(always)]
fn spaces(text: &[u8; 72]) -> u64 {
    let words = text.as_chunks().0[..8].iter().map(|word| u64::from_le_bytes(*word) ^ (EACH * 32));
    words.rev().fold(0, |bits, word| {
        let zeros = !(((word & (EACH * 127)) + EACH * 127) | word) & (EACH * 128);
        // The product gathers each byte's top bit into the highest byte.
        bits << 8 | zeros.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

/// Whether a long `run` may be cut here: after a separator, or where it can be no number at all.
fn ends_between_numbers(run: &[u8]) -> bool {
    let tail = String::from_utf8_lossy(&run[run.len() - 4..]);
    tail.ends_with(is_space)
        || matches!(run.last(), Some(b',' | b';' | b']' | b')' | b'}' | 0xa0 | 0))
}

/// The number that `bytes` begin with, and how many digits it has.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (i64, usize) {
    let digits = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    // A byte is a digit if it is below 10: adding 118 then leaves its top bit clear. A carry
    // spoils only the bytes after the first that is not.
    let others = (digits.wrapping_add(EACH * 118) | digits) & (EACH * 128);
    let length = others.trailing_zeros() / 8;
    let digits = digits.unbounded_shl(64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64, length as usize)
}

/// `word` without the quotes that some programs put around every cell of CSV.
fn unquoted(word: &str) -> &str {
    let inside = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|it| !it.is_empty()).unwrap_or(word)
}

/// Whether `word` reads as one number with its thousands marked, such as `1,000`.
fn has_thousands(word: &str) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let Some((head, tail)) = word.trim_start_matches(['-', '+', '−']).split_once(',') else {
        return false;
    };
    matches!(head.len(), 1..=3)
        && digits(head)
        && !head.starts_with('0')
        && tail.split(',').all(|group| group.len() == 3 && digits(group))
}

/// The same, with no-break spaces for the commas.
fn has_spaced_thousands(word: &str) -> bool {
    !word.is_ascii() && has_thousands(&word.replace(NO_BREAK, ","))
}

/// Whether `word` is a row such as `1,5;2,000`, as spreadsheets write where a comma is part of a number.
fn has_commas_in_cells(word: &str) -> bool {
    word.contains(';') && word.contains(',') && !word.contains(['[', '(', '{'])
}

/// Whether `word` is one number in round brackets, such as `(5)`.
fn is_debt(word: &str) -> bool {
    let inside = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inside.is_some_and(|it| it.parse::<u64>().is_ok())
}

/// Whether `word` is a number, whole or not.
pub(super) fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        && (word.parse::<f64>().is_ok()
            || word.replace(',', ".").replace('−', "-").parse::<f64>().is_ok())
}

/// As [`whole_number`], for one that may be printed as `3.0` or `1e+05`. It is read exactly, not
/// through a float. `3.000` is refused, since it may be thousands.
#[inline]
pub(super) fn printed_whole(word: &str) -> Result<i64, String> {
    let spelled_out = || {
        let (digits, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
        let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
        if !is_number(word) || (fraction.len() == 3 && digits == word) {
            return None;
        }
        let digits = format!("{whole}{fraction}");
        let shift = i64::from(exponent.parse::<i16>().ok()?) - fraction.len() as i64;
        let zeros = "0".repeat(shift.unsigned_abs() as usize);
        Some(if shift < 0 { digits.strip_suffix(&zeros)?.to_owned() } else { digits + &zeros })
    };
    word.parse().or_else(|_| {
        spelled_out().and_then(|it| whole_number(&it).ok()).map_or_else(|| whole_number(word), Ok)
    })
}

/// The number that `word` is, or the end of a sentence that says what it is instead.
fn whole_number(word: &str) -> Result<i64, String> {
    let parsed = word.parse::<i64>().or_else(|_| word.replacen('−', "-", 1).parse());
    parsed.map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
            format!("found {}, which overflows 64 bits", quote(word))
        }
        _ => format!("found {}, which is not a whole number", quote(word)),
    })
}
