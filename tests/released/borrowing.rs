//! What the borrow checker lets a program do.

use std::sync::MutexGuard;

use grundy::db::{self, Database};
use grundy::{Game, Notation, Options, Outcome, Result, Solver, graph};

use crate::stones::Stones;

/// It borrows, as its states and moves do, and it is `Sync` but not `Send`.
pub type Local<'a> = Stones<'a, MutexGuard<'a, ()>>;

/// It asks no more of a game than `Notation`, so neither may what it calls.
fn use_everywhere<G: Notation>(game: &G) -> Result<()> {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new());
    assert!(grundy::check(game)?.complete);
    assert_eq!(db::build(game, "stones", folder.path(), &options)?.positions, 8);
    let mut solver = Solver::new(game, options).database(&Database::open(&folder)?, "stones")?;
    assert_eq!(solver.solve()?.outcome(), Outcome::Win);
    use_without_notation(game)
}

fn use_without_notation<G: Game>(game: &G) -> Result<()> {
    assert_eq!(grundy::solve(game)?.outcome(), Outcome::Win);
    assert_eq!(grundy::nimber(game)?, 1);
    assert_eq!(graph::export(game, &Options::new())?.node_count(), 8);
    Ok(())
}

#[test]
fn a_game_may_borrow_and_need_not_be_send() -> Result<()> {
    let name = String::from("pebbles");
    use_everywhere(&Local::new(&name, 7))
}

#[test]
fn a_game_may_move_while_an_idle_solver_is_in_scope() -> Result<()> {
    let name = String::from("pebbles");
    let game = Local::new(&name, 7);
    let mut solver = Solver::new(&game, Options::new());
    let solution = solver.solve()?;
    let moved = Box::new(game);
    drop(moved);
    assert_eq!(solution.outcome(), Outcome::Win);
    Ok(())
}

#[test]
fn a_game_may_end_before_its_solver() -> Result<()> {
    let mut solver;
    {
        let game = Local::new("pebbles", 7);
        solver = Solver::new(&game, Options::new());
        assert_eq!(solver.solve()?.outcome(), Outcome::Win);
    }
    Ok(())
}

#[test]
fn a_solver_is_covariant_and_send() {
    fn shorten<'short, 'long: 'short, G: Game>(solver: Solver<'long, G>) -> Solver<'short, G> {
        solver
    }
    fn outcome_elsewhere<G: Game>(mut solver: Solver<'_, G>) -> Outcome {
        let solve = move || solver.solve().unwrap().outcome();
        std::thread::scope(|scope| scope.spawn(solve).join().unwrap())
    }
    let name = String::from("pebbles");
    let game = Local::new(&name, 6);
    assert_eq!(outcome_elsewhere(shorten(Solver::new(&game, Options::new()))), Outcome::Loss);
}
