//! Compiles the built-in games as an outside crate would, so that they can use no private item.
#![cfg(feature = "games")]

#[path = "../games/mod.rs"]
mod games;

#[test]
fn games_built_outside_solve_and_register_as_the_built_in_ones_do() {
    let cards = games::cards::Cards::new(vec![1, 2, 5, 2]).unwrap();
    let solution = grundy::solve(&cards).unwrap();
    assert_eq!(solution.value(), Some(2));
    assert_eq!(solution.best_move(), Some(&games::cards::End::Left));

    let outside = format!("{:?}", games::registry());
    for name in ["cards", "tree", "graph", "nim", "tictactoe", "mnk"] {
        assert!(outside.contains(&format!("name: {name:?}")), "{name} is not in {outside}");
    }
}
