//! The atomic weight of an all-small game: about how many ups it is (Siegel, Combinatorial Game Theory, II.7).

use std::cmp::Ordering;

use hashbrown::HashMap;

use super::{Dyadic, Form, Forms, Side, Simple};
use crate::{Nimber, Result};

impl Forms {
    /// The atomic weight, if the game is all-small: in each of its positions, either both sides can move or
    /// neither can.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn atomic_weight(&mut self, form: Form) -> Result<Option<Form>> {
        self.run(|forms| {
            let largest = forms.largest_star(form, &mut HashMap::new())?;
            // An up's options have its star with the last bit changed.
            let remote =
                forms.simple(Simple { star: (largest | 1).saturating_add(1), ..Simple::default() });
            Some(forms.weigh(form, remote, &mut HashMap::new()))
        })
    }

    /// `None` unless the form is all-small.
    fn largest_star(&mut self, form: Form, known: &mut HashMap<Form, Nimber>) -> Option<Nimber> {
        if let Some(simple) = self.as_simple(form) {
            return (simple.number == Dyadic::ZERO).then_some(simple.star);
        } else if !known.contains_key(&form) {
            let options = self.both_options(form).concat();
            let largest = options
                .into_iter()
                .try_fold(0, |most, it| Some(self.largest_star(it, known)?.max(most)))?;
            known.insert(form, largest);
        }
        known.get(&form).copied()
    }

    fn weigh(&mut self, form: Form, remote: Form, known: &mut HashMap<Form, Form>) -> Form {
        if let Some(simple) = self.as_simple(form) {
            return self.plain(Dyadic::whole(simple.ups));
        } else if let Some(&weight) = known.get(&form) {
            return weight;
        }
        let tax = self.plain(Dyadic::whole(-2));
        let options =
            self.options_with_bonus(form, tax, |forms, it| forms.weigh(it, remote, known));
        let mut weight = self.make(options.clone());
        // Any integer that fits between the options is as good, and the remote star chooses.
        if let Some(mut number) = self.as_number(weight).filter(|it| it.exponent() == 0) {
            let side = match self.order(form, remote) {
                Some(Ordering::Greater) => Some(Side::Left),
                Some(_) => Some(Side::Right),
                None => None,
            };
            while let Some(side) = side {
                let next = number.plus(Dyadic::ONE.toward(side));
                let candidate = self.plain(next);
                if options[side.other() as usize]
                    .iter()
                    .any(|&it| self.at_most(side, it, candidate))
                {
                    break;
                }
                number = next;
            }
            weight = self.plain(if side.is_some() { number } else { Dyadic::ZERO });
        }
        known.insert(form, weight);
        weight
    }
}
