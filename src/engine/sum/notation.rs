//! A sum's text. Databases keep its states under `identify`, so that may not change.

use super::term::Term;
use super::{Sum, SumMove, SumState};
use crate::engine::model::State;
use crate::{Notation, Picture, Position};

/// The most terms of a sum that has a picture.
const MOST_PICTURES: usize = 16;
/// The most characters that stand in the picture for a term that has none.
const LONGEST_TEXT: usize = 60;

impl Sum {
    fn join(&self, state: &SumState, text: impl Fn(&Term, &State) -> String) -> String {
        let texts = self.terms.iter().zip(&state.terms).map(|(term, state)| text(term, state));
        texts.collect::<Vec<_>>().join(" + ")
    }

    /// Each term, with its own position.
    fn positions<'s>(
        &'s self,
        position: &'s Position<SumState>,
    ) -> impl Iterator<Item = (&'s Term, Position<State>)> {
        let SumState { terms, to_move, .. } = position.state();
        let own = move |(term, state): (&'s Term, _)| {
            (term, position.with_state(term.facing(state, *to_move)))
        };
        self.terms.iter().zip(terms).map(own)
    }

    /// How a move in a term begins. The game's number alone will do when one is read.
    fn heads(&self, place: usize) -> [String; 3] {
        let (number, name) = (place + 1, &self.terms[place].name);
        let name = if name.is_empty() { "value" } else { name };
        [format!("game {number} ({name}):"), format!("game {number}:"), format!("{number}:")]
    }
}

impl Notation for Sum {
    fn show(&self, state: &SumState) -> String {
        self.join(state, |Term { name, game, .. }, state| match &name[..] {
            "" => game.show(state),
            _ => format!("{name} {}", game.show(state)),
        })
    }

    fn identify(&self, state: &SumState) -> String {
        let terms = self.join(state, |term, state| {
            let text = term.game.identify(state);
            let bare = text.strip_suffix(" (Left)").filter(|_| term.sides.is_some());
            bare.unwrap_or(&text).replace('+', "++")
        });
        if self.partizan { format!("{terms} ({})", state.to_move) } else { terms }
    }

    fn show_move(&self, state: &SumState, &SumMove { place, ref own }: &SumMove) -> String {
        let term = &self.terms[place];
        let name = term.game.show_move(&term.facing(&state.terms[place], state.to_move), own);
        format!("{} {name}", self.heads(place)[0])
    }

    fn read_move(&self, state: &SumState, text: &str) -> Option<SumMove> {
        let number = text.trim_start_matches("game ").split([' ', ':']).next()?;
        let place = number.parse::<usize>().ok()?.checked_sub(1)?;
        let term = self.terms.get(place)?;
        let name = self.heads(place).iter().find_map(|head| text.strip_prefix(head))?;
        let facing = term.facing(&state.terms[place], state.to_move);
        let own = term.game.read_move(&facing, name.strip_prefix(' ').unwrap_or(name))?;
        Some(SumMove { place, own })
    }

    fn picture(&self, position: &Position<SumState>) -> Option<Picture> {
        let part = |(place, (term, own)): (usize, (&Term, Position<State>))| {
            let text = || match term.game.show(own.state()) {
                text if text.chars().count() <= LONGEST_TEXT => text,
                text => text.chars().take(LONGEST_TEXT).chain("...".chars()).collect(),
            };
            let [heading, ..] = self.heads(place);
            (heading, term.game.picture(&own).ok_or_else(text))
        };
        let has_room = (1..=MOST_PICTURES).contains(&self.terms.len());
        has_room.then(|| Picture::stack(self.positions(position).enumerate().map(part)))
    }

    fn cells(&self, position: &Position<SumState>, mv: &SumMove) -> Vec<usize> {
        let mut before = 0;
        for (place, (term, own)) in self.positions(position).enumerate().take(MOST_PICTURES) {
            let count = term.game.picture(&own).map_or(0, |it| it.cell_count());
            if place == mv.place && count > 0 {
                let cells = term.game.cells(&own, &mv.own).into_iter();
                return cells.filter(|&cell| cell < count).map(|cell| before + cell).collect();
            }
            before += count;
        }
        Vec::new()
    }

    fn same_rules(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Term, &Term)| a.kind == b.kind && a.game.same_rules(b.game.model());
        self.terms.len() == other.terms.len() && self.terms.iter().zip(&*other.terms).all(alike)
    }
}
