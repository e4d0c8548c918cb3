//! A token that moves from a vertex of a rooted tree to a child.

use grundy::graph::{NotATree, TokenGame};
use grundy::input::{EdgeList, Source, quote};
use grundy::plugin::{Answer, Judge, Plugin, Setup};
use grundy::{Options, Outcome, Result, Solver, clap};

use super::shared::graph_file::contest_tree;
use super::shared::token::TokenArgs;

fn game(edges: &EdgeList, root: usize) -> Result<TokenGame> {
    if let Some(rewards) = edges.rewards() {
        let cause = "has a third value; for rewards use `graph`";
        return Err(match rewards.iter().position(|&reward| reward != 0) {
            Some(edge) => edges.edge_error(edge, cause),
            None => edges.edge_error(0, format!("or a later one {cause}")),
        });
    }
    TokenGame::tree(edges, root).map_err(|fault| match fault {
        NotATree::Loop(edge) => edges.edge_error(edge, "is a loop"),
        NotATree::Repeated(edge, first) => {
            edges.edge_error(edge, format!("is repeated from line {}", edges.line(first)))
        }
        NotATree::Cycle(edge) => edges.edge_error(edge, "closes a cycle"),
        NotATree::Unreachable(vertex) => {
            let root = quote(&edges.labels().name(root));
            edges.vertex_error(vertex, format!("is unreachable from the root, {root}"))
        }
        // A plugin crate must have this arm.
        #[allow(unreachable_patterns)]
        fault => fault.into(),
    })
}

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    token: TokenArgs,
    /// The root [default: the vertex `0`, or else `1`, or else the first in the file]
    #[arg(long, value_name = "V")]
    root: Option<String>,
}

impl Args {
    fn game(&self, edges: &EdgeList) -> Result<TokenGame> {
        game(edges, self.token.graph.root(edges.labels(), self.root.as_deref())?)
    }
}

impl Plugin for Args {
    const NAME: &str = "tree";
    const ABOUT: &str = "Move a token from a vertex of a tree to a child; who cannot move loses";
    const EXAMPLE: &str = "'[[1,2],[1,3],[3,4]]'";

    fn open(&self) -> Result<Setup> {
        self.token.open(None, |edges| self.game(edges))
    }

    fn open_line(&self, line: &str) -> Option<Result<Setup>> {
        Some(self.token.open(Some(line), |edges| self.game(edges)))
    }
}

#[derive(clap::Args)]
pub(super) struct Contest;

impl Judge for Contest {
    const NAME: &str = "tree";
    const ABOUT: &str = "Baekjoon 32645: who wins from each vertex";

    fn judge(&self, input: Source, options: &Options) -> Result<Answer> {
        let edges = contest_tree(input)?;
        let game = game(&edges, 0)?;
        let count = edges.labels().count();
        drop(edges);
        let mut order = Vec::with_capacity(count);
        let vertices = game.vertices().inspect(|&vertex| order.push(vertex as u32));
        let outcomes = Solver::new(&game, options.clone()).outcomes(vertices)?;
        let mut wins = vec![false; count];
        order
            .iter()
            .zip(outcomes)
            .for_each(|(&vertex, it)| wins[vertex as usize] = it == Outcome::Win);
        let word = |&wins: &bool| if wins { "donggggas\n" } else { "uppercut\n" };
        Ok(Answer::new(move |out| {
            let page = |some: &[bool]| some.iter().map(word).collect::<String>();
            wins.chunks(1 << 13).try_for_each(|some| out.write_all(page(some).as_bytes()))
        }))
    }
}
