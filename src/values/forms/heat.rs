//! Cooling and heating (Siegel, Combinatorial Game Theory, II.5).

use hashbrown::HashMap;

use super::{Dyadic, Form, Forms, Thermograph};
use crate::base::limits::Lease;
use crate::{Error, Result};

struct Cooling {
    tax: Dyadic,
    cooled: HashMap<Form, Form>,
    thermographs: HashMap<Form, Thermograph>,
    lease: Lease,
}

impl Forms {
    /// The game in which each move costs `tax`, until it has frozen to its mean.
    ///
    /// # Errors
    /// When the tax is negative, and as [`Forms`] says.
    pub fn cool(&mut self, form: Form, tax: Dyadic) -> Result<Form> {
        if tax < Dyadic::ZERO {
            return Err(Error::unsupported(format!(
                "a game cannot be cooled by {tax}: the tax must be at least 0"
            )));
        }
        self.run(|forms| {
            let lease = Lease::new(&forms.budget.ledger);
            let mut cooling =
                Cooling { tax, cooled: HashMap::new(), thermographs: HashMap::new(), lease };
            forms.cooled(form, &mut cooling)
        })
    }

    /// The game in which each move gains `bonus`, until it comes to a number.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn heat(&mut self, form: Form, bonus: Form) -> Result<Form> {
        self.run(|forms| forms.heated(form, bonus, &mut HashMap::new()))
    }

    fn cooled(&mut self, form: Form, cooling: &mut Cooling) -> Form {
        let Cooling { tax, thermographs, lease, cooled } = cooling;
        if let Some(&known) = cooled.get(&form).or((*tax == Dyadic::ZERO).then_some(&form)) {
            return known;
        }
        let thermograph = self.walls(form, thermographs, lease);
        let result = if thermograph.temperature() < *tax {
            self.plain(thermograph.mean())
        } else {
            let loss = self.plain(-*tax);
            self.with_bonus(form, loss, |forms, option| forms.cooled(option, cooling))
        };
        cooling.cooled.insert(form, result);
        result
    }

    fn heated(&mut self, form: Form, bonus: Form, known: &mut HashMap<Form, Form>) -> Form {
        if let Some(&result) = known.get(&form).or(self.is_number(form).then_some(&form)) {
            return result;
        }
        let result =
            self.with_bonus(form, bonus, |forms, option| forms.heated(option, bonus, known));
        known.insert(form, result);
        result
    }

    /// The game whose options are those of `form`, each changed, and each with `bonus` for its mover.
    pub(super) fn with_bonus(
        &mut self,
        form: Form,
        bonus: Form,
        change: impl FnMut(&mut Self, Form) -> Form,
    ) -> Form {
        let options = self.options_with_bonus(form, bonus, change);
        self.make(options)
    }

    pub(super) fn options_with_bonus(
        &mut self,
        form: Form,
        bonus: Form,
        mut change: impl FnMut(&mut Self, Form) -> Form,
    ) -> [Vec<Form>; 2] {
        let mut options = self.both_options(form);
        let bonuses = [bonus, self.minus(bonus)];
        for (own, bonus) in options.iter_mut().zip(bonuses) {
            for option in own {
                let changed = self.deeper(|forms| change(forms, *option));
                *option = self.plus(changed, bonus);
            }
        }
        options
    }
}
