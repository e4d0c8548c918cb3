//! A board script for programs that use the library.

use std::ops::RangeInclusive;

use super::Loaded;
use crate::input::Source;
use crate::model::{Move, State};
use crate::script::Kind;
use crate::{Error, Game, Notation, Options, Picture, Position, Result, Score, Step};

/// A script that defines `game.board`, with its setup, as a [`Game`].
///
/// ```
/// use grundy::input::Source;
/// use grundy::script::Board;
///
/// let rules = "
///     function game.board(size)
///       local b = game.square(size)
///       b:place()
///       b:win(b.mine:lines(3):any())
///       b:score(0)
///       return b
///     end";
/// let source = Source::new("three.lua", rules.as_bytes())?;
/// let game = Board::load(source, &["3", "b2", "a2"], &grundy::Options::new())?;
/// assert_eq!(grundy::solve(&game)?.value(), Some(1));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Board(Loaded);

/// A state of a [`Board`]. It means something only to that game, and to others with the
/// [same rules](Notation::same_rules).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BoardState(State);

/// A move of a [`Board`].
#[derive(Clone)]
pub struct BoardMove(Move);

impl Board {
    /// Runs the script. The `words` are those of the command line: its arguments, and then perhaps a
    /// typed board and moves.
    ///
    /// # Errors
    /// When the script is broken or defines no `game.board`, when the words are wrong, or at a limit.
    pub fn load(source: Source, words: &[impl AsRef<str>], options: &Options) -> Result<Self> {
        let name = source.name().to_owned();
        match Kind::read(source, words, options)? {
            Kind::Board(loaded) => Ok(Board(loaded)),
            Kind::Functions(_) => {
                Err(Error::unsupported("it defines no `game.board`, so load it as a `Script`")
                    .at(name))
            }
        }
    }
}

fn inner(position: &Position<BoardState>) -> Position<State> {
    position.with_state(position.state().0.clone())
}

impl Game for Board {
    type State = BoardState;
    type Move = BoardMove;

    fn start(&self) -> BoardState {
        BoardState(self.0.position.state().clone())
    }

    fn moves(&self, state: &BoardState) -> impl Iterator<Item = BoardMove> {
        self.0.game.moves(&state.0).map(BoardMove).collect::<Vec<_>>().into_iter()
    }

    fn play(&self, state: &BoardState, mv: &BoardMove) -> Step<BoardState> {
        self.0.game.play(&state.0, &mv.0).map(BoardState)
    }

    fn score(&self, state: &BoardState) -> Score {
        self.0.game.score(&state.0)
    }

    fn bounds(&self, state: &BoardState) -> RangeInclusive<Score> {
        self.0.game.bounds(&state.0).range()
    }

    fn key_bits(&self) -> Option<u32> {
        self.0.game.key_bits()
    }

    fn key(&self, state: &BoardState) -> u128 {
        self.0.game.key(&state.0)
    }

    fn decode(&self, key: u128) -> Option<BoardState> {
        self.0.game.decode(key).map(BoardState)
    }

    fn canonical(&self, state: BoardState) -> BoardState {
        BoardState(self.0.game.canonical(&state.0))
    }

    fn layer(&self, state: &BoardState) -> u32 {
        self.0.game.layer(&state.0)
    }

    fn acyclic(&self) -> bool {
        self.0.game.acyclic()
    }

    fn bounds_see_wins(&self) -> bool {
        true
    }
}

impl Notation for Board {
    fn show(&self, state: &BoardState) -> String {
        self.0.game.show(&state.0)
    }

    fn identify(&self, state: &BoardState) -> String {
        self.0.game.identify(&state.0)
    }

    fn recognize(&self, text: &str) -> Option<BoardState> {
        self.0.game.recognize(text).map(BoardState)
    }

    fn show_move(&self, state: &BoardState, mv: &BoardMove) -> String {
        self.0.game.show_move(&state.0, &mv.0)
    }

    fn read_move(&self, state: &BoardState, text: &str) -> Option<BoardMove> {
        self.0.game.read_move(&state.0, text).map(BoardMove)
    }

    fn picture(&self, position: &Position<BoardState>) -> Option<Picture> {
        self.0.game.picture(&inner(position))
    }

    fn cells(&self, position: &Position<BoardState>, mv: &BoardMove) -> Vec<usize> {
        self.0.game.cells(&inner(position), &mv.0)
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.0.game.same_rules(other.0.game.model())
    }
}

crate::base::opaque_debug!(Board, BoardState, BoardMove);
