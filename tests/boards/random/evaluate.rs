//! The value of an expression in one position, cell by cell.

use std::collections::BTreeSet;

use grundy::Score;

use super::shape::{Direction, Family};
use super::tree::*;

pub type Cells = BTreeSet<usize>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub marks: Vec<char>,
    pub markers: Vec<Cells>,
    /// X's and O's. A shared counter has only the first.
    pub counters: Vec<[Score; 2]>,
    /// 0 for X, and 1 for O.
    pub mover: usize,
    /// What the game is worth to the player to move, once an ending has been met.
    pub result: Option<Score>,
}

/// A position, perhaps in the middle of a move, and all else that an expression can name.
#[derive(Clone)]
pub struct Scope<'a> {
    pub rules: &'a Rules,
    pub state: State,
    pub variables: Vec<Cells>,
    pub direction: Option<Direction>,
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Rules, state: State) -> Self {
        Scope { rules, state, variables: Vec::new(), direction: None }
    }

    fn side(&self, whose: Whose) -> usize {
        match whose {
            Whose::Mine => self.state.mover,
            Whose::Theirs => 1 - self.state.mover,
        }
    }

    pub fn counter_side(&self, whose: Whose, counter: usize) -> usize {
        if self.rules.counters[counter].shared { 0 } else { self.side(whose) }
    }

    pub fn mark(&self, piece: Piece) -> char {
        match piece {
            Piece::Of(whose, kind) => KINDS[kind].1[self.side(whose)],
            Piece::Wall => WALL,
        }
    }

    pub fn directions(&self, along: &Along) -> Vec<Direction> {
        let (shape, mover) = (&self.rules.shape, self.state.mover);
        match along {
            Along::Default if shape.family == Family::Square => {
                shape.directions("orthogonal", mover)
            }
            Along::Default => shape.directions("around", mover),
            Along::Names(names) => {
                names.iter().flat_map(|name| shape.directions(name, mover)).collect()
            }
            Along::Step(step) => vec![Direction::relative(*step, mover)],
            Along::Chosen => vec![self.direction.unwrap()],
            Along::Reversed => vec![self.direction.unwrap().reversed()],
        }
    }

    /// The same, where the default is `around` on every board.
    fn or_around(&self, along: &Along) -> Vec<Direction> {
        match along {
            Along::Default => self.rules.shape.directions("around", 0),
            _ => self.directions(along),
        }
    }

    fn those(&self, test: impl Fn(usize) -> bool) -> Cells {
        (0..self.rules.shape.size()).filter(|&cell| test(cell)).collect()
    }

    pub fn set(&self, set: &Set) -> Cells {
        let (shape, State { marks, mover, .. }) = (&self.rules.shape, &self.state);
        let nth = |n: i32, of: i32| if n > 0 { n - 1 } else { of + n };
        match set {
            Set::Side(whose) => {
                self.those(|cell| KINDS.iter().any(|kind| kind.1[self.side(*whose)] == marks[cell]))
            }
            Set::Pieces(piece) => self.those(|cell| marks[cell] == self.mark(*piece)),
            Set::Empty => self.those(|cell| marks[cell] == '.'),
            Set::All => self.those(|_| true),
            Set::None => Cells::new(),
            Set::Marker(marker) => self.state.markers[*marker].clone(),
            Set::Variable(index) => self.variables[*index].clone(),
            Set::Cells(cells) => cells.iter().copied().collect(),
            Set::Row(n) => {
                let row = nth(if *mover == 0 { *n } else { -n }, shape.rows);
                self.those(|cell| shape.points[cell].1 == row)
            }
            Set::Column(n) => self.those(|cell| shape.points[cell].0 == nth(*n, shape.columns)),
            Set::Edge(edge) => self.those(|cell| shape.on_edge(cell, edge, *mover)),
            Set::Binary(a, '&', b) => &self.set(a) & &self.set(b),
            Set::Binary(a, '|', b) => &self.set(a) | &self.set(b),
            Set::Binary(a, '-', b) => &self.set(a) - &self.set(b),
            Set::Binary(a, _, b) => &self.set(a) ^ &self.set(b),
            Set::Not(set) => &self.set(&Set::All) - &self.set(set),
            Set::If(set, test) => self.set(if self.holds(test) { set } else { &Set::None }),
            Set::Pick(test, a, b) => self.set(if self.holds(test) { a } else { b }),
            Set::Shift(set, along) => self.ray(&self.set(set), along, &Cells::new()),
            Set::Ray(set, along, through) => self.ray(&self.set(set), along, &self.set(through)),
            Set::Flood(set, through, along) => {
                self.flood(&self.set(set), &self.set(through), along)
            }
            Set::Lines(set, length, along) => self.lines(&self.set(set), *length, along),
            Set::Patterns(set, patterns) => {
                let set = self.set(set);
                let places = patterns.iter().flat_map(|pattern| self.places(pattern));
                places.filter(|place| place.is_subset(&set)).flatten().collect()
            }
            Set::Flanked(set, along) => {
                self.set(set).into_iter().flat_map(|cell| self.flanked(cell, along)).collect()
            }
            Set::Flanking(along) => {
                self.those(|cell| marks[cell] == '.' && !self.flanked(cell, along).is_empty())
            }
            Set::Surrounded(set, along) => {
                let empty = self.set(&Set::Empty);
                let shut_in =
                    |group: &Cells| self.ray(group, along, &Cells::new()).is_disjoint(&empty);
                self.groups(set, along).into_iter().filter(shut_in).flatten().collect()
            }
        }
    }

    /// Through nothing, this is a shift.
    pub fn ray(&self, from: &Cells, along: &Along, through: &Cells) -> Cells {
        let mut seen = Cells::new();
        for direction in self.directions(along) {
            for &start in from {
                for cell in self.rules.shape.beyond(start, direction) {
                    seen.insert(cell);
                    if !through.contains(&cell) {
                        break;
                    }
                }
            }
        }
        seen
    }

    fn flood(&self, from: &Cells, through: &Cells, along: &Along) -> Cells {
        let (mut reached, mut front) = (Cells::new(), from & through);
        while !front.is_empty() {
            reached.extend(&front);
            front = self.ray(&front, along, &Cells::new());
            front.retain(|cell| through.contains(cell) && !reached.contains(cell));
        }
        reached
    }

    fn groups(&self, set: &Set, along: &Along) -> Vec<Cells> {
        let (mut left, mut groups) = (self.set(set), Vec::new());
        while let Some(&first) = left.first() {
            let group = self.flood(&[first].into(), &left, along);
            left = &left - &group;
            groups.push(group);
        }
        groups
    }

    fn lines(&self, set: &Cells, length: usize, along: &Along) -> Cells {
        let mut found = Cells::new();
        for direction in self.or_around(along) {
            for &first in set {
                let cells = [first].into_iter().chain(self.rules.shape.beyond(first, direction));
                let line: Vec<_> = cells.take_while(|cell| set.contains(cell)).collect();
                if line.len() >= length {
                    found.extend(line);
                }
            }
        }
        found
    }

    /// Each place where the pattern fits on the board.
    fn places(&self, pattern: &Pattern) -> Vec<Cells> {
        let drawing = match pattern {
            Pattern::Cells(cells) => return vec![cells.iter().copied().collect()],
            Pattern::Drawing(drawing) => drawing,
        };
        let points: Vec<_> = (drawing.split('|').zip(0..))
            .flat_map(|(row, y)| row.match_indices('X').map(move |(x, _)| (x as i32, y)))
            .collect();
        let steps =
            points.iter().map(|&(x, y)| Direction::Step((x - points[0].0, y - points[0].1)));
        let shape = &self.rules.shape;
        (0..shape.size())
            .filter_map(|first| steps.clone().map(|step| shape.next(first, step)).collect())
            .collect()
    }

    fn flanked(&self, cell: usize, along: &Along) -> Cells {
        let is = |cell: usize, whose| {
            KINDS.iter().any(|kind| kind.1[self.side(whose)] == self.state.marks[cell])
        };
        let mut flanked = Cells::new();
        for direction in self.or_around(along) {
            let beyond = || self.rules.shape.beyond(cell, direction);
            let line: Vec<_> = beyond().take_while(|&cell| is(cell, Whose::Theirs)).collect();
            if beyond().nth(line.len()).is_some_and(|end| is(end, Whose::Mine)) {
                flanked.extend(line);
            }
        }
        flanked
    }

    pub fn count(&self, count: &Count) -> Score {
        match count {
            Count::Number(number) => *number,
            Count::Size(set) => self.set(set).len() as Score,
            Count::Counter(whose, index) => {
                self.state.counters[*index][self.counter_side(*whose, *index)]
            }
            Count::Binary(a, '+', b) => self.count(a) + self.count(b),
            Count::Binary(a, '-', b) => self.count(a) - self.count(b),
            Count::Binary(a, _, b) => self.count(a) * self.count(b),
            Count::Pick(test, a, b) => self.count(if self.holds(test) { a } else { b }),
        }
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Constant(holds) => *holds,
            Condition::Any(set) => !self.set(set).is_empty(),
            Condition::None(set) => self.set(set).is_empty(),
            Condition::Sets(a, "meets", b) => !self.set(a).is_disjoint(&self.set(b)),
            Condition::Sets(a, "covers", b) => self.set(a).is_superset(&self.set(b)),
            Condition::Sets(a, _, b) => self.set(a) == self.set(b),
            Condition::Counts(a, "below", b) => self.count(a) < self.count(b),
            Condition::Counts(a, "above", b) => self.count(a) > self.count(b),
            Condition::Counts(a, "at_least", b) => self.count(a) >= self.count(b),
            Condition::Counts(a, "at_most", b) => self.count(a) <= self.count(b),
            Condition::Counts(a, _, b) => self.count(a) == self.count(b),
            Condition::And(a, b) => self.holds(a) && self.holds(b),
            Condition::Or(a, b) => self.holds(a) || self.holds(b),
            Condition::Not(condition) => !self.holds(condition),
            Condition::Pick(test, a, b) => self.holds(if self.holds(test) { a } else { b }),
            Condition::Connects(set, goals, along) => {
                let goals: Vec<_> = goals.iter().map(|goal| self.set(goal)).collect();
                let joins = |group: &Cells| goals.iter().all(|goal| !goal.is_disjoint(group));
                self.groups(set, along).iter().any(joins)
            }
        }
    }
}
