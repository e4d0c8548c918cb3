//! A game with every method of `Partizan` and `PartizanNotation`.

use grundy::Picture;
use grundy::partizan::{Form, Forms, Partizan, PartizanNotation, Side};

/// Left takes one stone, and Right two.
pub struct Uneven(pub u8);

impl Partizan for Uneven {
    type State = u8;
    type Move = u8;

    fn start(&self) -> u8 {
        self.0
    }

    fn moves(&self, stones: &u8, side: Side) -> impl Iterator<Item = u8> {
        let take = match side {
            Side::Left => 1,
            Side::Right => 2,
        };
        (take <= *stones).then_some(take).into_iter()
    }

    fn play(&self, stones: &u8, _: Side, take: &u8) -> u8 {
        stones - take
    }

    fn parts(&self, stones: &u8) -> impl Iterator<Item = u8> {
        std::iter::once(*stones)
    }

    fn canonical(&self, stones: u8) -> u8 {
        stones
    }

    fn negative(&self, stones: &u8) -> Option<u8> {
        (*stones == 0).then_some(0)
    }

    fn form(&self, stones: &u8, _: &mut Forms) -> Option<Form> {
        (*stones == 0).then_some(Form::ZERO)
    }

    fn advantage(&self, stones: &u8, side: Side) -> Option<i64> {
        ((*stones, side) == (1, Side::Left)).then_some(1)
    }

    fn wins_first(&self, stones: &u8, side: Side) -> bool {
        (*stones, side) == (1, Side::Left)
    }

    fn candidates(&self, stones: &u8, side: Side) -> impl Iterator<Item = (u8, i32)> {
        self.moves(stones, side).map(|take| (take, 0))
    }

    fn key_bits(&self) -> Option<u32> {
        Some(9)
    }

    fn key(&self, stones: &u8, to_move: Side) -> u128 {
        u128::from(*stones) << 1 | u128::from(to_move == Side::Right)
    }

    fn decode(&self, key: u128) -> Option<(u8, Side)> {
        Some(((key >> 1).try_into().ok()?, if key & 1 == 0 { Side::Left } else { Side::Right }))
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl PartizanNotation for Uneven {
    fn show(&self, stones: &u8) -> String {
        stones.to_string()
    }

    fn identify(&self, stones: &u8) -> String {
        stones.to_string()
    }

    fn show_move(&self, _: &u8, _: Side, take: &u8) -> String {
        take.to_string()
    }

    fn read_move(&self, stones: &u8, side: Side, text: &str) -> Option<u8> {
        self.moves(stones, side).find(|&take| text.parse() == Ok(take))
    }

    fn picture(&self, stones: &u8) -> Option<Picture> {
        Picture::heaps([u64::from(*stones)])
    }

    fn cells(&self, stones: &u8, _: Side, take: &u8) -> Vec<usize> {
        vec![usize::from(stones - take)]
    }

    fn same_rules(&self, _: &Self) -> bool {
        true
    }
}
