//! Keeps a search's tables in a file, from which a later run goes on. docs/long-searches.md has the format.

mod load;
mod save;

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::error::catch;
use crate::base::file::with_reprieve;
use crate::base::summed::Reader;
use crate::base::text::quote;
use crate::db::{Origin, fingerprint};
use crate::model::{Notated, State};
use crate::solve::Engine;
use crate::{Error, Notation, Options, Result, Solver};

const KIND: &str = "checkpoint";
const VERSION: u32 = 1;

/// What comes before each part of a search's work.
mod tag {
    pub const END: u128 = 0;
    pub const KEY: u128 = 1;
    pub const TEXT: u128 = 2;
    /// A state without a finding, on the way to others.
    pub const PASSAGE: u128 = 3;
}

/// Goes on from the checkpoint at `path` if there is one, and has `engine` save its work there. It
/// tells whether there was one.
pub(crate) fn attach(
    engine: &mut Engine,
    game: &dyn Notated,
    start: &State,
    origin: &Origin,
    path: &Path,
) -> Result<bool> {
    let header = catch(|| header(game, start, origin, &engine.options))?;
    let exists = path.symlink_metadata().is_ok();
    if exists {
        // All of it is tested before any is believed.
        let (mut reader, theirs) = Reader::open(path, KIND, VERSION)?;
        with_reprieve(|| reader.finish())?;
        // Options first, since they change the fingerprint too.
        let is_alike = theirs["game"] == header["game"];
        let keys = if is_alike { ["options", "rules"] } else { ["rules", "options"] };
        if let Some(key) = keys.into_iter().find(|key| theirs[key] != header[key]) {
            let (path, name) = (path.display(), quote(theirs["game"].as_str().unwrap_or_default()));
            let what = if key == "rules" {
                "another game or position"
            } else {
                "a search with other options"
            };
            return Err(Error::input(format!(
                "{path} is the checkpoint of {what}, {name}; choose another file"
            )));
        }
        let (mut reader, question) =
            (Reader::open(path, KIND, VERSION)?.0, &mut engine.restart().question(game.model()));
        with_reprieve(|| catch(|| load::load(&mut reader, question, game, start)))??;
    }
    let (path, identify) = (path.to_owned(), game.identifier());
    engine.saver = Some(Arc::new(move |question| {
        with_reprieve(|| catch(|| save::save(&path, &header, question, identify)))?
    }));
    Ok(exists)
}

/// A table means something only under the same rules, with the same mirror images and hints.
fn header(game: &dyn Notated, start: &State, origin: &Origin, options: &Options) -> Value {
    let rules = options.rules(game.model());
    // A script is known by its content, wherever it lies.
    let is_script = |word: &str| !origin.inputs.is_empty() && word.to_lowercase().ends_with(".lua");
    let words: Vec<_> = origin.words.iter().filter(|word| !is_script(word)).collect();
    let fingerprint = fingerprint(game, rules, &rules.canonical(start));
    json!({
        "game": origin.words.join(" "),
        "rules": {"words": words, "inputs": origin.inputs, "fingerprint": fingerprint, "key_bits": game.key_bits()},
        "options": {"misere": origin.misere, "hints": rules.settings.hints, "symmetry": rules.settings.symmetry},
    })
}

impl<G: Notation> Solver<'_, G> {
    /// Goes on from the checkpoint in `file`, if there is one. From then on, [`solve`](Self::solve)
    /// saves its work there when it reaches a limit, and every few minutes. `rules` is any text that
    /// tells these rules from all others. It needs the feature `db`.
    ///
    /// # Errors
    /// When the file is damaged, or is of another game or of other options. It is then left alone.
    pub fn checkpoint(mut self, file: impl AsRef<Path>, rules: &str) -> Result<Self> {
        let origin = Origin {
            words: vec![rules.to_owned()],
            inputs: Vec::new(),
            misere: self.engine.options.misere,
        };
        let start = State::new(catch(|| self.game.start())?);
        attach(&mut self.engine, self.game, &start, &origin, file.as_ref())?;
        Ok(self)
    }
}
