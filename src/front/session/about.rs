//! What a player is told about a game, with what its author has left unsaid filled in.

use super::Session;
use crate::Options;
use crate::engine::model::About;

/// The most games of a sum whose titles and rules are given.
const MOST_TERMS: usize = 8;

impl About {
    /// Takes in one more term of a sum.
    pub(super) fn add_term(&mut self, place: usize, term: &About) {
        let About { title, rules, .. } = term;
        match place {
            0 => *self = About::new(title, "Each move is made in just one of these games."),
            1..MOST_TERMS => self.title += &format!(" + {title}"),
            MOST_TERMS => return self.title += " + ...",
            _ => return,
        }
        let own = format!(" {title}: {}", sentence(rules));
        if !rules.is_empty() && !self.rules.contains(&own) {
            self.rules += &own;
        }
    }

    pub(super) fn made_impartial(self) -> Self {
        let rules =
            format!("{} Here either player may make either side's moves.", sentence(&self.rules));
        About::new(self.title, rules.trim_start())
    }
}

impl Session {
    /// The rules and the goal.
    pub(crate) fn rules(&self, options: &Options) -> String {
        let Session { game, about, .. } = self;
        let goal = if options.misere {
            "This is misère play, which turns the goal round: whoever cannot move wins."
        } else if game.impartial() || game.sides().is_some() {
            "Whoever cannot move loses."
        } else if game.loopy() {
            "Whoever cannot move loses, and endless play is a draw."
        } else if !about.rules.is_empty() {
            ""
        } else if about.has_points {
            "Moves win points, and whoever ends with more wins."
        } else {
            "Choose one of the moves. When none is left, the game's rules say who has won."
        };
        let sentences = [&about.rules[..], goal].map(sentence);
        sentences.join(" ").trim().to_owned()
    }
}

/// `text` with a full stop, if it lacks one.
fn sentence(text: &str) -> String {
    let text = text.trim();
    format!("{text}{}", if text.ends_with(char::is_alphanumeric) { "." } else { "" })
}
