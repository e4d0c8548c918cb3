//! Looks a limited number of plies ahead for forced endings, in a game without rewards.
//!
//! It finds the quickest win and the longest defence where a game is too large for retrograde
//! analysis, and keeps an unproved move from losing at once.

use crate::Score;
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Store};
use crate::engine::model::{Move, Rules, State};
use crate::engine::table::Interner;

pub(super) struct Horizon<'g> {
    rules: Rules<'g>,
    /// The score that the attacker wants to end with.
    target: Score,
    /// Whether it has met an ending that gives the attacker more.
    pub has_met_more: bool,
    /// Each state, with whether the attacker moves there.
    states: Interner<(State, bool)>,
    /// The plies in which the attack is known to succeed; it fails in fewer than the first.
    plies: Store<[u32; 2]>,
    frames: Store<Frame>,
    /// The moves that the frames have yet to try, the next one on top.
    moves: Store<Move>,
}

#[derive(Clone, Copy)]
struct Frame {
    slot: usize,
    plies: u32,
    /// Where its moves begin.
    first: usize,
}

/// What the look ahead has shown about a position's moves, by their places.
pub(super) struct Outlook {
    /// A move that forces the target soonest.
    pub wins: Option<usize>,
    /// For each move, the plies in which the opponent can force the target, or the most there are.
    pub lasts: Vec<u32>,
}

impl<'g> Horizon<'g> {
    pub fn new(rules: Rules<'g>, target: Score, budget: &Budget) -> Self {
        let ledger = &budget.ledger;
        let (plies, frames, moves) = (Store::new(ledger), Store::new(ledger), Store::new(ledger));
        let states = Interner::new(ledger);
        Horizon { rules, target, has_met_more: false, states, plies, frames, moves }
    }

    /// Looks ever deeper, until a move wins, at most one holds out, or anything stops it.
    pub fn look(&mut self, budget: &mut Budget, state: &State, moves: &[Move]) -> Outlook {
        const DEEPEST: u32 = 100;
        let mut outlook = Outlook { wins: None, lasts: vec![u32::MAX; moves.len()] };
        let mut deepen = || {
            for plies in 0..DEEPEST {
                for (place, mv) in moves.iter().enumerate() {
                    let (next, again) = self.play(state, mv)?;
                    if outlook.lasts[place] < u32::MAX {
                        continue;
                    } else if self.forces(budget, &next, again, plies)? {
                        outlook.wins = Some(place);
                        return Ok(());
                    } else if self.forces(budget, &next, !again, plies)? {
                        outlook.lasts[place] = plies;
                    }
                }
                if outlook.lasts.iter().filter(|&&lasts| lasts == u32::MAX).count() <= 1 {
                    break;
                }
            }
            Ok(())
        };
        let _: Result<(), Halt> = deepen();
        outlook
    }

    /// The move that forces the target soonest, from a state where it can be forced.
    pub fn quickest(&mut self, budget: &mut Budget, state: &State) -> Result<Move, Halt> {
        let (mut too_few, mut enough) = (0, 1_u32);
        while !self.forces(budget, state, true, enough)? {
            (too_few, enough) = (enough, enough.checked_mul(2).ok_or(Halt::WrongHints)?);
        }
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            match self.forces(budget, state, true, middle)? {
                true => enough = middle,
                false => too_few = middle,
            }
        }
        for mv in self.rules.game.moves(state) {
            let (next, again) = self.play(state, &mv)?;
            if self.forces(budget, &next, again, enough - 1)? {
                return Ok(mv);
            }
        }
        Err(Halt::WrongHints)
    }

    fn play(&self, state: &State, mv: &Move) -> Result<(State, bool), Halt> {
        let step = self.rules.step(state, mv);
        if step.reward == 0 { Ok((step.next, step.again)) } else { Err(Halt::Reward) }
    }

    /// Whether the attacker can end the game with the target within `plies`.
    fn forces(
        &mut self,
        budget: &mut Budget,
        state: &State,
        attacks: bool,
        plies: u32,
    ) -> Result<bool, Halt> {
        self.frames.clear();
        self.moves.clear();
        let mut answer = self.open(budget, state, attacks, plies)?;
        while let Some(&Frame { slot, plies, first }) = self.frames.last() {
            // The attacker needs one move that works, and the defender one that does not.
            let (state, attacks) = &self.states[slot];
            let (attacks, is_decided) = (*attacks, answer == Some(*attacks));
            if !is_decided && self.moves.len() > first {
                let mv = self.moves.pop().expect("a move is left");
                let (next, again) = self.play(state, &mv)?;
                answer = self.open(budget, &next, attacks == again, plies - 1)?;
                continue;
            }
            let forced = attacks == is_decided;
            self.plies[slot][usize::from(forced)] = if forced { plies } else { plies + 1 };
            self.moves.truncate(first);
            self.frames.pop();
            answer = Some(forced);
        }
        Ok(answer == Some(true))
    }

    /// Answers the same question, or gives it a frame.
    fn open(
        &mut self,
        budget: &mut Budget,
        state: &State,
        attacks: bool,
        plies: u32,
    ) -> Result<Option<bool>, Halt> {
        budget.visit()?;
        let (rules, bounds) = (self.rules, self.rules.bounds(state));
        let mut moves = rules.game.moves(state).peekable();
        if moves.peek().is_none() {
            let score = rules.score(state)? * if attacks { 1 } else { -1 };
            self.has_met_more |= score > self.target;
            return Ok(Some(score >= self.target));
        } else if plies == 0 || if attacks { bounds.high } else { -bounds.low } < self.target {
            return Ok(Some(false));
        }
        let slot = self.states.intern(&(state.clone(), attacks))?;
        self.plies.resize(self.states.len(), [0, u32::MAX])?;
        let [least, most] = self.plies[slot];
        if plies < least || plies >= most {
            return Ok(Some(plies >= most));
        }
        let first = self.moves.len();
        for mv in moves {
            // A long list counts as work too.
            if self.moves.len() - first >= 64 {
                budget.visit()?;
            }
            self.moves.push(mv)?;
        }
        self.moves[first..].reverse();
        self.frames.push(Frame { slot, plies, first }).map(|()| None)
    }
}
