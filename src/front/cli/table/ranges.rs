//! The ranges `A..B` in the words of a setup.

use std::ops::{Range, RangeInclusive};

use crate::base::text::quote;
use crate::{Error, Result};

/// One range, and where it stands.
pub(super) struct Sweep {
    pub numbers: RangeInclusive<u64>,
    word: usize,
    span: Range<usize>,
    /// The digits that a number is padded to, after a start such as `00`.
    width: usize,
}

/// The one or two ranges in `words`, apart from the first word, which names the game.
pub(super) fn find(words: &[&str]) -> Result<Vec<Sweep>> {
    let mut sweeps: Vec<Sweep> = Vec::new();
    let digit = |c: char| c.is_ascii_digit();
    for (place, word) in
        words.iter().enumerate().skip(1).filter(|(place, _)| words[place - 1] != "+")
    {
        for (dots, _) in word.match_indices("..") {
            let start = word[..dots].trim_end_matches(digit).len();
            let end = word.len() - word[dots + 2..].trim_start_matches(digit).len();
            let (from, to) = (&word[start..dots], &word[dots + 2..end]);
            if from.is_empty() || to.is_empty() {
                continue;
            }
            let wrong =
                |cause| Error::input(format!("the range {} {cause}", quote(&word[start..end])));
            let (Ok(first), Ok(last)) = (from.parse::<u64>(), to.parse::<u64>()) else {
                return Err(wrong("has a number that does not fit in 64 bits"));
            };
            if ["-", "\u{2212}"].contains(&&word[..start]) {
                return Err(wrong("follows a minus sign; a range has none"));
            } else if first > last {
                return Err(wrong("is empty: it ends before it begins"));
            } else if sweeps.last().is_some_and(|it| it.word == place && it.span.end > start) {
                return Err(wrong("overlaps the one before it"));
            }
            let width = if from.starts_with('0') { from.len() } else { 0 };
            sweeps.push(Sweep { numbers: first..=last, word: place, span: start..end, width });
        }
    }
    match sweeps.len() {
        0 => Err(Error::input("the setup has no range; write one as in `0..20` or `3x3..12`")),
        1 | 2 => Ok(sweeps),
        count => {
            Err(Error::input(format!("the setup has {count} ranges; a table takes one or two")))
        }
    }
}

/// `words` with a number in place of each range.
pub(super) fn fill(words: &[&str], sweeps: &[Sweep], numbers: &[u64]) -> Vec<String> {
    let mut words: Vec<_> = words.iter().map(|&word| word.to_owned()).collect();
    for (&Sweep { word, ref span, width, .. }, number) in sweeps.iter().zip(numbers).rev() {
        words[word].replace_range(span.clone(), &format!("{number:0width$}"));
    }
    words
}
