//! Random sets, counts and conditions.

use grundy::Score;

use super::shape::Family;
use super::tree::*;
use crate::rng::Rng;

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    /// The board and what is on it, with no sides yet.
    pub rules: &'a Rules,
    /// The percentage of leaves and directions that may break a symmetry.
    pub lopsided: usize,
    /// Whether each variable in scope is a chosen cell.
    pub variables: Vec<bool>,
    pub has_direction: bool,
}

impl Generator<'_> {
    pub fn whose(&mut self) -> Whose {
        self.rng.pick(&[Whose::Mine, Whose::Mine, Whose::Theirs])
    }

    pub fn piece(&mut self) -> Piece {
        if self.rules.has_walls && self.rng.percent(25) {
            return Piece::Wall;
        }
        Piece::Of(self.whose(), self.rng.below(self.rules.kinds))
    }

    /// Directions that go both ways, as a group of cells needs.
    pub fn both_ways(&mut self) -> Along {
        let family = self.rules.shape.family;
        if family != Family::Graph && self.rng.percent(self.lopsided) {
            return Along::Names(
                self.rng
                    .pick(&[
                        ["east", "west"],
                        ["ahead-left", "back-right"],
                        ["northeast", "southwest"],
                    ])
                    .to_vec(),
            );
        }
        match self.rng.below(3) {
            0 => Along::Default,
            1 if family == Family::Square => {
                Along::Names(vec![self.rng.pick(&["orthogonal", "diagonal", "knight"])])
            }
            _ => Along::Names(vec!["around"]),
        }
    }

    pub fn forwards(&mut self) -> Along {
        match self.rules.shape.family {
            Family::Graph => Along::Default,
            Family::Square if self.rng.percent(60) => Along::Names(
                self.rng
                    .pick(&[
                        &["ahead"][..],
                        &["ahead", "ahead-left", "ahead-right"],
                        &["ahead", "left", "right"],
                    ])
                    .to_vec(),
            ),
            _ => Along::Names(vec!["ahead-left", "ahead-right"]),
        }
    }

    pub fn along(&mut self) -> Along {
        if self.has_direction && self.rng.percent(60) {
            return self.rng.pick(&[Along::Chosen, Along::Chosen, Along::Reversed]);
        }
        let family = self.rules.shape.family;
        if family == Family::Graph || !self.rng.percent(self.lopsided) {
            return self.both_ways();
        }
        let names = [
            "east",
            "west",
            "northeast",
            "northwest",
            "southeast",
            "southwest",
            "left",
            "right",
            "ahead-left",
            "ahead-right",
            "back-left",
            "back-right",
        ];
        match self.rng.below(5) {
            0 => self.forwards(),
            1 => Along::Step(self.rng.pick(&[
                (2, 0),
                (0, 2),
                (1, 2),
                (-2, 1),
                (3, -1),
                (0, -3),
                (-1, -1),
            ])),
            2 if family == Family::Square => {
                Along::Names(vec![self.rng.pick(&["north", "south", "ahead", "back"])])
            }
            _ => Along::Names(vec![self.rng.pick(&names)]),
        }
    }

    fn cells(&mut self) -> Vec<usize> {
        let mut cells: Vec<_> =
            (0..2 + self.rng.below(2)).map(|_| self.rng.below(self.rules.shape.size())).collect();
        cells.sort();
        cells.dedup();
        cells
    }

    /// Cells that are the same in every position.
    fn region(&mut self) -> Set {
        let shape = &self.rules.shape;
        let edges: &[_] = match shape.family {
            Family::Square | Family::Rhombus => {
                &["north", "south", "west", "east", "ahead", "back", "left", "right"]
            }
            Family::Triangle => &["north", "west", "east", "left", "right"],
            Family::Hexagon => {
                &["north", "northeast", "southeast", "south", "southwest", "northwest", "ahead"]
            }
            Family::Graph => &[],
        };
        let sign = self.rng.pick(&[1, -1]);
        match self.rng.below(4) {
            0 => Set::Row(sign * (1 + self.rng.below(shape.rows as usize) as i32)),
            1 => Set::Column(sign * (1 + self.rng.below(shape.columns as usize) as i32)),
            2 if !edges.is_empty() => Set::Edge(self.rng.pick(edges)),
            _ => Set::Cells(self.cells()),
        }
    }

    fn leaf(&mut self) -> Set {
        if !self.variables.is_empty() && self.rng.percent(40) {
            return Set::Variable(self.rng.below(self.variables.len()));
        }
        if self.rng.percent(self.lopsided / 2) {
            return self.region();
        }
        match self.rng.below(20) {
            0 => self.rng.pick(&[Set::All, Set::All, Set::None]),
            1..=3 if self.rules.markers > 0 => Set::Marker(self.rng.below(self.rules.markers)),
            1..=6 => Set::Pieces(self.piece()),
            7..=11 => Set::Empty,
            _ => Set::Side(self.whose()),
        }
    }

    fn pattern(&mut self) -> Pattern {
        let lopsided = self.rng.percent(self.lopsided);
        match self.rules.shape.family {
            Family::Square if !lopsided => Pattern::Drawing("XX|XX"),
            family if family == Family::Graph || self.rng.percent(30) => {
                Pattern::Cells(self.cells())
            }
            _ => Pattern::Drawing(
                self.rng.pick(&["XX|X.", ".X|X.", "X.X", "X|X", ".X|XX", "..X|X.."]),
            ),
        }
    }

    pub fn set(&mut self, depth: usize) -> Set {
        if depth == 0 || self.rng.percent(25) {
            return self.leaf();
        }
        let (a, b) = (Box::new(self.set(depth - 1)), Box::new(self.set(depth - 1)));
        match self.rng.below(20) {
            0..=5 => Set::Binary(a, self.rng.pick(&['&', '|', '|', '-', '~']), b),
            6 | 7 => Set::Not(a),
            8 => Set::If(a, self.condition(depth - 1).into()),
            9 => Set::Pick(self.condition(depth - 1).into(), a, b),
            10..=12 => Set::Shift(a, self.along()),
            13 => Set::Ray(a, self.along(), b),
            14 => Set::Flood(a, b, self.both_ways()),
            15 => Set::Lines(a, 1 + self.rng.below(5), self.along()),
            16 => Set::Patterns(a, (0..=self.rng.below(2)).map(|_| self.pattern()).collect()),
            17 => match self.variables.iter().rposition(|&is_cell| is_cell) {
                Some(cell) => Set::Flanked(Set::Variable(cell).into(), self.along()),
                None => *a,
            },
            18 => Set::Flanking(self.along()),
            _ => Set::Surrounded(a, self.both_ways()),
        }
    }

    /// A count that Lua sees as an expression.
    fn varying_count(&mut self, depth: usize) -> Count {
        let counters = self.rules.counters.len();
        match self.rng.below(8) {
            0 | 1 if counters > 0 => Count::Counter(self.whose(), self.rng.below(counters)),
            2..=4 if depth > 0 => {
                let (a, b) = (self.varying_count(depth - 1).into(), self.count(depth - 1).into());
                let (a, b) = if self.rng.percent(50) { (a, b) } else { (b, a) };
                Count::Binary(a, self.rng.pick(&['+', '-', '-', '*']), b)
            }
            5 if depth > 0 => Count::Pick(
                self.condition(depth - 1).into(),
                self.count(depth - 1).into(),
                self.count(depth - 1).into(),
            ),
            _ => Count::Size(self.set(depth)),
        }
    }

    pub fn count(&mut self, depth: usize) -> Count {
        if self.rng.percent(40) {
            Count::Number(self.rng.below(6) as Score - 1)
        } else {
            self.varying_count(depth)
        }
    }

    pub fn condition(&mut self, depth: usize) -> Condition {
        let below = depth.saturating_sub(1);
        match self.rng.below(if depth == 0 { 13 } else { 19 }) {
            0 => Condition::Constant(self.rng.percent(50)),
            1..=3 => Condition::Any(self.set(depth)),
            4 => Condition::None(self.set(depth)),
            5..=7 => Condition::Sets(
                self.set(depth),
                self.rng.pick(&["meets", "covers", "is"]),
                self.set(below),
            ),
            8..=12 => {
                let test = self.rng.pick(&["is", "below", "above", "at_least", "at_most"]);
                Condition::Counts(self.varying_count(depth), test, self.count(below))
            }
            13 => Condition::And(self.condition(below).into(), self.condition(below).into()),
            14 => Condition::Or(self.condition(below).into(), self.condition(below).into()),
            15 => Condition::Not(self.condition(below).into()),
            16 => Condition::Pick(
                self.condition(below).into(),
                self.condition(below).into(),
                self.condition(below).into(),
            ),
            _ => {
                let goals =
                    (0..2 + self.rng.below(2))
                        .map(|_| {
                            if self.rng.percent(self.lopsided) {
                                self.region()
                            } else {
                                self.set(1)
                            }
                        })
                        .collect();
                Condition::Connects(self.set(below), goals, self.both_ways())
            }
        }
    }
}
