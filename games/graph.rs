//! A token on any directed graph.

use grundy::graph::TokenGame;
use grundy::input::EdgeList;
use grundy::petgraph::Directed;
use grundy::plugin::{Plugin, Setup};
use grundy::{Result, clap};

use super::shared::token::TokenArgs;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    token: TokenArgs,
}

fn game(edges: &EdgeList) -> Result<TokenGame> {
    let graph = edges.graph::<Directed>();
    let start = 0.into();
    Ok(match edges.rewards() {
        Some(_) => TokenGame::with_rewards(&graph, start, |edge| *edge.weight()),
        None => TokenGame::new(&graph, start),
    })
}

impl Plugin for Args {
    const NAME: &str = "graph";
    const ABOUT: &str =
        "Move a token along directed edges; who cannot move loses, or rewards decide";
    const EXAMPLE: &str = "'[[1,2],[2,3],[3,1],[3,4]]' --all-starts";

    fn open(&self) -> Result<Setup> {
        self.token.open(None, game)
    }

    fn open_line(&self, line: &str) -> Option<Result<Setup>> {
        Some(self.token.open(Some(line), game))
    }
}
