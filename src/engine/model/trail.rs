//! Names the moves that led to an error.

use super::{Notated, State};
use crate::base::error::{Trail, catch_panics};
use crate::{Error, Notation};

impl Error {
    /// Adds to a solver's message the moves that lead from `start`, the state it was asked about,
    /// to the trouble.
    ///
    /// ```
    /// use grundy::{Game, Step};
    ///
    /// let game = grundy::from_fn(0_u8, |_| ["pay"], |n, _| Step::to(1 - n).reward(1), |_| 0);
    /// let error = grundy::solve(&game).unwrap_err().explain(&game, &game.start());
    /// assert!(error.to_string().contains(r#"the cycle: "pay", "pay""#));
    /// ```
    #[must_use]
    pub fn explain<G: Notation>(self, game: &G, start: &G::State) -> Self {
        self.explain_from(game, &State::new(start.clone()))
    }

    pub(crate) fn explain_from(self, game: &dyn Notated, start: &State) -> Self {
        self.narrate(|trail| catch_panics(|| trail.tell(game, start)).ok()?)
    }
}

impl Trail {
    fn tell(&self, game: &dyn Notated, start: &State) -> Option<String> {
        let (before, cycle) = self.moves.split_at(self.cycle_from.unwrap_or(self.moves.len()));
        let mut state = start.clone();
        let before = name_moves(game, &mut state, before)?;
        // The trouble may be that the position cannot be shown.
        let shown = catch_panics(|| game.show(&state));
        let mut story = shown.map(|it| format!("\n  in the position: {it}")).unwrap_or_default();
        if !before.is_empty() {
            story += &format!("\n  after the moves: {before}");
        }
        if !cycle.is_empty() {
            story += &format!("\n  the cycle: {}", name_moves(game, &mut state, cycle)?);
        }
        Some(story)
    }
}

/// Plays `moves` and names them, leaving out the middle of a long line.
fn name_moves(game: &dyn Notated, state: &mut State, moves: &[usize]) -> Option<String> {
    const SHOWN_AT_EACH_END: usize = 20;
    let mut names = Vec::new();
    for (ply, &place) in moves.iter().enumerate() {
        let mv = game.moves(state).nth(place)?;
        if ply < SHOWN_AT_EACH_END || moves.len() - ply <= SHOWN_AT_EACH_END {
            names.push(game.show_move(state, &mv));
        } else if ply == SHOWN_AT_EACH_END {
            names.push(format!("... {} more ...", moves.len() - 2 * SHOWN_AT_EACH_END));
        }
        *state = game.play(state, &mv).next;
    }
    Some(names.join(", "))
}
