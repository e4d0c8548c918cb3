//! Seeks the quickest forced win, for either side, by looking ever further ahead.

use hashbrown::HashMap;

use super::horizon::{Attack, Horizon};
use crate::Score;
use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::base::limits::Budget;
use crate::engine::model::{Move, Rules, Search, Solved, State};

pub(super) struct ShortWins {
    horizon: Horizon,
    /// The state that is being looked at, with the mover's attack and the opponent's.
    current: Option<(State, [Attack; 2])>,
    /// What is proved of each state where a win was found, and along its line of perfect play.
    found: HashMap<State, Solved>,
}

/// A forced win.
#[derive(Clone, Copy)]
pub(super) struct Win {
    pub attack: Attack,
    pub plies: u32,
}

impl Win {
    /// What it proves about the state's value.
    pub fn bounds(self) -> Bounds {
        let own = Bounds { low: self.attack.aim.need, ..Bounds::ANY };
        if self.attack.aim.attacks { own } else { own.negated() }
    }
}

impl ShortWins {
    pub fn new(rules: Rules, budget: &Budget) -> Self {
        ShortWins { horizon: Horizon::new(rules, budget), current: None, found: HashMap::new() }
    }

    pub fn solved(&self, state: &State) -> Option<Solved> {
        self.found.get(state).copied()
    }

    /// A line's later states may reach no cycle, so other questions must not take them as timed.
    pub fn forget_lines(&mut self) {
        self.found.clear();
    }

    /// The quickest win within `most` plies, when the mover is `lead` points ahead. After a pause,
    /// the same call goes on from there.
    pub fn seek(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        lead: Score,
        most: u32,
    ) -> Result<Option<Win>, Halt> {
        let fresh = [
            Attack::new(true, 1_i64.saturating_sub(lead)),
            Attack::new(false, lead.saturating_add(1)),
        ];
        self.current.take_if(|it| it.0 != *state || it.1[0].aim != fresh[0].aim);
        let (_, attacks) = self.current.get_or_insert_with(|| (state.clone(), fresh));
        let bounds = rules.bounds(state);
        let hopes = [bounds.high, -bounds.low];
        loop {
            let open = attacks
                .iter_mut()
                .zip(hopes)
                .filter(|(it, hope)| it.least <= most && *hope >= it.aim.need);
            let Some((attack, _)) = open.min_by_key(|it| it.0.next()) else { return Ok(None) };
            let plies = attack.next().min(most);
            if let Some(plies) = self.horizon.attempt(rules, budget, state, attack, plies)? {
                return Ok(Some(Win { attack: *attack, plies }));
            }
        }
    }

    /// Whether the plies of a win by 1 are those of the value. They are not with points or margins.
    fn is_plain(&self) -> bool {
        !self.horizon.has_met_more()
    }

    /// The first `most` moves of perfect play: the winner hurries, and the loser resists.
    pub fn line(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        win: Win,
        most: usize,
    ) -> Result<Vec<Move>, Halt> {
        let mut state = state.clone();
        let mut aim = win.attack.aim;
        let mut line = Vec::new();
        for plies in (1..=win.plies).rev().take(most) {
            let mv = self.horizon.timely_move(rules, budget, &state, aim, plies)?;
            let step = rules.play(&state, &mv);
            aim = aim.after(&step);
            state = step.next;
            line.push(mv);
        }
        Ok(line)
    }

    /// Notes a win with all the states of its line, if the bounds allow no larger one in any of them.
    fn keep(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        win: Win,
    ) -> Result<(), Halt> {
        let line = self.line(rules, budget, state, win, usize::MAX)?;
        let mut state = state.clone();
        let mut value = if win.attack.aim.attacks { 1 } else { -1 };
        let mut found = Vec::new();
        for (plies, mv) in (0..=win.plies).rev().zip(line.iter().map(Some).chain([None])) {
            let Bounds { low, high } = rules.bounds(&state);
            if plies > 0 && (if value > 0 { high } else { -low }) > 1 {
                return Ok(());
            }
            found.push((
                rules.canonical(&state),
                Solved { plies, reaches_cycle: true, ..Solved::ending(value) },
            ));
            if let Some(step) = mv.map(|mv| rules.play(&state, mv)) {
                value = if step.again { value } else { -value };
                state = step.next;
            }
        }
        self.found.extend(found);
        Ok(())
    }
}

impl Search for ShortWins {
    fn known(&mut self, _: Rules, _: &mut Budget, state: &State) -> Bounds {
        self.solved(state).map_or(Bounds::ANY, |it| Bounds::exactly(it.value))
    }

    /// It never ends on a draw, so it is only for turns with another search.
    fn search(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        _: Bounds,
    ) -> Result<Bounds, Halt> {
        let Some(win) = self.seek(rules, budget, state, 0, u32::MAX - 1)? else {
            return Ok(Bounds::ANY);
        };
        let bounds = win.bounds().and(rules.bounds(state));
        if bounds.exact().is_some_and(|it| it.abs() == 1) && self.is_plain() {
            self.keep(rules, budget, state, win)?;
        }
        Ok(bounds)
    }
}
