//! Tests a game that says it is impartial, and its hints on nimbers.

use super::checker::{Checker, WIDEST, flaw, not_repeatable, stopped};
use crate::base::halt::Halt;
use crate::base::text::quote;
use crate::engine::model::{Rules, Settings, State};
use crate::{Error, Nimber, Result};

/// The most states that are solved for a part that play does not reach.
const ONE_PART: u64 = 10_000;
/// The nimbers that `move_to_nimber` is asked for.
const TARGETS: Nimber = 8;

pub(super) fn not_impartial(because: impl std::fmt::Display) -> Error {
    flaw(
        format!("the game says it is impartial, but {because}"),
        "drop `impartial`; it needs play that ends, turns that alternate, no rewards, and a score of -1",
    )
}

impl Checker<'_> {
    /// What can be told without solving anything. The state's moves have these `names`.
    pub(super) fn test_impartial(&mut self, state: &State, names: &[String]) -> Result<()> {
        let game = self.game;
        if !game.impartial() && !game.loopy() {
            return Ok(());
        }
        for (step, name) in self.region.steps(self.at).iter().zip(names) {
            if step.reward != 0 || step.again {
                let gift = if step.again { "an extra turn" } else { "a reward" };
                return Err(not_impartial(format_args!("{} gives {gift}", quote(name))));
            }
        }
        if names.is_empty() && game.score(state) != -1 {
            return Err(not_impartial(format_args!("this ending scores {}", game.score(state))));
        }
        let parts: Vec<_> = game.parts(state).take(WIDEST).collect();
        if !game.parts(state).take(WIDEST).eq(parts.iter().cloned()) {
            return Err(not_repeatable("parts"));
        }
        // Solvers store parts, which play may never reach on their own.
        for part in parts.iter().filter(|&part| part != state) {
            self.test_key(part)?;
            self.test_symmetry(part)?;
        }
        Ok(())
    }

    /// Tests the hints on the region, which holds all that can be reached from its root.
    pub(super) fn test_nimbers(&mut self) -> Result<()> {
        let game = self.game;
        if !game.impartial() {
            return Ok(());
        }
        let plain = Rules::new(game.model(), Settings::PLAIN);
        let mut table = game.nimbers(plain, false, &self.budget.ledger);

        // The last states are nearest the end, where a fault is easiest to see.
        for at in (0..self.region.len()).rev() {
            self.at = at;
            self.tick()?;
            let state = self.region.state(at);
            let budget = &mut self.budget;
            let mut solve = |state: &State, nodes| match budget
                .pause_after(nodes, |budget| table.nimber(plain, budget, state, None))
            {
                Err(halt @ Halt::Limit(_)) => Err(stopped(halt)),
                found => Ok(found.ok().flatten()),
            };
            let Some(nimber) = solve(state, u64::MAX)? else { continue };
            let parts: Vec<_> = game.parts(state).take(WIDEST).collect();
            let each = parts
                .iter()
                .map(|part| solve(part, ONE_PART))
                .collect::<Result<Option<Vec<_>>>>()?;
            let each = each.unwrap_or_default();
            let sum = each.iter().fold(0, |sum, it| sum ^ it);
            if each.len() == parts.len() && sum != nimber {
                let shown: Vec<_> = parts
                    .iter()
                    .zip(&each)
                    .map(|(part, it)| format!("{} has {it}", game.show(part)))
                    .collect();
                let shown =
                    if shown.is_empty() { "there are none".to_owned() } else { shown.join("; ") };
                return Err(flaw(
                    format!(
                        "the parts add up to the nimber {sum}, but the whole has {nimber} ({shown})"
                    ),
                    "let `parts` split a state only where no move affects two parts, and drop only what has no move",
                ));
            }
            for (state, nimber) in parts.iter().zip(each).chain([(state, nimber)]) {
                if let Some(claimed) = game.nimber(state).filter(|&claimed| claimed != nimber) {
                    let what = format!(
                        "`nimber` gives {claimed} for {}, but it is {nimber}",
                        game.show(state)
                    );
                    return Err(flaw(
                        what,
                        "correct the formula, or return `None` where it does not hold",
                    ));
                }
            }
            for target in 0..TARGETS {
                let Some(mv) = game.move_to_nimber(state, target) else { continue };
                let name = game.show_move(state, &mv);
                let legal = game.moves(state).any(|other| game.show_move(state, &other) == name);
                if !legal || solve(&game.play(state, &mv).next, u64::MAX)? != Some(target) {
                    let what = format!(
                        "`move_to_nimber` gives {}, which is no legal move to the nimber {target}",
                        quote(&name)
                    );
                    return Err(flaw(what, "correct the formula, or return `None`"));
                }
            }
        }
        Ok(())
    }
}
