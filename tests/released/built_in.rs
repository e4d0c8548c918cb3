//! The modules `games` and `heaps`.

use grundy::games::cards::{Cards, End};
use grundy::games::mnk::Mnk;
use grundy::games::nim::Nim;
use grundy::heaps::{HeapGame, HeapMove, HeapRules};
use grundy::plugin::Registry;
use grundy::{Game, Notation, Result};

/// The start and its first move.
fn opening<G: Notation>(game: &G) -> (G::State, G::Move) {
    (game.start(), game.moves(&game.start()).next().unwrap())
}

#[test]
fn the_games_keep_their_states_and_moves() -> Result<()> {
    let _: (Vec<u64>, (usize, u64)) = opening(&Nim::new(vec![1, 2]));
    assert_eq!(grundy::solve(&Nim::misere(vec![1]))?.value(), Some(-1));
    let _: ([u64; 2], u32) = opening(&Mnk::new(3_u32, 3_u32, 3_u32)?);
    let cards = Cards::new(vec![1_i64, 2, 5, 2])?;
    let (state, end): ((u32, u32), End) = opening(&cards);
    let name = match end {
        End::Left => "left",
        End::Right => "right",
    };
    assert_eq!(cards.show_move(&state, &end), name);
    let _: Registry = grundy::games::registry();
    Ok(())
}

#[test]
fn heap_games_follow_their_rules() -> Result<()> {
    assert_eq!(grundy::nimber(&HeapGame::new(HeapRules::octal("0.77")?, vec![11]))?, 6);
    let game = HeapGame::new(HeapRules::subtraction([2_u64])?.unequal(), vec![5]);
    let (heaps, mv): (Vec<u64>, HeapMove) = opening(&game);
    assert_eq!((mv.heap(), mv.take(), mv.leaves().iter().sum()), (0_usize, 2_u64, 3_u64));
    assert_eq!(game.play(&heaps, &mv).state(), &[3]);
    Ok(())
}
