//! A Python object as a state.
//!
//! Tuples, strings, bytes and integers are written out, so that they compare without Python and the
//! search can learn from their parts. Anything else goes by its own `hash` and `==`. Equal objects of
//! different classes are different states, since the rules can tell them apart.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFrozenSet, PyInt, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};
use smallvec::SmallVec;

use crate::calls::or_raise;
use crate::rules::Callbacks;

pub type Bytes = SmallVec<[u8; 40]>;

#[derive(Clone)]
pub struct State(Arc<Inner>);

struct Inner {
    object: Py<PyAny>,
    bytes: Bytes,
    /// Whether the bytes tell the class of each part, too.
    is_plain: bool,
    /// The game, unless the bytes say all about the object.
    opaque: Option<Arc<Callbacks>>,
}

/// The states of a game that may refer to any object, for Python's garbage collector.
#[derive(Default)]
pub struct Register(Mutex<Vec<Weak<Inner>>>);

impl Register {
    fn add(&self, state: &State) {
        let mut states = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if states.len() == states.capacity() {
            states.retain(|it| it.strong_count() > 0);
            let living = states.len();
            states.reserve(living + 64);
        }
        states.push(Arc::downgrade(&state.0));
    }

    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        let states = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        states.iter().filter_map(Weak::upgrade).try_for_each(|state| visit.call(&state.object))
    }
}

/// Whether two equal objects have the same classes throughout their tuples, sets and dataclasses.
#[pyfunction]
pub fn have_same_classes(a: &Bound<PyAny>, b: &Bound<PyAny>) -> PyResult<bool> {
    let mut pairs = vec![(a.clone(), b.clone())];
    // A dataclass with an `==` of its own may lead back to itself.
    let mut seen = HashSet::new();
    while let Some((a, b)) = pairs.pop() {
        if a.get_type_ptr() != b.get_type_ptr() {
            return Ok(false);
        } else if a.is(&b) || is_atom(&a) {
            continue;
        } else if let (Ok(a), Ok(b)) = (a.cast::<PyTuple>(), b.cast::<PyTuple>()) {
            pairs.extend(a.iter().zip(b).filter(|(a, b)| !a.is(b)));
        } else if let (Ok(a), Ok(b)) = (a.cast::<PyFrozenSet>(), b.cast::<PyFrozenSet>()) {
            if a.iter().chain(b).all(|it| is_atom(&it)) {
                continue;
            }
            let twins = PyDict::new(a.py());
            b.iter().try_for_each(|member| twins.set_item(&member, &member))?;
            for member in a {
                pairs.extend(twins.get_item(&member)?.map(|twin| (member, twin)));
            }
        } else if let Some(fields) = a.getattr_opt(intern!(a.py(), "__dataclass_fields__"))?
            && seen.insert([a.as_ptr(), b.as_ptr()])
        {
            for (name, field) in fields.cast::<PyDict>()? {
                let name = name.cast::<PyString>()?;
                if field.getattr(intern!(a.py(), "compare"))?.is_truthy()? {
                    pairs.extend(a.getattr_opt(name)?.zip(b.getattr_opt(name)?));
                }
            }
        }
    }
    Ok(true)
}

fn is_atom(object: &Bound<PyAny>) -> bool {
    object.is_exact_instance_of::<PyInt>() || object.is_exact_instance_of::<PyString>()
}

fn put_length(tag: u8, length: usize, bytes: &mut Bytes) {
    match u8::try_from(length) {
        Ok(length @ ..=254) => bytes.extend([tag, length]),
        _ => bytes.extend([tag, 255].into_iter().chain(length.to_le_bytes())),
    }
}

/// Writes `object`, and tells whether that could be done. In a long tuple, such as a board, a small
/// number is one byte. In a short one each has eight, since it may be a bitboard that must keep its place.
pub fn encode(
    object: &Bound<PyAny>,
    is_cell: bool,
    depth: u8,
    bytes: &mut Bytes,
    is_plain: &mut bool,
) -> bool {
    if object.is_exact_instance_of::<PyInt>() || object.is_exact_instance_of::<PyBool>() {
        *is_plain &= object.is_exact_instance_of::<PyInt>();
        match object.extract::<i64>() {
            Ok(number @ -8..232) if is_cell => bytes.push((number + 8) as u8),
            Ok(number) => bytes.extend([240].into_iter().chain(number.to_le_bytes())),
            Err(_) => match object.extract::<i128>() {
                Ok(number) => bytes.extend([241].into_iter().chain(number.to_le_bytes())),
                Err(_) => return false,
            },
        }
    } else if let Ok(tuple) = object.cast::<PyTuple>() {
        // A named tuple compares as any other does, but a class of the user's need not.
        let compares = || {
            let [own, plain] = [object.get_type(), object.py().get_type::<PyTuple>()]
                .map(|it| it.getattr("__eq__"));
            own.is_ok_and(|own| plain.is_ok_and(|plain| own.is(plain)))
        };
        *is_plain &= object.is_exact_instance_of::<PyTuple>();
        put_length(242, tuple.len(), bytes);
        let is_board = tuple.len() > 4 || depth > 1;
        return depth < 16
            && (object.is_exact_instance_of::<PyTuple>() || compares())
            && tuple
                .iter_borrowed()
                .all(|item| encode(&item, is_board, depth + 1, bytes, is_plain));
    } else if let Ok(text) = object.cast_exact::<PyString>() {
        let Ok(text) = text.to_str() else { return false };
        put_length(243, text.len(), bytes);
        bytes.extend_from_slice(text.as_bytes());
    } else if let Ok(raw) = object.cast_exact::<PyBytes>() {
        put_length(244, raw.as_bytes().len(), bytes);
        bytes.extend_from_slice(raw.as_bytes());
    } else if let Ok(set) = object.cast_exact::<PyFrozenSet>() {
        let member = |it: Bound<PyAny>| {
            it.cast_exact::<PyInt>().ok()?.extract::<u8>().ok().filter(|&it| it < 128)
        };
        let Some(bits) = set.iter().try_fold(0_u128, |bits, it| Some(bits | 1 << member(it)?))
        else {
            return false;
        };
        bytes.extend([245].into_iter().chain(bits.to_le_bytes()));
    } else if object.is_none() {
        bytes.push(246);
    } else {
        return false;
    }
    true
}

impl State {
    pub fn new(object: Bound<PyAny>, game: &Arc<Callbacks>) -> PyResult<Self> {
        let mut bytes = Bytes::new();
        let mut is_plain = true;
        let opaque = (!encode(&object, false, 0, &mut bytes, &mut is_plain)).then(|| game.clone());
        if opaque.is_some() {
            let hash = object.hash().map_err(|cause| match cause.is_instance_of::<PyTypeError>(object.py()) {
                true => PyTypeError::new_err(format!(
                    "a state must be hashable, but {object:?} is not ({cause}); use tuples for lists, and frozensets for sets"
                )),
                false => cause,
            })?;
            bytes = [255].into_iter().chain(hash.to_le_bytes()).collect();
        }
        is_plain &= opaque.is_none();
        let state = State(Arc::new(Inner { object: object.unbind(), bytes, is_plain, opaque }));
        if state.0.opaque.is_some() {
            game.seen.states.add(&state);
        }
        Ok(state)
    }

    pub fn object(&self) -> &Py<PyAny> {
        &self.0.object
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        let are_alike = |py: Python| {
            let (a, b) = (self.object().bind(py), other.object().bind(py));
            or_raise(match &self.0.opaque {
                Some(game) => game.are_equal(a, b),
                None => have_same_classes(a, b),
            })
        };
        self.0.bytes == other.0.bytes
            && (self.0.is_plain && other.0.is_plain || Python::attach(are_alike))
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.0.bytes);
    }
}
