//! The inner loops, compiled for each game's own types: one algorithm a file.
//!
//! Each line here is compiled once for every game, so whatever is not hot belongs above `model/`.

mod alpha_beta;
mod cycle;
mod explore;
mod keys;
mod minimax;
mod nimbers;
mod rules;
mod sort;
mod win_lose;

use std::sync::Arc;

use self::alpha_beta::AlphaBeta;
pub(crate) use self::cycle::first_repetition;
use self::explore::Explore;
use self::minimax::Minimax;
pub(crate) use self::nimbers::Sequence;
use self::nimbers::{HeapNimbers, PartNimbers};
use self::rules::Native;
use self::win_lose::WinLose;
use crate::Game;
use crate::limits::{Budget, Ledger};
use crate::model::{Explorer, Kernels, KeyMoves, NimberSearch, NullWindow, Rules, Search, detach};

impl<G: Game> Kernels for G {
    fn minimax(&self, rules: Rules, ledger: &Arc<Ledger>) -> Box<dyn Search> {
        detach!(Box<Search>, Minimax::<G>::new(rules, ledger))
    }

    fn win_lose(&self, rules: Rules, ledger: &Arc<Ledger>) -> Box<dyn Search> {
        detach!(Box<Search>, WinLose::<G>::new(rules, ledger))
    }

    fn null_window(&self, ledger: &Arc<Ledger>) -> Box<dyn NullWindow> {
        detach!(Box<NullWindow>, AlphaBeta::<G>::new(ledger))
    }

    fn nimbers(&self, rules: Rules, prune: bool, ledger: &Arc<Ledger>) -> Box<dyn NimberSearch> {
        // For most games this is a constant, and spares the binary their copy of the search.
        assert!(self.impartial(), "only an impartial game has nimbers");
        HeapNimbers::of(rules, ledger).unwrap_or_else(|| {
            detach!(Box<NimberSearch>, PartNimbers::<G>::new(rules, prune, ledger))
        })
    }

    fn explorer(&self, rules: Rules, small: bool, ledger: &Arc<Ledger>) -> Box<dyn Explorer> {
        detach!(Box<Explorer>, Explore::<G>::new(rules, small, ledger))
    }

    fn expand_keys(
        &self,
        rules: Rules,
        first: u16,
        keys: &[u128],
        found: &mut KeyMoves,
        budget: &mut Budget,
    ) {
        keys::expand(Native::<G>::new(&rules), first, keys, found, budget);
    }
}
