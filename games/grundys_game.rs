//! Grundy's game: split a heap into two of different sizes.

use grundy::heaps::HeapRules;
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Result, clap};

use super::shared::heaps::Heaps;

const RULES: &str = "Split a heap into two of different sizes.";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for Args {
    const NAME: &str = "grundys-game";
    const ABOUT: &str = "Split a heap into two of different sizes; who cannot move loses";
    const EXAMPLE: &str = "13";

    fn open(&self) -> Result<Setup> {
        Ok(self
            .heaps
            .open(Self::NAME, HeapRules::octal("4.")?.unequal())?
            .about(About::new("Grundy's game", RULES)))
    }
}
