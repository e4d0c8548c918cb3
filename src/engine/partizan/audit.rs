//! Tests a partizan game's hints against the forms that its plain rules give.

use hashbrown::HashSet;

use super::{Dyadic, Form, Forms, PartForms, Side};
use crate::base::error::OrRaise;
use crate::base::limits::Store;
use crate::engine::model::{END, Settings, Sides, State};

/// The most parts that are solved in all. It is work, not time, so that a verdict repeats.
const BUDGET: u64 = 20_000;

pub(crate) struct Auditor {
    pub forms: Forms,
    plain: PartForms,
    /// The parts that have been tested, or wait to be.
    seen: HashSet<u32>,
}

/// What is wrong with a state itself, the same of a later state, and how to fix it.
macro_rules! fault {
    ($what:literal, $fix:literal) => {
        [
            $what,
            concat!($what, ", in a part or after more moves, perhaps by one side twice running"),
            $fix,
        ]
    };
}

impl Auditor {
    pub fn new(game: &dyn Sides, forms: Forms) -> Self {
        let plain = PartForms::new(game, Settings::PLAIN, &forms.budget.ledger);
        Auditor { forms, plain, seen: HashSet::new() }
    }

    /// What is wrong with a state or one that follows it, and how to fix that. In a sum the sides
    /// need not alternate in one part, so these are more than the game alone can reach.
    pub fn audit(&mut self, state: &State) -> Option<[&'static str; 2]> {
        let (mut queue, mut next) = (Store::new(&self.forms.budget.ledger), 0);
        self.plain.parts.split(state, &mut queue);
        let own = queue.len();
        while let Some(&part) = queue.get(next) {
            next += 1;
            if part == END || !self.seen.insert(part) {
                continue;
            }
            self.forms.budget.tick().or_raise();
            let form = self.solve(part)?;
            if let Some([here, later, fix]) = self.test(part, form) {
                return Some([if next <= own { here } else { later }, fix]);
            }
            for side in [Side::Left, Side::Right] {
                self.plain.parts.options(part, side, &mut queue, &mut self.forms);
            }
            self.plain.parts.hinted_parts(part, &mut queue);
        }
        None
    }

    fn solve(&mut self, part: u32) -> Option<Form> {
        let left = BUDGET.saturating_sub(self.forms.budget.nodes);
        self.plain.part(&mut self.forms, part, left)
    }

    fn test(&mut self, whole: u32, form: Form) -> Option<[&'static str; 3]> {
        let mut parts = Store::new(&self.forms.budget.ledger);
        self.plain.parts.hinted_parts(whole, &mut parts);
        let (mut solved, mut sum) = (vec![(whole, form)], Form::ZERO);
        for &part in parts.iter() {
            let own = self.solve(part)?;
            sum = self.forms.plus(sum, own);
            solved.push((part, own));
        }
        if sum != form {
            return Some(fault!(
                "the parts do not add up to the whole",
                "let `parts` split a state only where no move affects two parts, and drop only what has no move"
            ));
        }
        solved.into_iter().find_map(|(part, form)| self.test_hints(part, form))
    }

    fn test_hints(&mut self, part: u32, form: Form) -> Option<[&'static str; 3]> {
        let image = self.plain.parts.canonical(part);
        if self.solve(image)? != form {
            return Some(fault!(
                "`canonical` changes the value of the state or of a part",
                "keep both sides' moves the same"
            ));
        } else if let Some(negative) = self.plain.parts.negative(part)
            && self.solve(negative)? != self.forms.minus(form)
        {
            return Some(fault!(
                "`negative` does not give the opposite value",
                "exchange the roles of Left and Right"
            ));
        } else if self.plain.parts.formula(part, &mut self.forms).is_some_and(|it| it != form) {
            return Some(fault!(
                "`form` does not give the value",
                "correct the formula, or return `None` where it does not hold"
            ));
        }
        for side in [Side::Left, Side::Right] {
            let Some(moves) = self.plain.parts.advantage(part, side) else { continue };
            let claimed = self.forms.plain(Dyadic::whole(moves).toward(side));
            if !self.forms.at_most(side, claimed, form) {
                return Some(fault!(
                    "`advantage` claims more than the value",
                    "count only moves that the other side cannot prevent"
                ));
            }
        }
        None
    }
}
