//! Lists the positions of one layer, and those of later layers that its moves reach.

use super::journal::{LISTED, section_of_keys};
use super::map::{Key, Map, ahead, owner};
use super::worker::Worker;
use crate::base::error::OrRaise;
use crate::{Error, Result};

impl<K: Key> Worker<'_, K> {
    pub fn list(&mut self, layer: u32) -> Result<()> {
        self.enter(layer)?;
        let (mut keys, mut lease) = self.keys(layer)?;
        let known = keys.len();
        let ledger = self.budget.ledger.clone();
        let width = K::WORDS + 1;
        let guess = self.guess_at_next(known);
        // A set for each layer that is reached. This one's is made when a move first stays in it.
        let mut sets: Vec<(u32, Map<K, ()>)> = Vec::new();
        let mut done = 0;
        let mut rewards = false;
        loop {
            let expanded = self.expand(&keys[done..]);
            done += expanded;
            self.expansion.thin(false);
            for mv in &self.expansion.moves {
                let words = &mut self.team.outbox[owner(mv.key, self.team.size)];
                K::write(mv.key, [mv.layer.into()], words);
                rewards |= mv.reward != 0;
            }
            if !self.team.round(width, expanded > 0)? {
                break;
            }
            for words in &self.team.inbox {
                for (place, message) in words.chunks_exact(width).enumerate() {
                    if let Some(later) = ahead(words, place, width)
                        && let Some(set) = sets.iter().find(|set| set.0 == later[K::WORDS] as u32)
                    {
                        set.1.prefetch(K::read(later));
                    }
                    let key = K::read(message);
                    let target = message[K::WORDS] as u32;
                    let set = match sets.iter().position(|set| set.0 == target) {
                        Some(set) => set,
                        None if target < layer => {
                            return Err(Error::rules(format!(
                                "a move leads back from layer {layer} to layer {target}"
                            )));
                        }
                        None => {
                            let (room, members) = match target == layer {
                                true => (known, &keys[..]),
                                false if sets.iter().all(|set| set.0 == layer) => (guess, &[][..]),
                                false => (0, &[][..]),
                            };
                            let mut set = Map::new(room, &ledger);
                            set.fill(members, std::iter::repeat(()));
                            sets.push((target, set));
                            sets.len() - 1
                        }
                    };
                    if sets[set].1.insert(key, ()) && target == layer {
                        if keys.len() == keys.capacity() {
                            lease.take((keys.len() / 4 + 16) * size_of::<K>()).or_raise();
                            keys.reserve_exact(keys.len() / 4 + 16);
                        }
                        keys.push(key);
                    }
                }
            }
        }
        let stays = sets.extract_if(.., |set| set.0 == layer).count() > 0;
        keys[known..].sort_unstable();
        let mut sections =
            Vec::from_iter((keys.len() > known).then(|| section_of_keys(layer, &keys[known..])));
        let count = keys.len() as u64;
        drop((keys, lease));
        sections.extend(
            sets.into_iter().map(|(target, set)| section_of_keys(target, &set.into_sorted().0)),
        );
        let stays = self.team.any(stays)?;
        let rewards = self.team.any(rewards)?;
        self.journal.append(&[LISTED, layer.into(), stays.into(), rewards.into(), count], sections)
    }

    /// How many positions of the next layer those `known` of this one will reach. Layers grow
    /// ever more slowly, so the last step's growth is mostly enough, and no set has to be moved.
    fn guess_at_next(&self, known: usize) -> usize {
        let last = self.journal.steps.last().map_or(0, |step| step.notes[4]);
        let guess = (known as f64 * (known as f64 / last.max(1) as f64).clamp(0.25, 4.0)) as usize;
        let bytes = guess * size_of::<K>() * 4 / 3 * self.team.local_size();
        if self.budget.ledger.has_room(bytes) { guess } else { known }
    }
}
