//! The built-in games that are scripts.

use grundy::plugin::{Plugin, Registry, STANDARD_RULES, Setup};
use grundy::{Error, Result, clap};

/// A fault of the setup, without the script's line and the advice to its author.
fn for_players(game: &str, error: Error) -> Error {
    let text = error.to_string();
    let cause = text.strip_prefix(&format!("{game}.lua:")).and_then(|rest| rest.split_once(": "));
    match cause.and_then(|(_, cause)| cause.lines().next()) {
        Some(cause) => Error::input(cause).at(game),
        None => error,
    }
}

/// Opens a script. The word of its `variant` turns off the one switch that the script has.
fn open(game: &str, script: &str, variant: Option<&str>, words: &[String]) -> Result<Setup> {
    let is_variant = |word: &String| Some(word.as_str()) == variant;
    let script = match words.iter().any(is_variant) {
        true => script.replacen(" = true\n", " = false\n", 1),
        false => script.to_owned(),
    };
    let is_standard = |word: &String| variant.is_some() && word == STANDARD_RULES;
    if let (Some(variant), true) =
        (words.iter().find(|it| is_variant(it)), words.iter().any(is_standard))
    {
        return Err(
            Error::input(format!("give `{variant}` or `{STANDARD_RULES}`, not both")).at(game)
        );
    }
    let setup: Vec<_> = words.iter().filter(|it| !is_variant(it) && !is_standard(it)).collect();
    Setup::script(&format!("{game}.lua"), &script, &setup).map_err(|error| for_players(game, error))
}

macro_rules! scripts {
    ($($plugin:ident $name:literal, $about:literal, $example:literal, $words:literal
        $(, $variant:literal if $applies:expr)?;)*) => {
        $(
            #[derive(clap::Args)]
            struct $plugin {
                #[arg(value_name = "SETUP", help = concat!($words, "; then perhaps X or O for the player to move, and moves"))]
                words: Vec<String>,
            }

            impl Plugin for $plugin {
                const NAME: &str = $name;
                const ABOUT: &str = $about;
                const EXAMPLE: &str = $example;
                const SCRIPT: Option<&str> = Some(include_str!(concat!($name, ".lua")));

                fn open(&self) -> Result<Setup> {
                    let variant = [$($variant)?].first().copied();
                    open($name, Self::SCRIPT.unwrap_or_default(), variant, &self.words)
                }

                $(fn former_rules(words: &[&str]) -> Option<&'static str> {
                    $applies(words).then_some($variant)
                })?
            }
        )*

        pub fn add_to(registry: Registry) -> Registry {
            registry$(.with::<$plugin>())*
        }
    };
}

fn has_nine_men(words: &[&str]) -> bool {
    words.iter().any(|word| word.parse() == Ok(9))
}

scripts! {
    Hex "hex", "Hex: join your two edges of a rhombus", "4", "The side, ROWSxCOLUMNS, or a board such as 'X..|.O.|...'";
    Y "y", "Y: join all three edges of a triangle", "4", "The side, or a board such as 'X..|.O|.'";
    Breakthrough "breakthrough", "Breakthrough: get a pawn to the far row", "5x3", "ROWSxCOLUMNS, or a board such as 'XX|..|OO'";
    Othello "othello", "Othello: flank discs to turn them over, and end with the most", "4x4", "ROWSxCOLUMNS, or a board such as '....|.OX.|.XO.|....'; `discs` for empty cells to count for nobody", "discs" if |_| true;
    Amazons "amazons", "Amazons: move as a queen, then shoot an arrow", "'.X.|...|.O.'", "ROWSxCOLUMNS, or a board such as '.X.|.#.|.O.', with # for an arrow";
    Morris "morris", "Morris: three men in a line take one of the opponent's", "3", "The men of each side: 3, 5, 6 or 9; `no-flying` for the last three of nine to step as ever; perhaps a board, with hand=N,N", "no-flying" if has_nine_men;
    Teeko "teeko", "Teeko: four pieces in a line or a square", "4", "The side, by default 5, ROWSxCOLUMNS, or a board";
    KingRook "king-rook", "King and rook against king", "a1 b2 c3", "The squares of king, rook and lone king, or a board with K, R and k";
}
