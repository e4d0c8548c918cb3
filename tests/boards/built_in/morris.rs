//! Three, five, six and nine men's morris.

use grundy::Score;

use super::{assert_same_play, assert_same_value};
use crate::plain::{Move, Plain, Point, name};

const SCRIPT: &str = include_str!("../../../games/boards/morris.lua");

struct Morris {
    men: usize,
    /// In reading order.
    points: Vec<Point>,
    /// Each as indices of `points`. A line of three is a mill.
    lines: Vec<Vec<usize>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    owners: Vec<Option<usize>>,
    hands: [usize; 2],
    mover: usize,
}

impl Morris {
    fn new(men: usize) -> Self {
        let squares = men.div_ceil(3) as i32;
        let at = |size: i32, (x, y): Point| (squares + size * x, squares + size * y);
        let mut lines: Vec<Vec<Point>> = Vec::new();
        for (x, y) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let side = [(x - y, y - x), (x, y), (x + y, y + x)];
            lines.extend((1..=squares).map(|size| side.map(|point| at(size, point)).to_vec()));
            lines.push((1..=squares).map(|size| at(size, (x, y))).collect());
        }
        if men == 3 {
            for step in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                lines.push((-1..=1).map(|size| at(size, step)).collect());
            }
        }
        let mut points = lines.concat();
        points.sort_by_key(|&(column, row)| (row, column));
        points.dedup();
        let index = |point| points.iter().position(|other| other == point).unwrap();
        let lines = lines.iter().map(|line| line.iter().map(index).collect()).collect();
        Morris { men, points, lines }
    }

    fn owned(&self, state: &State, owner: Option<usize>) -> Vec<usize> {
        (0..self.points.len()).filter(|&point| state.owners[point] == owner).collect()
    }

    fn in_mill(&self, state: &State, point: usize) -> bool {
        let mut mills = self.lines.iter().filter(|line| line.len() == 3 && line.contains(&point));
        mills.any(|mill| mill.iter().all(|&other| state.owners[other] == state.owners[point]))
    }

    /// The moves that bring a man from a point, or else from the hand.
    fn arrivals(&self, state: &State, from: Option<usize>, to: usize) -> Vec<Move<State>> {
        let mut next = State { mover: 1 - state.mover, ..state.clone() };
        match from {
            Some(from) => next.owners[from] = None,
            None => next.hands[state.mover] -= 1,
        }
        next.owners[to] = Some(state.mover);
        let path: Vec<_> = from.into_iter().chain([to]).map(|at| name(self.points[at])).collect();
        if !self.in_mill(&next, to) {
            return vec![Move::new(path.join("-"), next)];
        }
        let mut victims = self.owned(&next, Some(next.mover));
        if victims.iter().any(|&man| !self.in_mill(&next, man)) {
            victims.retain(|&man| !self.in_mill(&next, man));
        }
        let take = |man: usize| {
            let mut next = next.clone();
            next.owners[man] = None;
            Move::new(format!("{}x{}", path.join("-"), name(self.points[man])), next)
        };
        victims.into_iter().map(take).collect()
    }
}

impl Plain for Morris {
    type State = State;

    fn start(&self) -> State {
        State { owners: vec![None; self.points.len()], hands: [self.men; 2], mover: 0 }
    }

    fn moves(&self, state: &State) -> Vec<Move<State>> {
        let hand = state.hands[state.mover];
        if hand + self.owned(state, Some(state.mover)).len() < 3 {
            return Vec::new();
        }
        if hand > 0 {
            let empty = self.owned(state, None).into_iter();
            return empty.flat_map(|to| self.arrivals(state, None, to)).collect();
        }
        let own = self.owned(state, Some(state.mover));
        if self.men == 9 && own.len() == 3 {
            let empty = self.owned(state, None);
            let flights = own.iter().flat_map(|&from| empty.iter().map(move |&to| (from, to)));
            return flights.flat_map(|(from, to)| self.arrivals(state, Some(from), to)).collect();
        }
        (self.lines.iter().flat_map(|line| line.windows(2)))
            .flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])])
            .filter(|&(from, to)| {
                (state.owners[from], state.owners[to]) == (Some(state.mover), None)
            })
            .flat_map(|(from, to)| self.arrivals(state, Some(from), to))
            .collect()
    }

    fn score(&self, _: &State) -> Score {
        -1
    }

    fn show(&self, state: &State) -> String {
        let mut cells = String::new();
        for (point, owner) in state.owners.iter().enumerate() {
            if point > 0 && self.points[point - 1].1 != self.points[point].1 {
                cells.push('|');
            }
            cells.push(owner.map_or('.', |side| ['X', 'O'][side]));
        }
        format!("{cells} {} hand={},{}", ['X', 'O'][state.mover], state.hands[0], state.hands[1])
    }
}

#[test]
fn plays_by_its_rules() {
    for men in [3, 5, 6, 9] {
        assert_same_play(SCRIPT, &[&men.to_string()], &Morris::new(men), 12);
    }
}

#[test]
fn three_men_have_the_value_of_brute_force() {
    assert_same_value(SCRIPT, &["3"], &Morris::new(3));
}
