//! A Python object as a state.
//!
//! Tuples, strings, bytes and integers are written out, so that they compare without Python and the
//! search can learn from their parts. Anything else goes by its own `hash` and `==`.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFrozenSet, PyInt, PyString, PyTuple};
use smallvec::SmallVec;

use crate::calls::or_raise;
use crate::rules::Callbacks;

pub type Bytes = SmallVec<[u8; 40]>;

#[derive(Clone)]
pub struct State(Arc<Inner>);

struct Inner {
    object: Py<PyAny>,
    bytes: Bytes,
    /// The game, unless the bytes say all about the object.
    opaque: Option<Arc<Callbacks>>,
}

fn put_length(tag: u8, length: usize, bytes: &mut Bytes) {
    match u8::try_from(length) {
        Ok(length @ ..=254) => bytes.extend([tag, length]),
        _ => bytes.extend([tag, 255].into_iter().chain(length.to_le_bytes())),
    }
}

/// Writes `object`, and tells whether that could be done. In a long tuple, such as a board, a small
/// number is one byte. In a short one each has eight, since it may be a bitboard that must keep its place.
pub fn encode(object: &Bound<PyAny>, is_cell: bool, depth: u8, bytes: &mut Bytes) -> bool {
    if object.is_exact_instance_of::<PyInt>() || object.is_exact_instance_of::<PyBool>() {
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
        put_length(242, tuple.len(), bytes);
        let is_board = tuple.len() > 4 || depth > 1;
        return depth < 16
            && (object.is_exact_instance_of::<PyTuple>() || compares())
            && tuple.iter_borrowed().all(|item| encode(&item, is_board, depth + 1, bytes));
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
        let opaque = (!encode(&object, false, 0, &mut bytes)).then(|| game.clone());
        if opaque.is_some() {
            let hash = object.hash().map_err(|cause| match cause.is_instance_of::<PyTypeError>(object.py()) {
                true => PyTypeError::new_err(format!(
                    "a state must be hashable, but {object:?} is not ({cause}); use tuples for lists, and frozensets for sets"
                )),
                false => cause,
            })?;
            bytes = [255].into_iter().chain(hash.to_le_bytes()).collect();
        }
        Ok(State(Arc::new(Inner { object: object.unbind(), bytes, opaque })))
    }

    pub fn object(&self) -> &Py<PyAny> {
        &self.0.object
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.0.bytes == other.0.bytes
            && self.0.opaque.as_ref().is_none_or(|game| {
                Python::attach(|py| {
                    or_raise(game.are_equal(self.object().bind(py), other.object().bind(py)))
                })
            })
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.0.bytes);
    }
}
