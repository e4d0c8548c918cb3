//! The moves and endings of a rule set.

use grundy::Score;

use super::evaluate::{Cells, Scope, State};
use super::shape::Direction;
use super::tree::*;
use crate::plain::{Move, Plain};

impl Rules {
    fn side(&self, mover: usize) -> &Side {
        &self.sides[mover % self.sides.len()]
    }

    /// Tries the mover's endings, and hands over the turn unless the game goes on `again`.
    fn finish(&self, name: String, state: State, again: bool) -> Move<State> {
        let scope = Scope::new(self, state);
        let endings = &self.side(scope.state.mover).endings;
        let ending = endings.iter().find(|(_, condition)| scope.holds(condition));
        let mut next = scope.state;
        let stops = again && matches!(ending, Some((Ending::Stop, _)));
        if stops && self.stop_passes_turn {
            let passed = State { mover: 1 - next.mover, ..next.clone() };
            assert_eq!(self.score(&passed), -self.score(&next), "the turn counts");
        }
        let again = again && (ending.is_none() || stops && !self.stop_passes_turn);
        if !again {
            next.mover = 1 - next.mover;
        }
        next.result = ending.map(|(ending, _)| match ending {
            Ending::Win => -1,
            Ending::Lose => 1,
            Ending::Draw => 0,
            Ending::Stop => self.score(&next),
        });
        Move { name: if name.is_empty() { "pass".into() } else { name }, next, again }
    }

    /// Only the end of a move counts: on the way, a counter may be anything.
    fn counters_fit(&self, state: &State) -> bool {
        let mut counters = self.counters.iter().zip(&state.counters);
        counters
            .all(|(counter, values)| values.iter().all(|value| (0..=counter.most).contains(value)))
    }

    /// Does what the error about a counter's range advises.
    pub fn require_counters_in_range(&mut self) {
        let ways = self.sides.iter_mut().flat_map(|side| side.tiers.iter_mut().flatten());
        for way in ways {
            for (index, counter) in self.counters.iter().enumerate() {
                for whose in [Whose::Mine, Whose::Theirs] {
                    for (test, end) in [("at_least", 0), ("at_most", counter.most)] {
                        let count = Count::Counter(whose, index);
                        way.steps.push(Step::Require(Condition::Counts(
                            count,
                            test,
                            Count::Number(end),
                        )));
                    }
                }
            }
        }
    }

    /// The manual says that such a typed board is over, and nothing of such a start.
    pub fn start_meets_an_ending(&self) -> bool {
        self.finish(String::new(), State { mover: 1, ..self.start() }, false).next.result.is_some()
    }

    fn moves_without_passing(&self, state: &State) -> Vec<Move<State>> {
        let play = |way: &Way| {
            let mut scope = Scope::new(self, state.clone());
            for set in &way.outside {
                scope.variables.push(scope.set(set));
            }
            let begun = Partial { scope, name: String::new(), again: false };
            (begun.run(&way.steps).into_iter())
                .filter(|done| self.counters_fit(&done.scope.state))
                .map(|done| {
                    self.finish(
                        format!("{}{}", way.prefix, done.name),
                        done.scope.state,
                        done.again,
                    )
                })
                .collect::<Vec<_>>()
        };
        (self.side(state.mover).tiers.iter())
            .map(|tier| tier.iter().flat_map(play).collect::<Vec<_>>())
            .find(|moves| !moves.is_empty())
            .unwrap_or_default()
    }

    /// Whether no rule sets the game apart from a partizan one.
    pub fn is_partizan(&self) -> bool {
        self.sides
            .iter()
            .all(|side| side.endings.is_empty() && side.score.is_none() && !side.passes)
    }
}

impl Plain for Rules {
    type State = State;

    fn start(&self) -> State {
        let markers = vec![Cells::new(); self.markers];
        let counters = self.counters.iter().map(|counter| [counter.start; 2]).collect();
        State { marks: self.start.clone(), markers, counters, mover: 0, result: None }
    }

    fn moves(&self, state: &State) -> Vec<Move<State>> {
        if state.result.is_some() {
            return Vec::new();
        }
        let moves = self.moves_without_passing(state);
        let turned = State { mover: 1 - state.mover, ..state.clone() };
        if moves.is_empty()
            && self.side(state.mover).passes
            && !self.moves_without_passing(&turned).is_empty()
        {
            // No ending is tried after a pass.
            return vec![Move::new("pass".into(), turned)];
        }
        moves
    }

    fn score(&self, state: &State) -> Score {
        let score = self.side(state.mover).score.as_ref().unwrap_or(&Count::Number(-1));
        state.result.unwrap_or_else(|| Scope::new(self, state.clone()).count(score))
    }

    fn show(&self, state: &State) -> String {
        let mut words = vec![self.shape.typed(&state.marks)];
        if self.shows_turn {
            words.push(["X", "O"][state.mover].into());
        }
        for (index, [first, second]) in state.counters.iter().enumerate() {
            let second =
                if self.counters[index].shared { String::new() } else { format!(",{second}") };
            words.push(format!("n{index}={first}{second}"));
        }
        for (index, cells) in
            state.markers.iter().enumerate().filter(|(_, cells)| !cells.is_empty())
        {
            let names: Vec<_> = cells.iter().map(|&cell| self.shape.name(cell)).collect();
            words.push(format!("m{index}={}", names.join(",")));
        }
        words.join(" ")
    }
}

/// A move of which some steps have been made.
#[derive(Clone)]
struct Partial<'a> {
    scope: Scope<'a>,
    name: String,
    again: bool,
}

impl Partial<'_> {
    /// Every way to get through a function.
    fn run(self, steps: &[Step]) -> Vec<Self> {
        let (variables, direction) = (self.scope.variables.len(), self.scope.direction);
        let mut all = vec![self];
        for step in steps {
            all = all.into_iter().flat_map(|partial| partial.step(step)).collect();
        }
        for partial in &mut all {
            partial.scope.variables.truncate(variables);
            partial.scope.direction = direction;
        }
        all
    }

    fn step(mut self, step: &Step) -> Vec<Self> {
        let scope = &mut self.scope;
        match step {
            Step::Let(set) => scope.variables.push(scope.set(set)),
            Step::Choose(set, joint) => return self.choose(&self.scope.set(set), *joint, None),
            Step::Maybe(set, joint) => {
                let chosen = self.choose(&self.scope.set(set), *joint, None);
                self.scope.variables.push(Cells::new());
                return chosen.into_iter().chain([self]).collect();
            }
            Step::Either(items) => {
                return items.iter().flat_map(|steps| self.clone().run(steps)).collect();
            }
            Step::EitherDirection(along) => {
                let directions = scope.directions(along).into_iter();
                let facing = |direction| Partial {
                    scope: Scope { direction: Some(direction), ..self.scope.clone() },
                    ..self.clone()
                };
                return directions.map(facing).collect();
            }
            Step::Put(set, piece) => {
                for cell in scope.set(set) {
                    scope.state.marks[cell] = scope.mark(*piece);
                }
            }
            Step::Remove(set) => {
                for cell in scope.set(set) {
                    scope.state.marks[cell] = '.';
                }
            }
            Step::Mark(marker, set) => scope.state.markers[*marker] = scope.set(set),
            Step::Assign(whose, index, count) => {
                let side = scope.counter_side(*whose, *index);
                scope.state.counters[*index][side] = scope.count(count);
            }
            Step::Require(condition) if !scope.holds(condition) => return Vec::new(),
            Step::When(condition, steps) if scope.holds(condition) => return self.run(steps),
            Step::Require(_) | Step::When(..) => {}
            Step::Again(condition) => self.again |= scope.holds(condition),
            Step::Place(set, piece) => return self.place(&self.scope.set(set), *piece),
            Step::Drop(piece) => {
                let (empty, shape) = (scope.set(&Set::Empty), &scope.rules.shape);
                let rests = |&cell: &usize| {
                    shape
                        .next(cell, Direction::Step((0, 1)))
                        .is_none_or(|below| !empty.contains(&below))
                };
                return self.place(&empty.iter().copied().filter(rests).collect(), *piece);
            }
            Step::Capture(set) => {
                return self.choose(&self.scope.set(set), Joint::Text("x"), Some('.'));
            }
            Step::Travel { gait, from, along, to } => return self.travel(gait, from, along, to),
        }
        vec![self]
    }

    /// Chooses each of the cells, and perhaps gives it a new mark.
    fn choose(&self, cells: &Cells, joint: Joint, mark: Option<char>) -> Vec<Self> {
        let choose = |&cell: &usize| {
            let mut next = self.clone();
            next.record(cell, joint);
            next.scope.variables.push([cell].into());
            if let Some(mark) = mark {
                next.scope.state.marks[cell] = mark;
            }
            next
        };
        cells.iter().map(choose).collect()
    }

    fn place(&self, cells: &Cells, piece: Piece) -> Vec<Self> {
        self.choose(cells, Joint::Default, Some(self.scope.mark(piece)))
    }

    fn record(&mut self, cell: usize, joint: Joint) {
        let joint = match joint {
            Joint::Unnamed => return,
            Joint::Default if self.name.is_empty() => "",
            Joint::Default => "-",
            Joint::Text(text) => text,
        };
        self.name += &format!("{joint}{}", self.scope.rules.shape.name(cell));
    }

    fn travel(&self, gait: &Gait, from: &Set, along: &Along, to: &Set) -> Vec<Self> {
        let (targets, mut all) = (self.scope.set(to), Vec::new());
        for from in self.scope.set(from) {
            for (to, taken) in self.landings(gait, from, along) {
                if !targets.contains(&to) {
                    continue;
                }
                let mut next = self.clone();
                next.record(
                    from,
                    if self.name.is_empty() { Joint::Default } else { Joint::Text(",") },
                );
                next.record(to, Joint::Default);
                next.scope.variables.extend([[to].into(), [from].into()]);
                let marks = &mut next.scope.state.marks;
                marks[to] = std::mem::replace(&mut marks[from], '.');
                if let Some(taken) = taken {
                    marks[taken] = '.';
                }
                all.push(next);
            }
        }
        all
    }

    /// Where a piece can land, and what it takes on the way.
    fn landings(&self, gait: &Gait, from: usize, along: &Along) -> Vec<(usize, Option<usize>)> {
        let (scope, shape) = (&self.scope, &self.scope.rules.shape);
        let ray = |through| {
            scope
                .ray(&[from].into(), along, &scope.set(through))
                .into_iter()
                .map(|to| (to, None))
                .collect()
        };
        match gait {
            Gait::Step => ray(&Set::None),
            Gait::Slide { through } => ray(through),
            Gait::Hop { over, capture } => {
                let over = scope.set(over);
                let hop = |direction| {
                    let passed = shape.next(from, direction).filter(|cell| over.contains(cell))?;
                    Some((shape.next(passed, direction)?, capture.then_some(passed)))
                };
                scope.directions(along).into_iter().filter_map(hop).collect()
            }
        }
    }
}
