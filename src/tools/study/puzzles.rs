//! Positions that are won in exactly so many plies, by just one move.

use hashbrown::{HashMap, HashSet};

use super::census::Census;
use super::work::Study;
use crate::base::hash::Random;
use crate::base::threshold;
use crate::engine::model::{Edge, Move, Solved, State};
use crate::{Error, Position, Result, Score};

/// The most moves of a game that is listed whole.
const LISTED: u64 = 1 << 22;
/// In a larger one: the moves that a look for a win may play, the nodes that a wrong move's refutation
/// may take, and the moves that may go by without a new puzzle.
const LOOK: u64 = 1 << 17;
const NODES: u64 = 1 << 17;
const PATIENCE: u64 = threshold(1 << 26, 1 << 16);
/// After so many games in a row with no new position, a small game has been seen.
const STALE: u64 = threshold(1000, 20);
/// The longest win that is looked for so. The look is recursive.
const DEEPEST: u32 = 200;

/// A position in which just one move wins.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle<S, M> {
    /// The moves that lead there from the start.
    pub after: Vec<M>,
    /// The position.
    pub position: Position<S>,
    /// The move that wins. All others draw or lose.
    pub mv: M,
}

type Take<'t> = &'t mut dyn FnMut(Puzzle<State, Move>) -> Result<()>;

/// Looks for a win within some plies, by the plain rules.
#[derive(Default)]
struct Look {
    /// By state, whether the winner is to move, and the points needed: the plies that are known not to
    /// be enough, and to be enough.
    known: HashMap<(State, bool, Score), [Option<u32>; 2]>,
    /// The moves that it has played, and when it must give up.
    played: u64,
    end: u64,
}

impl Study<'_> {
    /// Hands over up to `count`, and tells whether every position has been looked at.
    pub fn puzzles(&mut self, plies: u32, count: usize, take: Take) -> Result<bool> {
        if plies == 0 {
            return Err(Error::input("a puzzle has at least one ply"));
        }
        let census = self.census(LISTED, true)?;
        match census.solved.as_ref().filter(|_| !census.has_rewards() && self.start.lead() == 0) {
            Some(solved) => self.pick(&census, solved, plies, count, take).map(|()| true),
            None if plies > DEEPEST => Err(Error::unsupported(format!(
                "in a game too large to list, or with rewards, a puzzle has at most {DEEPEST} moves"
            ))),
            None => {
                drop(census);
                self.hunt(plies, count, take).map(|()| false)
            }
        }
    }

    fn pick(
        &mut self,
        census: &Census,
        solved: &[Solved],
        plies: u32,
        count: usize,
        take: Take,
    ) -> Result<()> {
        let rules = self.rules;
        let mut random = Random(self.seed);
        let mut parents = vec![0; solved.len()];
        census.edges.iter().rev().for_each(|edge| parents[edge.to as usize] = edge.from);
        let is_puzzle = |edges: &&[Edge]| {
            let own = solved[edges[0].from as usize];
            (own.value, own.plies) == (1, plies)
                && edges.iter().filter(|it| it.gain(solved) > 0).count() == 1
        };
        let mut found: Vec<_> = census.options().filter(is_puzzle).collect();
        let mut given = HashSet::new();
        while given.len() < count && !found.is_empty() {
            let edges = found.swap_remove(random.below(found.len() as u64) as usize);
            let mut line: Vec<_> = edges
                .iter()
                .filter(|it| it.gain(solved) > 0)
                .map(|it| (it.to, Some(it.again)))
                .collect();
            let back = std::iter::successors(Some(edges[0].from), |&it| Some(parents[it as usize]));
            line.extend(back.take_while(|&it| it != 0).map(|it| (it, None)));
            // The graph is of representatives, so the real moves are found again.
            let mut positions = vec![self.start.clone()];
            let mut after = Vec::new();
            for (node, again) in line.into_iter().rev() {
                let position = &positions[after.len()];
                let target = census.explorer.state(node);
                let leads = |mv: &Move| {
                    let step = rules.step(position.state(), mv);
                    step.next == target && again.is_none_or(|it| it == step.again)
                };
                let mv = self.moves(position.state())?.into_iter().find(leads);
                let mv = mv.ok_or_else(|| {
                    Error::rules("mirror images have different moves; `check` shows where")
                })?;
                positions.push(position.after(rules.play(position.state(), &mv))?);
                after.push(mv);
            }
            let Some(mv) = after.pop() else { continue };
            let position = positions.swap_remove(after.len());
            if given.insert(rules.game.canonical(position.state())) {
                take(Puzzle { after, position, mv })?;
            }
        }
        Ok(())
    }

    /// Tries the positions of random games, from their ends backwards. Each game gives one at most.
    fn hunt(&mut self, plies: u32, count: usize, take: Take) -> Result<()> {
        let mut random = Random(self.seed);
        let mut look = Look::default();
        let mut tried = HashSet::new();
        let mut given = HashSet::new();
        let mut since = 0;
        let mut stale = 0;
        while given.len() < count
            && look.played - since < self.allowance(PATIENCE)
            && stale < STALE * self.effort
        {
            stale += 1;
            let turns = self.random_game(&mut random, true)?;
            look.played += 64 + turns.iter().map(|it| 4 * it.count as u64).sum::<u64>();
            if look.known.len() + tried.len() > self.budget.ledger.limit().min(1 << 28) / 1024 {
                look.known.clear();
                tried.clear();
            }
            for (ply, turn) in turns.iter().enumerate().rev() {
                let state = self.rules.game.canonical(turn.position.state());
                if given.contains(&state) || !tried.insert((state.clone(), turn.position.lead())) {
                    continue;
                }
                stale = 0;
                let Some(found) = self.solution(&turn.position, plies, &mut look)? else { break };
                if let Some(mv) = found {
                    let after = turns[..ply].iter().map(|it| it.played.clone()).collect();
                    take(Puzzle { after, position: turn.position.clone(), mv })?;
                    given.insert(state);
                    since = look.played;
                    break;
                }
            }
        }
        Ok(())
    }

    /// The move, if the position is a puzzle; or `None` if that is too hard to tell.
    fn solution(
        &mut self,
        position: &Position<State>,
        plies: u32,
        look: &mut Look,
    ) -> Result<Option<Option<Move>>> {
        let state = position.state();
        let need = 1_i64.saturating_sub(position.lead());
        look.end = look.played + self.allowance(LOOK);
        for depth in 1..=plies {
            match self.wins_within(look, (state.clone(), true, need), depth)? {
                None => return Ok(None),
                Some(wins) if wins != (depth == plies) => return Ok(Some(None)),
                _ => {}
            }
        }
        let mut quick = Vec::new();
        let mut others = Vec::new();
        for mv in self.moves(state)? {
            let step = self.rules.play(state, &mv);
            let claim = (step.next, step.again, need.saturating_sub(step.reward));
            match self.wins_within(look, claim, plies - 1)? {
                None => return Ok(None),
                Some(wins) => if wins { &mut quick } else { &mut others }.push(mv),
            }
        }
        for mv in others.iter().filter(|_| quick.len() == 1) {
            let wins = self.wins(position, mv, self.allowance(NODES))?;
            look.played += self.engine.budget.nodes;
            if wins != Some(false) {
                return Ok(wins.map(|_| None));
            }
        }
        Ok(Some(quick.pop().filter(|_| quick.is_empty())))
    }

    /// Whether the winner can end the game within so many `plies` with the points that it needs.
    fn wins_within(
        &mut self,
        look: &mut Look,
        claim: (State, bool, Score),
        plies: u32,
    ) -> Result<Option<bool>> {
        let rules = self.rules;
        let (state, is_own, need) = &claim;
        let mut moves = rules.game.moves(state).peekable();
        if moves.peek().is_none() {
            let score = rules.settings.ending_or_raise(rules.game.score(state));
            return Ok(Some(if *is_own { score } else { -score } >= *need));
        } else if plies == 0 {
            return Ok(Some(false));
        }
        let [short, enough] =
            if plies > 1 { look.known.get(&claim).copied().unwrap_or_default() } else { [None; 2] };
        if short >= Some(plies) || enough.is_some_and(|it| it <= plies) {
            return Ok(Some(short < Some(plies)));
        }
        let mut wins = !is_own;
        for mv in moves {
            self.tick()?;
            look.played += 1;
            let step = rules.play(state, &mv);
            let need = if *is_own {
                need.saturating_sub(step.reward)
            } else {
                need.saturating_add(step.reward)
            };
            match self.wins_within(look, (step.next, *is_own == step.again, need), plies - 1)? {
                Some(found) if look.played <= look.end => wins = found,
                _ => return Ok(None),
            }
            if wins == *is_own {
                break;
            }
        }
        if plies > 1 {
            look.known.entry(claim.clone()).or_default()[usize::from(wins)] = Some(plies);
        }
        Ok(Some(wins))
    }
}
