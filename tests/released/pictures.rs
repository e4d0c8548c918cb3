//! Pictures and their cells.

use grundy::{Cell, Picture, Player};

#[test]
fn each_kind_of_picture_can_be_made() {
    let cells = [Cell::new(1), Cell::piece(Player::First, 'X'), Cell::label("a"), Cell::from('.')];
    let graph = Picture::graph(cells.clone(), [(0_usize, 1_usize, Cell::new(""))]);
    let pictures: [Option<Picture>; 6] = [
        Picture::grid(2, cells).map(|grid| grid.named(['a', 'b'], 1..=2)),
        Picture::lattice(3, "+-+| |+-+".chars()),
        Picture::heaps([1_u64, 2]),
        Picture::cards(["K", "5"]),
        graph.clone().map(|graph| graph.directed_from(0_usize)),
        graph.map(|graph| graph.standing_on(0_usize)),
    ];
    assert!(pictures.iter().all(Option::is_some));
    assert_eq!(Picture::column_name(1), "b");
}
