//! The algorithms' tables, and the way to whatever stops a search.

use std::sync::Arc;

use super::alpha_beta::AlphaBeta;
use super::auto::Rival;
use super::cycle;
use super::minimax::Minimax;
use super::nimbers::{Nimbers, Oracle};
use super::retrograde::Retrograde;
use super::sums::Splitter;
use super::win_lose::WinLose;
use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::limits::Watch;
use crate::rules::{Rules, Stored};
use crate::{Algorithm, Error, ErrorKind, Game, Options, Result};

/// What stopped a search: its error, and the halt behind it unless the rules raised it.
type Stop = (Error, Option<Halt>);

/// The tables of one set of rules. Every call must be given the same game.
pub(crate) struct Engine<G: Game> {
    pub options: Options,
    pub watch: Watch,
    pub stored: Option<Arc<dyn Stored<G>>>,
    /// The algorithm in use. It is `Auto` until the first search has chosen one.
    pub(super) current: Algorithm,
    pub(super) alpha_beta: Option<AlphaBeta<G>>,
    pub(super) rival: Rival,
    pub(super) minimax: Option<Minimax<G>>,
    win_lose: Option<WinLose<G>>,
    retrograde: Option<Retrograde<G>>,
    pub(super) nimbers: Option<Nimbers<G>>,
    pub(super) splitter: Option<Box<Splitter>>,
    /// For a sum of games, what finds nimbers in place of `nimbers`: term by term.
    pub terms: Option<Box<dyn Oracle<G>>>,
    /// Whether play has shown that the game is not impartial, whatever it says.
    pub(super) belied: bool,
    pub(super) vetted: bool,
    /// Whether the current algorithm was left in mid-search, with the way there on its stack.
    pub(super) searching: bool,
    /// Whether many states are asked about, so that little can be pruned.
    pub(super) wants_many: bool,
}

impl<G: Game> Engine<G> {
    pub fn new(options: Options) -> Self {
        Engine {
            watch: Watch::new(&options.limits),
            current: options.algorithm,
            options,
            stored: None,
            alpha_beta: None,
            rival: Rival::default(),
            minimax: None,
            win_lose: None,
            retrograde: None,
            nimbers: None,
            splitter: None,
            terms: None,
            belied: false,
            vetted: false,
            searching: false,
            wants_many: false,
        }
    }

    pub(super) fn is_auto(&self) -> bool {
        self.options.algorithm == Algorithm::Auto
    }

    /// Whether bounds and move hints count.
    pub(super) fn prunes(&self) -> bool {
        self.current != Algorithm::Retrograde && self.options.algorithm != Algorithm::Minimax
    }

    /// What the hints and the tables say about `state`, without a search.
    #[inline]
    pub(super) fn known(&self, rules: Rules<G>, state: &G::State) -> Bounds {
        if let Some((value, _)) = rules.stored(state) {
            return Bounds::exactly(value);
        }
        let state = &rules.canonical(state.clone());
        let stored = match self.current {
            Algorithm::Minimax => {
                self.minimax.as_ref().and_then(|it| it.known(rules, state)).map(Bounds::exactly)
            }
            Algorithm::WinLose => self.win_lose.as_ref().and_then(|it| it.known(rules, state)),
            Algorithm::Retrograde => {
                let node = self.retrograde.as_ref().and_then(|it| it.known(rules, state));
                node.map(|node| Bounds::exactly(node.value))
            }
            Algorithm::AlphaBeta => self.alpha_beta.as_ref().map(|it| it.known(rules, state)),
            Algorithm::Auto
            | Algorithm::Nimbers
            | Algorithm::Sums
            | Algorithm::ClosedForm
            | Algorithm::Database => None,
        };
        let stored = stored.unwrap_or(Bounds::ANY);
        if self.prunes() && stored.exact().is_none() {
            stored.and(rules.bounds(state))
        } else {
            stored
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, rules: Rules<G>, state: &G::State) {
        self.minimax.iter().for_each(|it| it.memo.prefetch(rules.game, state));
    }

    pub(super) fn remoteness(&self, rules: Rules<G>, state: &G::State) -> Option<u64> {
        if let Some((_, remoteness)) = rules.stored(state) {
            return remoteness;
        }
        let table = self.retrograde.as_ref().filter(|_| self.current == Algorithm::Retrograde)?;
        table.known(rules, &rules.canonical(state.clone()))?.remoteness()
    }

    /// Bounds on the value of `state` that [settle](Bounds::settles) `window`. A forced win-lose
    /// search gives the sign, whatever the window.
    #[inline]
    pub(super) fn search(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        let known = self.known(rules, state);
        if known.settles(window) {
            return Ok(known);
        }
        let state = &rules.canonical(state.clone());
        self.searching = true;
        let found = match self.is_auto() {
            true => self.run_best(rules, state, known, window)?,
            false => self.run(rules, state, window)?,
        };
        self.searching = false;
        Ok(if found.exact().is_some() { found } else { found.and(known) })
    }

    /// Changes the algorithm, and gives it the memory of the others.
    pub(super) fn switch_to(&mut self, algorithm: Algorithm) {
        self.current = algorithm;
        (self.minimax, self.win_lose, self.alpha_beta, self.retrograde) = (None, None, None, None);
        self.nimbers.take_if(|_| algorithm != Algorithm::Nimbers);
        self.splitter.take_if(|_| algorithm != Algorithm::Sums);
    }

    /// Runs the current algorithm.
    pub(super) fn run(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        let watch = &mut self.watch;
        match self.current {
            Algorithm::WinLose => {
                let solver =
                    self.win_lose.get_or_insert_with(|| WinLose::new(rules, &watch.ledger));
                solver.outcome(rules, watch, state)
            }
            Algorithm::Nimbers => self.outcome_by_nimbers(rules, state),
            Algorithm::Sums => self.outcome_by_sums(rules, state),
            Algorithm::AlphaBeta => {
                let new = || AlphaBeta::new(self.options.threads, &watch.ledger);
                match self.alpha_beta.get_or_insert_with(new).search(rules, watch, state, window) {
                    // Its thresholds can overflow where no value does, and climb without end on
                    // a cycle that pays. Minimax tells what is the matter.
                    Err(Halt::Overflow) => {
                        self.switch_to(Algorithm::Minimax);
                        self.run(rules, state, window)
                    }
                    result => result,
                }
            }
            Algorithm::Retrograde => {
                let new = || Retrograde::new(rules, &watch.ledger);
                let solver = self.retrograde.get_or_insert_with(new);
                solver.value(rules, watch, state).map(Bounds::exactly)
            }
            _ => {
                let solver = self.minimax.get_or_insert_with(|| Minimax::new(rules, &watch.ledger));
                solver.value(rules, watch, state).map(Bounds::exactly)
            }
        }
    }

    /// Changes to retrograde analysis if a cycle lies near `state`.
    ///
    /// A search that prunes can prove a win without meeting the game's cycles. Its value stands,
    /// but a move that keeps the value might only go round in a circle; remoteness tells which
    /// moves make progress. Both steps are bounded, so a proof never waits long for them.
    pub(super) fn seek_progress(&mut self, rules: Rules<G>, state: &G::State) -> Result<(), Halt> {
        const MOVES_TO_FIND_A_CYCLE: u64 = 1 << 14;
        const NODES_TO_SOLVE_IT: u64 = 1 << 21;
        let state = &rules.canonical(state.clone());
        let seen_whole = self.minimax.as_ref().is_some_and(|it| it.known(rules, state).is_some());
        if rules.acyclic() || seen_whole || !self.prunes() || rules.stored(state).is_some() {
            return Ok(());
        }
        let mut retrograde = Retrograde::new(rules, &self.watch.ledger);
        let found = catch(|| cycle::find(rules, &mut self.watch, state, MOVES_TO_FIND_A_CYCLE));
        let solved = match found.unwrap_or_else(|error| self.meet_again(rules, state, error)) {
            Ok(None) => return Ok(()),
            Ok(Some(_)) => self
                .watch
                .pause_after(NODES_TO_SOLVE_IT, |watch| retrograde.value(rules, watch, state)),
            Err(halt) => Err(halt),
        };
        match solved {
            Ok(_) => (self.current, self.retrograde) = (Algorithm::Retrograde, Some(retrograde)),
            Err(halt) if self.watch.reached().is_some() => return Err(halt),
            Err(_) => {}
        }
        Ok(())
    }

    /// Raises an error of the rules once more, from a search that knows the way to it.
    fn meet_again(&mut self, rules: Rules<G>, state: &G::State, error: Error) -> ! {
        if error.kind() == ErrorKind::Rules {
            self.switch_to(Algorithm::Minimax);
            self.searching = true;
            let minimax = self.minimax.insert(Minimax::new(rules, &self.watch.ledger));
            let _ = self.watch.pause_after(1 << 16, |watch| minimax.value(rules, watch, state));
            self.searching = false;
        }
        error.raise()
    }

    /// Runs `work`, and catches whatever stops it.
    pub(super) fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Stop> {
        self.searching = false;
        catch(|| work(self))
            .map_err(|error| (error, None))?
            .map_err(|halt| (self.describe(halt), Some(halt)))
    }

    /// The error of a search from `root` that has stopped, with the way to the trouble.
    pub(super) fn account_for(
        &mut self,
        rules: Rules<G>,
        root: Option<&G::State>,
        (error, halt): Stop,
    ) -> Error {
        if let ErrorKind::Limit(limit) = error.kind() {
            self.watch.stop(limit);
            return error;
        }
        let Some(root) = root else { return error };
        let trail = catch(|| {
            let start = rules.canonical(root.clone());
            if halt == Some(Halt::CycleWithReward) {
                let cycle = cycle::find(rules, &mut self.watch, &start, u64::MAX).ok()??;
                return rules.trail(root, &cycle.iter().collect::<Vec<_>>());
            }
            let mut path = self.path();
            // A search may have begun one move from the root.
            if !path.first().is_some_and(|first| rules.holds(root, first)) {
                path.insert(0, &start);
            }
            let peeked = path
                .last()
                .filter(|_| halt.is_none())
                .and_then(|last| culprit(rules, last, &error));
            path.extend(&peeked);
            let repeats = cycle::first_repetition(path.iter().copied());
            path.truncate(
                repeats.filter(|_| halt == Some(Halt::Cycle)).map_or(path.len(), |at| at + 1),
            );
            let mut trail = rules.trail(root, &path)?;
            trail.cycle_from = trail.cycle_from.filter(|_| halt == Some(Halt::Cycle));
            Some(trail)
        });
        error.with_trail(trail.ok().flatten())
    }

    fn path(&self) -> Vec<&G::State> {
        let path = match self.current {
            _ if !self.searching => None,
            Algorithm::WinLose => self.win_lose.as_ref().map(WinLose::path),
            Algorithm::AlphaBeta => self.alpha_beta.as_ref().map(AlphaBeta::path),
            Algorithm::Retrograde => self.retrograde.as_ref().map(Retrograde::path),
            Algorithm::Sums => None,
            Algorithm::Nimbers => self.nimbers.as_ref().map(Nimbers::path),
            _ => self.minimax.as_ref().map(Minimax::path),
        };
        path.unwrap_or_default()
    }

    fn describe(&self, halt: Halt) -> Error {
        let forced = self.options.algorithm;
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Overflow => Error::overflow(),
            Halt::Cycle | Halt::Reward
                if self.current == Algorithm::Nimbers || self.options.misere =>
            {
                Error::not_impartial(halt)
            }
            Halt::ExtraTurn | Halt::NoLoss | Halt::Margin => Error::not_impartial(halt),
            Halt::Cycle => Error::unsupported(format!(
                "{forced} cannot solve a game with a cycle; retrograde can, and auto picks it"
            )),
            Halt::Reward => Error::unsupported(format!(
                "{forced} cannot solve a game with rewards; minimax can, and so can auto"
            )),
            Halt::CycleWithReward => Error::new(
                ErrorKind::CycleWithReward,
                "play meets both a cycle and a reward, so the game has no value",
            ),
            Halt::WrongHints => Error::rules(
                "the game's hints contradict its rules: no move has the value that they promise",
            ),
            Halt::Paused => unreachable!("whoever pauses a search resumes it"),
        }
    }
}

/// The child of `state` whose moves, score or bounds raise `error`. A search that prunes looks at
/// these before it goes there.
fn culprit<G: Game>(rules: Rules<G>, state: &G::State, error: &Error) -> Option<G::State> {
    let game = rules.game;
    let look = |child: &G::State| {
        (rules.bounds(child), game.moves(child).next().is_none().then(|| game.score(child)))
    };
    let raises = |child: &G::State| {
        catch(|| look(child)).is_err_and(|it| it.to_string() == error.to_string())
    };
    let child =
        catch(|| game.moves(state).take(1 << 12).map(|mv| game.play(state, &mv).next).find(raises));
    Some(rules.canonical(child.ok()??))
}
