//! Tells what the first row of an edge list is: an edge, a contest's counts, or column names.

use super::fields::{Fields, Rows};
use super::{Numbers, quote};

/// How to read the first line of an edge list. Where it has two readings, a note or an error tells
/// the user of `--first-line`, so a plugin should offer this type under that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum FirstLine {
    /// Tell from the rest of the file.
    #[default]
    Auto,
    /// An edge, like the others.
    Edge,
    /// A contest's `N` or `N M`: the vertices are 1 to N, or 0 to N − 1.
    Counts,
    /// The names of the columns.
    Names,
}

const FROM: &[&str] = &["from", "source", "src", "parent", "tail", "node1", "vertex1", "origin"];
const TO: &[&str] =
    &["to", "target", "dst", "dest", "destination", "child", "head", "node2", "vertex2"];
const REWARD: &[&str] = &["reward", "weight", "points", "score", "value", "cost"];
const COLOUR: &[&str] = &["color", "colour"];

const HOW_TO_CHOOSE: &str = "choose with `--first-line edge` or `--first-line counts`";

/// The columns of an edge's start, end and reward, where a row of names gives the first two.
/// In a `coloured` graph the third is the colour, or else a reward, to be refused as no colour.
pub(super) fn columns(names: &Fields, coloured: bool) -> Option<[Option<usize>; 3]> {
    let find = |known: &[&str]| names.iter().position(|name| is_among(&[known], name));
    Some([Some(find(FROM)?), Some(find(TO)?), find(COLOUR).filter(|_| coloured).or(find(REWARD))])
}

/// The first three columns that have a name. Data frames put their index in one that has none.
pub(super) fn named_columns(names: &Fields) -> Option<[Option<usize>; 3]> {
    let mut named = (0..names.len()).filter(|&column| !names[column].is_empty());
    names.first()?.is_empty().then(|| std::array::from_fn(|_| named.next()))
}

fn is_among(lists: &[&[&str]], name: &str) -> bool {
    lists.iter().copied().flatten().any(|it| name.eq_ignore_ascii_case(it))
}

pub(super) fn is_column_name(name: &str) -> bool {
    is_among(&[FROM, TO, REWARD, COLOUR], name)
}

/// What the rows after the first have in common.
struct Survey {
    rows: u64,
    /// Whether every label is a number.
    numeric: bool,
    lowest: u64,
    highest: u64,
    /// How many labels lie above the first row's first number.
    above: u64,
}

fn survey(mut rest: Rows, count: u64) -> Survey {
    let mut survey = Survey { rows: 0, numeric: true, lowest: u64::MAX, highest: 0, above: 0 };
    let mut fields = Vec::new();
    while let Ok(Some(_)) = rest.next(&mut fields) {
        survey.rows += 1;
        for field in fields.iter().take(2) {
            let Ok(label) = field.parse::<u64>() else {
                return Survey { numeric: false, ..survey };
            };
            (survey.lowest, survey.highest) = (survey.lowest.min(label), survey.highest.max(label));
            survey.above += u64::from(label > count);
        }
    }
    survey
}

/// The likeliest reading of `first`, with a note if another is possible, or why none can be chosen.
pub(super) fn guess(first: &Fields, rest: Rows) -> Result<(FirstLine, Option<String>), String> {
    let numbers: Vec<_> = first.iter().map(|field| field.parse::<u64>().ok()).collect();
    match numbers[..] {
        _ if columns(first, false).is_some() => Ok((FirstLine::Names, None)),
        [Some(_)] => Ok((FirstLine::Counts, None)),
        [Some(n), Some(m)] => counts_or_edge(n, m, &survey(rest, n)),
        [_, _, ..] if first.iter().all(|name| is_column_name(name)) => Err(format!(
            "{} names columns, but not both ends of an edge, as `from` and `to` do; \
             if it is an edge, say `--first-line edge`",
            quote(&first.join(" "))
        )),
        [None, None, None] if is_among(&[REWARD, COLOUR], &first[2]) => {
            let note = "read as column names, with an edge's start first and its end second";
            Ok((FirstLine::Names, Some(note.to_owned())))
        }
        [None, None, ..] if numbers.iter().all(Option::is_none) => {
            let survey = survey(rest, 0);
            let note = "read as column names; if it is an edge, say `--first-line edge`";
            Ok(match survey.numeric && survey.rows > 0 {
                true => (FirstLine::Names, Some(note.to_owned())),
                false => (FirstLine::Edge, None),
            })
        }
        _ => Ok((FirstLine::Edge, None)),
    }
}

fn counts_or_edge(n: u64, m: u64, rest: &Survey) -> Result<(FirstLine, Option<String>), String> {
    if !rest.numeric {
        return Ok((FirstLine::Edge, None));
    }
    let from_one = rest.lowest >= 1 && rest.highest <= n;
    let in_range = n > 0 && (from_one || rest.highest < n);
    let both = format!("`{n} {m}` may be an edge, or the counts of vertices and edges");
    let huge = n.max(m) > Numbers::MOST as u64;
    match (in_range, rest.rows == m) {
        (true, true) => {
            Ok((FirstLine::Counts, Some(format!("{both}. Read as counts; {HOW_TO_CHOOSE}"))))
        }
        // A contest's file with a line too few or too many, or with one vertex mistyped.
        (true, false) if from_one && (rest.rows > 0 || huge) => {
            Err(format!("{both}, but the edges that follow number {}; {HOW_TO_CHOOSE}", rest.rows))
        }
        (false, true) if n > 2 && rest.above == 1 && rest.lowest >= 1 => {
            Err(format!("{both}, but vertex {} is out of range; {HOW_TO_CHOOSE}", rest.highest))
        }
        (false, true) if n > 2 => {
            Ok((FirstLine::Edge, Some(format!("{both}. Read as an edge; {HOW_TO_CHOOSE}"))))
        }
        _ => Ok((FirstLine::Edge, None)),
    }
}
