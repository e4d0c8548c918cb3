//! What is legal, but more likely a slip than meant.

use super::Checker;
use crate::game::{Language, Side};

/// What has been seen of play, for the first player and the second, or for Left and Right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Seen {
    is_partizan: bool,
    language: Language,
    moves: [bool; 2],
    wins: [bool; 2],
    has_choice: bool,
    has_rewards: bool,
}

impl Seen {
    pub fn warnings(self) -> Vec<String> {
        let names = if self.is_partizan {
            ["Left", "Right"]
        } else {
            ["the first player", "the second player"]
        };
        let has_text =
            self.is_partizan && matches!(self.language, Language::Lua | Language::Python);
        let advice = if has_text { "; the sides are called \"left\" and \"right\"" } else { "" };
        let only = |pair: [bool; 2]| (pair[0] != pair[1]).then_some(usize::from(pair[1]));
        let warning = match (self.moves, only(self.moves), only(self.wins)) {
            ([false, false], ..) => format!("neither side ever has a move{advice}"),
            (_, Some(mover), _) if self.is_partizan || self.has_choice => {
                format!("{} never has a move{advice}", names[1 - mover])
            }
            (_, _, Some(winner)) if self.has_choice && !self.has_rewards => format!(
                "every ending that is not drawn is won by {}; a score is for the player who would move next",
                names[winner]
            ),
            _ => return Vec::new(),
        };
        vec![warning]
    }
}

impl Checker<'_> {
    /// Goes through the region's expanded states, each with whoever can be to move there. The second
    /// player is at the root if `is_second`.
    pub(super) fn watch_play(&mut self, is_second: bool) {
        let (region, sides, seen) = (&self.region, self.game.sides(), &mut self.coverage.seen);
        let mut met = vec![[false; 2]; region.len()];
        let mut waiting = vec![(0, usize::from(is_second))];
        (seen.is_partizan, seen.language) = (sides.is_some(), self.game.advice_language());
        while let Some((at, player)) = waiting.pop() {
            if !region.is_expanded(at) || std::mem::replace(&mut met[at][player], true) {
                continue;
            }
            let (state, steps) = (region.state(at), region.steps(at));
            let mover = sides.as_ref().map_or(player, |sides| sides.to_move(state) as usize);
            if steps.is_empty() {
                let score = self.game.score(state);
                seen.wins[mover] |= score > 0;
                seen.wins[1 - mover] |= score < 0;
            }
            seen.moves[mover] |= !steps.is_empty();
            // In a sum, a side may move where it would not have the turn.
            if let Some(sides) = sides.as_ref().filter(|_| !seen.moves[1 - mover]) {
                seen.moves[1 - mover] =
                    sides.moves(state, [Side::Right, Side::Left][mover]).next().is_some();
            }
            seen.has_choice |= steps.len() > 1;
            seen.has_rewards |= steps.iter().any(|step| step.reward != 0);
            waiting.extend(steps.iter().map(|step| (step.next, player ^ usize::from(!step.again))));
        }
    }
}
