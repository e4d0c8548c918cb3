//! Tests a partizan game's hints against the forms that its plain rules give.

use std::any::Any;
use std::sync::Arc;

use super::parts::{Appraiser, Catalogue};
use super::{Dyadic, Form, Forms, Partizan, Side};
use crate::base::error::OrRaise;
use crate::table::Interner;

/// The most parts that are solved in all. It is work, not time, so that a verdict repeats.
const BUDGET: u64 = 20_000;

pub(crate) struct Auditor {
    pub forms: Forms,
    plain: Option<Appraiser>,
    /// The states that have been tested, in an [`Interner`].
    seen: Option<Box<dyn Any + Send>>,
}

impl Auditor {
    pub fn new(forms: Forms) -> Self {
        Auditor { forms, plain: None, seen: None }
    }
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

/// Tests a state and all that follow it. In a sum the sides need not alternate in one part, so
/// these are more than the game alone can reach.
pub(super) fn audit<P: Partizan>(
    game: &Arc<P>,
    state: &P::State,
    auditor: &mut Auditor,
) -> Option<[&'static str; 2]> {
    let Auditor { forms, plain, seen } = auditor;
    let ledger = &forms.watch.ledger;
    let new =
        || Appraiser::new(Box::new(Catalogue::new(game.clone(), false, false, ledger)), ledger);
    let plain = plain.get_or_insert_with(new);
    let seen = seen.get_or_insert_with(|| Box::new(Interner::<P::State>::new(ledger)));
    let seen: &mut Interner<P::State> = seen.downcast_mut().expect("an auditor serves one game");
    let mut solve = |forms: &mut Forms, state: &P::State| {
        plain.whole(forms, state, BUDGET.saturating_sub(forms.watch.nodes))
    };
    let first = seen.len();
    seen.intern(state).or_raise();
    let mut next = first;
    while next < seen.len() {
        forms.watch.tick().or_raise();
        let state = seen[next].clone();
        let form = solve(forms, &state)?;
        if let Some([here, later, fix]) = test(&**game, &state, form, forms, &mut solve) {
            return Some([if next == first { here } else { later }, fix]);
        }
        for side in [Side::Left, Side::Right] {
            for mv in game.moves(&state, side) {
                seen.intern(&game.play(&state, side, &mv)).or_raise();
            }
        }
        for part in game.parts(&state) {
            seen.intern(&part).or_raise();
        }
        next += 1;
    }
    None
}

fn test<P: Partizan>(
    game: &P,
    state: &P::State,
    form: Form,
    forms: &mut Forms,
    mut solve: impl FnMut(&mut Forms, &P::State) -> Option<Form>,
) -> Option<[&'static str; 3]> {
    let mut states = vec![(state.clone(), form)];
    let mut sum = Form::ZERO;
    for part in game.parts(state) {
        let own = solve(forms, &part)?;
        sum = forms.plus(sum, own);
        states.push((part, own));
    }
    if sum != form {
        return Some(fault!(
            "the parts do not add up to the whole",
            "let `parts` split a state only where no move affects two parts, and drop only what has no move"
        ));
    }
    for (state, form) in states {
        if solve(forms, &game.canonical(state.clone()))? != form {
            return Some(fault!(
                "`canonical` changes the value of the state or of a part",
                "keep both sides' moves the same"
            ));
        } else if let Some(negative) = game.negative(&state)
            && solve(forms, &negative)? != forms.minus(form)
        {
            return Some(fault!(
                "`negative` does not give the opposite value",
                "exchange the roles of Left and Right"
            ));
        } else if game.form(&state, forms).is_some_and(|claimed| claimed != form) {
            return Some(fault!(
                "`form` does not give the value",
                "correct the formula, or return `None` where it does not hold"
            ));
        }
        for side in [Side::Left, Side::Right] {
            let Some(moves) = game.advantage(&state, side) else { continue };
            let claimed = forms.plain(Dyadic::whole(moves).toward(side));
            if !forms.at_most(side, claimed, form) {
                return Some(fault!(
                    "`advantage` claims more than the value",
                    "count only moves that the other side cannot prevent"
                ));
            }
        }
    }
    None
}
