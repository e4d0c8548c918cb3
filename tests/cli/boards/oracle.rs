//! Memoized minimax, random positions, and their comparison with the binary.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use foldhash::fast::FixedState;

use crate::random::Random;
use crate::run::fed;

/// A position. All that a player wins, at the end too, is the points of some move.
pub trait Board: Copy + Eq + Hash {
    /// What stands between the moves of a setup.
    fn separator(&self) -> &'static str {
        " "
    }

    /// The words that give the game and its size.
    fn setup(&self) -> String;
    fn moves(&self) -> Vec<usize>;
    fn name(&self, mv: usize) -> String;
    /// Makes the move, and returns what the mover gains on the opponent.
    fn play(&mut self, mv: usize) -> i64;
    /// 0 for the first player, and 1 for the second.
    fn mover(&self) -> usize;
    /// The cells, lines or seeds still in play.
    fn left(&self) -> usize;
}

struct Minimax<B>(HashMap<B, i64, FixedState>);

impl<B: Board> Minimax<B> {
    fn value(&mut self, board: B) -> i64 {
        if let Some(&value) = self.0.get(&board) {
            return value;
        }
        let value = board.moves().into_iter().map(|mv| self.worth(board, mv)).max().unwrap_or(0);
        self.0.insert(board, value);
        value
    }

    fn worth(&mut self, board: B, mv: usize) -> i64 {
        let mut next = board;
        let points = next.play(mv);
        let rest = self.value(next);
        points + if next.mover() == board.mover() { rest } else { -rest }
    }
}

/// How the random games are played.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Careless,
    /// Nobody scores or lets the other score while that can be avoided. This fills large boards,
    /// and leaves zugzwangs, chains and loops.
    Quiet,
}

fn choose<B: Board>(board: B, style: Style, random: &mut Random) -> Option<usize> {
    let mut moves = board.moves();
    for end in 1..moves.len() {
        moves.swap(end, random.below(end + 1));
    }
    let is_quiet = |&mv: &usize| {
        let mut next = board;
        next.play(mv) == 0 && next.moves().into_iter().all(|reply| { next }.play(reply) == 0)
    };
    let quiet = moves.iter().copied().find(|mv| style == Style::Careless || is_quiet(mv));
    quiet.or(moves.first().copied())
}

/// A position, and what the binary must say of it.
struct Case {
    line: String,
    mover: usize,
    value: i64,
    moves: BTreeMap<String, i64>,
}

/// The positions of a random game that have at most `left` in play.
fn late_cases<B: Board>(
    mut board: B,
    left: usize,
    style: Style,
    random: &mut Random,
    minimax: &mut Minimax<B>,
) -> Vec<Case> {
    let (mut cases, mut played, mut points) = (Vec::new(), Vec::new(), [0; 2]);
    while let Some(mv) = choose(board, style, random) {
        played.push(board.name(mv));
        let mover = board.mover();
        points[mover] += board.play(mv);
        if board.left() <= left {
            let mover = board.mover();
            let lead = points[mover] - points[1 - mover];
            let value = lead + minimax.value(board);
            let valued = |mv| (board.name(mv), lead + minimax.worth(board, mv));
            let moves = board.moves().into_iter().map(valued).collect();
            cases.push(Case { line: played.join(board.separator()), mover, value, moves });
        }
    }
    cases
}

/// Compares the binary with minimax on at least `count` positions with at most `left` in play.
pub fn compare<B: Board>(start: B, left: usize, count: usize, style: Style) {
    let setup = start.setup();
    let mut random =
        Random(setup.bytes().fold(left as u64, |it, byte| it.rotate_left(7) ^ u64::from(byte)));
    let (mut cases, mut minimax) = (Vec::new(), Minimax(HashMap::default()));
    while cases.len() < count {
        cases.extend(late_cases(start, left, style, &mut random, &mut minimax));
    }
    let input: String = cases.iter().map(|case| case.line.clone() + "\n").collect();
    for option in ["", "--moves", "--outcome"] {
        let run = fed(&format!("solve {setup} --batch - --json {option}"), &input);
        assert_eq!(run.code, Some(0), "{setup} {option}: {}", run.err);
        let results = run.objects();
        assert_eq!(results.len(), cases.len(), "{setup} {option}");
        for (case, result) in cases.iter().zip(results) {
            let Case { line, mover, value, moves } = case;
            let place = format!("solve {setup} {line} {option}");
            let outcome = ["loss", "draw", "win"][(value.signum() + 1) as usize];
            assert_eq!(result["outcome"], outcome, "{place}");
            let best = result["best_move"].as_str().map(|name| moves[name]);
            if option == "--outcome" {
                assert!(best.is_none_or(|best| best.signum() == value.signum()), "{place}");
                continue;
            }
            assert_eq!(result["value"], *value, "{place}");
            assert_eq!(best, moves.values().copied().max(), "the best move of {place}");
            if !moves.is_empty() {
                assert_eq!(result["to_move"], ["first", "second"][*mover], "{place}");
            }
            if option == "--moves" {
                let listed = result["moves"].as_array().unwrap().iter().map(|it| {
                    (it["move"].as_str().unwrap().to_owned(), it["value"].as_i64().unwrap())
                });
                assert_eq!(&listed.collect::<BTreeMap<_, _>>(), moves, "{place}");
            }
        }
    }
}

/// Types every way to fill a board. `marks` gives a position's cells from the top left: 0 when empty, or
/// else the player, from 1. Those that play reaches must get their value, and all others an error.
pub fn compare_typed<B: Board>(
    start: B,
    [rows, columns]: [usize; 2],
    marks: impl Fn(&B) -> Vec<u8>,
) {
    let (mut reached, mut waiting) = (HashMap::new(), vec![(start, 0)]);
    let mut minimax = Minimax(HashMap::default());
    while let Some((board, lost)) = waiting.pop() {
        if reached.insert(marks(&board), (minimax.value(board) - lost, board.mover())).is_none() {
            for mv in board.moves() {
                let mut next = board;
                let points = next.play(mv);
                waiting.push((next, points));
            }
        }
    }
    let cells = (rows * columns) as u32;
    let filling = |number: u32| (0..cells).map(|at| (number / 3_u32.pow(at) % 3) as u8).collect();
    let all: Vec<Vec<u8>> = (0..3_u32.pow(cells)).map(filling).collect();
    let row =
        |row: &[u8]| row.iter().map(|&it| ['.', 'X', 'O'][usize::from(it)]).collect::<String>();
    let text =
        |marks: &Vec<u8>| marks.chunks(columns).map(row).collect::<Vec<_>>().join("|") + "\n";
    let run = fed(
        &format!("solve {} --batch - --json", start.setup()),
        all.iter().map(text).collect::<String>(),
    );
    assert_eq!(run.objects().len(), all.len());
    for (marks, result) in all.iter().zip(run.objects()) {
        let is_right = match reached.get(marks) {
            Some(&(value, mover)) => {
                result["value"] == value && result["to_move"] == ["first", "second"][mover]
            }
            None => {
                result["error"].as_str().is_some_and(|it| it.contains("the board cannot occur: "))
            }
        };
        assert!(is_right, "{} {}: {result}", start.setup(), text(marks));
    }
}

/// The longest line of like marks through a cell, where `is_marked` is false off the board.
pub fn longest_line(x: usize, y: usize, is_marked: impl Fn(usize, usize) -> bool) -> usize {
    let reach = |dx: isize, dy: isize| {
        let marked =
            |&n: &isize| is_marked(x.wrapping_add_signed(n * dx), y.wrapping_add_signed(n * dy));
        (1..).take_while(marked).count()
    };
    let length = |(dx, dy)| 1 + reach(dx, dy) + reach(-dx, -dy);
    length((1, 0)).max(length((0, 1))).max(length((1, 1))).max(length((1, -1)))
}

/// `a` to `z`, then `aa` and so on.
pub fn letters(column: usize) -> String {
    let head = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{head}{}", char::from(b'a' + (column % 26) as u8))
}
