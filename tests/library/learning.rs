//! A search that learns its move order gives the values of one that does not.

use std::hash::Hash;

use grundy::{Algorithm, Game, Options, Position, Score, Solution, Solver, Step};

/// Three or four in a row on 16 cells, with the board kept in any way.
struct Lines<S> {
    lines: Vec<u16>,
    /// From the cells of the two players.
    keep: fn([u16; 2]) -> S,
    read: fn(&S) -> [u16; 2],
    /// Whether whoever makes a line loses.
    avoid: bool,
}

fn lines(length: i32) -> Vec<u16> {
    let line = |(cell, (down, right)): (i32, (i32, i32))| {
        (0..length).try_fold(0, |line, step| {
            let (row, column) = (cell / 4 + step * down, cell % 4 + step * right);
            (row < 4 && (0..4).contains(&column)).then(|| line | 1 << (4 * row + column))
        })
    };
    let starts = (0..16).flat_map(|cell| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|way| (cell, way)));
    starts.filter_map(line).collect()
}

impl<S> Lines<S> {
    fn is_made(&self, [first, second]: [u16; 2]) -> bool {
        self.lines.iter().any(|&line| first & line == line || second & line == line)
    }
}

impl<S: Clone + Eq + Hash + Send + Sync> Game for Lines<S> {
    type State = S;
    type Move = u16;

    fn start(&self) -> S {
        (self.keep)([1, 1 << 6])
    }

    fn moves(&self, state: &S) -> impl Iterator<Item = u16> {
        let cells = (self.read)(state);
        let taken = if self.is_made(cells) { u16::MAX } else { cells[0] | cells[1] };
        (0..16).map(|cell| 1 << cell).filter(move |cell| taken & cell == 0)
    }

    fn play(&self, state: &S, cell: &u16) -> Step<S> {
        let mut cells = (self.read)(state);
        cells[(cells[0] | cells[1]).count_ones() as usize % 2] |= cell;
        Step::to((self.keep)(cells))
    }

    fn score(&self, state: &S) -> Score {
        Score::from(self.is_made((self.read)(state))) * if self.avoid { 1 } else { -1 }
    }
}

fn owners(cells: [u16; 2]) -> [Option<bool>; 16] {
    let owner = |cell| cells.iter().position(|own| own >> cell & 1 == 1).map(|player| player == 1);
    std::array::from_fn(owner)
}

fn cells(owners: impl Iterator<Item = Option<bool>>) -> [u16; 2] {
    owners.enumerate().fold([0; 2], |mut cells, (cell, owner)| {
        owner.inspect(|&second| cells[usize::from(second)] |= 1 << cell);
        cells
    })
}

fn values<M>(solution: &Solution<M>) -> Vec<Option<Score>> {
    solution.moves().unwrap().iter().map(|choice| choice.value()).collect()
}

fn agrees<S: Clone + Eq + Hash + Send + Sync>(keep: fn([u16; 2]) -> S, read: fn(&S) -> [u16; 2]) {
    let options = Options::new().moves(true);
    let bits = Lines { lines: lines(3), keep: |it| it, read: |it| *it, avoid: true };
    let start = [1, 1 << 6];
    let mut minimax = Solver::new(&bits, options.clone().algorithm(Algorithm::Minimax));
    let truth = minimax.solve_from(&Position::new(start)).unwrap();
    let game = Lines { lines: lines(3), keep, read, avoid: true };
    let solve = |threads| {
        let options = options.clone().algorithm(Algorithm::AlphaBeta).threads(threads);
        Solver::new(&game, options).solve_from(&Position::new(keep(start))).unwrap()
    };
    let [once, again, shared] = [1, 1, 3].map(solve);
    assert!(once.nodes() > 10_000, "the search is too small to learn: {once:?}");
    assert_eq!((once.nodes(), once.best_move()), (again.nodes(), again.best_move()));
    for found in [once, shared] {
        assert_eq!((found.value(), values(&found)), (truth.value(), values(&truth)));
    }
}

#[test]
fn on_bitboards() {
    agrees(|cells| (cells[0], cells[1]), |&(first, second)| [first, second]);
}

#[test]
fn on_an_array_of_options() {
    agrees(owners, |owners| cells(owners.iter().copied()));
}

#[test]
fn on_a_string() {
    agrees(
        |cells| {
            owners(cells)
                .map(|it| it.map_or('.', |second| if second { 'O' } else { 'X' }))
                .iter()
                .collect::<String>()
        },
        |text| cells(text.chars().map(|mark| (mark != '.').then_some(mark == 'O'))),
    );
}

/// The lists differ in length, and are longer than what the learner reads.
#[test]
fn on_long_lists() {
    agrees(
        |cells| {
            cells.map(|own| {
                (0..16_u32)
                    .filter(|cell| own >> cell & 1 == 1)
                    .map(|cell| [cell; 12])
                    .collect::<Vec<_>>()
            })
        },
        |lists| lists.each_ref().map(|list| list.iter().map(|cell| 1 << cell[0]).sum()),
    );
}

#[test]
fn learning_takes_far_fewer_nodes_than_the_order_of_the_cells() {
    let game = Lines { lines: lines(4), keep: |it| it, read: |it| *it, avoid: false };
    let [learned, plain] = [Algorithm::AlphaBeta, Algorithm::WinLose].map(|algorithm| {
        Solver::new(&game, Options::new().algorithm(algorithm).threads(1)).solve().unwrap()
    });
    assert_eq!(learned.value(), plain.value());
    assert!(4 * learned.nodes() < plain.nodes(), "{} and {}", learned.nodes(), plain.nodes());
}
