//! Ties a setup to what has been stored of its game: a database, or a checkpoint.

use std::path::Path;

use super::words::{as_typed, game_name, is_script, without_impartial};
use super::{Opener, Request, Term};
use crate::base::text::quote;
use crate::engine::model::State;
use crate::front::plugin::Setup;
use crate::store::checkpoint;
use crate::store::db::{Database, Origin};
use crate::{Error, ErrorKind, Result};

impl Opener<'_> {
    /// The words that open the database's game. A script is known by its content, so it is taken from
    /// where `words` have it.
    pub(super) fn stored_words(&self, database: &Database, words: &[&str]) -> Vec<String> {
        let own = without_impartial(&database.origin().words).0;
        let mut stored = as_typed(self.request.registry, own);
        let scripts = words.iter().filter(|word| is_script(word));
        for (word, script) in stored.iter_mut().filter(|word| is_script(word)).zip(scripts) {
            *word = (*script).to_owned();
        }
        stored
    }

    /// What `words` have `opened`, or else the exported position that they spell, reading from `database`.
    pub(super) fn read_from(
        &mut self,
        database: &Database,
        opened: Result<Setup>,
        words: &[&str],
    ) -> Result<Setup> {
        let theirs = database.origin();
        if theirs.misere != self.options.misere {
            return Err(database.foreign("one is played misère, and the other is not"));
        } else if without_impartial(&theirs.words).1 != self.request.start.impartial {
            return Err(database.foreign("one is made impartial, and the other is not"));
        }
        self.trusting(database).check_program()?;
        let stored = self.stored_words(database, words);
        let has_opened = opened.is_ok();
        let typed = opened.and_then(|setup| self.match_with(database, setup, words, &stored));
        let Some(text) = pasted_text(words, &stored) else { return typed };
        let is_script = is_script(words[0]);
        let is_numbers = text.split(' ').all(|word| word.parse::<i64>().is_ok());
        let is_settled = match &typed {
            // A script's `start` may take any text, and make nonsense of a pasted state.
            Ok(setup) => !is_script || is_numbers || setup.session.is_stored(&self.options)?,
            Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => true,
            // The game has read a position of its own, under other rules.
            Err(_) => has_opened && !is_script && !starts_with(words, &stored),
        };
        if is_settled {
            return typed;
        }
        match (self.exported(database, &stored, &text)?, &self.reference) {
            (Some(_), _) if has_opened && is_numbers => Err(database.foreign(&format!(
                "this setup has other rules; for the position {}, give the stored setup and --at",
                quote(&text)
            ))),
            (Some(state), Some(reference)) => Ok(reference.at_state(state)),
            _ => typed,
        }
    }

    /// The state that `db export` writes as `text`.
    pub(super) fn exported(
        &mut self,
        database: &Database,
        stored: &[String],
        text: &str,
    ) -> Result<Option<State>> {
        self.open_reference(database, stored);
        let Some(reference) = &self.reference else { return Ok(None) };
        reference.session.exported(database, text, &mut self.exported, &self.options)
    }

    /// Has `setup` read from the database, if it has its rules.
    fn match_with(
        &mut self,
        database: &Database,
        mut setup: Setup,
        words: &[&str],
        stored: &[String],
    ) -> Result<Setup> {
        let theirs = database.origin();
        let inputs: Vec<_> = self.inputs.iter().cloned().collect();
        // A position may be typed out, where the stored one came from a file.
        if inputs != theirs.inputs && !inputs.is_empty() {
            return Err(database.foreign("its script or its files were not these"));
        }
        let is_same = (stored == words && inputs == theirs.inputs) || {
            self.open_reference(database, stored);
            self.reference.as_ref().is_some_and(|reference| setup.join(reference))
        };
        if is_same {
            setup.session.attach(&self.trusting(database), &self.options)?;
            return Ok(setup);
        }
        // A script need not tell whether its setup has changed its rules. Play shows whether it has here.
        if !database.has_keys()
            && database.summary().depth.is_none()
            && game_name(stored) == game_name(words)
            && setup.session.attach(database, &self.options).is_ok()
            && setup.session.is_stored(&self.options).or_else(unless_limit)?
        {
            return Ok(setup);
        }
        let is_added = |word: &&String| !is_script(word) && !theirs.words.contains(word);
        Err(database.foreign(&match stored.iter().find(is_added) {
            Some(variant) => {
                format!("it is of the variant `{variant}`, and this setup has other rules")
            }
            None => "this setup has other rules".to_owned(),
        }))
    }

    /// A script is known by its text, but a plugin's rules may have changed under the same name.
    pub fn is_trusted(&self) -> bool {
        let may_change =
            |term: &Term| matches!(term, Term::Plugin { game, .. } if !game.is_trusted);
        !self.terms.iter().any(|(_, term)| may_change(term))
    }

    fn trusting(&self, database: &Database) -> Database {
        if self.is_trusted() { database.clone().trusted() } else { database.clone() }
    }

    fn open_reference(&mut self, database: &Database, stored: &[String]) {
        if self.reference.is_some() {
            return;
        }
        self.reference = self.open_stored(stored).and_then(|(mut setup, origin)| {
            (origin.inputs == database.origin().inputs).then_some(())?;
            setup.session.attach(&self.trusting(database), &self.options).ok()?;
            Some(setup)
        });
    }

    /// With an opener of its own, since a script's `start` may change its interpreter.
    fn open_stored(&self, stored: &[String]) -> Option<(Setup, Origin)> {
        let words: Vec<_> = stored.iter().map(String::as_str).collect();
        if words.contains(&"-") {
            return None;
        }
        let request =
            Request { words: stored, database: None, notes_inputs: true, ..self.request.clone() };
        let mut opener = Opener::blank(request, &self.options);
        let setup = opener.witnessed(|opener| opener.open_sum(&words)).ok()?;
        Some((setup, opener.origin()))
    }

    /// How the checkpoint at `path` names `setup`. Its words may be ones that now raise a question.
    pub fn checkpoint_origin(&self, path: &Path, setup: &mut Setup) -> Origin {
        let own = self.origin();
        let words = checkpoint::words(path).filter(|words| *words != own.words);
        match words.and_then(|words| self.open_stored(&words)) {
            Some((theirs, origin)) if theirs.question.is_some() && setup.join(&theirs) => origin,
            _ => own,
        }
    }
}

fn starts_with(words: &[&str], stored: &[String]) -> bool {
    words.get(..stored.len()).is_some_and(|first| stored == first)
}

/// What follows the stored setup, or the game's name.
fn pasted_text(words: &[&str], stored: &[String]) -> Option<String> {
    let is_alone = words[0] == stored[0] && !stored.iter().any(|word| word == "+");
    let rest = match starts_with(words, stored) {
        true => &words[stored.len()..],
        false => words.get(1..).filter(|_| is_alone)?,
    };
    let rest = rest.strip_prefix(&["--"]).unwrap_or(rest);
    (!rest.is_empty()).then(|| rest.join(" "))
}

fn unless_limit(error: Error) -> Result<bool> {
    if let ErrorKind::Limit(_) = error.kind() { Err(error) } else { Ok(false) }
}
