//! Tests the hints by which a table takes two states for one: the key, and the representative.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap, HashSet};

use super::checker::{Checker, WIDEST, flaw, not_repeatable};
use crate::Result;
use crate::engine::model::{Notated, State};

/// The most moves played to compare one pair of trees, and to compare all pairs.
const ONE_PAIR: usize = 5_000;
const ALL_PAIRS: usize = 1_000_000;

pub(super) const FIX: &str = "let `canonical` map a state only to one that plays exactly alike";

impl Checker<'_> {
    pub(super) fn test_key(&mut self, state: &State) -> Result<()> {
        let Some(bits) = self.game.key_bits() else { return Ok(()) };
        if bits > u128::BITS {
            return Err(flaw(
                format!("`key_bits` is {bits}"),
                "a key has at most 128 bits; return `None`",
            ));
        }
        let key = self.game.key(state);
        if self.game.key(state) != key {
            return Err(not_repeatable("key"));
        }
        if key.unbounded_shr(bits) != 0 {
            let what = format!("the key {key} exceeds the width of {bits} bits");
            return Err(flaw(what, "raise `key_bits`, or pack the key tighter"));
        }
        let owner = self.records.by_key.entry(key).or_insert_with(|| state.clone());
        if owner != state {
            let what = format!("the key {key} collides with that of {}", self.game.show(owner));
            return Err(flaw(what, "put all of the state into its key"));
        }
        let decoded = self.game.decode(key);
        let decodes = *self.records.decodes.get_or_insert(decoded.is_some());
        if decoded.as_ref() != Some(state).filter(|_| decodes) {
            let what = format!("the key {key} does not decode to its state");
            return Err(flaw(what, "make `decode` undo `key` for every state, or leave it out"));
        }
        Ok(())
    }

    pub(super) fn test_symmetry(&mut self, state: &State) -> Result<()> {
        let game = self.game;
        let image = game.canonical(state);
        if game.canonical(state) != image {
            return Err(not_repeatable("canonical"));
        }
        if image == *state {
            return Ok(());
        }
        self.test_key(&image)?;
        let options = |state| -> HashSet<_> {
            let steps = game.moves(state).take(WIDEST).map(|mv| game.play(state, &mv));
            steps.map(|step| step.map(|next| game.canonical(&next))).collect()
        };
        let own = options(state);
        // Options that differ prove nothing yet, since `canonical` may merge only some of the
        // states that it could.
        if (own == options(&image) && !own.is_empty()) || !self.trees_differ(state, &image) {
            return Ok(());
        }
        let what = format!(
            "`canonical` gives {}, which has other options or another value",
            game.show(&image)
        );
        Err(flaw(what, FIX))
    }

    /// Compares the trees to ever greater depths, as far as the work allows.
    fn trees_differ(&mut self, a: &State, b: &State) -> bool {
        let fuel = if self.records.trees_compared < ALL_PAIRS { ONE_PAIR } else { 0 };
        let mut shapes =
            Shapes { game: self.game, hasher: Default::default(), known: HashMap::new(), fuel };
        let mut depths =
            (0..64).map_while(|depth| Some(shapes.of(a, depth)? != shapes.of(b, depth)?));
        let differ = depths.any(|differ| differ);
        self.records.trees_compared += fuel - shapes.fuel;
        differ
    }
}

/// Fingerprints of game trees cut at a depth. Different fingerprints prove different trees.
struct Shapes<'g> {
    game: &'g dyn Notated,
    hasher: DefaultHashBuilder,
    known: HashMap<(State, u32), u64>,
    fuel: usize,
}

impl Shapes<'_> {
    fn of(&mut self, state: &State, depth: u32) -> Option<u64> {
        let game = self.game;
        if game.is_over(state) {
            return Some(self.hash(game.score(state)));
        } else if depth == 0 {
            return Some(0);
        } else if let Some(&shape) = self.known.get(&(state.clone(), depth)) {
            return Some(shape);
        }
        let mut options = Vec::new();
        for mv in game.moves(state) {
            self.fuel = self.fuel.checked_sub(1)?;
            let step = game.play(state, &mv);
            options.push((step.reward, step.again, self.of(&step.next, depth - 1)?));
        }
        options.sort_unstable();
        options.dedup();
        let shape = self.hash(options);
        self.known.insert((state.clone(), depth), shape);
        Some(shape)
    }

    fn hash(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }
}
