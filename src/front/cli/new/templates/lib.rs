//! Take one, three or four stones; whoever takes the last one wins. Replace it with your game.

use grundy::plugin::{Plugin, Setup};
use grundy::{Game, Notation, Result, Score, Step, clap};

/// What never changes during play.
pub struct Stones {
    heap: u64,
}

impl Game for Stones {
    /// What changes: the stones left. Whose turn it is and the points won need not be in it.
    type State = u64;
    /// The stones to take.
    type Move = u64;

    fn start(&self) -> u64 {
        self.heap
    }

    /// The legal moves. The game is over when there are none.
    fn moves(&self, &left: &u64) -> impl Iterator<Item = u64> {
        [1, 3, 4].into_iter().filter(move |&take| take <= left)
    }

    /// Add `.reward(points)` if the move scores, and `.again()` if the mover moves again.
    fn play(&self, left: &u64, take: &u64) -> Step<u64> {
        Step::to(left - take)
    }

    /// What a finished game is worth to the player who would move next.
    fn score(&self, _: &u64) -> Score {
        -1
    }

    // For speed, add hints here: `bounds`, `candidates`, `canonical`, `key` and `acyclic`.
}

impl Notation for Stones {
    fn show(&self, left: &u64) -> String {
        left.to_string()
    }

    fn show_move(&self, _: &u64, take: &u64) -> String {
        take.to_string()
    }
}

/// The words after the game's name on the command line.
#[derive(clap::Args)]
pub struct Args {
    /// The stones in the heap
    heap: u64,
}

impl Plugin for Args {
    const NAME: &str = "my-game";
    const ABOUT: &str = "Take one, three or four stones; whoever takes the last one wins";
    const EXAMPLE: &str = "10";

    fn open(&self) -> Result<Setup> {
        Ok(Setup::new(Stones { heap: self.heap }))
    }
}

#[test]
fn the_rules_pass_the_checker() {
    if let Err(flaw) = grundy::check(&Stones { heap: 100 }) {
        panic!("{flaw}");
    }
}
