//! Hackenbush: cut an edge, and all that is no longer joined to the ground falls.

mod coloured;
mod drawing;
mod green;

use std::ops::RangeInclusive;

use grundy::input::{EdgeList, Source};
use grundy::petgraph::Undirected;
use grundy::petgraph::unionfind::UnionFind;
use grundy::plugin::{About, Answer, Judge, Plugin, Setup};
use grundy::{
    Cell, Game, Nimber, Notation, Options, Outcome, Picture, Position, Result, Score, Solver, Step,
    clap,
};

use self::coloured::{Coloured, GREEN, PALETTE};
use self::drawing::{Drawing, Edges};
use self::green::Survey;
use super::shared::graph_file::{GraphFile, contest_tree, notes};

/// The game with green edges alone, which either player may cut.
///
/// The state is the edges that still stand; a move is an edge's place in the file.
struct Hackenbush {
    drawing: Drawing,
}

impl Game for Hackenbush {
    type State = Edges;
    type Move = usize;
    const TUNED: bool = false;

    fn start(&self) -> Edges {
        Edges::from_fn(self.drawing.edge_count(), |_| true)
    }

    fn moves(&self, standing: &Edges) -> impl Iterator<Item = usize> {
        standing.iter()
    }

    fn play(&self, standing: &Edges, &cut: &usize) -> Step<Edges> {
        Step::to(self.drawing.grounded(|edge| edge != cut && standing.contains(edge)))
    }

    fn score(&self, _: &Edges) -> Score {
        -1
    }

    fn bounds(&self, standing: &Edges) -> RangeInclusive<Score> {
        if self.nimber(standing) == Some(0) { -1..=-1 } else { 1..=1 }
    }

    /// Where no move wins, any one is as good as the rest.
    fn candidates(&self, standing: &Edges) -> impl Iterator<Item = (usize, i32)> {
        let survey = Survey::new(&self.drawing, standing);
        let best = if survey.nimber() == 0 { standing.iter().next() } else { survey.cut_to(0) };
        best.into_iter().map(|edge| (edge, 0))
    }

    fn key_bits(&self) -> Option<u32> {
        self.drawing.key_bits()
    }

    fn key(&self, standing: &Edges) -> u128 {
        standing.key()
    }

    fn decode(&self, key: u128) -> Option<Edges> {
        self.drawing.decode(key)
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }

    fn nimber(&self, standing: &Edges) -> Option<Nimber> {
        Some(Survey::new(&self.drawing, standing).nimber())
    }

    fn move_to_nimber(&self, standing: &Edges, target: Nimber) -> Option<usize> {
        Survey::new(&self.drawing, standing).cut_to(target)
    }
}

impl Notation for Hackenbush {
    fn show(&self, standing: &Edges) -> String {
        self.drawing.show(standing)
    }

    fn identify(&self, standing: &Edges) -> String {
        standing.iter().map(|edge| self.drawing.name(edge)).collect::<Vec<_>>().join(", ")
    }

    fn show_move(&self, _: &Edges, &edge: &usize) -> String {
        self.drawing.name(edge)
    }

    fn picture(&self, position: &Position<Edges>) -> Option<Picture> {
        self.drawing.picture(position.state(), |_| Cell::new(""))
    }

    fn cells(&self, _: &Position<Edges>, edge: &usize) -> Vec<usize> {
        vec![self.drawing.vertex_count() + edge]
    }
}

const FILE: &str = "An edge list, CSV or DOT, with edges that are blue (Left), red or green; `-` is standard input. \
    Or the edges themselves: '[[0,1],[1,2]]'";

const RULES: &str = "Cut an edge, and all that is no longer joined to the ground falls. Only Left may cut a \
    blue edge, and only Right a red one.";

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help(FILE)))]
pub(super) struct Args {
    #[command(flatten)]
    graph: GraphFile,
    /// The ground [default: the vertex `0`, or else `1`, or else the first in the file]
    #[arg(long, value_name = "V")]
    root: Option<String>,
}

impl Plugin for Args {
    const NAME: &str = "hackenbush";
    const ABOUT: &str = "Cut an edge, and what loses the ground falls; who cannot move loses";
    const EXAMPLE: &str = "'[[0,1],[1,2],[1,3],[0,4]]'";

    fn open(&self) -> Result<Setup> {
        let (edges, colours) =
            EdgeList::read_coloured(self.graph.source()?, self.graph.first_line, PALETTE)?;
        let root = self.graph.root(edges.labels(), self.root.as_deref())?;
        let drawing = Drawing::new(&edges, root)?;
        let setup = match colours.iter().all(|&colour| colour == GREEN) {
            true => Setup::new(Hackenbush { drawing }),
            false => Setup::partizan(Coloured { drawing, colours }),
        };
        Ok(setup.about(About::new("Hackenbush", RULES)).notes(notes(&edges)))
    }
}

#[derive(clap::Args)]
pub(super) struct Contest;

impl Judge for Contest {
    const NAME: &str = "hackenbush";
    const ABOUT: &str = "AtCoder AGC017 D: who wins when edges are cut from a tree";

    fn judge(&self, input: Source, options: &Options) -> Result<Answer> {
        let edges = contest_tree(input)?;
        refuse_cycles(&edges)?;
        let game = Hackenbush { drawing: Drawing::new(&edges, 0)? };
        let outcomes = Solver::new(&game, options.clone()).outcomes([game.start()])?;
        let winner = if outcomes == [Outcome::Win] { "Alice" } else { "Bob" };
        Ok(format!("{winner}\n").into())
    }
}

/// Without a cycle, N − 1 edges on N vertices are a tree.
fn refuse_cycles(edges: &EdgeList) -> Result<()> {
    let graph = edges.graph::<Undirected>();
    let mut joined = UnionFind::new(edges.labels().count());
    let closing = graph.raw_edges().iter().position(|it| !joined.union(it.source(), it.target()));
    closing.map_or(Ok(()), |edge| Err(edges.edge_error(edge, "closes a cycle; expected a tree")))
}
