//! The part of a solved game graph that is to be drawn.

use hashbrown::HashMap;

use crate::base::bounds::Bounds;
use crate::engine::model::{Move, Notated, Rules, State};
use crate::engine::partizan::Side;
use crate::engine::solve::{Engine, Question};
use crate::{Error, Limit, Outcome, Picture, Position, Result, Solution, Step};

/// Which positions to draw.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub depth: Option<usize>,
    /// Whether the winner, or in a draw the player to move, gets only one best move.
    pub strategy: bool,
    pub most_nodes: usize,
    pub most_edges: usize,
}

/// Node 0 is the start.
pub(crate) struct Chart {
    pub nodes: Vec<ChartNode>,
    pub edges: Vec<ChartEdge>,
    pub limit: Option<Limit>,
}

pub(crate) struct ChartNode {
    pub text: String,
    pub picture: Option<Picture>,
    /// The mover's value, without the points already won.
    pub bounds: Bounds,
    pub remoteness: Option<u64>,
    pub side: Option<Side>,
    /// Whether it has moves that are too deep to be drawn.
    pub cut: bool,
}

pub(crate) struct ChartEdge {
    pub ends: [usize; 2],
    pub label: String,
    pub best: bool,
}

impl ChartNode {
    pub fn verdict(&self) -> String {
        let margin =
            self.bounds.exact().filter(|value| value.abs() > 1).map(|value| format!(" {value:+}"));
        let plies = self.remoteness.filter(|&plies| plies > 0).map(|plies| format!(" in {plies}"));
        let side = self.side.map(|side| format!("{side}: "));
        format!(
            "{}{}{}{}",
            side.unwrap_or_default(),
            self.bounds.outcome(),
            margin.unwrap_or_default(),
            plies.unwrap_or_default()
        )
    }
}

/// A position that has been reached. Of its mirror images, the first one met stands for all.
struct Visit {
    position: Position<State>,
    depth: usize,
    /// Whether the player whose strategy is drawn moves here.
    chooses: bool,
}

struct Charter<'c> {
    game: &'c dyn Notated,
    question: Question<'c>,
    rules: Rules<'c>,
    extent: Extent,
    visits: Vec<Visit>,
    numbers: HashMap<(State, bool), usize>,
    /// Each move's source, name and step.
    moves: Vec<(usize, String, Step<usize>)>,
    /// Whether each move is named as the state that it leads to, so that arrows need no names.
    moves_are_states: bool,
    limit: Option<Limit>,
}

/// Charts what can be reached from `start`; a whole chart also has what can be from `others`.
pub(crate) fn chart(
    game: &dyn Notated,
    engine: &mut Engine,
    start: &Position<State>,
    others: &[State],
    extent: Extent,
) -> Result<Chart> {
    let mut charter = Charter {
        game,
        rules: engine.options.rules(game.model()),
        question: engine.question(game.model()),
        extent,
        visits: Vec::new(),
        numbers: HashMap::new(),
        moves: Vec::new(),
        moves_are_states: true,
        limit: None,
    };
    let chooses = extent.strategy && charter.solve(start)?.outcome() != Outcome::Loss;
    charter.reach(Visit { position: start.clone(), depth: 0, chooses })?;
    for state in others.iter().filter(|_| extent.depth.is_none() && !extent.strategy) {
        charter.reach(Visit { position: Position::new(state.clone()), depth: 0, chooses })?;
    }
    let mut next = 0;
    while next < charter.visits.len() {
        charter.expand(next)?;
        next += 1;
    }
    charter.finish()
}

impl Charter<'_> {
    fn solve(&mut self, position: &Position<State>) -> Result<Solution<Move>> {
        let solution = self
            .question
            .solve(position)
            .map_err(|error| error.explain_from(self.game, position.state()))?;
        self.limit = self.limit.or(solution.limit());
        Ok(solution)
    }

    fn too_many(&self, most: usize, what: &str) -> Error {
        let strategy = if self.extent.strategy { "" } else { ", with --strategy" };
        Error::input(format!(
            "the picture would have more than {most} {what}; narrow it with {}--depth N{strategy}, or by starting later in the game",
            if self.extent.depth.is_some() { "a lower " } else { "" },
        ))
    }

    fn reach(&mut self, visit: Visit) -> Result<usize> {
        let key = self.rules.canonical(visit.position.state());
        let number = *self.numbers.entry((key, visit.chooses)).or_insert(self.visits.len());
        if number == self.extent.most_nodes {
            return Err(self.too_many(number, "positions"));
        } else if number == self.visits.len() {
            self.visits.push(visit);
        }
        Ok(number)
    }

    fn expand(&mut self, from: usize) -> Result<()> {
        let Visit { ref position, depth, chooses } = self.visits[from];
        let game = self.game;
        let position = position.clone();
        let first = self.moves.len();
        if self.extent.depth == Some(depth) {
            return Ok(());
        }
        let chosen = if chooses { self.solve(&position)?.best_move } else { None };
        for mv in chosen.into_iter().chain(game.moves(position.state()).take_while(|_| !chooses)) {
            let step = game.play(position.state(), &mv);
            let chooses = self.extent.strategy && chooses == step.again;
            let to = self.reach(Visit {
                position: position.after(step.clone())?,
                depth: depth + 1,
                chooses,
            })?;
            let name = game.show_move(position.state(), &mv);
            self.moves_are_states = self.moves_are_states && name == game.show(&step.next);
            // Moves to mirror images are drawn as one.
            let step = step.map(|_| to);
            if self.moves[first..].iter().all(|it| it.2 != step) {
                self.moves.push((from, name, step));
            }
            if self.moves.len() > self.extent.most_edges {
                return Err(self.too_many(self.extent.most_edges, "moves"));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Chart> {
        let game = self.game;
        let visits = std::mem::take(&mut self.visits);
        let mut nodes = Vec::new();
        // Twice, since a cycle that is met late gives the earlier positions their remoteness.
        for _ in 0..2 {
            nodes.clear();
            for Visit { position, depth, .. } in &visits {
                let state = position.state();
                let Solution { bounds, remoteness, .. } =
                    self.solve(&Position::new(state.clone()))?;
                let cut = self.extent.depth == Some(*depth) && !game.is_over(state);
                nodes.push(ChartNode {
                    text: game.show(state),
                    picture: game.picture(position),
                    bounds,
                    remoteness,
                    side: game.side(state),
                    cut,
                });
            }
        }
        let rewards = self.moves.iter().any(|it| it.2.reward != 0);
        let edge = |(from, name, step): (usize, String, Step<usize>)| {
            let here = &nodes[from];
            let there = &nodes[step.next];
            let worth = step.worth(there.bounds);
            let on_time =
                here.remoteness.zip(there.remoteness).is_none_or(|(here, there)| here == there + 1);
            let keeps = worth == Ok(here.bounds) && here.bounds.outcome() != Outcome::Unknown;
            let reward = (step.reward != 0).then(|| format!("{:+}", step.reward));
            let words = [
                (!self.moves_are_states || name != there.text).then_some(name),
                reward,
                step.again.then(|| "again".to_owned()),
            ];
            let label = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
            // Where every move loses alike, none stands out.
            let hopeless = here.bounds.exact() == Some(-1) && here.remoteness.is_none() && !rewards;
            ChartEdge { ends: [from, step.next], label, best: keeps && on_time && !hopeless }
        };
        let edges = self.moves.into_iter().map(edge).collect();
        Ok(Chart { nodes, edges, limit: self.limit })
    }
}
