//! Pictures and their cells.

use grundy::{Cell, Picture};

#[test]
fn each_kind_of_picture_can_be_made() {
    let graph = Picture::graph(['a', 'b'].map(Cell::from), [(0_usize, 1_usize, ' '.into())]);
    let pictures: [Option<Picture>; 5] = [
        Picture::grid(2, "X.".chars()),
        Picture::lattice(3, "+-+| |+-+".chars()),
        Picture::heaps([1_u64, 2]),
        Picture::cards(["K", "5"]),
        graph,
    ];
    assert!(pictures.iter().all(Option::is_some));
}
