//! The standard traits of every public type. To compile is to pass.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use grundy::db::{Database, Summary};
use grundy::games::cards::{Cards, End};
use grundy::games::mnk::Mnk;
use grundy::games::nim::Nim;
use grundy::graph::{Edge, Hop, Node, NotATree, TokenGame};
use grundy::heaps::{HeapGame, HeapMove, HeapRules};
use grundy::input::{EdgeList, FirstLine, Graph6, Integers, Labels, Numbers, Source};
use grundy::partizan::{Dyadic, Form, Forms, OutcomeClass, Side, Thermograph, Turns};
use grundy::plugin::{Answer, Registry, Setup};
use grundy::script::{Script, Value};
use grundy::{
    Algorithm, Cancel, Cell, Choice, Coverage, Error, ErrorKind, Limit, Options, Outcome, Picture,
    Player, Position, Progress, Solution, Solver, Step,
};

/// Every auto trait.
trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

macro_rules! implement {
    ($([$($bounds:tt)+]: $($types:ty),+;)+) => {$(
        const _: () = {
            const fn implements<T: $($bounds)+>() {}
            $(implements::<$types>();)+
        };
    )+};
}

implement! {
    [Auto + Clone + StdError]: Error;
    [Auto + Copy + Eq + StdError]: NotATree;
    [Auto + Debug + Clone]: Progress, Solution<u8>, Database, EdgeList, Graph6, Turns<u8>;
    [Auto + Debug + Clone + Default]: Cancel, Labels, Registry;
    [Auto + Debug + Clone + Default + Eq]: Integers;
    [Auto + Debug + Clone + Eq]: Cell, Choice<u8>, Picture, Cards, Mnk, Nim, Edge<u8>, Node<u8>,
        TokenGame, HeapGame, HeapRules, Thermograph;
    [Auto + Debug + Clone + Eq + Hash]: Position<u8>;
    [Auto + Debug + Copy + Default + Eq]: Summary;
    [Auto + Debug + Copy + Default + Eq + Hash]: FirstLine;
    [Auto + Debug + Copy + Eq + Hash]: ErrorKind, Step<u8>, End, Hop, HeapMove, Form;
    [Auto + Debug + Display + Clone + Eq + Hash]: Value;
    [Auto + Debug + Display + Clone + Default + Eq]: Coverage;
    [Auto + Debug + Display + Copy + Default + Eq + Hash]: Algorithm;
    [Auto + Debug + Display + Copy + Default + Ord + Hash]: Dyadic;
    [Auto + Debug + Display + Copy + Eq + Hash]: Limit, Outcome, Player, OutcomeClass;
    [Auto + Debug + Display + Copy + Ord + Hash]: Side;
    [Send + Sync + Unpin + Debug + Clone]: Script;
    [Send + Sync + Unpin + Debug + Clone + Default]: Options;
    [Send + Sync + Unpin + Debug + Default]: Forms;
    [Send + Unpin + Debug]: Solver<'static, Nim>, Numbers, Source, Answer;
    [Unpin + Debug]: Setup;
}
