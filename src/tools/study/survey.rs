//! A designer's report on a game.

use super::Study;
use super::census::Census;
use crate::base::bounds::Bounds;
use crate::base::hash::Random;
use crate::engine::model::{Move, Solved};
use crate::{Choice, Error, Outcome, Result, Score};

/// The most moves of a game that is listed whole.
const LISTED: u64 = 1 << 24;
/// In a larger one: the nodes that the start gets, that its moves get together, and that a move of a
/// sampled position gets.
const NODES: [u64; 3] = [1 << 23, 1 << 23, 1 << 12];
/// The random games, and how many of them have their late positions solved.
const GAMES: u64 = 1000;
const SOLVED_GAMES: u64 = 100;

/// What [`survey`](super::survey) has found. Mirror images count once, unless the options say otherwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey<M> {
    /// Whether every position was listed and solved. If not, `branching` and `winning_share` are estimates.
    pub complete: bool,
    /// For the player to move at the start.
    pub outcome: Outcome,
    /// The same with its margin, if that was found.
    pub value: Option<Score>,
    /// Each first move, with what is known of its value and its remoteness.
    pub openings: Vec<Choice<M>>,
    /// How many positions are first reached at each ply, for the plies that were listed whole.
    pub plies: Vec<u64>,
    /// The mean number of moves in a position that has any.
    pub branching: f64,
    /// Of all moves in positions that are won, the share that keep the win.
    pub winning_share: Option<f64>,
    /// The plies of the longest win from any position, in a complete survey of a game without rewards.
    pub longest_win: Option<u64>,
    /// The mean plies of a random game.
    pub random_length: f64,
}

impl<M> Survey<M> {
    pub(crate) fn map<N>(self, convert: impl Fn(&M) -> N) -> Survey<N> {
        let Survey {
            complete,
            outcome,
            value,
            openings,
            plies,
            branching,
            winning_share,
            longest_win,
            random_length,
        } = self;
        let openings = openings.iter().map(|it| Choice {
            mv: convert(&it.mv),
            bounds: it.bounds,
            remoteness: it.remoteness,
        });
        Survey {
            complete,
            outcome,
            value,
            openings: openings.collect(),
            plies,
            branching,
            winning_share,
            longest_win,
            random_length,
        }
    }
}

fn ratio([part, whole]: [u64; 2]) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Study<'_> {
    pub fn survey(&mut self) -> Result<Survey<Move>> {
        let (census, start) = (self.census(LISTED, false)?, self.start.clone());
        let mut survey = Survey {
            complete: census.solved.is_some(),
            outcome: Outcome::Unknown,
            value: None,
            openings: self.moves(start.state())?.into_iter().map(Choice::unknown).collect(),
            plies: census.plies.clone(),
            branching: 0.0,
            winning_share: None,
            longest_win: None,
            random_length: 0.0,
        };
        let bounds = match &census.solved {
            Some(solved) => self.read_off(&census, solved, &mut survey)?,
            None => (drop(census), self.solve_openings(&mut survey)?).1,
        };
        (survey.outcome, survey.value) = (bounds.outcome(), bounds.exact());
        self.play_at_random(&mut survey)?;
        Ok(survey)
    }

    /// Fills in all that the whole graph tells, and gives the start's value.
    fn read_off(
        &self,
        census: &Census,
        solved: &[Solved],
        survey: &mut Survey<Move>,
    ) -> Result<Bounds> {
        let (lead, total) =
            (self.start.lead(), |value| Bounds::exactly(value).plus(self.start.lead()));
        for choice in &mut survey.openings {
            let step = self.rules.step(self.start.state(), &choice.mv);
            let next = census.explorer.number(self.rules, &step.next).map(|it| solved[it as usize]);
            let next = next.ok_or_else(|| {
                Error::rules("mirror images have different moves; `check` shows where")
            })?;
            let worth = step.worth(Bounds::exactly(next.value)).and_then(|it| it.plus(lead));
            choice.bounds = worth.map_err(|_| Error::overflow())?;
            choice.remoteness =
                next.remoteness().filter(|_| lead == 0 && step.reward == 0).map(|it| it + 1);
        }
        let won =
            || census.options().filter(|edges| solved[edges[0].from as usize].value > 0).flatten();
        let wins = solved.iter().filter(|it| it.value > 0).map(|it| it.plies.into());
        survey.branching =
            ratio([census.edges.len(), census.options().count()].map(|it| it as u64))
                .unwrap_or(0.0);
        survey.winning_share = ratio(
            [won().filter(|it| it.gain(solved) > 0).count(), won().count()].map(|it| it as u64),
        );
        survey.longest_win = wins.max().filter(|_| !census.has_rewards());
        total(solved[0].value).map_err(|_| Error::overflow())
    }

    /// Who wins first, since that may be all that there is time for; and then the values.
    fn solve_openings(&mut self, survey: &mut Survey<Move>) -> Result<Bounds> {
        let (start, mut bounds) = (self.start.clone(), Bounds::ANY);
        let nodes = [NODES[0], NODES[1] / survey.openings.len().max(1) as u64]
            .map(|it| self.allowance(it).max(1));
        for window in [Bounds::from(-1..=1), Bounds::ANY] {
            let Some(found) = self.ask(nodes[0], |it| it.within(&start, window))? else { break };
            bounds = bounds.and(found);
        }
        for choice in &mut survey.openings {
            let next = start.after(self.rules.play(start.state(), &choice.mv))?;
            choice.bounds.high = bounds.high;
            for window in [Bounds::from(-1..=1), Bounds::ANY] {
                let Some(found) = self.ask(nodes[1], |it| it.within(&next, window))? else { break };
                choice.bounds = choice.bounds.and(if next.to_move() == start.to_move() {
                    found
                } else {
                    found.negated()
                });
            }
        }
        Ok(bounds.and(Bounds {
            low: survey.openings.iter().map(|it| it.bounds.low).max().unwrap_or(bounds.low),
            ..bounds
        }))
    }

    fn play_at_random(&mut self, survey: &mut Survey<Move>) -> Result<()> {
        let (mut random, mut branching, mut share) = (Random(self.seed), [0; 2], [0; 2]);
        let (mut games, most) = (0, self.allowance(1 << 22));
        while games < GAMES && branching[0] < most {
            let turns = self.random_game(&mut random, false)?;
            branching = [
                branching[0] + turns.iter().map(|it| it.count as u64).sum::<u64>(),
                branching[1] + turns.len() as u64,
            ];
            games += 1;
            // From the end backwards, until a position is too hard.
            'turns: for turn in turns
                .iter()
                .rev()
                .take(if survey.complete || games > SOLVED_GAMES { 0 } else { 64 })
            {
                let mut wins = 0;
                for mv in self.moves(turn.position.state())? {
                    let Some(does) = self.wins(&turn.position, &mv, self.allowance(NODES[2]))?
                    else {
                        break 'turns;
                    };
                    wins += u64::from(does);
                }
                share = [share[0] + wins, share[1] + if wins > 0 { turn.count as u64 } else { 0 }];
            }
        }
        survey.random_length = ratio([branching[1], games]).unwrap_or(0.0);
        if !survey.complete {
            (survey.branching, survey.winning_share) =
                (ratio(branching).unwrap_or(0.0), ratio(share));
        }
        Ok(())
    }
}
