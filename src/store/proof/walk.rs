//! Checks a strategy against every defence. This is all that a reader of a proof has to trust.
//!
//! It calls only `moves`, `play` and `score`, and compares whole states. docs/proofs.md has the same
//! steps in words.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::halt::Halt;
use crate::base::limits::{Budget, Lease, Store, heap_bytes};
use crate::engine::model::{Model, State};
use crate::{Error, Result, Step};

/// That the prover gets at least `need` points from `state` on, however the opponent plays.
#[derive(Clone)]
pub(super) struct Claim {
    pub state: State,
    pub is_provers_turn: bool,
    pub need: i128,
}

impl Claim {
    pub fn after(&self, step: Step<State>) -> Claim {
        let reward = i128::from(step.reward);
        Claim {
            need: if self.is_provers_turn { self.need - reward } else { self.need + reward },
            is_provers_turn: self.is_provers_turn == step.again,
            state: step.next,
        }
    }
}

/// Where the prover's moves come from.
pub(super) trait Strategy {
    /// The place of the prover's move in the list of `moves`. It may have the walk forget first.
    fn choose(&mut self, claim: &Claim, walk: &mut Walk) -> Result<u64>;
}

/// Why a strategy does not prove its claim, and where.
pub(super) struct Gap {
    pub cause: Cause,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    NoSuchMove,
    EndsTooLow,
    /// Endless play is worth 0, which is not enough; or points have changed hands on the way round.
    Repeats,
}

struct Entry {
    hash: u64,
    state: State,
    is_provers_turn: bool,
    need: i128,
    /// The positions that its proof took. Until that has ended, there is no count.
    size: Option<std::num::NonZeroU64>,
}

enum Task {
    Prove(Claim),
    /// The claim's hash, and the positions before it.
    Conclude(Claim, u64, u64),
}

pub(super) struct Walk<'g> {
    pub game: &'g dyn Model,
    /// Whether the player without a move wins.
    misere: bool,
    /// The claims that have been proved, or are being proved.
    claims: HashTable<Entry>,
    hasher: DefaultHashBuilder,
    pub positions: u64,
    /// About the bytes that a claim takes.
    weight: usize,
}

impl<'g> Walk<'g> {
    pub fn new(game: &'g dyn Model, misere: bool, start: &State) -> Self {
        let claims = HashTable::new();
        let hasher = DefaultHashBuilder::default();
        Walk {
            game,
            misere,
            claims,
            hasher,
            positions: 0,
            weight: 4 * size_of::<Entry>() + heap_bytes(start),
        }
    }

    /// Follows `strategy` from `root` against every reply, depth first.
    pub fn run(
        &mut self,
        root: Claim,
        strategy: &mut dyn Strategy,
        budget: &mut Budget,
    ) -> Result<Option<Gap>> {
        let limit = |halt: Halt| Error::from(halt.limit());
        let mut tasks = Store::weighed(&budget.ledger, |_| 64);
        let mut lease = Lease::new(&budget.ledger);
        let mut paid = 0;
        self.claims.clear();
        tasks.push(Task::Prove(root)).map_err(limit)?;
        while let Some(task) = tasks.pop() {
            let claim = match task {
                Task::Prove(claim) => claim,
                Task::Conclude(claim, hash, before) => {
                    let size = (self.positions - before).try_into().ok();
                    self.claims
                        .find_mut(hash, |it| is_about(it, &claim))
                        .into_iter()
                        .for_each(|it| it.size = size);
                    continue;
                }
            };
            let hash = self.hasher.hash_one(&claim.state);
            let game = self.game;
            let gap = |cause| Ok(Some(Gap { cause, state: claim.state.clone() }));
            match self.claims.find(hash, |it| is_about(it, &claim)) {
                Some(Entry { size: Some(_), need, .. }) if claim.need <= *need => continue,
                Some(Entry { size: None, need, .. }) if claim.need == *need && *need <= 0 => {
                    continue;
                }
                Some(Entry { size: None, .. }) => return gap(Cause::Repeats),
                _ => {}
            }
            budget.visit().map_err(limit)?;
            self.positions += 1;
            let mut moves = game.moves(&claim.state).peekable();
            if moves.peek().is_none() {
                match self.ending(&claim) >= claim.need {
                    true => continue,
                    false => return gap(Cause::EndsTooLow),
                }
            }
            self.open(hash, &claim);
            tasks.push(Task::Conclude(claim.clone(), hash, self.positions - 1)).map_err(limit)?;
            let first = tasks.len();
            if claim.is_provers_turn {
                let place = strategy.choose(&claim, self)?;
                let Some(mv) = usize::try_from(place).ok().and_then(|it| moves.nth(it)) else {
                    return gap(Cause::NoSuchMove);
                };
                tasks
                    .push(Task::Prove(claim.after(game.play(&claim.state, &mv))))
                    .map_err(limit)?;
            } else {
                for mv in moves {
                    let next = Task::Prove(claim.after(game.play(&claim.state, &mv)));
                    budget.tick().and_then(|()| tasks.push(next)).map_err(limit)?;
                }
                tasks[first..].reverse();
            }
            if self.bytes() > paid {
                lease.take(64 * self.weight).map_err(limit)?;
                paid += 64 * self.weight;
            }
        }
        Ok(None)
    }

    /// What a finished game is worth to the prover.
    pub fn ending(&self, claim: &Claim) -> i128 {
        let score = i128::from(self.game.score(&claim.state));
        let score = if self.misere { -score.signum() } else { score };
        if claim.is_provers_turn { score } else { -score }
    }

    fn open(&mut self, hash: u64, claim: &Claim) {
        let Claim { state, is_provers_turn, need } = claim.clone();
        let entry = Entry { hash, state, is_provers_turn, need, size: None };
        self.claims.entry(hash, |it| is_about(it, claim), |it| it.hash).insert(entry);
    }

    /// `true` if the claim has been proved, and `false` if it is being proved.
    pub fn has_proved(&self, claim: &Claim) -> Option<bool> {
        let entry =
            self.claims.find(self.hasher.hash_one(&claim.state), |it| is_about(it, claim))?;
        entry.size.map_or(Some(false), |_| (claim.need <= entry.need).then_some(true))
    }

    /// Drops the claims that took fewer than so many positions to prove.
    pub fn forget(&mut self, positions: u64) {
        self.claims.retain(|entry| entry.size.is_none_or(|size| size.get() >= positions));
    }

    pub fn bytes(&self) -> usize {
        self.claims.len() * self.weight
    }
}

fn is_about(entry: &Entry, claim: &Claim) -> bool {
    entry.is_provers_turn == claim.is_provers_turn && entry.state == claim.state
}
