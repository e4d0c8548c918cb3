//! Keeps a search's tables in a file, from which a later run goes on. docs/long-searches.md has the format.

mod load;
mod save;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};

use serde_json::{Value, json};

use self::save::{KIND, VERSION};
use crate::base::error::catch;
use crate::base::file::with_reprieve;
use crate::base::summed::Reader;
use crate::base::text::quote;
use crate::engine::model::{Identifier, Notated, Rules, State};
use crate::engine::solve::{Engine, Saver, Tables};
use crate::store::db::fingerprint;
use crate::store::origin::{Origin, refuse_other_program, this_program};
use crate::{Algorithm, Error, Notation, Options, Result, Solver};

pub(crate) struct Checkpoint {
    path: PathBuf,
    header: Value,
    identify: Identifier,
    /// Whether the file had work that the searches took back.
    pub resumed: bool,
    has_saved: AtomicBool,
    note: fn(&str),
    noted: Once,
}

impl Checkpoint {
    /// Whether this run has put work in the file.
    pub fn has_saved(&self) -> bool {
        self.has_saved.load(Relaxed)
    }
}

impl Saver for Checkpoint {
    fn save(&self, rules: Rules, tables: &mut Tables) -> Result<()> {
        let save = || save::save(&self.path, &self.header, rules.game, tables, self.identify);
        self.has_saved.store(with_reprieve(|| catch(save))??, Relaxed);
        Ok(())
    }

    fn pass_over(&self, algorithm: Algorithm) {
        self.noted.call_once(|| {
            let instead = if algorithm == Algorithm::Retrograde { "; `db build` can" } else { "" };
            (self.note)(&format!(
                "--checkpoint cannot keep the work of the solver `{algorithm}` on this game{instead}"
            ));
        });
    }
}

/// Goes on from the checkpoint at `path` if there is one, and has `engine` save its work there.
pub(crate) fn attach(
    engine: &mut Engine,
    game: &dyn Notated,
    start: &State,
    origin: &Origin,
    is_trusted: bool,
    path: &Path,
    note: fn(&str),
) -> Result<Arc<Checkpoint>> {
    let mut header = catch(|| header(game, start, origin, &engine.options))?;
    if !is_trusted {
        header["program"] = json!(this_program()?);
    }
    let mut resumed = false;
    if path.symlink_metadata().is_ok() {
        // All of it is tested before any is believed.
        let (mut reader, theirs) = Reader::open(path, KIND, VERSION)?;
        with_reprieve(|| reader.finish())?;
        // Options first, since they change the fingerprint too.
        let is_alike = theirs["game"] == header["game"];
        let keys = if is_alike { ["options", "rules"] } else { ["rules", "options"] };
        if let Some(key) = keys.into_iter().find(|key| theirs[key] != header[key]) {
            let path = path.display();
            let name = quote(theirs["game"].as_str().unwrap_or_default());
            let what = if key == "rules" {
                "another game or position"
            } else {
                "a search with other options"
            };
            return Err(Error::input(format!(
                "{path} is the checkpoint of {what}, {name}; choose another file"
            )));
        }
        let program = theirs["program"].as_str().filter(|_| !is_trusted);
        refuse_other_program(path, program, "Solver::trusted_checkpoint")?;
        let mut reader = Reader::open(path, KIND, VERSION)?.0;
        let question = &mut engine.restart().question(game.model());
        resumed = with_reprieve(|| catch(|| load::load(&mut reader, question, game, start)))??;
    }
    let checkpoint = Arc::new(Checkpoint {
        path: path.to_owned(),
        header,
        identify: game.identifier(),
        resumed,
        has_saved: AtomicBool::new(false),
        note,
        noted: Once::new(),
    });
    engine.saver = Some(checkpoint.clone());
    Ok(checkpoint)
}

/// The words of the game whose checkpoint is at `path`, if there is one.
#[cfg(feature = "cli")]
pub(crate) fn words(path: &Path) -> Option<Vec<String>> {
    let header = Reader::open(path, KIND, VERSION).ok()?.1;
    serde_json::from_value(header["rules"]["words"].clone()).ok()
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
    /// saves its work there when it reaches a limit, and every few minutes; sums save nothing, and
    /// retrograde analysis does only for a board script. `rules` is any text that tells these rules from all others. It needs the
    /// feature `db`.
    ///
    /// # Errors
    /// When the file is damaged, is of another game or of other options, or was written by another
    /// executable, whose rules may differ. It is then left alone.
    pub fn checkpoint(self, file: impl AsRef<Path>, rules: &str) -> Result<Self> {
        self.keep_work(file.as_ref(), rules, false)
    }

    /// The same, and declares that the game's rules are the same in every executable.
    ///
    /// # Errors
    /// When the file is damaged, or is of another game or of other options.
    pub fn trusted_checkpoint(self, file: impl AsRef<Path>, rules: &str) -> Result<Self> {
        self.keep_work(file.as_ref(), rules, true)
    }

    fn keep_work(mut self, file: &Path, rules: &str, is_trusted: bool) -> Result<Self> {
        let origin = Origin::named(rules, self.engine.options.misere);
        let start = State::new(catch(|| self.game.start())?);
        attach(&mut self.engine, self.game, &start, &origin, is_trusted, file, |_| {})?;
        Ok(self)
    }
}
