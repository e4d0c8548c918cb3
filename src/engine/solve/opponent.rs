//! A player to play against: perfect where time allows, quick to win and slow to lose.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::engine::Engine;
use super::horizon::Horizon;
use super::{Outcome, Solution};
use crate::base::bounds::Bounds;
use crate::base::error::catch;
use crate::engine::model::{Model, Move, State};
use crate::{Algorithm, Error, Limit, Options, Position, Result};

/// The longest that each way of telling equally good moves apart may take.
const STYLE: Duration = Duration::from_secs(1);
/// The most moves that are told apart.
const WIDEST: usize = 2000;

pub(crate) struct Opponent<'g> {
    game: &'g dyn Model,
    engine: Engine,
    /// Finds remoteness, where the rest of the game is small enough.
    retrograde: Engine,
}

/// A move, unless the game is over, and what is known of the position.
pub(crate) struct Pick<M> {
    pub mv: Option<M>,
    /// The limit that kept the move from being proved best.
    pub unproved: Option<Limit>,
    pub bounds: Bounds,
    pub remoteness: Option<u64>,
}

impl<'g> Opponent<'g> {
    pub fn new(game: &'g dyn Model, engine: Engine) -> Self {
        let mut retrograde =
            Engine::new(Options { algorithm: Algorithm::Retrograde, ..engine.options.clone() });
        retrograde.budget.ledger = engine.budget.ledger.clone();
        retrograde.stored = engine.stored.clone();
        Opponent { game, engine, retrograde }
    }

    pub fn pick(&mut self, position: &Position<State>, time: Duration) -> Result<Pick<Move>> {
        let Solution { best_move, limit, bounds, remoteness, .. } =
            self.engine.restart_within(time).question(self.game).solve(position)?;
        let unproved = limit.filter(|_| best_move.is_none());
        let outcome = bounds.outcome();
        let mut pick = Pick { mv: best_move, unproved, bounds, remoteness };
        if limit == Some(Limit::Cancelled)
            || remoteness.is_some()
            || (unproved.is_none() && (outcome == Outcome::Draw || pick.mv.is_none()))
        {
            return Ok(pick);
        }
        // A winner that cannot go round in circles gets there without hurrying.
        let sure = outcome == Outcome::Win && unproved.is_none() && self.game.acyclic();
        catch(|| self.refine(position, time.min(if sure { STYLE / 8 } else { STYLE }), &mut pick))?;
        Ok(pick)
    }

    fn refine(&mut self, position: &Position<State>, time: Duration, pick: &mut Pick<Move>) {
        let (game, state) = (self.game, position.state());
        let rules = self.engine.options.rules(game);
        let mut moves: Vec<_> = game.moves(state).take(WIDEST).collect();
        if pick.unproved.is_some() {
            let hinted: Vec<_> = rules.candidates(state).take(WIDEST).collect();
            let likeliest = hinted.into_iter().min_by_key(|&(_, priority)| Reverse(priority));
            pick.mv = likeliest.map(|(mv, _)| mv);
        }
        // The move in hand comes first, so that it stays unless another does better.
        moves.splice(..0, pick.mv.clone());
        if position.lead() != 0 || moves.iter().any(|mv| game.play(state, mv).reward != 0) {
            return;
        }
        if pick.unproved.is_none() {
            match self.retrograde.restart_within(time).question(game).solve(position) {
                Ok(Solution { best_move: mv @ Some(_), remoteness, .. }) => {
                    return (pick.mv, pick.remoteness) = (mv, remoteness);
                }
                _ => self.retrograde.forget(),
            }
        }
        let value = pick.bounds.exact().filter(|_| pick.unproved.is_none());
        self.engine.restart_within(time);
        let budget = &mut self.engine.budget;
        let outlook = Horizon::new(rules, budget).look(
            rules,
            budget,
            state,
            value.map_or(1, i64::abs),
            &moves,
        );
        if let Some(place) = outlook.wins {
            return pick.mv = Some(moves.swap_remove(place));
        } else if pick.bounds.outcome() == Outcome::Win && pick.unproved.is_none() {
            return;
        }
        let mut places: Vec<_> = (0..moves.len()).collect();
        places.sort_by_key(|&place| Reverse(outlook.lasts[place]));
        self.engine.restart_within(time);
        // A longer defence must not cost points.
        let mut keeps =
            |mv| value.is_none_or(|value| self.worth(position, mv).is_ok_and(|it| it.low >= value));
        let place = places.into_iter().find(|&place| place == 0 || keeps(&moves[place]));
        pick.mv = place.map(|place| moves.swap_remove(place));
    }

    /// What a move is worth to the player who chooses it.
    fn worth(&mut self, position: &Position<State>, mv: &Move) -> Result<Bounds> {
        let next = position.after(catch(|| self.game.play(position.state(), mv))?)?;
        let bounds = self.engine.question(self.game).bounds(&next)?;
        Ok(if next.to_move() == position.to_move() { bounds } else { bounds.negated() })
    }

    /// Hands `found` the worth of each of `moves` that `time` allows, with its place, and tells
    /// which limit kept the others. The moves get ever longer turns, so the easy ones come first.
    pub fn weigh(
        &mut self,
        position: &Position<State>,
        moves: &[Move],
        time: Duration,
        found: &mut dyn FnMut(usize, Bounds),
    ) -> Result<Option<Limit>> {
        let (began, mut turn) = (Instant::now(), Duration::from_millis(20));
        let (mut waiting, mut reached): (Vec<_>, _) = ((0..moves.len()).collect(), None);
        while !waiting.is_empty() {
            let alone = waiting.len() == 1;
            for place in std::mem::take(&mut waiting) {
                let Some(left) = time.checked_sub(began.elapsed()) else {
                    return Ok(Some(Limit::Time));
                };
                self.engine.restart_within(if alone { left } else { turn.min(left) });
                match self.worth(position, &moves[place]).map_err(Error::into_limit) {
                    Ok(bounds) => found(place, bounds),
                    Err(Ok(Limit::Time)) => waiting.push(place),
                    Err(Ok(Limit::Memory)) => reached = Some(Limit::Memory),
                    Err(Ok(limit)) => return Ok(Some(limit)),
                    Err(Err(error)) => return Err(error.with_trail(None)),
                }
            }
            turn = turn.saturating_mul(6);
        }
        Ok(reached)
    }
}
