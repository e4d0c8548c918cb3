//! What a program may hand to another thread. Losing one of these would break it.

use grundy::games::nim::Nim;
use grundy::{Game, Options, Outcome, Solver};

fn sends<T: Send>() {}
fn shares<T: Send + Sync>() {}

#[test]
fn values_and_solvers_cross_threads() {
    shares::<(grundy::Error, Options, grundy::Cancel, grundy::Solution<u32>, grundy::Picture)>();
    shares::<(grundy::db::Database, grundy::input::EdgeList, grundy::heaps::HeapGame)>();
    sends::<(grundy::input::Source, grundy::input::Numbers, grundy::plugin::Answer)>();
    sends::<grundy::partizan::Forms>();

    let game = Nim::new(vec![1, 2, 3]);
    let mut solver = Solver::new(&game, Options::new());
    let start = game.start();
    let outcomes = std::thread::scope(|scope| scope.spawn(move || solver.outcomes([start])).join());
    assert_eq!(outcomes.unwrap().unwrap(), [Outcome::Loss]);
}
