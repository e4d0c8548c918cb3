//! A slow, plain solver that shares nothing with the builder.

use std::collections::BTreeMap;

use super::Worth;

pub struct Move<S> {
    pub to: S,
    pub reward: i64,
    pub again: bool,
}

impl<S> Move<S> {
    pub fn to(to: S) -> Self {
        Move { to, reward: 0, again: false }
    }
}

/// Applies `step` to every place at once, until nothing changes.
fn settle<T: PartialEq>(mut all: Vec<T>, step: impl Fn(usize, &[T]) -> T) -> Vec<T> {
    loop {
        let next: Vec<_> = (0..all.len()).map(|place| step(place, &all)).collect();
        if next == all {
            return all;
        }
        all = next;
    }
}

/// What each state that `starts` reach is worth. `rules` gives a state's moves, and its score in
/// case there are none. No reward may lie on a cycle.
pub fn solve<S: Ord + Clone + ToString>(
    starts: impl IntoIterator<Item = S>,
    rules: impl Fn(&S) -> (Vec<Move<S>>, i64),
) -> BTreeMap<String, Worth> {
    let mut states = Vec::from_iter(starts);
    let mut numbers: BTreeMap<_, _> = states.iter().cloned().zip(0..).collect();
    let mut nodes = Vec::new();
    while let Some((moves, score)) = states.get(nodes.len()).map(&rules) {
        let number = |Move { to, reward, again }: Move<S>| {
            let to = *numbers.entry(to).or_insert_with_key(|state| {
                states.push(state.clone());
                states.len() - 1
            });
            Move { to, reward, again }
        };
        nodes.push((moves.into_iter().map(number).collect::<Vec<_>>(), score));
    }
    let worth = |mv: &Move<usize>, values: &[i64]| {
        mv.reward + if mv.again { values[mv.to] } else { -values[mv.to] }
    };
    // Minimax to ever greater depths, with play that is cut off worth 0. A player who can wait on a
    // cycle would take a reward just before the cut, so a rewarded move ends the play, and is worth
    // what the last such pass found. Each pass looks one reward further.
    let mut values = vec![0; nodes.len()];
    loop {
        let next = settle(vec![0; nodes.len()], |at, deeper| {
            let worth = |mv: &Move<usize>| worth(mv, if mv.reward == 0 { deeper } else { &values });
            nodes[at].0.iter().map(worth).max().unwrap_or(nodes[at].1)
        });
        if next == values {
            break;
        }
        values = next;
    }
    let plies = settle(vec![u64::MAX; nodes.len()], |at, plies| {
        let best = nodes[at].0.iter().filter(|mv| worth(mv, &values) == values[at]);
        let lengths = best.map(|mv| plies[mv.to].saturating_add(1));
        if values[at] > 0 { lengths.min() } else { lengths.max() }.unwrap_or(0)
    });
    let rewards = nodes.iter().flat_map(|node| &node.0).any(|mv| mv.reward != 0);
    let row = |at: usize| {
        (states[at].to_string(), (values[at], (values[at] != 0 && !rewards).then_some(plies[at])))
    };
    (0..nodes.len()).map(row).collect()
}

/// Every position of Quixo 3x3, written as rows with X for the mover's cubes.
pub fn quixo() -> BTreeMap<String, Worth> {
    solve(["...|...|...".to_owned()], |text| {
        let board: Vec<_> = text.chars().collect();
        let straight: Vec<_> = (0..3)
            .flat_map(|at| [[4 * at, 4 * at + 1, 4 * at + 2], [at, at + 4, at + 8]])
            .collect();
        let has_line = |mark| {
            let mut lines = straight.iter().chain(&[[0, 5, 10], [2, 5, 8]]);
            lines.any(|line| line.iter().all(|&cell| board[cell] == mark))
        };
        if has_line('X') || has_line('O') {
            return (Vec::new(), if has_line('X') { 1 } else { -1 });
        }
        let mut moves = Vec::new();
        for line in straight.iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a]]) {
            for taken in (1..3).filter(|&at| line[at] != 5 && board[line[at]] != 'O') {
                let mut next = board.clone();
                (0..taken).for_each(|at| next[line[at + 1]] = board[line[at]]);
                next[line[0]] = 'X';
                let swap = |mark| match mark {
                    'X' => 'O',
                    'O' => 'X',
                    other => other,
                };
                moves.push(Move::to(next.into_iter().map(swap).collect()));
            }
        }
        (moves, -1)
    })
}
