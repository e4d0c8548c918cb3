//! A position as text: its rows, whose turn it is, and its counters and markers.
//!
//! `XO.|...|... X hand=3,2 last=b1`

use super::description::Placement;
use super::equipment::Equipment;
use super::expr::{Cells, each};
use crate::base::text::{is_space, quote};
use crate::rules::input::TypedBoard;
use crate::{Error, Result};

const SIDES: [&str; 2] = ["X", "O"];
/// The same, as an export of a partizan game writes them.
const PARTIZAN_SIDES: [&str; 2] = ["(Left)", "(Right)"];

/// The words of a setup that follow the script's own arguments.
#[derive(Default)]
pub(crate) struct Typed<'w> {
    board: Option<&'w str>,
    pub turn: Option<usize>,
    settings: Vec<(&'w str, &'w str)>,
    /// How the game has ended, as an export writes it.
    over: Option<&'w str>,
    pub moves: Vec<&'w str>,
}

fn is_board(word: &str) -> bool {
    let is_row = word.len() > 1 && word.chars().all(|c| "XO#".contains(c));
    let is_like = is_row || word.contains(['/', '\n', '.']);
    word.contains('|') || is_like && !word.contains(|c: char| c.is_ascii_digit() || c == '=')
}

/// Cuts a position that was pasted as one word into its board and the rest.
fn split_pasted(word: &str) -> Vec<&str> {
    let is_after_board =
        |it: &str| it.contains('=') || SIDES.contains(&it) || PARTIZAN_SIDES.contains(&it);
    let (mut board, mut rest) = (word.trim_matches(is_space), Vec::new());
    // A row with spaces in it may end in a piece.
    while let Some((before, last)) = board.rsplit_once(' ').filter(|it| is_after_board(it.1))
        && !before.split(' ').any(|it| it.chars().count() == 1 && !SIDES.contains(&it))
    {
        rest.insert(0, last);
        board = before;
    }
    if is_board(board) { [vec![board], rest].concat() } else { vec![word] }
}

impl<'w> Typed<'w> {
    /// Gives the script's own arguments too, of which it takes `most`.
    pub fn new(words: &[&'w str], most: usize) -> (Vec<&'w str>, Self) {
        let words: Vec<_> = words.iter().flat_map(|word| split_pasted(word)).collect();
        let is_own = |word: &str| !is_board(word) && !word.contains('=');
        let count = words.iter().take(most).take_while(|word| is_own(word)).count();
        let mut typed = Typed::default();
        for &word in &words[count..] {
            let among =
                |sides: [&str; 2]| sides.iter().position(|it| it.eq_ignore_ascii_case(word));
            let turn = among(SIDES).or(among(PARTIZAN_SIDES));
            match word.split_once('=') {
                _ if !typed.moves.is_empty() => typed.moves.push(word),
                Some(("over", status)) => typed.over = Some(status),
                Some(setting) => typed.settings.push(setting),
                None if turn.is_some() && typed.turn.is_none() => typed.turn = turn,
                None if is_board(word) && typed.board.is_none() => typed.board = Some(word),
                None => typed.moves.push(word),
            }
        }
        (words[..count].to_vec(), typed)
    }

    pub fn has_board(&self) -> bool {
        self.board.is_some()
    }

    /// The [`Status`](super::Status) that has been typed, if any.
    pub fn status(&self, is_possible: impl Fn(i64) -> bool) -> Result<Option<i64>> {
        let read = |text: &str| {
            let wrong =
                || Error::input("this game has no such ending").at(quote(&format!("over={text}")));
            text.parse().ok().filter(|&status| is_possible(status)).ok_or_else(wrong)
        };
        self.over.map(read).transpose()
    }

    /// The rows and the columns of the board, if there is one.
    pub fn size(&self) -> Result<Option<[usize; 2]>> {
        self.board.map(TypedBoard::size).transpose()
    }

    /// The script's `start`, with all that has been typed in its place.
    pub fn placement(&self, equipment: &Equipment, start: &Placement) -> Result<Placement> {
        let mut placement = start.clone();
        if let Some(board) = self.board {
            placement.planes = equipment.read_board(board)?;
        }
        for &(name, value) in &self.settings {
            let at = |error: Error| error.at(quote(&format!("{name}={value}")));
            equipment.set(&mut placement, name, value).map_err(at)?;
        }
        Ok(placement)
    }
}

impl Equipment {
    pub(crate) fn read_board(&self, board: &str) -> Result<Vec<Cells>> {
        let wrong =
            |cause: String| Error::input(format!("the board {} {cause}", quote(board.trim())));
        let own = self.rows();
        let typed = TypedBoard::rows(board, &Vec::from_iter(own.iter().map(Vec::len)))?;
        let mut planes = vec![0; self.planes.len()];
        if typed.len() != own.len() {
            return Err(wrong(format!(
                "has {} rows, but this game's has {}",
                typed.len(),
                own.len()
            )));
        }
        let marks: Vec<_> =
            self.pieces().filter_map(|it| Some((it, self.planes[it].mark?))).collect();
        for (number, (typed, own)) in (1..).zip(typed.iter().zip(&own)) {
            if typed.len() != own.len() {
                let (found, expected) = (typed.len(), own.len());
                return Err(wrong(format!(
                    "is ragged, or of another size: row {number} has a length of {found}, but needs {expected}"
                )));
            }
            for (column, (&mark, &cell)) in (1..).zip(typed.iter().zip(own)) {
                let alike = || marks.iter().find(|it| it.1.eq_ignore_ascii_case(&mark));
                let expected = match (cell, marks.iter().find(|it| it.1 == mark).or_else(alike)) {
                    (Some(cell), Some(&(plane, _))) => {
                        planes[plane] |= 1 << cell;
                        continue;
                    }
                    (Some(_), None) if mark == '.' => continue,
                    (None, _) if mark == '#' => continue,
                    (None, _) => "`#`, since there is no cell".to_owned(),
                    _ => marks
                        .iter()
                        .fold("one of `.`".to_owned(), |all, it| format!("{all}, `{}`", it.1)),
                };
                return Err(wrong(format!(
                    "has `{mark}` in row {number}, column {column}; expected {expected}"
                )));
            }
        }
        Ok(planes)
    }

    /// The way back from [`show`](Equipment::show).
    pub(super) fn recognize(&self, text: &str) -> Option<(Placement, usize)> {
        let mut words = text.split(' ');
        let planes = self.read_board(words.next()?).ok()?;
        let mut placement = Placement { planes, counters: vec![0; self.counters.len()] };
        let mut turn = 0;
        for word in words {
            match word.split_once('=') {
                Some((name, value)) => self.set(&mut placement, name, value).ok()?,
                None => turn = SIDES.iter().position(|&side| side == word)?,
            }
        }
        Some((placement, turn))
    }

    /// Sets a counter or a marker.
    fn set(&self, placement: &mut Placement, name: &str, value: &str) -> Result<()> {
        let values: Vec<_> = value.split(',').filter(|it| !it.is_empty()).collect();
        let markers = || (0..self.planes.len()).filter(|&plane| self.planes[plane].mark.is_none());
        if let Some(marker) = markers().find(|&plane| self.planes[plane].name == name) {
            let cell = |name: &&str| {
                let found = self.points.iter().position(|point| point.name == *name);
                found.ok_or_else(|| Error::input(format!("there is no cell {}", quote(name))))
            };
            let add = |cells: Cells, name| Ok::<_, Error>(cells | 1 << cell(name)?);
            return values.iter().try_fold(0, add).map(|cells| placement.planes[marker] = cells);
        }
        let own: Vec<_> =
            (0..self.counters.len()).filter(|&it| self.counters[it].name == name).collect();
        if own.is_empty() {
            let mut names: Vec<_> = self.counters.iter().map(|it| &it.name[..]).collect();
            names.extend(markers().map(|plane| &self.planes[plane].name[..]));
            names.dedup();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Error::input(format!(
                "there is no such counter or marker; this game has {known}"
            )));
        } else if own.len() != values.len() {
            return Err(Error::input(
                ["expected one number", "expected two numbers, X's and O's"][own.len() - 1],
            ));
        }
        for (counter, value) in own.into_iter().zip(values) {
            let most = self.counters[counter].most;
            let number = value.parse().ok().filter(|it| (0..=most).contains(it));
            placement.counters[counter] = number
                .ok_or_else(|| Error::input(format!("expected a number from 0 to {most}")))?;
        }
        Ok(())
    }

    pub(super) fn show(&self, placement: &Placement, turn: Option<usize>) -> String {
        let mark = |cell: Option<usize>| {
            cell.map_or('#', |it| {
                self.piece(&placement.planes, it).and_then(|it| it.mark).unwrap_or('.')
            })
        };
        let rows: Vec<String> =
            self.rows().into_iter().map(|row| row.into_iter().map(mark).collect()).collect();
        // A single row may need the bar to be known for a board.
        let mut words = vec![rows.join("|")];
        if !is_board(&words[0]) {
            words[0] += "|";
        }
        words.extend(turn.map(|side| SIDES[side].to_owned()));
        words.extend(self.settings(placement));
        words.join(" ")
    }

    /// The counters, and the markers that are on the board.
    pub(super) fn settings(&self, placement: &Placement) -> Vec<String> {
        let counters: Vec<_> =
            self.counters.iter().map(|it| &it.name).zip(&placement.counters).collect();
        let counter = |same: &[(&String, &i64)]| {
            let values: Vec<_> = same.iter().map(|it| it.1.to_string()).collect();
            format!("{}={}", same[0].0, values.join(","))
        };
        let markers = self
            .planes
            .iter()
            .zip(&placement.planes)
            .filter(|it| it.0.mark.is_none() && *it.1 != 0);
        let markers = markers.map(|(plane, &cells)| {
            let names: Vec<_> = each(cells).map(|cell| &self.points[cell].name[..]).collect();
            format!("{}={}", plane.name, names.join(","))
        });
        counters.chunk_by(|a, b| a.0 == b.0).map(counter).chain(markers).collect()
    }
}
