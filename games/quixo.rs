//! Quixo: take a blank cube or one of your own from the rim, and push it back in at another end of
//! its row or column with your mark. A full line of a player's marks wins.

use std::ops::RangeInclusive;

use grundy::plugin::{About, Plugin, Setup};
use grundy::{Error, Game, Notation, Picture, Player, Position, Result, Score, Step, clap};

use super::shared::bits::{members, places};
use super::shared::board::{self, Start};
use super::shared::grid::{Grid, mirror};

/// The mover's cubes in the low bits, and above them the opponent's.
type Board = u64;

#[derive(Debug)]
struct Quixo {
    grid: Grid,
    lines: Vec<u32>,
    pushes: Vec<Push>,
    /// For each byte of a board and each of its values, the pushes that those cubes forbid, and
    /// their eight mirror images.
    forbidden: Vec<[u64; 256]>,
    images: Vec<[[Board; 8]; 256]>,
}

#[derive(Clone, Copy, Debug)]
struct Push {
    from: u32,
    to: u32,
    /// The cubes that slide towards `from`, for both players, and how far their bits turn.
    sliding: Board,
    turn: u32,
    /// All the cells from `from` to `to`, for both players.
    span: Board,
}

impl Quixo {
    fn new(side: u32) -> Result<Self> {
        if !(3..=5).contains(&side) {
            return Err(Error::input(format!("quixo: the side is 3, 4 or 5, not {side}")));
        }
        let cells = side * side;
        let last = side - 1;
        let run = |from: u32, to: u32, step: u32| {
            (from.min(to)..=from.max(to)).step_by(step as usize).map(|cell| 1 << cell).sum::<u64>()
        };
        let straight = (0..side)
            .flat_map(|at| [run(at * side, at * side + last, 1), run(at, at + last * side, side)]);
        let lines = straight
            .chain([run(0, cells - 1, side + 1), run(last, cells - side, last)])
            .map(|line| line as u32)
            .collect();
        let mut pushes = Vec::new();
        for from in (0..cells)
            .filter(|cell| [cell / side, cell % side].iter().any(|at| [0, last].contains(at)))
        {
            let (row, column) = (from / side * side, from % side);
            for (to, step) in
                [(row, 1), (row + last, 1), (column, side), (column + last * side, side)]
                    .into_iter()
                    .filter(|end| end.0 != from)
            {
                let span = run(from, to, step);
                let both = 1 + (1 << cells);
                let turn = if to < from { step } else { 64 - step };
                pushes.push(Push {
                    from,
                    to,
                    sliding: (span ^ 1 << from) * both,
                    turn,
                    span: span * both,
                });
            }
        }
        let forbids = |cell| {
            (0..).zip(&pushes).map(|(at, push)| u64::from(push.from == cell) << at).sum::<u64>()
        };
        let image = |bit: u32, turn| {
            let (row, column) = mirror(turn, (bit % cells / side, bit % side), (last, last));
            1_u64 << (bit / cells * cells + row * side + column)
        };
        let bits = |byte: u32, value: usize| {
            members((value as u64) << (8 * byte) & ((1 << (2 * cells)) - 1))
        };
        let forbidden = (0..cells.div_ceil(8))
            .map(|byte| std::array::from_fn(|value| bits(byte, value).map(forbids).sum()))
            .collect();
        let images = |byte| {
            std::array::from_fn(|value| {
                std::array::from_fn(|turn| {
                    bits(byte, value).map(|bit| image(bit, turn as u32)).sum()
                })
            })
        };
        Ok(Quixo {
            grid: Grid::new(side, side)?,
            lines,
            forbidden,
            images: (0..cells.div_ceil(4)).map(images).collect(),
            pushes,
        })
    }

    /// The mover's cubes and the opponent's.
    #[inline(always)]
    fn sides(&self, board: Board) -> [u64; 2] {
        [board & self.grid.all(), board >> self.grid.cells()]
    }

    #[inline(always)]
    fn has_line(&self, cubes: u64) -> bool {
        self.lines.iter().fold(false, |any, &line| any | (line & !(cubes as u32) == 0))
    }

    #[inline(always)]
    fn is_over(&self, board: Board) -> bool {
        let [mine, theirs] = self.sides(board);
        self.has_line(mine) | self.has_line(theirs)
    }
}

impl Game for Quixo {
    type State = Board;
    /// A place in the list of pushes.
    type Move = u32;

    fn start(&self) -> Board {
        0
    }

    #[inline(always)]
    fn moves(&self, &board: &Board) -> impl Iterator<Item = u32> {
        let theirs = self.forbidden.iter().zip(self.sides(board)[1].to_le_bytes());
        let legal = theirs.fold((1 << self.pushes.len()) - 1, |legal: u64, (table, byte)| {
            legal & !table[usize::from(byte)]
        });
        members(if self.is_over(board) { 0 } else { legal })
    }

    #[inline(always)]
    fn play(&self, &board: &Board, &push: &u32) -> Step<Board> {
        let Push { to, sliding, turn, span, .. } = self.pushes[push as usize];
        let [mine, theirs] =
            self.sides(board & !span | (board & sliding).rotate_left(turn) | 1 << to);
        Step::to(theirs | mine << self.grid.cells())
    }

    /// A move that completes the opponent's line loses, even if it completes one's own too.
    #[inline(always)]
    fn score(&self, &board: &Board) -> Score {
        if self.has_line(self.sides(board)[0]) { 1 } else { -1 }
    }

    #[inline(always)]
    fn bounds(&self, board: &Board) -> RangeInclusive<Score> {
        if self.is_over(*board) { self.score(board)..=self.score(board) } else { -1..=1 }
    }

    fn key_bits(&self) -> Option<u32> {
        Some(2 * self.grid.cells())
    }

    #[inline(always)]
    fn key(&self, &board: &Board) -> u128 {
        board.into()
    }

    #[inline(always)]
    fn decode(&self, key: u128) -> Option<Board> {
        key.try_into().ok()
    }

    /// A cube that has a mark keeps one.
    #[inline(always)]
    fn layer(&self, board: &Board) -> u32 {
        board.count_ones()
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        let mut images = [0; 8];
        for (byte, table) in self.images.iter().enumerate() {
            let part = &table[usize::from((board >> (8 * byte)) as u8)];
            images = std::array::from_fn(|turn| images[turn] | part[turn]);
        }
        images.into_iter().fold(Board::MAX, Board::min)
    }
}

impl Quixo {
    fn marks(&self, board: Board, mover: Player) -> impl Fn(u32) -> char {
        let [mine, theirs] = self.sides(board);
        board::crosses_and_noughts(if mover == Player::First {
            [mine, theirs]
        } else {
            [theirs, mine]
        })
    }
}

impl Notation for Quixo {
    /// A board does not tell whose turn it is, so here X is whoever moves.
    fn show(&self, &board: &Board) -> String {
        self.grid.line(self.marks(board, Player::First))
    }

    /// Where the cube is taken from, and where it is pushed in.
    fn show_move(&self, _: &Board, &push: &u32) -> String {
        let Push { from, to, .. } = self.pushes[push as usize];
        format!("{}-{}", self.grid.name(from), self.grid.name(to))
    }

    fn picture(&self, position: &Position<Board>) -> Option<Picture> {
        let line_of = |cubes: u64| {
            self.lines.iter().map(|&line| u64::from(line)).find(|line| line & !cubes == 0)
        };
        let won = self.sides(*position.state()).into_iter().find_map(line_of).unwrap_or(0);
        let picture = self.grid.picture(self.marks(*position.state(), position.to_move()))?;
        Some(picture.won_by(places(won)))
    }

    fn cells(&self, _: &Position<Board>, &push: &u32) -> Vec<usize> {
        let Push { from, to, .. } = self.pushes[push as usize];
        vec![from as usize, to as usize]
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

const RULES: &str = "Take a blank cube or one of yours from the rim, and push it in with your mark at another \
    end of its row or column. A full line of your mark wins, but to complete the opponent's loses.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The board's side: 3, 4 or 5 [default: 4]
    #[arg(long)]
    side: Option<u32>,
    /// Perhaps ROWSxCOLUMNS, or a board such as 'X..|..O|...' with X to move; then any moves, such as a1-d1: take the cube at a1 and push it in at d1
    #[arg(value_name = "SETUP")]
    words: Vec<String>,
}

impl Args {
    fn side(&self, rows: u32, columns: u32) -> Result<u32> {
        match rows == columns && self.side.is_none_or(|side| side == rows) {
            true => Ok(rows),
            false => Err(Error::input(format!(
                "quixo: the board is a square, of --side if that is given; {rows}x{columns} is not"
            ))),
        }
    }
}

impl Plugin for Args {
    const NAME: &str = "quixo";
    const ABOUT: &str = "Push cubes in from the rim; a full line of your mark wins";
    const EXAMPLE: &str = "3x3";

    fn open(&self) -> Result<Setup> {
        let words: Vec<_> = self.words.iter().map(|word| word.to_lowercase()).collect();
        let mut cubes = 0;
        let (side, moves) = match words.split_first() {
            Some((typed, moves)) if typed.contains('|') => {
                let start = Start::read(typed, ".XO")?;
                let (grid, [x, o]) = start.sets::<u64, _>(["X", "O"])?;
                let side = self.side(grid.rows, grid.columns)?;
                cubes = x | o.unbounded_shl(grid.cells());
                (side, moves)
            }
            Some((size, moves)) if size.starts_with(|c: char| c.is_ascii_digit()) => {
                let (rows, columns) = board::size(size)?;
                (self.side(rows, columns)?, moves)
            }
            _ => (self.side.unwrap_or(4), &words[..]),
        };
        Ok(Setup::at(Quixo::new(side)?, &Position::new(cubes), moves)?
            .about(About::new("Quixo", RULES).players("X", "O")))
    }
}
