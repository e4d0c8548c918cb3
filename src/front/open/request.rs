//! All that a front end says to open a game.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::engine::partizan::Side;
use crate::front::plugin::Registry;
use crate::store::db::Database;

#[derive(Clone)]
pub(crate) struct Request<'r> {
    pub registry: &'r Registry,
    /// The game's name and its setup.
    pub words: &'r [String],
    pub start: Start,
    pub database: Option<Database>,
    /// The command whose help an error points to.
    pub command: &'r str,
    /// Whether to note the digests of the files that are read, even without a database.
    pub notes_inputs: bool,
    /// Whether there is stored work. It refuses any words but its own, so a doubtful setup needs no question.
    pub resumes: bool,
    /// Called each time that a position is ready.
    pub on_opened: fn(),
}

impl<'r> Request<'r> {
    pub fn new(registry: &'r Registry, words: &'r [String]) -> Self {
        Request {
            registry,
            words,
            start: Start::default(),
            database: None,
            command: "solve",
            notes_inputs: false,
            resumes: false,
            on_opened: || (),
        }
    }

    pub fn words(&self) -> Vec<&'r str> {
        self.words.iter().map(String::as_str).collect()
    }
}

// How any game's setup may be varied. A doc comment here would become the description of each command.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Start {
    /// Let either player make either side's moves in a partizan game
    #[arg(long)]
    pub impartial: bool,
    /// Who moves first in a partizan game [default: left]
    #[arg(long, value_name = "SIDE", value_parser = side(), ignore_case = true)]
    pub first: Option<Side>,
    /// Begin at this position, as `db export` writes it
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    pub at: Option<String>,
    /// Begin after this move; give it once for each
    #[arg(long, value_name = "MOVE", allow_hyphen_values = true)]
    pub after: Vec<String>,
}

fn side() -> impl TypedValueParser<Value = Side> {
    PossibleValuesParser::new(["left", "right"])
        .map(|name| if name.eq_ignore_ascii_case("left") { Side::Left } else { Side::Right })
}
