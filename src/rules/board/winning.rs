//! The pieces that have won a game, for its picture.

use super::expr::{Cells, Exprs, Id, each};
use super::layout::Layout;
use super::rules::{Description, Placement, Status};

/// Each side's [`ending`](super::SideRules::ending), kept as an expression.
pub(super) struct Endings {
    exprs: Exprs,
    endings: [Id; 2],
}

impl Endings {
    pub fn new(rules: &Description) -> Self {
        Endings { exprs: rules.exprs.clone(), endings: [0, 1].map(|side| rules.sides[side].ending) }
    }

    /// Pieces of the `winner`, who has just moved, that win without the others, and of which none
    /// could be spared: three in a line, or a chain in Hex. None, if the win does not rest on them.
    pub fn winning_cells(&self, layout: &Layout, winner: usize, mut at: Placement) -> Cells {
        let (mut exprs, mut needed) = (self.exprs.clone(), 0);
        let mut wins = |at: &Placement| {
            let status = exprs.evaluate(self.endings[winner], &at.planes, &at.counters);
            exprs.number(status) == Some(Status::Lost as i64)
        };
        if !wins(&at) {
            return 0;
        }
        for plane in layout.owned(winner) {
            for cell in each(at.planes[plane]) {
                at.planes[plane] ^= 1 << cell;
                if !wins(&at) {
                    at.planes[plane] ^= 1 << cell;
                    needed |= 1 << cell;
                }
            }
        }
        needed
    }
}
