//! Tests a partizan game's hints against the forms that its plain rules give.

use super::parts::{Appraiser, Catalogue};
use super::{Dyadic, Form, Forms, Partizan, Side, Turns};
use crate::rules::Rules;

/// The most parts that are solved in all. It is work, not time, so that a verdict repeats.
const BUDGET: u64 = 20_000;

pub(crate) struct Auditor {
    pub forms: Forms,
    plain: Option<Appraiser>,
}

impl Auditor {
    pub fn new(forms: Forms) -> Self {
        Auditor { forms, plain: None }
    }
}

pub(super) fn audit<P: Partizan>(
    turns: &Turns<P>,
    state: &P::State,
    auditor: &mut Auditor,
) -> Option<[&'static str; 2]> {
    let (game, Auditor { forms, plain }) = (turns.game(), auditor);
    let ledger = &forms.watch.ledger;
    let new = || {
        Appraiser::new(Box::new(Catalogue::new(Rules::new(turns, false, false), ledger)), ledger)
    };
    let plain = plain.get_or_insert_with(new);
    let mut solve = |forms: &mut Forms, state: &P::State| {
        plain.whole(forms, state, BUDGET.saturating_sub(forms.watch.nodes))
    };
    let form = solve(forms, state)?;
    let mut states = vec![(state.clone(), form)];
    let mut sum = Form::ZERO;
    for part in game.parts(state) {
        let own = solve(forms, &part)?;
        sum = forms.plus(sum, own);
        states.push((part, own));
    }
    if sum != form {
        let fix = "let `parts` split a state only where no move affects two parts, and drop only what has no move";
        return Some(["the parts do not add up to the whole", fix]);
    }
    for (state, form) in states {
        if solve(forms, &game.canonical(state.clone()))? != form {
            return Some([
                "`canonical` changes the value of the state or of a part",
                "keep both sides' moves the same",
            ]);
        } else if let Some(negative) = game.negative(&state)
            && solve(forms, &negative)? != forms.minus(form)
        {
            return Some([
                "`negative` does not give the opposite value",
                "exchange the roles of Left and Right",
            ]);
        } else if game.form(&state, forms).is_some_and(|claimed| claimed != form) {
            return Some([
                "`form` does not give the value",
                "correct the formula, or return `None` where it does not hold",
            ]);
        }
        for side in [Side::Left, Side::Right] {
            let Some(moves) = game.advantage(&state, side) else { continue };
            let claimed = forms.plain(Dyadic::from(moves).toward(side));
            if !forms.at_most(side, claimed, form) {
                return Some([
                    "`advantage` claims more than the value",
                    "count only moves that the other side cannot prevent",
                ]);
            }
        }
    }
    None
}
