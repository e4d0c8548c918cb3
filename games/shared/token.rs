//! What `tree` and `graph` share: a token game whose vertices have the user's labels.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy::graph::{Hop, TokenGame};
use grundy::input::{EdgeList, Labels};
use grundy::petgraph::Directed;
use grundy::petgraph::algo::toposort;
use grundy::plugin::{About, Setup};
use grundy::{Cell, Game, Notation, Picture, Position, Result, Score, Step, Sum, clap};

use super::graph_file::{GraphFile, notes};

/// A file's game. The positions of a batch share it.
struct TokenGraph {
    game: TokenGame,
    labels: Labels,
    notes: Vec<String>,
    /// Whether it has no rewards; and no cycles either.
    is_plain: bool,
    impartial: bool,
}

struct Labelled {
    graph: Arc<TokenGraph>,
    start: usize,
}

impl Game for Labelled {
    type State = usize;
    type Move = Hop;

    fn start(&self) -> usize {
        self.start
    }

    fn moves(&self, vertex: &usize) -> impl Iterator<Item = Hop> {
        self.graph.game.moves(vertex)
    }

    fn play(&self, vertex: &usize, hop: &Hop) -> Step<usize> {
        self.graph.game.play(vertex, hop)
    }

    fn score(&self, vertex: &usize) -> Score {
        self.graph.game.score(vertex)
    }

    fn bounds(&self, vertex: &usize) -> RangeInclusive<Score> {
        self.graph.game.bounds(vertex)
    }

    fn key_bits(&self) -> Option<u32> {
        self.graph.game.key_bits()
    }

    fn key(&self, vertex: &usize) -> u128 {
        self.graph.game.key(vertex)
    }

    fn decode(&self, key: u128) -> Option<usize> {
        self.graph.game.decode(key)
    }

    fn acyclic(&self) -> bool {
        self.graph.game.acyclic() || self.graph.impartial
    }

    fn impartial(&self) -> bool {
        self.graph.impartial
    }

    fn loopy(&self) -> bool {
        self.graph.is_plain && !self.graph.impartial
    }
}

impl Notation for Labelled {
    fn show(&self, &vertex: &usize) -> String {
        self.graph.labels.name(vertex).into_owned()
    }

    /// The vertex moved to, and the reward if another edge leads there too.
    fn show_move(&self, vertex: &usize, hop: &Hop) -> String {
        let label = self.show(&hop.to());
        let twin = |other: Hop| other.to() == hop.to() && other != *hop;
        if hop.reward() != 0 && self.moves(vertex).any(twin) {
            format!("{label} ({:+})", hop.reward())
        } else {
            label
        }
    }

    fn picture(&self, position: &Position<usize>) -> Option<Picture> {
        let all = 0..self.graph.labels.count();
        let vertex = |it| {
            if it == *position.state() {
                Cell::piece(position.to_move(), self.show(&it))
            } else {
                Cell::new(self.show(&it))
            }
        };
        let reward = |hop: Hop| {
            if hop.reward() == 0 { String::new() } else { format!("{:+}", hop.reward()) }
        };
        let edges = |from| {
            let hops = self.moves(&from).take(1000);
            Vec::from_iter(hops.map(|hop| (from, hop.to(), Cell::new(reward(hop)))))
        };
        let picture = Picture::graph(all.clone().map(vertex), all.flat_map(edges))?;
        Some(picture.directed_from(self.graph.game.start()))
    }

    fn cells(&self, _: &Position<usize>, hop: &Hop) -> Vec<usize> {
        vec![hop.to()]
    }

    fn same_rules(&self, other: &Self) -> bool {
        // The database of a sum knows a vertex by its label.
        let is_alike = |vertex| self.graph.labels.name(vertex) == other.graph.labels.name(vertex);
        Arc::ptr_eq(&self.graph, &other.graph)
            || self.graph.game == other.graph.game && (0..self.graph.labels.count()).all(is_alike)
    }
}

#[derive(clap::Args)]
pub struct TokenArgs {
    #[command(flatten)]
    pub graph: GraphFile,
    /// The vertex that the token starts on; give it once for each of several tokens
    #[arg(long, value_name = "V", conflicts_with = "all_starts")]
    start: Vec<String>,
    /// Give a result for every vertex
    #[arg(long)]
    all_starts: bool,
    #[arg(skip)]
    loaded: OnceCell<Result<Arc<TokenGraph>>>,
}

impl TokenArgs {
    /// The game that `build` makes of the file, from `start` or else as the options say.
    pub fn open(
        &self,
        start: Option<&str>,
        build: impl FnOnce(&EdgeList) -> Result<TokenGame>,
    ) -> Result<Setup> {
        let read = || {
            let edges = EdgeList::read(self.graph.source()?, self.graph.first_line)?;
            let game = build(&edges)?;
            let notes = notes(&edges);
            let is_plain = edges.rewards().is_none();
            let impartial =
                is_plain && (game.acyclic() || toposort(&edges.graph::<Directed>(), None).is_ok());
            Ok(Arc::new(TokenGraph {
                game,
                labels: edges.into_labels(),
                notes,
                is_plain,
                impartial,
            }))
        };
        let graph = self.loaded.get_or_init(read).clone()?;
        if start.is_none() && self.start.len() > 1 {
            let add = |sum: Sum, label: &String| {
                let start = self.graph.vertex(&graph.labels, label)?;
                sum.plus("token", Labelled { graph: graph.clone(), start })
            };
            let about =
                About::new("Tokens on a graph", "Move any one of the tokens along an arrow.");
            return Ok(Setup::new(self.start.iter().try_fold(Sum::new(), add)?)
                .about(about)
                .notes(&graph.notes));
        }
        let vertex = match start.or(self.start.first().map(String::as_str)) {
            Some(label) => self.graph.vertex(&graph.labels, label)?,
            None => graph.game.start(),
        };
        let game = Labelled { graph: graph.clone(), start: vertex };
        let setup = if self.all_starts && start.is_none() {
            Setup::each(game, (0..graph.labels.count()).collect())
        } else if start.is_none() {
            Setup::among(game, (0..graph.labels.count()).collect())
        } else {
            Setup::new(game)
        };
        let about = |rules| About::new("A token on a graph", rules);
        let about = match graph.is_plain {
            true => about("Move the token along an arrow."),
            false => about("Move the token along an arrow, and win the points on it. When the token stops, the higher total wins.").points(),
        };
        Ok(setup.about(about).notes(&graph.notes))
    }
}
