//! Tests a partizan game's hints on values.

use super::checker::{Checker, flaw};
use crate::engine::partizan::{Auditor, Forms};
use crate::{ErrorKind, Result};

impl Checker<'_> {
    /// Tests the region, which holds all that alternating play can reach from its root.
    pub(super) fn test_forms(&mut self) -> Result<()> {
        let Some(sides) = self.game.sides() else { return Ok(()) };
        let new =
            || Auditor::new(&*sides, Forms::within(self.options.clone(), self.budget.follower()));
        let auditor = self.auditor.get_or_insert_with(new);
        // The last states are nearest the end, where a fault is easiest to see.
        for at in (0..self.region.len()).rev() {
            self.at = at;
            let audit = |auditor: &mut Auditor| auditor.audit(self.region.state(at));
            match Forms::guard(auditor, |auditor| &mut auditor.forms, audit) {
                Ok(None) => {}
                Ok(Some([what, fix])) => return Err(flaw(what, fix)),
                // A game with cycles, or with forms out of bounds, can still be solved.
                Err(error)
                    if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Overflow) =>
                {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
