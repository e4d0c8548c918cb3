//! A game being played. A position is the names of the moves that led to it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::base::error::catch;
use crate::base::text::quote;
use crate::game::Bounds;
use crate::model::{Move, Notated, State, Stored};
use crate::partizan::Side;
use crate::solve::{Engine, Opponent, Pick};
use crate::{Cancel, Error, Limit, Options, Picture, Player, Position, Result, Score};

/// The most moves of a position that are shown and weighed.
const SHOWN: usize = 500;

/// A position, as a player sees it.
pub(crate) struct Scene {
    pub text: String,
    pub picture: Option<Picture>,
    pub to_move: Player,
    /// Who that is, in a partizan game.
    pub side: Option<Side>,
    /// Each player's points, in a game that has any.
    pub points: Option<[Score; 2]>,
    /// The first legal moves, each with the cells that it touches.
    pub moves: Vec<(String, Vec<usize>)>,
    pub has_more_moves: bool,
    /// What the game has come to for the player to move, if it is over.
    pub result: Option<Score>,
    /// How many moves ago the same position was there, if it was.
    pub repeats: Option<usize>,
}

pub(crate) struct Play<'g> {
    game: &'g dyn Notated,
    options: Options,
    stored: Option<Arc<dyn Stored>>,
    /// The start and the latest line from it, so that a move need not replay the whole game.
    played: Mutex<Vec<(String, Position<State>)>>,
}

/// A solver for one thread.
pub(crate) struct Analyst<'p> {
    play: &'p Play<'p>,
    opponent: Opponent<'p>,
}

impl<'g> Play<'g> {
    pub(super) fn new(
        game: &'g dyn Notated,
        start: Position<State>,
        options: Options,
        stored: Option<Arc<dyn Stored>>,
    ) -> Self {
        Play { game, options, stored, played: Mutex::new(vec![(String::new(), start)]) }
    }

    /// The position after `line`, and how many moves ago it was there before.
    fn replay(&self, line: &[String]) -> Result<(Position<State>, Option<usize>)> {
        let mut played = self.played.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            played[1..].iter().zip(line).take_while(|(known, name)| known.0 == **name).count();
        played.truncate(known + 1);
        for (place, name) in line.iter().enumerate().skip(known) {
            let next = catch(|| self.game.play_named(&played[place].1, place, name))??;
            played.push((name.clone(), next));
        }
        let now = played[line.len()].1.clone();
        let repeats = played[..line.len()].iter().rev().position(|earlier| earlier.1 == now);
        Ok((now, repeats.map(|ago| ago + 1)))
    }

    fn look(&self, position: &Position<State>, repeats: Option<usize>) -> Result<Scene> {
        let (game, state) = (self.game, position.state());
        let mut moves: Vec<_> = game.moves(state).take(SHOWN + 1).collect();
        let has_more_moves = moves.len() > SHOWN;
        moves.truncate(SHOWN);
        let picture = game.picture(position);
        let cells = |mv| {
            let Some(picture) = &picture else { return Vec::new() };
            game.cells(position, mv)
                .into_iter()
                .filter(|&cell| cell < picture.cell_count())
                .collect()
        };
        let points = [Player::First, Player::Second].map(|player| position.points(player));
        let scored =
            points != [0, 0] || moves.iter().take(16).any(|mv| game.play(state, mv).reward != 0);
        let result = || {
            let score = self.options.settings().ending_or_raise(game.score(state));
            score
                .checked_add(position.lead())
                .filter(|&it| it != Score::MIN)
                .ok_or_else(Error::overflow)
        };
        Ok(Scene {
            text: game.show(state),
            to_move: position.to_move(),
            side: game.side(state),
            points: scored.then_some(points),
            result: moves.is_empty().then(result).transpose()?,
            moves: moves.iter().map(|mv| (game.show_move(state, mv), cells(mv))).collect(),
            has_more_moves,
            picture,
            repeats,
        })
    }

    /// A move is played by its name, so a name that reads back as another would throw the game.
    fn name(&self, state: &State, mv: &Move) -> Result<String> {
        let (game, name) = (self.game, self.game.show_move(state, mv));
        match game.read_move(state, &name) {
            Some(read) if game.play(state, &read) == game.play(state, mv) => Ok(name),
            _ => Err(Error::input(format!(
                "the name {} does not tell the solver's move from the others; give each move a name of its own",
                quote(&name)
            ))),
        }
    }

    /// The one move whose name is `text` but for case and spaces, or has just its numbers.
    fn guess(&self, state: &State, text: &str) -> Option<String> {
        let squeezed = |text: &str| text.to_lowercase().split_whitespace().collect::<String>();
        let numbers = |text: &str| {
            text.split(|c: char| !c.is_ascii_digit())
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let is_numbers = !text.contains(|c: char| !c.is_ascii_digit() && !" ,".contains(c));
        let names =
            self.game.moves(state).take(100 * SHOWN).map(|mv| self.game.show_move(state, &mv));
        let (plain, digits) = (squeezed(text), numbers(text));
        let mut alike = names.filter(|name| {
            squeezed(name) == plain || (is_numbers && !digits.is_empty() && numbers(name) == digits)
        });
        alike.next().filter(|_| alike.next().is_none())
    }

    /// Gives a script the whole time limit again, after a wait for the user.
    pub fn wake(&self) {
        self.options.limits.restart_clock();
    }

    pub fn scene(&self, line: &[String]) -> Result<Scene> {
        let (position, repeats) = self.replay(line)?;
        catch(|| self.look(&position, repeats))?
    }

    /// The name of the legal move that a player means by `text`.
    pub fn read(&self, line: &[String], text: &str) -> Result<String> {
        let (game, position) = (self.game, self.replay(line)?.0);
        let state = position.state();
        catch(|| {
            let exact = game.read_move(state, text).map(|mv| game.show_move(state, &mv));
            exact
                .or_else(|| self.guess(state, text))
                .ok_or_else(|| game.why_illegal(state).at(quote(text)))
        })?
    }

    /// Its searches stop at `cancel`, in place of the options' own.
    pub fn analyst(&self, cancel: Option<&Cancel>) -> Analyst<'_> {
        let options = cancel
            .map_or_else(|| self.options.clone(), |it| self.options.clone().cancel(it.clone()));
        let mut engine = Engine::new(options);
        engine.stored.clone_from(&self.stored);
        Analyst { play: self, opponent: Opponent::new(self.game.model(), engine) }
    }
}

impl Analyst<'_> {
    pub fn pick(&mut self, line: &[String], time: Duration) -> Result<Pick<String>> {
        let (game, position) = (self.play.game, self.play.replay(line)?.0);
        let pick = self
            .opponent
            .pick(&position, time)
            .map_err(|error| error.explain_from(game, position.state()))?;
        let Pick { mv, unproved, bounds, remoteness } = pick;
        let mv = catch(|| mv.map(|mv| self.play.name(position.state(), &mv)).transpose())??;
        Ok(Pick { mv, unproved, bounds, remoteness })
    }

    /// As [`Opponent::weigh`], for the moves of the position's [`Scene`].
    pub fn weigh(
        &mut self,
        line: &[String],
        time: Duration,
        found: &mut dyn FnMut(usize, Bounds),
    ) -> Result<Option<Limit>> {
        let position = self.play.replay(line)?.0;
        let moves =
            catch(|| self.play.game.moves(position.state()).take(SHOWN).collect::<Vec<_>>())?;
        self.opponent.weigh(&position, &moves, time, found)
    }
}
