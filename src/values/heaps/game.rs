//! Heaps under [`HeapRules`], as a game.

use super::{HeapMove, HeapRules};
use crate::{Game, Notation, Picture, Position, Score, Step};

/// The players take turns to move on one heap, and whoever cannot move loses. The state is the
/// heaps' sizes.
///
/// The solvers have a fast path for this type, which a game that wraps it does not get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapGame {
    pub(crate) rules: HeapRules,
    start: Vec<u64>,
}

impl HeapGame {
    /// The game that starts with heaps of these sizes.
    pub fn new(rules: HeapRules, heaps: Vec<u64>) -> Self {
        HeapGame { rules, start: heaps }
    }
}

impl Game for HeapGame {
    type State = Vec<u64>;
    type Move = HeapMove;
    const TUNED: bool = false;

    fn start(&self) -> Vec<u64> {
        self.start.clone()
    }

    fn moves(&self, heaps: &Vec<u64>) -> impl Iterator<Item = HeapMove> {
        heaps.iter().enumerate().flat_map(|(place, &size)| self.rules.moves(place, size, u64::MAX))
    }

    fn play(&self, heaps: &Vec<u64>, mv: &HeapMove) -> Step<Vec<u64>> {
        let left = &mv.leaves[usize::from(mv.leaves[0] == 0)..];
        Step::to([&heaps[..mv.place], left, &heaps[mv.place + 1..]].concat())
    }

    fn score(&self, _: &Vec<u64>) -> Score {
        -1
    }

    fn canonical(&self, mut heaps: Vec<u64>) -> Vec<u64> {
        heaps.retain(|&size| self.rules.moves(0, size, 1).next().is_some());
        heaps.sort_unstable();
        heaps
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }

    fn parts(&self, heaps: &Vec<u64>) -> impl Iterator<Item = Vec<u64>> {
        heaps.iter().map(|&size| vec![size])
    }
}

impl Notation for HeapGame {
    fn show(&self, heaps: &Vec<u64>) -> String {
        heaps.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
    }

    fn show_move(&self, _: &Vec<u64>, mv: &HeapMove) -> String {
        match (mv.place + 1, mv.take, mv.leaves) {
            (heap, 0, [small, large]) => format!("split heap {heap} into {small} and {large}"),
            (heap, take, [0, _]) => format!("take {take} from heap {heap}"),
            (heap, take, [small, large]) => {
                format!("take {take} from heap {heap} leaving {small} and {large}")
            }
        }
    }

    /// It reads the numbers, since a large heap has too many moves to try.
    fn read_move(&self, heaps: &Vec<u64>, text: &str) -> Option<HeapMove> {
        let numbers: Vec<u64> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
        let (take, heap, small) = match numbers[..] {
            [take, heap] => (take, heap, 0),
            [heap, small, _] => (0, heap, small),
            [take, heap, small, _] => (take, heap, small),
            _ => return None,
        };
        let place = usize::try_from(heap).ok()?.checked_sub(1)?;
        let (rule, rest) =
            self.rules.takes_from(*heaps.get(place)?).find(|it| it.0.count == take)?;
        let legal = if small == 0 {
            rule.leaves(rest)
        } else {
            rule.splits() && small <= self.rules.half(rest)
        };
        let mv = legal.then(|| HeapMove { place, take, leaves: [small, rest - small] })?;
        (self.show_move(heaps, &mv) == text).then_some(mv)
    }

    fn picture(&self, position: &Position<Vec<u64>>) -> Option<Picture> {
        Picture::heaps(position.state().iter().copied())
    }

    /// The stones taken: from the end, or from between the two heaps. A split alone touches the
    /// smaller heap.
    fn cells(&self, position: &Position<Vec<u64>>, mv: &HeapMove) -> Vec<usize> {
        let before = position.state()[..mv.place].iter().sum::<u64>() as usize;
        let [small, large] = mv.leaves.map(|size| size as usize);
        let take = mv.take as usize;
        match (small, take) {
            (_, 0) => (before..before + small).rev().collect(),
            (0, _) => (before + large..).take(take).collect(),
            _ => (before + small..).take(take).collect(),
        }
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.rules == other.rules
    }
}
