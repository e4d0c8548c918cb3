//! Databases, proofs and checkpoints store a move as its place in the list, so that must stay.

use grundy::{Game, Notation};

use crate::scripts::{load, script};

#[test]
fn moves_from_a_table_whose_keys_are_sets() {
    let rules = "local names = {}
        for column = 12, 1, -1 do names[b:column(column)] = 'P' .. column .. '_' end
        for cells, name in pairs(names) do b:move(name, function() b:place(cells) end) end";
    let board = load(&script("game.square(1, 12)", rules), &[]).unwrap();
    let start = board.start();
    let names: Vec<_> = board.moves(&start).map(|mv| board.show_move(&start, &mv)).collect();
    let columns: String = names.iter().filter_map(|name| name.split('_').nth(1)).collect();
    assert_eq!(columns, "e1d1c1b1a1l1k1j1i1h1g1f1");
}
