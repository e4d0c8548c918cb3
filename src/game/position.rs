//! A state, together with what the rules leave out of it.

use std::fmt;

use crate::base::error::catch;
use crate::{Error, Game, Result, Score, Step};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player who moves at the start.
    First,
    /// The other one.
    Second,
}

impl Player {
    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Player::First => Player::Second,
            Player::Second => Player::First,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Player::First => "first",
            Player::Second => "second",
        })
    }
}

/// One of the two players of a partizan game. Values are positive when they favour Left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Left, or blue.
    Left,
    /// Right, or red.
    Right,
}

impl Side {
    /// The opponent.
    #[inline]
    #[must_use]
    pub fn other(self) -> Self {
        if self == Side::Left { Side::Right } else { Side::Left }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Side::Left { "Left" } else { "Right" })
    }
}

/// A state, whose turn it is, and the points already won. With a [`Solver`](crate::Solver), it
/// makes a perfect opponent:
///
/// ```
/// use grundy::{Game, Options, Player, Position, Solver, Step};
///
/// let game = grundy::from_fn(10_u32, |&n| 1..=n.min(3), |n, take| Step::to(n - take), |_| -1);
/// let mut solver = Solver::new(&game, Options::new());
/// let mut position = Position::new(game.start());
/// while let Some(best) = solver.solve_from(&position)?.best_move() {
///     position = position.play(&game, best)?;
/// }
/// assert_eq!((*position.state(), position.to_move()), (0, Player::Second));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position<S> {
    state: S,
    to_move: Player,
    points: [Score; 2],
}

impl<S> Position<S> {
    /// A position with the first player to move and no points won.
    pub fn new(state: S) -> Self {
        Position { state, to_move: Player::First, points: [0; 2] }
    }

    /// A position in the middle of a game, with the `points` of the first player and the second.
    ///
    /// # Errors
    /// When the difference between the points overflows.
    pub fn at(state: S, to_move: Player, points: [Score; 2]) -> Result<Self> {
        points[0]
            .checked_sub(points[1])
            .and_then(Score::checked_neg)
            .ok_or_else(Error::overflow)?;
        Ok(Position { state, to_move, points })
    }

    /// The state of the game.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Player {
        self.to_move
    }

    /// The rewards that `player` has won so far.
    pub fn points(&self, player: Player) -> Score {
        self.points[player as usize]
    }

    /// The position after a legal move.
    ///
    /// # Errors
    /// When the points overflow, or a script fails.
    pub fn play<G: Game<State = S>>(&self, game: &G, mv: &G::Move) -> Result<Self> {
        self.after(catch(|| game.play(&self.state, mv))?)
    }

    pub(crate) fn after(&self, step: Step<S>) -> Result<Self> {
        let mut points = self.points;
        let won = &mut points[self.to_move as usize];
        *won = won.checked_add(step.reward).ok_or_else(Error::overflow)?;
        let to_move = if step.again { self.to_move } else { self.to_move.other() };
        Position::at(step.next, to_move, points)
    }

    /// The first player's points, and the second's.
    pub(crate) fn all_points(&self) -> [Score; 2] {
        self.points
    }

    pub(crate) fn with_state<T>(&self, state: T) -> Position<T> {
        Position { state, to_move: self.to_move, points: self.points }
    }

    /// How far the player to move is ahead. `play` has made sure that it fits.
    pub(crate) fn lead(&self) -> Score {
        self.points(self.to_move) - self.points(self.to_move.other())
    }
}
