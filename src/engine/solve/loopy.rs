//! Solves a sum of impartial games, some of them with cycles, term by term.

use super::smith::{Labels, LoopyNimber};
use crate::base::bounds::Bounds;
use crate::base::error::OrRaise;
use crate::base::halt::Halt;
use crate::base::limits::Budget;
use crate::engine::model::{Model, Move, Rules, Search, Settings, State};
use crate::engine::sum::{Sum, SumNimbers};
use crate::{Error, Outcome};

#[derive(Default)]
pub(super) struct Loopy {
    /// By the kind of term.
    labels: hashbrown::HashMap<usize, Labels>,
    nimbers: Option<SumNimbers>,
}

/// The game, if it is such a sum.
pub(super) fn loopy_sum(rules: Rules<'_>) -> Option<&Sum> {
    rules.game.get().filter(|_| rules.game.loopy())
}

/// Each term's kind, rules and state. A game that is no sum is its own only term.
fn terms<'t>(rules: Rules<'t>, state: &'t State) -> Vec<(usize, Rules<'t>, &'t State)> {
    let Settings { hints, symmetry, .. } = rules.settings;
    let own = |game: &'t dyn Model| Rules::new(game, Settings::new(hints, symmetry, false));
    match rules.game.get::<Sum>() {
        Some(sum) => {
            sum.terms_of(state).map(|(kind, game, state)| (kind, own(game), state)).collect()
        }
        None => vec![(0, own(rules.game), state)],
    }
}

fn not_impartial(halt: Halt) -> Halt {
    if let Halt::Limit(_) = halt { halt } else { Error::not_impartial(halt).raise() }
}

impl Loopy {
    fn nimbers(&mut self, sum: &Sum, rules: Rules) -> &mut SumNimbers {
        self.nimbers.get_or_insert_with(|| SumNimbers::new(sum, rules.settings, true))
    }

    fn values(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
    ) -> Result<Vec<LoopyNimber>, Halt> {
        let (terms, mut values) = (terms(rules, state), Vec::new());
        for &(kind, own, state) in &terms {
            if let Some(sum) = rules.game.get().filter(|_| !own.game.loopy()) {
                let nimber = self.nimbers(sum, rules).of_term(sum, (kind, state), budget);
                values.push(LoopyNimber::Finite(nimber.map_err(not_impartial)?));
                continue;
            }
            let labels =
                self.labels.entry(kind).or_insert_with(|| Labels::new(own, &budget.ledger));
            if labels.value(own, state).is_none() {
                let alike: Vec<_> = terms.iter().filter(|it| it.0 == kind).map(|it| it.2).collect();
                labels.extend(own, budget, &alike).map_err(not_impartial)?;
            }
            values.push(labels.value(own, state).ok_or(Halt::WrongHints)?);
        }
        Ok(values)
    }

    pub fn value(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
    ) -> Result<LoopyNimber, Halt> {
        Ok(self
            .values(rules, budget, state)?
            .into_iter()
            .fold(LoopyNimber::Finite(0), LoopyNimber::plus))
    }
}

impl Search for Loopy {
    fn finds_wins(&self) -> bool {
        true
    }

    fn known(&mut self, _: Rules, _: &mut Budget, _: &State) -> Bounds {
        Bounds::ANY
    }

    fn search(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        _: Bounds,
    ) -> Result<Bounds, Halt> {
        let outcome = self.value(rules, budget, state)?.outcome();
        Ok(Bounds::exactly(
            i64::from(outcome == Outcome::Win) - i64::from(outcome == Outcome::Loss),
        ))
    }

    /// A term in which play must end can take only so many moves, so those come first. Otherwise the
    /// move to the earliest labels leaves their sum lower than before the opponent's last move.
    fn winning_move(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
    ) -> Result<Option<Move>, Halt> {
        let (Some(sum), values) = (loopy_sum(rules), self.values(rules, budget, state)?) else {
            return Ok(None);
        };
        let finite = |value: &LoopyNimber| {
            if let LoopyNimber::Finite(it) = value { Some(*it) } else { None }
        };
        let all = values.iter().filter_map(finite).fold(0, |all, it| all ^ it);
        let infinite = values.iter().position(|it| finite(it).is_none());
        let mut best: Option<(i64, Move)> = None;
        for (place, (kind, own, term)) in terms(rules, state).into_iter().enumerate() {
            let value = finite(&values[place]);
            let target = all ^ finite(&values[place]).unwrap_or(0);
            if infinite.is_some_and(|it| it != place) {
                continue;
            } else if !own.game.loopy() && Some(target) < value {
                return self.nimbers(sum, rules).move_in_term(
                    sum,
                    (place, state.get()),
                    target,
                    budget,
                );
            }
            let Some(labels) = self.labels.get(&kind) else { continue };
            let now = labels.label(own, term).map_or(0, |it| i64::from(it.order));
            for mv in own.game.moves(term) {
                budget.tick().or_raise();
                let next = labels.label(own, &own.game.play(term, &mv).next);
                let change = next
                    .filter(|it| u64::from(it.nimber) == target)
                    .map(|it| i64::from(it.order) - now);
                if let Some(change) =
                    change.filter(|&it| best.as_ref().is_none_or(|best| it < best.0))
                {
                    best = Some((change, Sum::move_in(place, mv)));
                }
            }
        }
        best.map(|it| Some(it.1)).ok_or(Halt::WrongHints)
    }
}
