//! Tests a database against rules that may have changed since it was built.
//!
//! If each position that play can reach has the worth that its moves give it, then all those worths are
//! right: a win counts down to an ending. So nothing here is a sample.

use hashbrown::HashSet;

use super::block::Worth;
use crate::base::bounds::worth;
use crate::engine::model::{Rules, State};

/// What has been tested so far. After a limit, it goes on where it stopped.
#[derive(Default)]
pub(super) struct Audit {
    seen: HashSet<u128>,
    waiting: Vec<(State, Worth)>,
}

impl Audit {
    /// Whether all is right that `root` can reach. `find` gives a stored state's key and worth. With
    /// `rewards`, a remoteness only leads out of cycles.
    pub fn passes(
        &mut self,
        rules: Rules,
        root: &State,
        rewards: bool,
        find: impl Fn(&State) -> Option<(u128, Worth)>,
    ) -> bool {
        let unseen = find(root).filter(|(key, _)| self.seen.insert(*key));
        self.waiting.extend(unseen.map(|(_, own)| (root.clone(), own)));
        while let Some((state, own)) = self.waiting.last() {
            let mut options = Vec::new();
            let mut plies = Vec::new();
            for mv in rules.game.moves(state) {
                let step = rules.play(state, &mv);
                let Some((key, next)) = find(&step.next) else { return false };
                match worth(step.reward, step.again, next.value) {
                    _ if step.reward != 0 && !rewards => return false,
                    Ok(value) if value == own.value => {
                        plies.push(next.remoteness.saturating_add(1))
                    }
                    Ok(value) if value < own.value => {}
                    _ => return false,
                }
                options.push((key, step.next, next));
            }
            let is_right = match own.value {
                _ if options.is_empty() => {
                    rules.score(state) == Ok(own.value) && own.remoteness == 0
                }
                0 => !plies.is_empty(),
                _ if rewards => plies.iter().any(|it| [0, *it].contains(&own.remoteness)),
                1.. => plies.iter().min() == Some(&own.remoteness),
                ..0 => plies.iter().max() == Some(&own.remoteness),
            };
            if !is_right {
                return false;
            }
            self.waiting.pop();
            options.retain(|(key, ..)| self.seen.insert(*key));
            self.waiting.extend(options.into_iter().map(|(_, state, own)| (state, own)));
        }
        true
    }
}
