//! The card game as four contests pose it.

use std::fmt::Write;

use grundy::input::{Numbers, Source};
use grundy::plugin::{Answer, Judge};
use grundy::{Game, Notation, Options, Position, Result, Solver, clap};

use super::Cards;

#[derive(clap::Args)]
pub struct Contest {
    /// Whose format to read and print
    #[arg(long, value_enum, default_value = "baekjoon")]
    contest: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Problem 11062: several cases; the first player's total
    Baekjoon,
    /// Problem 1097: the first player's total
    Cses,
    /// Educational DP Contest, L: the difference
    Atcoder,
    /// "A Game": both totals
    Usaco,
}

impl Judge for Contest {
    const NAME: &str = "cards";
    const ABOUT: &str = "Baekjoon 11062, or the same game on CSES, AtCoder or USACO";

    fn judge(&self, input: Source, options: &Options) -> Result<Answer> {
        let mut numbers = Numbers::new(input);
        let cases = if self.contest == Format::Baekjoon {
            numbers.count("the number of cases")?
        } else {
            1
        };
        let mut output = String::new();
        for case in 1..=cases {
            let count = numbers.count(&format!("the number of cards in case {case} of {cases}"))?;
            let game = Cards::new(numbers.compact_list(count, "card")?)
                .map_err(|error| numbers.error(error))?;
            let value = Solver::new(&game, options.clone()).values([game.start()])?[0];
            let totals = game.details(&Position::new(game.start()), value);
            let _ = match self.contest {
                Format::Baekjoon | Format::Cses => writeln!(output, "{}", totals[0].1),
                Format::Atcoder => writeln!(output, "{value}"),
                Format::Usaco => writeln!(output, "{} {}", totals[0].1, totals[1].1),
            };
        }
        numbers.end("after the last case")?;
        Ok(output.into())
    }
}
