//! A rule set as a syntax tree. The names follow docs/boards.md.

use grundy::Score;

use super::shape::Shape;
use crate::plain::Point;

pub struct Rules {
    pub shape: Shape,
    /// How many of [`KINDS`] each side has.
    pub kinds: usize,
    pub has_walls: bool,
    pub markers: usize,
    pub counters: Vec<Counter>,
    /// The mark on each cell.
    pub start: Vec<char>,
    /// One for both, or X's and O's.
    pub sides: Vec<Side>,
    /// Whether a position is printed with its turn, as in any game that is not partizan.
    pub shows_turn: bool,
    /// Whether a stop passes the turn even after `b:again`, as it may where that changes no value.
    pub stop_passes_turn: bool,
}

/// Each kind's name, and its marks for X and O.
pub const KINDS: [(&str, [char; 2]); 3] =
    [("piece", ['X', 'O']), ("king", ['K', 'k']), ("queen", ['Q', 'q'])];
pub const WALL: char = '*';

#[derive(Clone, Copy)]
pub struct Counter {
    pub shared: bool,
    pub start: Score,
    pub most: Score,
}

pub struct Side {
    /// Groups of moves, with `b:otherwise()` between them.
    pub tiers: Vec<Vec<Way>>,
    pub passes: bool,
    pub endings: Vec<(Ending, Condition)>,
    pub score: Option<Count>,
}

/// One `b:move`.
pub struct Way {
    pub prefix: &'static str,
    /// The first variables, which are made outside the move's function.
    pub outside: Vec<Set>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Win,
    Lose,
    Draw,
    Stop,
}

#[derive(Clone, Copy)]
pub enum Whose {
    Mine,
    Theirs,
}

#[derive(Clone, Copy)]
pub enum Piece {
    Of(Whose, usize),
    Wall,
}

#[derive(Clone, Copy)]
pub enum Joint {
    Default,
    Text(&'static str),
    Unnamed,
}

#[derive(Clone)]
pub enum Along {
    Default,
    Names(Vec<&'static str>),
    /// Right and ahead.
    Step(Point),
    /// That of the last [`Step::EitherDirection`].
    Chosen,
    Reversed,
}

/// A step that gives cells adds them to the variables, until the end of its function.
pub enum Step {
    Let(Set),
    Choose(Set, Joint),
    Maybe(Set, Joint),
    Either(Vec<Vec<Step>>),
    EitherDirection(Along),
    Put(Set, Piece),
    Remove(Set),
    Mark(usize, Set),
    Assign(Whose, usize, Count),
    Require(Condition),
    When(Condition, Vec<Step>),
    Again(Condition),
    Place(Set, Piece),
    Drop(Piece),
    Capture(Set),
    /// Gives `to` and `from`.
    Travel {
        gait: Gait,
        from: Set,
        along: Along,
        to: Set,
    },
}

pub enum Gait {
    Step,
    Slide { through: Set },
    Hop { over: Set, capture: bool },
}

#[derive(Clone)]
pub enum Set {
    Side(Whose),
    Pieces(Piece),
    Empty,
    All,
    None,
    Marker(usize),
    Variable(usize),
    Cells(Vec<usize>),
    Row(i32),
    Column(i32),
    Edge(&'static str),
    /// One of `&`, `|`, `-` and `~`.
    Binary(Box<Set>, char, Box<Set>),
    Not(Box<Set>),
    If(Box<Set>, Box<Condition>),
    Pick(Box<Condition>, Box<Set>, Box<Set>),
    Shift(Box<Set>, Along),
    Ray(Box<Set>, Along, Box<Set>),
    Flood(Box<Set>, Box<Set>, Along),
    Lines(Box<Set>, usize, Along),
    Patterns(Box<Set>, Vec<Pattern>),
    /// The set has at most one cell.
    Flanked(Box<Set>, Along),
    Flanking(Along),
    Surrounded(Box<Set>, Along),
}

#[derive(Clone)]
pub enum Pattern {
    Drawing(&'static str),
    Cells(Vec<usize>),
}

#[derive(Clone)]
pub enum Count {
    Number(Score),
    Size(Set),
    Counter(Whose, usize),
    /// One of `+`, `-` and `*`.
    Binary(Box<Count>, char, Box<Count>),
    Pick(Box<Condition>, Box<Count>, Box<Count>),
}

#[derive(Clone)]
pub enum Condition {
    Constant(bool),
    Any(Set),
    None(Set),
    /// `meets`, `covers` or `is`.
    Sets(Set, &'static str, Set),
    /// `is`, `below`, `above`, `at_least` or `at_most`. The first is never a bare number.
    Counts(Count, &'static str, Count),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
    Not(Box<Condition>),
    Pick(Box<Condition>, Box<Condition>, Box<Condition>),
    Connects(Set, Vec<Set>, Along),
}
