//! The nimbers of a [`HeapGame`], from the sequence of those of single heaps.

use std::sync::Arc;

use crate::Nimber;
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Ledger};
use crate::engine::model::{Move, NimberSearch, Rules, State};
use crate::values::heaps::{HeapGame, Sequence};

pub(crate) struct HeapNimbers(Sequence);

impl HeapNimbers {
    /// The tuned path, if it applies.
    pub fn of(rules: Rules, ledger: &Arc<Ledger>) -> Option<Box<dyn NimberSearch>> {
        let game = rules.game.get::<HeapGame>().filter(|_| rules.settings.advice)?;
        Some(Box::new(HeapNimbers(Sequence::new(&game.rules, ledger))))
    }

    fn total(&mut self, budget: &mut Budget, state: &State) -> Result<Nimber, Halt> {
        sizes(state).iter().try_fold(0, |sum, &size| Ok(sum ^ self.0.nimber(budget, size)?))
    }
}

fn sizes(state: &State) -> &[u64] {
    state.get::<Vec<u64>>()
}

impl NimberSearch for HeapNimbers {
    fn nimber(
        &mut self,
        _: Rules,
        budget: &mut Budget,
        state: &State,
        _: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt> {
        self.total(budget, state).map(Some)
    }

    fn is_known(&mut self, _: Rules, state: &State, asked: Nimber) -> Option<bool> {
        let add = |sum, &size| self.0.has(size).then(|| sum ^ self.0.known(size));
        Some(sizes(state).iter().try_fold(0, add)? == asked)
    }

    fn move_to(
        &mut self,
        _: Rules,
        budget: &mut Budget,
        state: &State,
        target: Nimber,
    ) -> Result<Option<Move>, Halt> {
        let change = self.total(budget, state)? ^ target;
        let mut heaps = sizes(state).iter().map(|&size| (size, self.0.known(size))).enumerate();
        let heap = heaps.find(|&(_, (_, own))| own ^ change < own);
        let mv = heap.and_then(|(place, (size, own))| self.0.move_to(place, size, own ^ change));
        Ok(mv.map(Move::new))
    }
}
