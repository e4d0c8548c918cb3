//! Subtraction games, octal games and Grundy's game. The engine's [`HeapGame`] plays them all.

use grundy::heaps::{HeapGame, HeapRules};
use grundy::input::{Numbers, Source};
use grundy::plugin::{Plugin, Setup};
use grundy::{Error, Result, clap};

/// The numbers of stones in `words`, each of which errors call a `what` of `place`.
pub(super) fn counts(place: &str, what: &str, words: &[String]) -> Result<Vec<u64>> {
    let count = |count: i64| {
        let negative = |_| Error::input(format!("{place}: a {what} cannot have {count} stones"));
        u64::try_from(count).map_err(negative)
    };
    Numbers::new(Source::words(place, words)).rest(what)?.into_iter().map(count).collect()
}

/// The cells of the last `take` stones of a heap, in a picture of `heaps`.
pub(super) fn last_stones(
    heaps: &[u64],
    heap: usize,
    take: u64,
) -> impl Iterator<Item = usize> + use<> {
    let end: u64 = heaps[..=heap].iter().sum();
    (end - take) as usize..end as usize
}

/// The numbers among the words of a move's name.
pub(super) fn numbers(name: &str) -> Vec<u64> {
    name.split(' ').filter_map(|word| word.parse().ok()).collect()
}

#[derive(clap::Args)]
struct Heaps {
    /// The heaps' sizes
    #[arg(required = true)]
    heaps: Vec<String>,
}

impl Heaps {
    fn open(&self, game: &str, rules: HeapRules) -> Result<Setup> {
        Ok(Setup::new(HeapGame::new(rules, counts(game, "heap", &self.heaps)?)))
    }
}

#[derive(clap::Args)]
pub(super) struct Subtraction {
    /// The numbers of stones that a move may take, as in 1,3,4
    #[arg(long, value_name = "LIST")]
    take: String,
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for Subtraction {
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

#[derive(clap::Args)]
pub(super) struct Octal {
    /// The rules, as in 0.137 or .137. The kth digit is about taking k stones: it has 1 if that
    /// may leave nothing, 2 if one heap, and 4 if two
    #[arg(long)]
    code: String,
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for Octal {
    const NAME: &str = "octal";
    const ABOUT: &str = "Take stones from a heap and perhaps split it, as an octal code allows";
    const EXAMPLE: &str = "--code 0.137 12";

    fn open(&self) -> Result<Setup> {
        self.heaps.open(Self::NAME, HeapRules::octal(&self.code)?)
    }
}

#[derive(clap::Args)]
pub(super) struct Kayles {
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for Kayles {
    const NAME: &str = "kayles";
    const ABOUT: &str = "Knock down one pin of a row, or two neighbours: the octal game 0.77";
    const EXAMPLE: &str = "11";

    fn open(&self) -> Result<Setup> {
        self.heaps.open(Self::NAME, HeapRules::octal("0.77")?)
    }
}

#[derive(clap::Args)]
pub(super) struct GrundysGame {
    #[command(flatten)]
    heaps: Heaps,
}

impl Plugin for GrundysGame {
    const NAME: &str = "grundys-game";
    const ABOUT: &str = "Split a heap into two of different sizes; who cannot move loses";
    const EXAMPLE: &str = "13";

    fn open(&self) -> Result<Setup> {
        self.heaps.open(Self::NAME, HeapRules::octal("4.")?.unequal())
    }
}
