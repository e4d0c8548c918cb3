//! Smith's generalised nimbers of one game with cycles, by Fraenkel and Yesha's labelling.
//!
//! For n = 0, 1, 2…: a position gets n if it has no option of n, and each of its options without a number
//! has one. When no more do, those that have no option of n are infinite. The order of labelling is kept,
//! since a winner who moves to the earliest position cannot go round.

use std::fmt;
use std::sync::Arc;

use crate::base::halt::Halt;
use crate::base::limits::{Budget, Ledger, Store};
use crate::engine::model::{Edge, Explorer, Listing, Rules, State};
use crate::{Nimber, Outcome};

/// The value of an impartial game in which play may go on for ever. It prints as `3`, or as `inf(0,2)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoopyNimber {
    /// It counts in sums as a Nim heap of this size.
    Finite(Nimber),
    /// It equals no heap. These are the finite values that one move reaches, in order.
    Infinite(Vec<Nimber>),
}

impl LoopyNimber {
    /// Who wins, for the player to move.
    pub fn outcome(&self) -> Outcome {
        match self {
            LoopyNimber::Finite(0) => Outcome::Loss,
            LoopyNimber::Infinite(exits) if !exits.contains(&0) => Outcome::Draw,
            _ => Outcome::Win,
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        use LoopyNimber::*;
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a ^ b),
            (Finite(heap), Infinite(mut exits)) | (Infinite(mut exits), Finite(heap)) => {
                exits.iter_mut().for_each(|exit| *exit ^= heap);
                exits.sort_unstable();
                Infinite(exits)
            }
            _ => Infinite(Vec::new()),
        }
    }
}

impl fmt::Display for LoopyNimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoopyNimber::Finite(nimber) => write!(f, "{nimber}"),
            LoopyNimber::Infinite(exits) => {
                write!(
                    f,
                    "inf({})",
                    exits.iter().map(Nimber::to_string).collect::<Vec<_>>().join(",")
                )
            }
        }
    }
}

/// A finite value, and when it was given.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub nimber: u32,
    pub order: u32,
}

/// The positions of one game that have been reached so far.
pub(super) struct Labels {
    explorer: Box<dyn Explorer>,
    listing: Listing,
    labels: Store<Option<Label>>,
}

/// What is known of a position in the round of one number.
#[derive(Clone, Copy, Default)]
struct Round {
    has_option: bool,
    /// Its options without a number that have no option of this one.
    threats: u32,
}

impl Labels {
    pub fn new(rules: Rules, ledger: &Arc<Ledger>) -> Self {
        Labels {
            explorer: rules.game.explorer(rules, false, ledger),
            listing: Listing::new(ledger),
            labels: Store::new(ledger),
        }
    }

    /// Lists all that `states` reach, and labels the whole anew if that is more than before.
    pub fn extend(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        states: &[&State],
    ) -> Result<(), Halt> {
        states
            .iter()
            .try_for_each(|state| self.explorer.add(rules, &rules.canonical(state)).map(drop))?;
        if self.labels.len() == self.explorer.count() {
            return Ok(());
        }
        // A limit may have cut the last position's moves short.
        let whole = self.listing.edges.partition_point(|edge| edge.from < self.listing.next);
        self.listing.edges.truncate(whole);
        self.explorer.explore(rules, budget, &mut self.listing, usize::MAX)?;
        match self.listing.edges.iter().find(|edge| edge.again || edge.reward != 0) {
            Some(edge) => Err(if edge.again { Halt::ExtraTurn } else { Halt::Reward }),
            None if self.listing.endings.iter().any(|it| it.1.value >= 0) => Err(Halt::NoLoss),
            None if self.listing.endings.iter().any(|it| it.1.value < -1) => Err(Halt::Margin),
            None => label(&self.listing.edges, self.explorer.count(), budget)
                .map(|labels| self.labels = labels),
        }
    }

    /// The number of a state that has been labelled.
    fn number(&self, rules: Rules, state: &State) -> Option<usize> {
        self.explorer
            .number(rules, &rules.canonical(state))
            .map(|it| it as usize)
            .filter(|&it| it < self.labels.len())
    }

    pub fn label(&self, rules: Rules, state: &State) -> Option<Label> {
        self.labels[self.number(rules, state)?]
    }

    pub fn value(&self, rules: Rules, state: &State) -> Option<LoopyNimber> {
        let node = self.number(rules, state)?;
        Some(self.labels[node].map_or_else(
            || {
                let edges = &self.listing.edges
                    [self.listing.edges.partition_point(|it| (it.from as usize) < node)..];
                let options = edges.iter().take_while(|it| it.from as usize == node);
                let exits: std::collections::BTreeSet<_> = options
                    .filter_map(|it| Some(self.labels[it.to as usize]?.nimber.into()))
                    .collect();
                LoopyNimber::Infinite(exits.into_iter().collect())
            },
            |label| LoopyNimber::Finite(label.nimber.into()),
        ))
    }
}

fn label(edges: &[Edge], count: usize, budget: &mut Budget) -> Result<Store<Option<Label>>, Halt> {
    let ledger = budget.ledger.clone();
    let mut labels = Store::new(&ledger);
    let mut rounds = Store::new(&ledger);
    let mut incoming = Store::new(&ledger);
    labels.resize(count, None)?;
    edges.iter().try_for_each(|edge| incoming.push([edge.to, edge.from]))?;
    incoming.sort_unstable();
    let sources = |node: u32| {
        let rest = &incoming[incoming.partition_point(|it| it[0] < node)..];
        rest.iter().take_while(move |it| it[0] == node).map(|it| it[1])
    };
    // Those that may yet get a number.
    let (mut open, mut is_open, mut order): (Vec<_>, _, _) =
        ((0..count as u32).collect(), vec![true; count], 0);
    for nimber in 0.. {
        rounds.clear();
        rounds.resize(count, Round::default())?;
        for edge in edges.iter().filter(|edge| labels[edge.to as usize].is_none()) {
            rounds[edge.from as usize].threats += 1;
        }
        let mut ready: std::collections::VecDeque<_> =
            open.iter().copied().filter(|&it| rounds[it as usize].threats == 0).collect();
        while let Some(node) = ready.pop_front() {
            budget.tick()?;
            if rounds[node as usize].has_option || !std::mem::take(&mut is_open[node as usize]) {
                continue;
            }
            (labels[node as usize], order) = (Some(Label { nimber, order }), order + 1);
            for parent in sources(node) {
                let is_new = !std::mem::replace(&mut rounds[parent as usize].has_option, true);
                for grandparent in
                    sources(parent).take_while(|_| is_new && labels[parent as usize].is_none())
                {
                    rounds[grandparent as usize].threats -= 1;
                    ready
                        .extend((rounds[grandparent as usize].threats == 0).then_some(grandparent));
                }
            }
        }
        open.iter().for_each(|&it| is_open[it as usize] &= rounds[it as usize].has_option);
        open.retain(|&it| is_open[it as usize]);
        if open.is_empty() {
            break;
        }
    }
    Ok(labels)
}
