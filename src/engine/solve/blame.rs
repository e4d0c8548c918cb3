//! Turns whatever stops a question into an error, with the moves that lead to the trouble.

use super::methods::Method;
use super::question::{Question, Trouble};
use crate::base::error::{Trail, catch};
use crate::base::halt::Halt;
use crate::engine::kernel::first_repetition;
use crate::engine::model::{Rules, State};
use crate::{Error, ErrorKind, Limit, Result};

impl Question<'_> {
    /// Runs `work`, which is about `root`, and catches whatever stops it.
    pub(super) fn attempt<T>(
        &mut self,
        root: &State,
        mut work: impl FnMut(&mut Self) -> Result<T, Halt>,
    ) -> Result<T> {
        loop {
            self.trouble = Trouble::default();
            let (error, halt) = match catch(|| work(self)) {
                Ok(Ok(result)) => return Ok(result),
                Ok(Err(halt)) => (self.describe(halt), Some(halt)),
                Err(error) => (error, None),
            };
            match error.kind() {
                // Earlier questions may not cost this one its answer.
                ErrorKind::Limit(Limit::Memory)
                    if std::mem::take(&mut self.tables.are_inherited) =>
                {
                    self.tables.clear(None);
                    self.tables.restart();
                    self.budget.forget_memory_limit();
                }
                ErrorKind::Limit(limit) => {
                    self.budget.stop(limit);
                    return Err(error);
                }
                _ => {
                    let trail = catch(|| self.trail(root, &error, halt));
                    return Err(error.with_trail(trail.ok().flatten()));
                }
            }
        }
    }

    fn trail(&mut self, root: &State, error: &Error, halt: Option<Halt>) -> Option<Trail> {
        let rules = self.rules;
        let search = self.trouble.searching.and_then(|it| self.tables.get(it));
        let mut path =
            search.map_or_else(|| std::mem::take(&mut self.trouble.path), |it| it.path());
        // A search may have begun one move from the root.
        if !path.first().is_some_and(|first| rules.holds(root, first)) {
            path.insert(0, rules.canonical(root));
        }
        match halt {
            None => path.extend(culprit(rules, path.last()?, error)),
            Some(Halt::Cycle) => {
                let repeats = first_repetition(&mut path.iter());
                path.truncate(repeats.map_or(path.len(), |at| at + 1));
            }
            Some(_) => {}
        }
        let mut trail = rules.trail(root, &path)?;
        trail.cycle_from.take_if(|_| !matches!(halt, Some(Halt::Cycle | Halt::CycleWithReward)));
        Some(trail)
    }

    fn describe(&self, halt: Halt) -> Error {
        let forced = self.options.algorithm;
        let must_be_impartial = self.trouble.searching == Some(Method::Nimbers)
            || (self.options.misere && self.rules.game.impartial());
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Overflow => Error::overflow(),
            Halt::Cycle | Halt::Reward if must_be_impartial => Error::not_impartial(halt),
            Halt::ExtraTurn | Halt::NoLoss | Halt::Margin => Error::not_impartial(halt),
            Halt::Cycle => Error::unsupported(format!(
                "{forced} cannot solve a game with a cycle; retrograde can, and auto picks it"
            )),
            Halt::Reward => Error::unsupported(format!(
                "{forced} cannot solve a game with rewards; minimax can, and so can auto"
            )),
            Halt::CycleWithReward => Error::rewarded_cycle(),
            Halt::WrongHints | Halt::Unsuited => Error::rules(
                "the game's hints contradict its rules: no move has the value that they promise",
            ),
            Halt::Paused => unreachable!("whoever pauses a search resumes it"),
        }
    }
}

/// The child of `state` whose moves, score or bounds raise `error`. A search that prunes looks at
/// these before it goes there.
fn culprit(rules: Rules, state: &State, error: &Error) -> Option<State> {
    let game = rules.game;
    let look =
        |child: &State| (rules.bounds(child), game.is_over(child).then(|| game.score(child)));
    let raises =
        |child: &State| catch(|| look(child)).is_err_and(|it| it.to_string() == error.to_string());
    let child =
        catch(|| game.moves(state).take(1 << 12).map(|mv| game.play(state, &mv).next).find(raises));
    Some(rules.canonical(&child.ok()??))
}
