//! Python functions as a game.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy::front::{self, Language};
use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::{Game, Notation, Score, Step};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyList, PySet, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{RulesError, attached};
use crate::process::check_interrupt;
use crate::state::{Bytes, Register, State, encode, have_same_classes};

type Function = Option<Py<PyAny>>;

/// What `grundy.Game` has been given.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Callbacks {
    /// In a partizan game it takes the side too, and gives states.
    moves: Py<PyAny>,
    play: Function,
    score: Function,
    bounds: Function,
    candidates: Function,
    canonical: Function,
    parts: Function,
    show: Function,
    /// The class `grundy.Step`.
    step: Py<PyAny>,
    /// A `repr` that does not depend on the hash seed.
    text: Py<PyAny>,
    /// Sorts moves in a way that does not depend on it either.
    sort: Py<PyAny>,
    pub rewards: bool,
    impartial: bool,
    loopy: bool,
    acyclic: bool,
    pub partizan: bool,
    #[pyo3(default)]
    pub seen: Seen,
}

/// What is noted about a game as it is played. Python gives none of it.
#[derive(Default)]
pub struct Seen {
    comparisons: AtomicU64,
    pub states: Register,
}

impl FromPyObject<'_, '_> for Seen {
    type Error = PyErr;

    fn extract(_: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Seen::default())
    }
}

/// Shows the garbage collector what a game refers to. Each game has just one, so that nothing is
/// counted twice, and whatever can call the game must keep it.
#[pyclass(frozen)]
pub struct Owner(pub Arc<Callbacks>);

#[pymethods]
impl Owner {
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        let Callbacks { moves, play, score, bounds, candidates, canonical, parts, show, .. } =
            &*self.0;
        let optional = [play, score, bounds, candidates, canonical, parts, show];
        optional.into_iter().flatten().chain([moves]).try_for_each(|it| visit.call(it))?;
        self.0.seen.states.traverse(&visit)
    }
}

thread_local! {
    static IS_SORTING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with the moves sorted, or as they are listed. A proof names each by its place.
pub fn sorting<T>(is_sorting: bool, work: impl FnOnce() -> T) -> T {
    let outer = IS_SORTING.replace(is_sorting);
    let result = work();
    IS_SORTING.set(outer);
    result
}

pub type Move = Arc<Py<PyAny>>;

#[derive(Clone)]
pub struct Rules {
    pub callbacks: Arc<Callbacks>,
    pub start: State,
}

/// Adds to an exception where it came from.
fn noted<T>(py: Python, name: &str, arguments: &[&Py<PyAny>], result: PyResult<T>) -> PyResult<T> {
    result.inspect_err(|error| {
        let text =
            |it: &&Py<PyAny>| format!("{:?}", it.bind(py)).chars().take(300).collect::<String>();
        let arguments: Vec<_> = arguments.iter().map(text).collect();
        let note = format!("in {name}({})", arguments.join(", "));
        let _ = error.value(py).call_method1("add_note", (note,));
    })
}

fn list<T>(items: Bound<PyAny>, read: impl Fn(Bound<PyAny>) -> PyResult<T>) -> PyResult<Vec<T>> {
    if let Ok(list) = items.cast_exact::<PyList>() {
        return list.iter().map(read).collect();
    } else if items.is_none() {
        return Err(PyTypeError::new_err("expected a list or another iterable, but got None"));
    }
    let mut all = Vec::new();
    for item in items.try_iter()? {
        all.push(read(item?)?);
        // It may have no end.
        if all.len().is_multiple_of(1 << 16) {
            front::mind_time();
            check_interrupt(items.py())?;
        }
    }
    Ok(all)
}

fn read_moves(all: Bound<PyAny>) -> PyResult<Vec<Move>> {
    list(all, |mv| Ok(Arc::new(mv.unbind())))
}

/// An integer, or another number that is whole and too small to have been rounded.
#[pyfunction]
pub fn integer(value: &Bound<PyAny>) -> PyResult<Score> {
    let whole = || {
        let number = value.extract::<f64>().ok().filter(|it| it.abs() < 2_f64.powi(53))? as Score;
        value.eq(number).ok()?.then_some(number)
    };
    value.extract().ok().or_else(whole).ok_or_else(|| {
        RulesError::new_err(format!("expected an integer of 64 bits, but got {value:?}"))
    })
}

fn is_set(object: &Bound<PyAny>) -> bool {
    object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>()
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Left { "left" } else { "right" }
}

impl Callbacks {
    fn in_order<'py>(&self, moves: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        if !IS_SORTING.get() {
            return Ok(moves);
        }
        let sort = self.sort.bind(moves.py());
        let is_set = is_set(&moves);
        sort.call1((list(moves, |mv| Ok(mv.unbind()))?, is_set))
    }

    /// Compares by `==`. That is the user's own, so at first and then now and again it is tested.
    pub fn are_equal(&self, a: &Bound<PyAny>, b: &Bound<PyAny>) -> PyResult<bool> {
        if a.is(b) || !a.eq(b)? || !have_same_classes(a, b)? {
            return Ok(a.is(b));
        }
        let count = self.seen.comparisons.fetch_add(1, Relaxed);
        let moves = |state: &Bound<PyAny>| {
            let moves = self.moves.bind(state.py());
            let all =
                if self.partizan { moves.call1((state, "left")) } else { moves.call1((state,)) };
            let written = |mv: Bound<PyAny>| {
                let mut bytes = Bytes::new();
                Ok(encode(&mv, false, 0, &mut bytes, &mut true).then_some(bytes))
            };
            let mut all = list(all?, written)?;
            all.sort();
            let score = self.score.as_ref().filter(|_| all.is_empty());
            let score = score.map(|it| integer(&it.bind(state.py()).call1((state,))?));
            Ok::<_, PyErr>((all, score.transpose()?))
        };
        if (count < 4096 || count.is_multiple_of(64)) && moves(a)? != moves(b)? {
            return Err(RulesError::new_err(format!(
                "the states {a:?} and {b:?} are equal, but have different moves or scores; `==` must compare all that the rules read"
            )));
        }
        Ok(true)
    }
}

impl Rules {
    /// Calls a function of one state, and reads what it gives.
    fn ask<T>(
        &self,
        name: &str,
        function: &Py<PyAny>,
        state: &State,
        read: impl FnOnce(Bound<PyAny>) -> PyResult<T>,
    ) -> T {
        attached(|py| {
            let result = function.bind(py).call1((state.object(),)).and_then(read);
            noted(py, name, &[state.object()], result)
        })
    }

    fn state(&self, object: Bound<PyAny>) -> PyResult<State> {
        State::new(object, &self.callbacks)
    }

    fn step(&self, result: Bound<PyAny>) -> PyResult<Step<State>> {
        let is_step = self.callbacks.rewards || result.get_type().is(&self.callbacks.step);
        if !is_step {
            return self.state(result).map(Step::to);
        }
        let Some(parts) = result.cast::<PyTuple>().ok().filter(|it| matches!(it.len(), 2 | 3))
        else {
            return Err(RulesError::new_err(format!(
                "with rewards=True, expected (state, reward) or (state, reward, again), but got {result:?}"
            )));
        };
        let step = Step::to(self.state(parts.get_item(0)?)?).reward(integer(&parts.get_item(1)?)?);
        Ok(if parts.len() == 3 && parts.get_item(2)?.is_truthy()? { step.again() } else { step })
    }

    /// A string as itself, and anything else as its `repr`.
    fn written(&self, object: &Py<PyAny>) -> String {
        attached(|py| Ok(object.extract(py).unwrap_or_else(|_| self.exact(object))))
    }

    fn exact(&self, object: &Py<PyAny>) -> String {
        attached(|py| Ok(self.callbacks.text.bind(py).call1((object,))?.to_string()))
    }
}

impl Game for Rules {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.start.clone()
    }

    fn moves(&self, state: &State) -> impl Iterator<Item = Move> {
        let read = |all: Bound<PyAny>| read_moves(self.callbacks.in_order(all)?);
        self.ask("moves", &self.callbacks.moves, state, read).into_iter()
    }

    fn play(&self, state: &State, mv: &Move) -> Step<State> {
        attached(|py| match &self.callbacks.play {
            Some(play) => {
                let step =
                    play.bind(py).call1((state.object(), &**mv)).and_then(|it| self.step(it));
                noted(py, "play", &[state.object(), mv], step)
            }
            None => noted(py, "moves", &[state.object()], self.step(mv.bind(py).clone())),
        })
    }

    fn score(&self, state: &State) -> Score {
        let Some(score) = &self.callbacks.score else { return -1 };
        self.ask("score", score, state, |it| integer(&it))
    }

    fn bounds(&self, state: &State) -> RangeInclusive<Score> {
        let read =
            |pair: Bound<PyAny>| match pair.extract::<Option<(Bound<PyAny>, Bound<PyAny>)>>()? {
                Some((low, high)) => Ok(integer(&low)?..=integer(&high)?),
                None => Ok(Score::MIN..=Score::MAX),
            };
        let Some(bounds) = &self.callbacks.bounds else { return Score::MIN..=Score::MAX };
        self.ask("bounds", bounds, state, read)
    }

    fn candidates(&self, state: &State) -> impl Iterator<Item = (Move, i32)> {
        let candidates = self.callbacks.candidates.as_ref();
        let moves = candidates.map(|it| self.ask("candidates", it, state, read_moves));
        moves.unwrap_or_default().into_iter().zip(0..).map(|(mv, place)| (mv, -place))
    }

    fn canonical(&self, state: State) -> State {
        let Some(canonical) = &self.callbacks.canonical else { return state };
        self.ask("canonical", canonical, &state, |it| self.state(it))
    }

    fn advice_language(&self) -> Language {
        Language::Python
    }

    fn acyclic(&self) -> bool {
        self.callbacks.acyclic
    }

    fn impartial(&self) -> bool {
        self.callbacks.impartial
    }

    fn loopy(&self) -> bool {
        self.callbacks.loopy
    }

    fn parts(&self, state: &State) -> impl Iterator<Item = State> {
        let Some(parts) = &self.callbacks.parts else { return vec![state.clone()].into_iter() };
        self.ask("parts", parts, state, |all| list(all, |it| self.state(it))).into_iter()
    }
}

impl Notation for Rules {
    fn show(&self, state: &State) -> String {
        match &self.callbacks.show {
            Some(show) => self.ask("show", show, state, |it| Ok(it.str()?.to_string())),
            None => self.written(state.object()),
        }
    }

    fn identify(&self, state: &State) -> String {
        self.exact(state.object())
    }

    fn show_move(&self, _: &State, mv: &Move) -> String {
        self.written(mv)
    }
}

/// A move is the state that it leads to.
pub struct TwoSided(pub Rules);

impl Partizan for TwoSided {
    type State = State;
    type Move = State;

    fn start(&self) -> State {
        self.0.start.clone()
    }

    /// Options are a set, so one that is listed twice counts once.
    fn moves(&self, state: &State, side: Side) -> impl Iterator<Item = State> {
        let options = attached(|py| {
            let all = self.0.callbacks.moves.bind(py).call1((state.object(), side_name(side)));
            let all =
                all.and_then(|all| list(self.0.callbacks.in_order(all)?, |it| self.0.state(it)));
            noted(py, "options", &[state.object()], all)
        });
        #[expect(clippy::mutable_key_type, reason = "the counter is no part of a state's hash")]
        let mut seen = std::collections::HashSet::new();
        options.into_iter().filter(move |option| seen.insert(option.clone()))
    }

    fn play(&self, _: &State, _: Side, next: &State) -> State {
        next.clone()
    }

    fn parts(&self, state: &State) -> impl Iterator<Item = State> {
        self.0.parts(state)
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn canonical(&self, state: State) -> State {
        self.0.canonical(state)
    }

    fn advice_language(&self) -> Language {
        Language::Python
    }

    fn acyclic(&self) -> bool {
        self.0.callbacks.acyclic
    }
}

impl PartizanNotation for TwoSided {
    fn show(&self, state: &State) -> String {
        self.0.show(state)
    }

    fn identify(&self, state: &State) -> String {
        self.0.exact(state.object())
    }

    fn show_move(&self, _: &State, _: Side, next: &State) -> String {
        self.0.show(next)
    }
}
