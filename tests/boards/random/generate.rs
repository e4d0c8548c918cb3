//! Random rule sets.

use grundy::Score;

use super::expressions::Generator;
use super::shape::{Family, Shape};
use super::tree::*;
use crate::plain::{Plain, name};
use crate::rng::Rng;

/// A board on which brute force can often solve the game.
pub fn tiny_shape(rng: &mut Rng) -> Shape {
    match rng.below(10) {
        0..=3 => {
            let (rows, columns) =
                rng.pick(&[(2, 2), (2, 2), (2, 3), (3, 2), (1, 5), (4, 1), (3, 3)]);
            Shape::square(rows, columns)
        }
        4 => Shape::drawn(rng.pick(&[
            "#.#|...|#.#",
            "..#|...",
            "...|.#.",
            ".#.|#.#|.#.",
            "#..|..#",
            "##|..|..",
        ])),
        5 => Shape::rhombus(2, rng.pick(&[2, 3])),
        6 => Shape::triangle(rng.pick(&[2, 3])),
        7 => Shape::hexagon(2),
        _ => Shape::graph(rng.pick(&[
            &["a1 b1 c1", "a1 a2", "c1 c2", "a2 c2"][..],
            &["a1 b2 c3", "c1 b2 a3"],
            &["a1 b1 c1", "b1 b2", "b2 b3"],
            &["a1 b1", "b1 b2", "b2 a2", "a2 a1"],
            &["a1 b1 c1 d1", "b1 b2"],
        ])),
    }
}

/// A board of up to 128 cells, often near the end of a word of 64 or 128 bits.
pub fn large_shape(rng: &mut Rng) -> Shape {
    let (rows, columns) = rng.pick(&[
        (4, 4),
        (5, 5),
        (4, 6),
        (7, 9),
        (8, 8),
        (5, 13),
        (11, 11),
        (8, 16),
        (16, 8),
        (64, 2),
        (128, 1),
    ]);
    match rng.below(8) {
        0..=2 => Shape::square(rows, columns),
        3 => {
            let mut row =
                |_| (0..columns).map(|_| if rng.percent(15) { '#' } else { '.' }).collect();
            Shape::drawn(&(0..rows).map(&mut row).collect::<Vec<String>>().join("|"))
        }
        4 => Shape::rhombus(rows, columns),
        5 => Shape::triangle(rng.pick(&[5, 8, 10, 11, 15])),
        6 => Shape::hexagon(rng.pick(&[3, 4, 5, 6, 7])),
        _ => {
            let side = rng.pick(&[4, 5, 8, 9]);
            let line = |point: &dyn Fn(i32) -> (i32, i32)| {
                (0..side).map(|at| name(point(at))).collect::<Vec<_>>().join(" ")
            };
            let mut lines: Vec<_> = (0..side).map(|row| line(&|at| (at, row))).collect();
            lines.extend((0..side).step_by(2).map(|column| line(&|at| (column, at))));
            lines.extend(rng.percent(50).then(|| line(&|at| (at, at))));
            Shape::graph(&lines)
        }
    }
}

/// What each move begins with. All but `Free` keep play from repeating, unless it is undone later.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Place,
    Capture,
    Advance,
    Spend,
    Free,
}

/// A rule set whose start has a move.
pub fn rules(rng: &mut Rng, shape: fn(&mut Rng) -> Shape) -> Rules {
    loop {
        let progress = rng.pick(&[
            Progress::Place,
            Progress::Place,
            Progress::Capture,
            Progress::Advance,
            Progress::Spend,
            Progress::Free,
        ]);
        let shape = shape(rng);
        let mut rules = setup(rng, shape, progress);
        let (lopsided, partizan) = (rng.pick(&[0, 0, 10, 60]), rng.percent(15));
        let sides = if rng.percent(25) { 2 } else { 1 };
        let mut generator =
            Generator { rng, rules: &rules, lopsided, variables: Vec::new(), has_direction: false };
        rules.sides = (0..sides).map(|_| generator.side(progress, partizan)).collect();
        if !rules.start_meets_an_ending() && !rules.moves(&rules.start()).is_empty() {
            return rules;
        }
    }
}

fn setup(rng: &mut Rng, shape: Shape, progress: Progress) -> Rules {
    let (kinds, has_walls) = (rng.pick(&[1, 1, 1, 2, 2, 3]), rng.percent(25));
    let mut marks: Vec<_> = KINDS[..kinds].iter().flat_map(|kind| kind.1).collect();
    marks.extend(has_walls.then_some(WALL));
    let filled =
        if progress == Progress::Place { rng.pick(&[0, 0, 30]) } else { rng.pick(&[10, 40, 70]) };
    let start = (0..shape.size())
        .map(|_| if rng.percent(filled) { rng.pick(&marks) } else { '.' })
        .collect();
    let counters = rng.pick(&[0, 0, 1, 2]).max(usize::from(progress == Progress::Spend));
    let counter = |_| {
        let most = 1 + rng.below(4);
        Counter {
            shared: rng.percent(35),
            start: rng.below(most + 1) as Score,
            most: most as Score,
        }
    };
    let counters = (0..counters).map(counter).collect();
    Rules {
        shape,
        kinds,
        has_walls,
        markers: rng.pick(&[0, 0, 0, 1, 2]),
        counters,
        start,
        sides: Vec::new(),
        shows_turn: true,
        stop_passes_turn: false,
    }
}

/// What the rest of a move may still hold.
struct Budget {
    choices: usize,
    again: bool,
}

impl Generator<'_> {
    fn side(&mut self, progress: Progress, partizan: bool) -> Side {
        let mut tiers = Vec::new();
        for _ in 0..self.rng.pick(&[1, 1, 1, 2]) {
            tiers.push(
                (0..self.rng.pick(&[1, 1, 2])).map(|_| self.way(progress, partizan)).collect(),
            );
        }
        if partizan {
            return Side { tiers, passes: false, endings: Vec::new(), score: None };
        }
        let endings = self.rng.pick(&[0, 1, 1, 2]);
        let ending = |_| {
            (
                self.rng.pick(&[Ending::Win, Ending::Lose, Ending::Draw, Ending::Stop]),
                self.condition(2),
            )
        };
        let endings: Vec<_> = (0..endings).map(ending).collect();
        let score = (endings.is_empty() || self.rng.percent(50)).then(|| self.count(2));
        Side { tiers, passes: self.rng.percent(20), endings, score }
    }

    fn way(&mut self, progress: Progress, partizan: bool) -> Way {
        let outside: Vec<_> = self.rng.percent(20).then(|| self.set(1)).into_iter().collect();
        self.variables = vec![false; outside.len()];
        let mut budget =
            Budget { choices: if self.rules.shape.size() > 10 { 1 } else { 2 }, again: !partizan };
        let progress = if self.rng.percent(10) { Progress::Free } else { progress };
        let mut steps = vec![self.opening(progress, &mut budget)];
        for _ in 0..self.rng.below(4) {
            steps.push(self.step(2, &mut budget));
        }
        (self.variables, self.has_direction) = (Vec::new(), false);
        Way { prefix: self.rng.pick(&["", "", "", "P"]), outside, steps }
    }

    fn opening(&mut self, progress: Progress, budget: &mut Budget) -> Step {
        let step = match progress {
            Progress::Place
                if self.rules.shape.family == Family::Square && self.rng.percent(15) =>
            {
                Step::Drop(self.piece())
            }
            Progress::Place => Step::Place(self.mostly(Set::Empty), self.piece()),
            Progress::Capture => Step::Capture(self.mostly(Set::Side(Whose::Theirs))),
            Progress::Advance => {
                let along = self.forwards();
                self.travel(along)
            }
            Progress::Spend => return Step::Assign(Whose::Mine, 0, self.changed(Whose::Mine, 0)),
            Progress::Free if self.rng.percent(50) => return self.step(2, budget),
            Progress::Free => {
                let along = self.along();
                self.travel(along)
            }
        };
        budget.choices -= 1;
        self.declare(step)
    }

    /// The usual set, or a part of it, or now and then any other.
    fn mostly(&mut self, usual: Set) -> Set {
        match self.rng.below(10) {
            0 => self.set(2),
            1 | 2 => Set::Binary(usual.into(), '&', self.set(2).into()),
            _ => usual,
        }
    }

    fn changed(&mut self, whose: Whose, counter: usize) -> Count {
        let operator = self.rng.pick(&['-', '-', '+']);
        Count::Binary(Count::Counter(whose, counter).into(), operator, Count::Number(1).into())
    }

    fn travel(&mut self, along: Along) -> Step {
        let gait = match self.rng.below(4) {
            0 => Gait::Slide { through: self.mostly(Set::Empty) },
            1 => Gait::Hop {
                over: self.mostly(Set::Side(Whose::Theirs)),
                capture: self.rng.percent(70),
            },
            _ => Gait::Step,
        };
        let mine = Set::Side(Whose::Mine);
        let from = if self.rng.percent(70) {
            mine.clone()
        } else {
            Set::Binary(mine.clone().into(), '&', self.set(1).into())
        };
        let to = self.rng.pick(&[Set::Empty, Set::Not(mine.into())]);
        Step::Travel { gait, from, along, to: self.mostly(to) }
    }

    fn choice(&mut self) -> Step {
        let joint =
            self.rng.pick(&[Joint::Default, Joint::Default, Joint::Text("/"), Joint::Unnamed]);
        match self.rng.below(6) {
            0 | 1 => Step::Choose(self.set(2), joint),
            2 => Step::Maybe(self.set(2), joint),
            3 => Step::Place(self.mostly(Set::Empty), self.piece()),
            4 => Step::Capture(self.mostly(Set::Side(Whose::Theirs))),
            _ => {
                let along = self.along();
                self.travel(along)
            }
        }
    }

    fn step(&mut self, depth: usize, budget: &mut Budget) -> Step {
        let Rules { markers, counters, shape, .. } = self.rules;
        let step = match self.rng.below(20) {
            0..=3 if budget.choices > 0 => {
                budget.choices -= 1;
                self.choice()
            }
            4 | 5 if *markers > 0 => Step::Mark(self.rng.below(*markers), self.set(2)),
            6 | 7 if !counters.is_empty() => {
                let (whose, counter) = (self.whose(), self.rng.below(counters.len()));
                let count =
                    if self.rng.percent(60) { self.changed(whose, counter) } else { self.count(1) };
                Step::Assign(whose, counter, count)
            }
            8 | 9 if depth > 0 => Step::When(self.condition(1), self.function(depth - 1, budget)),
            10 if depth > 0 => {
                Step::Either((0..2).map(|_| self.function(depth - 1, budget)).collect())
            }
            11 if shape.family != Family::Graph && !self.has_direction => {
                let along = self.along();
                self.has_direction = true;
                Step::EitherDirection(along)
            }
            12 | 13 if budget.again => Step::Again(self.condition(1)),
            14 => Step::Let(self.set(2)),
            15 | 16 => Step::Remove(self.set(2)),
            _ if self.rng.percent(60) => Step::Put(self.set(2), self.piece()),
            _ => Step::Require(self.condition(2)),
        };
        self.declare(step)
    }

    fn function(&mut self, depth: usize, budget: &mut Budget) -> Vec<Step> {
        let outer = (self.variables.clone(), self.has_direction);
        let steps = (0..=self.rng.below(2)).map(|_| self.step(depth, budget)).collect();
        (self.variables, self.has_direction) = outer;
        steps
    }

    /// Lets later steps use the cells that this one gives.
    fn declare(&mut self, step: Step) -> Step {
        match step {
            Step::Let(_) => self.variables.push(false),
            Step::Travel { .. } => self.variables.extend([true, true]),
            Step::Choose(..)
            | Step::Maybe(..)
            | Step::Place(..)
            | Step::Drop(_)
            | Step::Capture(_) => self.variables.push(true),
            _ => {}
        }
        step
    }
}
