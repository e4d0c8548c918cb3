//! A strategy as JSON, from each position to its move.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;

use hashbrown::HashSet;
use serde_json::json;

use super::header::Header;
use crate::base::limits::{Lease, Ledger};
use crate::base::text::json_text;
use crate::engine::model::{Move, Notated, State};
use crate::engine::table::Interner;
use crate::{Error, Player, Position, Result};

pub(super) struct Table {
    /// Whose moves are being added.
    pub player: Player,
    /// Each player's positions, and the names of their moves.
    moves: [(Interner<State>, Vec<String>); 2],
    lease: Lease,
}

impl Table {
    pub fn new(ledger: &Arc<Ledger>) -> Self {
        let moves = [(); 2].map(|()| (Interner::new(ledger), Vec::new()));
        Table { player: Player::First, moves, lease: Lease::new(ledger) }
    }

    /// A position comes again only if more is needed of it, and that move serves for less too.
    pub fn add(&mut self, game: &dyn Notated, state: &State, mv: &Move) -> Result<()> {
        let (states, names) = &mut self.moves[self.player as usize];
        let place = self.lease.take(200).and_then(|()| states.intern(state));
        let place = place.map_err(|halt| Error::from(halt.limit()))?;
        names.resize(states.len(), String::new());
        names[place] = game.show_move(state, mv);
        Ok(())
    }

    /// Gives the size of the file.
    pub fn write(
        &self,
        game: &dyn Notated,
        header: &Header,
        start: &Position<State>,
        file: &mut File,
    ) -> io::Result<u64> {
        let is_clear = self.moves.iter().all(|(states, _)| {
            states.iter().map(|it| game.show(it)).collect::<HashSet<_>>().len() == states.len()
        });
        let text = |state| {
            json_text(json!(if is_clear { game.show(state) } else { game.identify(state) }))
        };
        let mut out = BufWriter::new(file);
        let outcome = json!(header.outcome.to_string());
        let to_move = json!(start.to_move().to_string());
        let name = json_text(json!(header.game));
        write!(out, "{{\n\"format\": 1,\n\"game\": {name},\n\"start\": {},", text(start.state()))?;
        write!(out, "\n\"to_move\": {to_move},\n\"outcome\": {outcome}")?;
        for (player, (states, names)) in [Player::First, Player::Second].iter().zip(&self.moves) {
            write!(out, ",\n\"{player}\": {{")?;
            for (place, (state, name)) in states.iter().zip(names).enumerate() {
                let comma = if place == 0 { "" } else { "," };
                write!(out, "{comma}\n{}: {}", text(state), json_text(json!(name)))?;
            }
            write!(out, "\n}}")?;
        }
        writeln!(out, "\n}}")?;
        out.into_inner()?.stream_position().or(Ok(0))
    }
}
