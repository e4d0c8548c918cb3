//! Games by the four methods alone, as a user would write them, with their moves in cell order.

mod breakthrough;
mod connect4;
mod hex;
mod othello;

use grundy::{Game, Options, Solver};

use self::breakthrough::Breakthrough;
use self::connect4::ConnectFour;
use self::hex::Hex;
use self::othello::Othello;

/// The mover's pieces and the opponent's.
type Board = (u64, u64);

/// The cells of a board that has eight bits to a row.
fn rectangle(rows: u32, columns: u32) -> u64 {
    (0..rows).fold(0, |cells, row| cells | ((1 << columns) - 1) << (8 * row))
}

/// Each cell of a set, as a set.
fn each(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let cell = cells & cells.wrapping_neg();
        cells ^= cell;
        (cell != 0).then_some(cell)
    })
}

/// Solves `GAME ROWSxCOLUMNS outcome|value|openings [THREADS]`, and prints the result as JSON.
pub fn run(words: &str) {
    let (name, words) = words.split_once(' ').unwrap();
    let words: Vec<_> = words.split([' ', 'x']).collect();
    let [rows, columns] = [0, 1].map(|place| words[place].parse().unwrap());
    let threads = words.get(3).map_or(1, |it| it.parse().unwrap());
    let options = Options::new()
        .threads(threads)
        .outcome_only(words[2] != "value")
        .moves(words[2] == "openings");
    match name {
        "breakthrough" => solve(&Breakthrough::new(rows, columns), options),
        "connect4" => solve(&ConnectFour { rows, order: (0..columns).collect() }, options),
        "centre-first" => solve(&ConnectFour { rows, order: vec![2, 3, 1, 4, 0, 5] }, options),
        "hex" => solve(&Hex::new(rows), options),
        _ => solve(&Othello::new(rows, columns), options),
    }
}

fn solve(game: &impl Game, options: Options) {
    let solution = Solver::new(game, options).solve().unwrap();
    println!(r#"{{"outcome":"{}","nodes":{}}}"#, solution.outcome(), solution.nodes());
}
