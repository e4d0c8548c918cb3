//! Looks a few plies ahead for forced endings, ever deeper, in a game without rewards.
//!
//! It finds the quickest win and the longest defence where a game is too large for retrograde
//! analysis, and keeps an unproved move from losing at once.

use crate::base::halt::Halt;
use crate::limits::{Store, Watch};
use crate::rules::Rules;
use crate::table::Interner;
use crate::{Game, Score};

/// The deepest look. The search recurses, so this bounds its stack.
const DEEPEST: u8 = 100;

pub(super) struct Horizon<'g, G: Game> {
    rules: Rules<'g, G>,
    /// The score that the attacker wants to end with.
    target: Score,
    /// Each state, with whether the attacker moves there.
    states: Interner<(G::State, bool)>,
    /// The plies in which the attack is known to succeed; it fails in fewer than the first.
    plies: Store<[u8; 2]>,
}

/// What the look ahead has shown about a position's moves, by their places.
#[derive(Default)]
pub(super) struct Outlook {
    /// A move that forces the target soonest.
    pub wins: Option<usize>,
    /// For each move, the plies in which the opponent can force the target, or the most there are.
    pub lasts: Vec<u8>,
}

impl<'g, G: Game> Horizon<'g, G> {
    pub fn new(rules: Rules<'g, G>, target: Score, watch: &Watch) -> Self {
        Horizon {
            rules,
            target,
            states: Interner::new(&watch.ledger),
            plies: Store::new(&watch.ledger),
        }
    }

    /// Looks until a move wins, at most one holds out, or anything stops it.
    pub fn look(&mut self, watch: &mut Watch, state: &G::State, moves: &[G::Move]) -> Outlook {
        let mut outlook = Outlook { wins: None, lasts: vec![u8::MAX; moves.len()] };
        let mut deepen = || {
            for plies in 0..DEEPEST {
                for (place, mv) in moves.iter().enumerate() {
                    let step = self.rules.step(state, mv);
                    if step.reward != 0 {
                        return Err(Halt::Reward);
                    } else if outlook.lasts[place] < u8::MAX {
                        continue;
                    } else if self.forces(watch, &step.next, step.again, plies)? {
                        outlook.wins = Some(place);
                        return Ok(());
                    } else if self.forces(watch, &step.next, !step.again, plies)? {
                        outlook.lasts[place] = plies;
                    }
                }
                if outlook.lasts.iter().filter(|&&lasts| lasts == u8::MAX).count() <= 1 {
                    break;
                }
            }
            Ok(())
        };
        let _: Result<(), Halt> = deepen();
        outlook
    }

    /// Whether the attacker can end the game with the target within `plies`.
    fn forces(
        &mut self,
        watch: &mut Watch,
        state: &G::State,
        attacks: bool,
        plies: u8,
    ) -> Result<bool, Halt> {
        watch.tick()?;
        let (rules, bounds) = (self.rules, self.rules.bounds(state));
        let mut moves = rules.game.moves(state).peekable();
        if moves.peek().is_none() {
            return Ok(rules.score(state)? * if attacks { 1 } else { -1 } >= self.target);
        } else if plies == 0 || if attacks { bounds.high } else { -bounds.low } < self.target {
            return Ok(false);
        }
        let slot = self.states.intern(&(state.clone(), attacks))?;
        self.plies.resize(self.states.len(), [0, u8::MAX])?;
        let [least, most] = self.plies[slot];
        if plies < least || plies >= most {
            return Ok(plies >= most);
        }
        // The attacker needs one move that works, and the defender one that does not.
        let mut forced = !attacks;
        for mv in moves {
            let step = rules.step(state, &mv);
            if step.reward != 0 {
                return Err(Halt::Reward);
            } else if self.forces(watch, &step.next, attacks == step.again, plies - 1)? == attacks {
                forced = attacks;
                break;
            }
        }
        self.plies[slot][usize::from(forced)] = if forced { plies } else { plies + 1 };
        Ok(forced)
    }
}
