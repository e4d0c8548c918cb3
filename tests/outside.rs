//! Compiles the built-in games as an outside crate would, so that they can use no private item.
#![cfg(feature = "games")]

// Checking its types is enough. To call the registry would compile every solver again.
#[allow(dead_code)]
#[path = "../games/mod.rs"]
mod games;

#[test]
fn a_game_built_outside_solves_as_the_built_in_one_does() {
    let cards = games::cards::Cards::new(vec![1, 2, 5, 2]).unwrap();
    let solution = grundy::solve(&cards).unwrap();
    assert_eq!(solution.value(), Some(2));
    assert_eq!(solution.best_move(), Some(&games::cards::End::Left));
}
