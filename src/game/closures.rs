//! A game made of closures, for one-off use.

use std::fmt::Debug;
use std::hash::Hash;

use crate::{Game, Notation, Score, Step};

/// A game from its start and the three other methods of [`Game`]. States and moves print as
/// `Debug` does.
///
/// It has no hints and is never [impartial](Game::impartial). `moves` must return a list or an
/// iterator that does not borrow the state.
///
/// ```
/// use grundy::Step;
///
/// let squares = grundy::from_fn(
///     17_u32,
///     |&n| (1..=n.isqrt()).map(|root| root * root),
///     |n, take| Step::to(n - take),
///     |_| -1,
/// );
/// grundy::check(&squares)?;
/// assert_eq!(grundy::solve(&squares)?.value(), Some(-1));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn from_fn<S, M, Moves>(
    start: S,
    moves: impl Fn(&S) -> Moves + Sync,
    play: impl Fn(&S, &M) -> Step<S> + Sync,
    score: impl Fn(&S) -> Score + Sync,
) -> impl Notation<State = S, Move = M>
where
    S: Clone + Eq + Hash + Debug + Send + Sync,
    M: Clone + Debug + Send + Sync,
    Moves: IntoIterator<Item = M>,
{
    Closures { start, moves, play, score }
}

struct Closures<S, F, P, V> {
    start: S,
    moves: F,
    play: P,
    score: V,
}

impl<S, Moves, F, P, V> Game for Closures<S, F, P, V>
where
    S: Clone + Eq + Hash + Send + Sync,
    Moves: IntoIterator<Item: Clone + Send + Sync>,
    F: Fn(&S) -> Moves + Sync,
    P: Fn(&S, &Moves::Item) -> Step<S> + Sync,
    V: Fn(&S) -> Score + Sync,
{
    type State = S;
    type Move = Moves::Item;

    fn start(&self) -> S {
        self.start.clone()
    }

    fn moves(&self, state: &S) -> impl Iterator<Item = Self::Move> {
        (self.moves)(state).into_iter()
    }

    fn play(&self, state: &S, mv: &Self::Move) -> Step<S> {
        (self.play)(state, mv)
    }

    fn score(&self, state: &S) -> Score {
        (self.score)(state)
    }
}

impl<S, F, P, V> Notation for Closures<S, F, P, V>
where
    Self: Game<State: Debug, Move: Debug>,
{
    fn show(&self, state: &Self::State) -> String {
        format!("{state:?}")
    }

    fn show_move(&self, _: &Self::State, mv: &Self::Move) -> String {
        format!("{mv:?}")
    }
}
