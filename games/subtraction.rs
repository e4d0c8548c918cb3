//! Subtraction games: take one of some given numbers of stones from a heap.

use grundy::heaps::HeapRules;
use grundy::plugin::{Plugin, Setup};
use grundy::{Result, clap};

use super::shared::heaps::{Heaps, counts};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The numbers of stones that a move may take, as in 1,3,4
    #[arg(long, value_name = "LIST")]
    take: String,
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for Args {
    const NAME: &str = "subtraction";
    const ABOUT: &str =
        "Take one of the given numbers of stones from a heap; who cannot move loses";
    const EXAMPLE: &str = "--take 1,3,4 10";

    fn open(&self) -> Result<Setup> {
        // A comma here always parts two numbers.
        let takes = counts("--take", "move", &[self.take.replace(',', " ")])?;
        let rules = HeapRules::subtraction(takes).map_err(|error| error.at("--take"))?;
        self.heaps.open(Self::NAME, rules)
    }
}
