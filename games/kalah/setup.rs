//! Kalah's setup: a size or a typed board, and moves.

use grundy::input::{Numbers, Source, quote};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Error, Player, Position, Result, Score, clap};

use super::super::shared::board;
use super::super::shared::stones::impossible;
use super::Kalah;

const MOST_PITS: usize = 8;
/// All the seeds may gather in one pit, which has a byte.
const MOST_SEEDS: u64 = 254;
const RULES: &str = "Pick up the seeds of one of your pits, and sow them one by one towards your store and on round \
    the board. A last seed in your store earns another move, and one in an empty pit of yours captures the seeds \
    opposite. When a row is empty, each player stores what is left in their own, and the fuller store wins.";

#[derive(clap::Args)]
pub struct Args {
    /// The pits in each row, at most 8 [default: 6]
    #[arg(long)]
    pits: Option<usize>,
    /// The seeds in each pit at the start [default: 4]
    #[arg(long)]
    seeds: Option<u64>,
    /// A last seed in an empty pit is captured even when the opposite pit is empty
    #[arg(long)]
    empty_capture: bool,
    /// 2xPITS, or a board with the mover's pits first and each store in brackets, such as '0 4 4 (1) | 3 3 3 (0)';
    /// then any pits played, each counted from its owner's left, from 1
    #[arg(value_name = "SETUP")]
    words: Vec<String>,
}

/// The mover's row, and the opponent's.
type Board = [Row; 2];

/// One player's pits in the order of sowing, and the store if it has been typed.
struct Row {
    pits: Vec<u64>,
    store: Option<u64>,
}

impl Row {
    /// With the number of `pits` known, one number more is the store.
    fn new(mut numbers: Vec<u64>, has_store: bool, pits: Option<usize>) -> Self {
        let has_store =
            has_store || pits.is_some_and(|pits| numbers.len().checked_sub(1) == Some(pits));
        Row { store: numbers.pop_if(|_| has_store), pits: numbers }
    }

    fn seeds(&self) -> u64 {
        self.pits.iter().chain(&self.store).fold(0, |all, &seeds| all.saturating_add(seeds))
    }
}

fn counts(text: &str) -> Result<Vec<u64>> {
    let words = [text.replace([',', '(', ')', '[', ']'], " ")];
    let count =
        |it: i64| u64::try_from(it).map_err(|_| impossible(format!("a pit has {it} seeds")));
    Numbers::new(Source::words("the board", &words)).rest("pit")?.into_iter().map(count).collect()
}

/// Two rows, with a bar between them or each in a list of its own; or, as programs keep it, one list in which
/// each row is followed by its store.
fn read(text: &str, pits: Option<usize>) -> Result<Board> {
    let wrong = |cause: &str| Error::input(format!("the board {} {cause}", quote(text)));
    let row = |text: &str| {
        let store = text.split_once('(').map(|it| it.1.trim().strip_suffix(')').unwrap_or("?"));
        if store.is_some_and(|it| it.trim().parse::<i64>().is_err()) {
            return Err(wrong("must have each store last in its row, as in `4 4 4 (0)`"));
        }
        Ok(Row::new(counts(text)?, store.is_some(), pits))
    };
    let parts = text.split(['|', '/', ']']).filter(|it| it.contains(|c: char| c.is_alphanumeric()));
    let rows = match parts.collect::<Vec<_>>()[..] {
        [mine, theirs] => [row(mine)?, row(theirs)?],
        [list] if !text.contains(['|', '/']) => {
            let mut mine = counts(list)?;
            let theirs = mine.split_off(mine.len() / 2);
            [mine, theirs].map(|numbers| Row::new(numbers, true, pits))
        }
        _ => return Err(wrong("must have two rows")),
    };
    match rows.each_ref().map(|row| row.pits.len()) {
        [mine, theirs] if mine != theirs => {
            Err(wrong(&format!("has {mine} pits in one row, but {theirs} in the other")))
        }
        _ => Ok(rows),
    }
}

/// How many of the words are a board. One that is not in quotes, as on a line of `--batch`, runs to its last
/// bracket; with none, it leaves no room for moves.
fn board_words(words: &[String]) -> usize {
    let Some(first) = words.first() else { return 0 };
    let has_bar = |word: &String| word.contains(['|', '/']);
    let last_bracket = words.iter().rposition(|word| word.contains([']', ')']));
    match words.iter().position(has_bar) {
        Some(0) if !first.trim().ends_with(['|', '/']) => 1,
        Some(bar) => last_bracket.filter(|&last| last >= bar).map_or(words.len(), |last| last + 1),
        None if first.trim().starts_with('[') => last_bracket.map_or(words.len(), |last| last + 1),
        None => 0,
    }
}

impl Args {
    /// The rows that the words begin with, if they do; the number of pits; and the moves.
    fn board(&self) -> Result<(Option<Board>, usize, &[String])> {
        let (typed, moves) = self.words.split_at(board_words(&self.words));
        let (rows, pits, moves) = match self.words.split_first() {
            _ if !typed.is_empty() => {
                let rows = read(&typed.join(" "), self.pits)?;
                let pits = rows[0].pits.len();
                (Some(rows), pits, moves)
            }
            Some((size, moves)) if board::is_size(size) => match board::size(size)? {
                (2, pits) => (None, pits as usize, moves),
                _ => {
                    return Err(Error::input(format!(
                        "Kalah has two rows, as in 2x6; {} does not",
                        quote(size)
                    )));
                }
            },
            _ => (None, self.pits.unwrap_or(6), &self.words[..]),
        };
        match self.pits {
            Some(asked) if asked != pits => {
                Err(Error::input(format!("the board has {pits} pits a row, but --pits is {asked}")))
            }
            _ => Ok((rows, pits, moves)),
        }
    }
}

impl Plugin for Args {
    const NAME: &str = "kalah";
    const ABOUT: &str = "Sow seeds round two rows of pits; the fuller store wins";
    const EXAMPLE: &str = "--pits 4 --seeds 3";

    fn open(&self) -> Result<Setup> {
        let (typed, pits, moves) = self.board()?;
        let found =
            typed.as_ref().map(|[mine, theirs]| mine.seeds().saturating_add(theirs.seeds()));
        let all = match (self.seeds, found) {
            (None, Some(found)) => found,
            (seeds, _) => seeds.unwrap_or(4).saturating_mul(2).saturating_mul(pits as u64),
        };
        if !(1..=MOST_PITS).contains(&pits) || !(1..=MOST_SEEDS).contains(&all) {
            return Err(Error::input(format!(
                "{pits} pits a row and {all} seeds are beyond the limit of 1 to {MOST_PITS} pits a row, \
                 and 1 to 127 seeds a row, or {MOST_SEEDS} in all"
            )));
        }
        let each = all / (2 * pits as u64);
        let rows = typed.unwrap_or([(); 2].map(|()| Row { pits: vec![each; pits], store: None }));
        let has_stores = rows.iter().all(|row| row.store.is_some());
        if let Some(found) = found.filter(|&found| found > all || has_stores && found < all) {
            return Err(impossible(format!("it has {found} seeds, but the game has {all}")));
        }
        // Seeds that cannot have started evenly suggest that the list has no stores.
        let is_bare = self.pits.is_none() && !self.words.iter().any(|word| word.contains('('));
        let question = (has_stores && is_bare && all % (2 * pits as u64) != 0).then(|| {
            format!(
                "kalah: does the list have stores? If so, add --pits {pits}; if not, put `|` between the rows"
            )
        });
        let state = rows
            .each_ref()
            .map(|row| row.pits.iter().rev().fold(0, |bytes, seeds| bytes << 8 | seeds));
        let position =
            Position::at(state, Player::First, rows.map(|row| row.store.unwrap_or(0) as Score))?;
        let game = Kalah::new(pits, state, all as u32, self.empty_capture);
        let setup = Setup::at(game, &position, moves).map_err(|error| match found {
            None => Error::input(format!(
                "{error}. To type a board, write it as '0 4 4 (1) | 3 3 3 (0)'"
            )),
            Some(_) => error,
        })?;
        Ok(setup.about(About::new("Kalah", RULES).points()).ask(question))
    }
}
