//! States and moves of any type.
//!
//! A game given to a [`Solver`](crate::Solver) may borrow, and so may its states, so `Any` cannot
//! hold them. A handle forgets those lifetimes instead. That is sound under one rule, which all the
//! `unsafe` of this file rests on: **what is made of a game is dropped while that game's type is
//! still valid, and is given to no other game.** A public function drops its handles and tables
//! before it returns; `Solver` has the game's type as a parameter; a `Setup` and a `Sum` take only
//! games that borrow nothing.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Forgets the lifetime of a pointer to a trait object that was made of a game.
macro_rules! detach {
    ($pointer:ident<$trait:path>, $value:expr) => {{
        let pointer: $pointer<dyn $trait + '_> = $pointer::new($value);
        // SAFETY: only the lifetime changes; see the rule at the top of model/handle.rs.
        unsafe {
            std::mem::transmute::<$pointer<dyn $trait + '_>, $pointer<dyn $trait + 'static>>(
                pointer,
            )
        }
    }};
}

pub(crate) use detach;

pub(crate) type Each<'g, T> = Box<dyn Iterator<Item = T> + 'g>;

/// Lists each item through `next` alone, so that no more of the game's iterator is compiled.
pub(crate) fn each<'g, T, U>(
    mut items: impl Iterator<Item = T> + 'g,
    erase: impl Fn(T) -> U + 'g,
) -> Each<'g, U> {
    Box::new(std::iter::from_fn(move || items.next().map(&erase)))
}

/// What `list` gives, for as long as both the game and the state last. A trait object has only one
/// lifetime, where [`Game::moves`](crate::Game::moves) has two.
pub(crate) fn listed<'g, 's, G: ?Sized, S, T: 'static>(
    game: &'g G,
    state: &'s S,
    list: for<'b> fn(&'b G, &'b S) -> Each<'b, T>,
) -> impl Iterator<Item = T> + use<'g, 's, G, S, T> {
    // SAFETY: the list borrows only those two, and the result's type keeps both borrowed.
    unsafe { std::mem::transmute::<Each<'_, T>, Each<'static, T>>(list(game, state)) }
}

/// As `Any`, for types that may borrow.
pub(crate) trait Typed {
    fn type_without_lifetimes(&self) -> TypeId;
}

impl<T> Typed for T {
    fn type_without_lifetimes(&self) -> TypeId {
        typeid::of::<T>()
    }
}

/// The value behind a trait object, if it is a `T`.
#[inline]
pub(crate) fn downcast<T>(object: &(impl Typed + ?Sized)) -> Option<&T> {
    let is_it = Typed::type_without_lifetimes(object) == typeid::of::<T>();
    // SAFETY: the types are the same but for lifetimes, and by the rule above those are the same too.
    is_it.then(|| unsafe { &*std::ptr::from_ref(object).cast::<T>() })
}

pub(crate) fn downcast_mut<T>(object: &mut (impl Typed + ?Sized)) -> Option<&mut T> {
    downcast::<T>(object)?;
    // SAFETY: as above.
    Some(unsafe { &mut *std::ptr::from_mut(object).cast::<T>() })
}

trait Value: Typed + Send + Sync {}

impl<T: Send + Sync> Value for T {}

trait Key: Typed + Send + Sync {
    fn equals(&self, other: &dyn Key) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<S: Eq + Hash + Send + Sync> Key for S {
    fn equals(&self, other: &dyn Key) -> bool {
        downcast(other) == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// A state. It means something only to its own game, and to others with the
/// [same rules](crate::Notation::same_rules).
#[derive(Clone)]
pub struct State(Arc<dyn Key>);

// A handle is its own handle, so that a game whose states are handles can be erased for nothing.
impl State {
    pub(crate) fn new<S: Eq + Hash + Send + Sync>(state: S) -> Self {
        downcast(&state).cloned().unwrap_or_else(|| State(detach!(Arc<Key>, state)))
    }

    pub(crate) fn list<S: Clone + Eq + Hash + Send + Sync>(
        states: &mut dyn Iterator<Item = &S>,
    ) -> Vec<Self> {
        let mut list = Vec::new();
        for state in states {
            list.push(State::new(state.clone()));
        }
        list
    }

    pub(crate) fn get<S>(&self) -> &S {
        downcast(self).or_else(|| downcast(&*self.0)).expect("a game gets its own states")
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Stands for the block that the state lives in, when memory is estimated.
        hasher.write(&[0; 16]);
        (*self.0).feed(hasher);
    }
}

/// A move. It means something only to its own game.
#[derive(Clone)]
pub struct Move(Arc<dyn Value>);

impl Move {
    pub(crate) fn new<M: Send + Sync>(mv: M) -> Self {
        downcast(&mv).cloned().unwrap_or_else(|| Move(detach!(Arc<Value>, mv)))
    }

    pub(crate) fn get<M>(&self) -> &M {
        downcast(self).or_else(|| downcast(&*self.0)).expect("a game gets its own moves")
    }
}

crate::base::opaque_debug!(State, Move);

/// Many states in one handle, for a kernel to go through at its own speed.
pub(crate) struct Batch {
    states: Box<dyn Value>,
    len: usize,
    nth: fn(&Batch, usize) -> State,
}

impl Batch {
    pub fn new<S: Clone + Eq + Hash + Send + Sync>(states: Vec<S>) -> Self {
        let nth = |batch: &Batch, place: usize| {
            State::new(batch.get::<S>().expect("it was made of these")[place].clone())
        };
        Batch { len: states.len(), states: detach!(Box<Value>, states), nth }
    }

    /// `None` for a kernel that all games share.
    pub fn get<S>(&self) -> Option<&[S]> {
        downcast::<Vec<S>>(&*self.states).map(Vec::as_slice)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn nth(&self, place: usize) -> State {
        (self.nth)(self, place)
    }
}
