//! Kayles: knock down one pin of a row, or two neighbours.

use grundy::heaps::HeapRules;
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Result, clap};

use super::shared::heaps::Heaps;

const RULES: &str =
    "Take one stone, or two neighbours, from anywhere in a heap. A gap splits the heap in two.";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for Args {
    const NAME: &str = "kayles";
    const ABOUT: &str = "Knock down one pin of a row, or two neighbours: the octal game 0.77";
    const EXAMPLE: &str = "11";

    fn open(&self) -> Result<Setup> {
        Ok(self
            .heaps
            .open(Self::NAME, HeapRules::octal("0.77")?)?
            .about(About::new("Kayles", RULES)))
    }
}
