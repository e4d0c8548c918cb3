//! The genus of an impartial game: its nimber, and its misère nimbers beside 0, 1, 2… heaps of two.

use std::fmt;

use super::question::Question;
use crate::base::halt::Halt;
use crate::base::limits::Store;
use crate::engine::model::{Listing, Rules, Settings, State};
use crate::engine::table::Interner;
use crate::{Nimber, Result};

/// What Conway's genus theory knows of a game. It prints as `4^146`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    nimber: Nimber,
    /// The last two repeat for ever.
    misere: Vec<Nimber>,
}

impl Genus {
    /// The nimber in normal play.
    pub fn nimber(&self) -> Nimber {
        self.nimber
    }

    /// The misère nimber of the game beside so many Nim heaps of two. At 0, the mover loses.
    pub fn misere_nimber(&self, heaps: usize) -> Nimber {
        let first = self.misere.len() - 2;
        self.misere[if heaps < first { heaps } else { first + (heaps - first) % 2 }]
    }

    fn of(options: &[&Genus]) -> Self {
        let settled = options.iter().map(|it| it.misere.len()).max().unwrap_or(0).max(2);
        let mut misere =
            vec![if options.is_empty() { 1 } else { mex(options.iter().map(|it| it.misere[0])) }];
        // Each follows from the last and from the options', so once those all repeat, so does this.
        while misere.len() <= settled || misere[misere.len() - 1] != misere[misere.len() - 3] {
            let (heaps, last) = (misere.len(), misere[misere.len() - 1]);
            misere.push(mex(options
                .iter()
                .map(|it| it.misere_nimber(heaps))
                .chain([last, last ^ 1])));
        }
        while matches!(misere[..], [.., earlier, _, last] if earlier == last) {
            misere.pop();
        }
        Genus { nimber: mex(options.iter().map(|it| it.nimber)), misere }
    }
}

fn mex(values: impl Iterator<Item = Nimber>) -> Nimber {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + Nimber::from(value == least))
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms: Vec<_> = self.misere.iter().map(Nimber::to_string).collect();
        match self.misere.iter().all(|&it| it < 10) {
            true => write!(f, "{}^{}", self.nimber, terms.concat()),
            false => write!(f, "{}^[{}]", self.nimber, terms.join(",")),
        }
    }
}

impl Question<'_> {
    /// A genus does not follow from those of the parts, so all that play reaches is listed.
    pub fn genus(&mut self, state: &State) -> Result<Genus> {
        if !self.rules.game.impartial() {
            return Err(self.rules.game.not_declared_impartial("a genus needs"));
        }
        let settings = Settings::new(self.options.hints, self.options.symmetry, true);
        let rules = Rules::new(self.rules.game, settings);
        let ledger = self.budget.ledger.clone();
        let found = self.attempt(state, |question| {
            let mut explorer = rules.game.explorer(rules, true, &ledger);
            let mut listing = Listing::new(&ledger);
            explorer.add(rules, &rules.canonical(state))?;
            explorer.explore(rules, question.budget, &mut listing, usize::MAX)?;
            let edges = &listing.edges;
            let mut genera = Interner::new(&ledger);
            let mut numbers = Store::new(&ledger);
            // A position's genus by its number; `None` while its options are being solved.
            numbers.resize(explorer.count(), None::<Option<usize>>)?;
            let mut waiting = Store::new(&ledger);
            waiting.push((0, false))?;
            while let Some((node, is_ready)) = waiting.pop() {
                question.budget.tick()?;
                let own = &edges[edges.partition_point(|it| it.from < node)
                    ..edges.partition_point(|it| it.from <= node)];
                if is_ready {
                    let options = own
                        .iter()
                        .map(|it| numbers[it.to as usize].flatten().map(|it| &genera[it]));
                    // One that has none yet is on the way here.
                    let Some(options) = options.collect::<Option<Vec<_>>>() else {
                        return Ok(None);
                    };
                    let genus = Genus::of(&options);
                    numbers[node as usize] = Some(Some(genera.intern(&genus)?));
                } else if numbers[node as usize].is_none() {
                    numbers[node as usize] = Some(None);
                    waiting.push((node, true))?;
                    own.iter().try_for_each(|edge| waiting.push((edge.to, false)))?;
                }
            }
            Ok(numbers[0].flatten().map(|it| genera[it].clone()))
        });
        found?.ok_or_else(|| crate::Error::not_impartial(Halt::Cycle))
    }
}
