//! The rule checker: it tests a game's rules, notation and hints against one another.

mod region;
mod state;
mod symmetry;
mod values;

use std::fmt;

use self::region::Region;
use self::state::Ledgers;
use crate::error::{Trail, catch_panics};
use crate::limits::{Halt, Watch};
use crate::{Error, ErrorKind, Limit, Notation, Options, Result};

/// The most states that are explored from the start. A game within it is checked whole.
const NEAR_START: usize = 50_000;
/// The most states of one sampled endgame, and of all of them.
const ENDGAME: usize = 2_000;
const ALL_ENDGAMES: usize = 100_000;
const PLAYOUTS: usize = 100;
/// The most moves of all the random games together.
const ALL_PLIES: usize = 100_000;

/// How much of a game a check that passed has covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The states whose moves, notation, key and symmetry were tested.
    pub states: u64,
    /// The states that were solved by the plain rules, to test the hints on values. In a
    /// sample, either count may include a state more than once.
    pub solved: u64,
    /// The random games that were played.
    pub playouts: u64,
    /// Whether that is every state that can be reached.
    pub complete: bool,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Coverage { states, solved, playouts, complete } = self;
        if *complete {
            return write!(f, "all {states} reachable positions");
        }
        write!(
            f,
            "a sample of {states} positions, near the start and in {playouts} random games, "
        )?;
        write!(f, "of which {solved} were solved to test the hints on values")
    }
}

/// Tests a game's rules, notation and hints: all of a small game, and a seeded sample of a large
/// one. Call it from the game's tests.
///
/// ```
/// let game = grundy::from_fn(9_u32, |&n| 0..n, |_, &left| grundy::Step::to(left), |_| -1);
/// assert!(grundy::check(&game)?.complete);
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
/// [`ErrorKind::Flaw`] for the first fault found, with the moves that show it and what to fix.
/// A panic in the game counts as one.
pub fn check<G: Notation>(game: &G) -> Result<Coverage> {
    let (coverage, limit) = check_from(game, &catch_panics(|| game.start())?, &Options::new(), 0)?;
    limit.map_or(Ok(coverage), |limit| Err(limit.into()))
}

/// The same from any state. A limit ends it with what has been covered.
pub(crate) fn check_from<G: Notation>(
    game: &G,
    start: &G::State,
    options: &Options,
    seed: u64,
) -> Result<(Coverage, Option<Limit>)> {
    let watch = Watch::new(&options.limits);
    let mut checker = Checker {
        game,
        options: options.clone().hints(false),
        region: Region::new(&watch.ledger, Vec::new()),
        ledgers: Ledgers::default(),
        watch,
        at: 0,
        coverage: Coverage::default(),
        random: seed,
    };
    let Err(error) = catch_panics(|| checker.run(start)).flatten() else {
        return Ok((checker.coverage, None));
    };
    if let ErrorKind::Limit(limit) = error.kind() {
        return Ok((checker.coverage, Some(limit)));
    }
    let before = Trail { moves: checker.region.moves_to(checker.at), cycle_from: None };
    Err(error.after(before).explain(game, start))
}

struct Checker<'g, G: Notation> {
    game: &'g G,
    options: Options,
    watch: Watch,
    region: Region<G::State>,
    /// The state of the region that is being tested, and that any error is about.
    at: usize,
    ledgers: Ledgers<G::State>,
    coverage: Coverage,
    random: u64,
}

impl<G: Notation> Checker<'_, G> {
    fn run(&mut self, start: &G::State) -> Result<()> {
        if self.game.start() != self.game.start() {
            return Err(state::fickle("start"));
        }
        if self.examine(start, Vec::new(), NEAR_START)? {
            self.coverage.complete = true;
            return Ok(());
        }
        let (mut plies, enough) = (0, self.coverage.states + ALL_ENDGAMES as u64);
        while self.coverage.playouts < PLAYOUTS as u64
            && plies < ALL_PLIES
            && self.coverage.states < enough
        {
            let (mut states, mut moves) = self.play_at_random(start)?;
            plies += moves.len() + 1;
            // Step back from the end, ever further, until the endgame is too large to solve.
            let mut back = 1;
            while let Some(state) = states.pop()
                && self.examine(&state, moves.clone(), ENDGAME)?
                && let Some(length) = moves.len().checked_sub(back)
            {
                moves.truncate(length);
                states.truncate(length + 1);
                back += back.div_ceil(2);
            }
        }
        Ok(())
    }

    /// Tests up to `most` states from `root`, which `moves` lead to. If that is all of them, it
    /// tests their values too, and says so.
    fn examine(&mut self, root: &G::State, moves: Vec<usize>, most: usize) -> Result<bool> {
        // A bound on the work that a game with very many moves can cause.
        const MOVES_PER_STATE: usize = 16;
        self.begin(root, moves)?;
        let mut whole = true;
        while self.at < self.region.len()
            && self.region.len() <= most
            && self.region.edges() <= MOVES_PER_STATE * most
        {
            whole &= self.expand()?;
            self.at += 1;
        }
        whole &= self.at == self.region.len();
        self.ask_again()?;
        self.test_acyclic()?;
        if whole {
            self.test_values()?;
        }
        Ok(whole)
    }

    fn begin(&mut self, root: &G::State, moves: Vec<usize>) -> Result<()> {
        (self.region, self.at) = (Region::new(&self.watch.ledger, moves), 0);
        self.region.reach(root, None).map(drop).map_err(stopped)
    }

    /// The states and moves of one random game, each state tested on the way.
    fn play_at_random(&mut self, start: &G::State) -> Result<(Vec<G::State>, Vec<usize>)> {
        const LONGEST: usize = 5_000;
        const MOST_MOVES: usize = 200_000;
        let (mut states, mut moves) = (vec![start.clone()], Vec::new());
        self.coverage.playouts += 1;
        self.begin(start, Vec::new())?;
        while moves.len() < LONGEST && self.region.edges() < MOST_MOVES {
            self.expand()?;
            let count = self.region.steps(self.at).len();
            if count == 0 {
                break;
            }
            let place = self.random_below(count);
            self.at = self.region.steps(self.at)[place].next;
            states.push(self.region.state(self.at).clone());
            moves.push(place);
        }
        Ok((states, moves))
    }

    /// SplitMix64: the sample must be the same on every machine and in every version.
    fn random_below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn tick(&mut self) -> Result<()> {
        self.watch.tick().map_err(stopped)
    }
}

/// The checker's own work is halted by nothing but limits.
fn stopped(halt: Halt) -> Error {
    if let Halt::Limit(limit) = halt { limit.into() } else { Limit::Memory.into() }
}

fn flaw(what: impl fmt::Display, fix: &str) -> Error {
    Error::new(ErrorKind::Flaw, format!("{what}\n  to fix it: {fix}"))
}
