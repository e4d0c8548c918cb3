//! `grundy draw`

use std::path::PathBuf;

use clap::Args;

use super::grammar::examples;
use super::{Call, Status, Terminal, file};
use crate::base::file::has_extension;
use crate::front::session::MOST_IN_SVG;
use crate::tools::chart::Extent;
use crate::tools::render::{chart, dot};
use crate::{Error, Result};

/// The most positions in a DOT file. There may be five times as many moves.
const MOST_IN_DOT: usize = 20_000;

/// Draw the solved game graph, as SVG or DOT
#[derive(Args)]
#[command(after_help = examples("draw", &[
    "nim 1 2 3 -o nim.svg",
    "tictactoe b2 a2 --strategy -o win.svg",
    "my-game.lua 10 --depth 3 -o game.dot",
]))]
pub(crate) struct Draw {
    /// The file to write: FILE.svg, of up to 1000 positions, or FILE.dot, of up to 20000
    /// [default: DOT on standard output]
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw only this many moves from the start
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,
    /// Draw only the winner's answers to each move; in a draw, those of the player to move
    #[arg(long)]
    strategy: bool,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Draw { output, depth, strategy } = call.arguments()?;
    let output = output.filter(|path| path.as_os_str() != "-");
    let is = |extension| output.as_ref().is_some_and(|path| has_extension(path, extension));
    let is_svg = is("svg");
    match &output {
        Some(path) if !(is_svg || is("dot") || is("gv")) => {
            return Err(Error::input(format!(
                "cannot tell what to write to {}; end its name in .svg or .dot",
                path.display()
            )));
        }
        Some(path) => file::prepare(path)?,
        None if terminal.json => {
            return Err(Error::input(
                "with --json, name the file to write: -o FILE.svg or -o FILE.dot",
            ));
        }
        None => {}
    }
    let options = call.options();
    let mut setup = call.open(&options, terminal)?;
    let most_nodes = if is_svg { MOST_IN_SVG } else { MOST_IN_DOT };
    let extent = Extent { depth, strategy, most_nodes, most_edges: 5 * most_nodes };
    let chart = setup.session.chart(&options, extent)?;
    // The system frees large tables faster than their destructors do.
    std::mem::forget(setup);
    let title = call.words().join(" ");
    let text = if is_svg { chart::draw(&chart, &title) } else { dot::draw(&chart, &title) };
    let counts = [("positions", chart.nodes.len()), ("edges", chart.edges.len())];
    match output {
        None => terminal.write(|out| out.write_all(text.as_bytes()))?,
        Some(path) => {
            file::replace(&path, &text)?;
            file::announce(call, terminal, &path, &counts)?;
        }
    }
    terminal.conclude(chart.limit)
}
