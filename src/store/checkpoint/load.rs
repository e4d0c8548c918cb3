//! Gives each search its work back.

use hashbrown::HashMap;

use super::save::tag;
use crate::base::halt::Halt;
use crate::base::summed::Reader;
use crate::base::varint::unzigzag;
use crate::engine::model::{Finding, Keep, Notated, Rules, State, Subject};
use crate::engine::solve::Question;
use crate::{Result, Score};

/// The findings of states that the game cannot make again from their texts, by those texts.
type Strangers = HashMap<String, Option<Finding>>;

/// Tells whether any search has got work back.
pub(super) fn load(
    reader: &mut Reader,
    question: &mut Question,
    game: &dyn Notated,
    start: &State,
) -> Result<bool> {
    let rules = question.rules();
    let mut resumed = false;
    loop {
        let read = match reader.text() {
            Some(name) if name.is_empty() => return Ok(resumed),
            Some(name) => section(reader, question.keeper(&name), rules, game, start),
            None => None,
        };
        resumed |= read.ok_or_else(|| reader.damaged("a search's work is malformed"))?;
    }
}

/// What there is no `work` or no memory for is passed over.
fn section(
    reader: &mut Reader,
    mut work: Option<&mut dyn Keep>,
    rules: Rules,
    game: &dyn Notated,
    start: &State,
) -> Option<bool> {
    let count = reader.number()?.try_into().ok()?;
    let length = reader.number()?;
    let mut read = 0;
    let mut notes =
        (0..length).map_while(|_| reader.number()?.try_into().ok()).inspect(|_| read += 1);
    work.take_if(|work| work.take_stream(rules, &mut notes, count).is_err());
    notes.for_each(drop);
    let has_work = (read == length).then_some(work.is_some() && (count > 0 || length > 0))?;
    let mut strangers = Strangers::new();
    loop {
        let (subject, text) = match reader.number()? {
            tag::END => break,
            tag::KEY => {
                let fits =
                    |key: &u128| game.key_bits().is_some_and(|bits| key.unbounded_shr(bits) == 0);
                (Some(Subject::Key(reader.number().filter(fits)?)), String::new())
            }
            tag::TEXT => {
                reader.text().map(|text| (game.recognize(&text).map(Subject::State), text))?
            }
            tag::PASSAGE => {
                strangers.entry(reader.text()?).or_default();
                continue;
            }
            _ => return None,
        };
        let finding = [number(reader)?, number(reader)?, number(reader)?];
        match subject {
            Some(subject) => {
                work.take_if(|work| work.take_finding(rules, subject, finding).is_err());
            }
            None => drop(strangers.insert(text, Some(finding))),
        }
    }
    if let Some(work) = work.filter(|_| strangers.values().any(Option::is_some)) {
        let _ = rediscover(work, strangers, rules, game, start);
    }
    Some(has_work)
}

fn number(reader: &mut Reader) -> Option<Score> {
    Some(match reader.number()? {
        0 => Score::MAX,
        1 => -Score::MAX,
        number => unzigzag(number - 2),
    })
}

/// Finds the states again by playing from the start, through those that have been saved and through
/// single ones that have not.
fn rediscover(
    work: &mut dyn Keep,
    mut strangers: Strangers,
    rules: Rules,
    game: &dyn Notated,
    start: &State,
) -> Result<(), Halt> {
    let mut passed = hashbrown::HashSet::new();
    let mut waiting = vec![(rules.canonical(start), true)];
    while let Some((state, may_pass)) = waiting.pop().filter(|_| !strangers.is_empty()) {
        let text = game.identify(&state);
        let saved = strangers.remove(&text);
        if !(saved.is_some() || may_pass) || !passed.insert(text) {
            continue;
        }
        waiting
            .extend(game.moves(&state).map(|mv| (rules.step(&state, &mv).next, saved.is_some())));
        saved
            .flatten()
            .map_or(Ok(()), |finding| work.take_finding(rules, Subject::State(state), finding))?;
    }
    Ok(())
}
