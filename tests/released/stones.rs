//! A game with every method of `Game` and `Notation`.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use grundy::{Game, Nimber, Notation, Picture, Position, Score, Step};

/// Take one or two stones; whoever takes the last wins. `Marker` can make it not `Send`.
pub struct Stones<'a, Marker> {
    name: &'a str,
    count: u32,
    marker: PhantomData<Marker>,
}

/// It has only the traits that `Game` asks for, and so has `Take`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Heap<'a>(pub &'a str, pub u32);

#[derive(Clone)]
pub struct Take<'a>(pub &'a u32);

impl<'a, Marker> Stones<'a, Marker> {
    pub fn new(name: &'a str, count: u32) -> Self {
        Stones { name, count, marker: PhantomData }
    }
}

impl<'a, Marker: Sync> Game for Stones<'a, Marker> {
    type State = Heap<'a>;
    type Move = Take<'a>;

    fn start(&self) -> Heap<'a> {
        Heap(self.name, self.count)
    }

    fn moves(&self, heap: &Heap<'a>) -> impl Iterator<Item = Take<'a>> {
        [&1, &2].into_iter().filter(|&&take| take <= heap.1).map(Take)
    }

    fn play(&self, heap: &Heap<'a>, take: &Take<'a>) -> Step<Heap<'a>> {
        Step::to(Heap(heap.0, heap.1 - take.0))
    }

    fn score(&self, _: &Heap<'a>) -> Score {
        -1
    }

    fn bounds(&self, _: &Heap<'a>) -> RangeInclusive<Score> {
        -1..=1
    }

    fn candidates(&self, heap: &Heap<'a>) -> impl Iterator<Item = (Take<'a>, i32)> {
        self.moves(heap).map(|take| (take, 1))
    }

    fn key_bits(&self) -> Option<u32> {
        Some(8)
    }

    fn key(&self, heap: &Heap<'a>) -> u128 {
        heap.1.into()
    }

    fn decode(&self, key: u128) -> Option<Heap<'a>> {
        Some(Heap(self.name, key.try_into().ok()?))
    }

    fn canonical(&self, heap: Heap<'a>) -> Heap<'a> {
        heap
    }

    fn layer(&self, heap: &Heap<'a>) -> u32 {
        255 - heap.1
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }

    fn parts(&self, heap: &Heap<'a>) -> impl Iterator<Item = Heap<'a>> {
        std::iter::once(heap.clone())
    }

    fn nimber(&self, heap: &Heap<'a>) -> Option<Nimber> {
        (heap.1 < 3).then_some(heap.1.into())
    }

    fn move_to_nimber(&self, heap: &Heap<'a>, target: Nimber) -> Option<Take<'a>> {
        self.moves(heap).find(|take| Nimber::from((heap.1 - take.0) % 3) == target)
    }
}

impl<'a, Marker: Sync> Notation for Stones<'a, Marker> {
    fn show(&self, heap: &Heap<'a>) -> String {
        format!("{} {}", heap.1, heap.0)
    }

    fn identify(&self, heap: &Heap<'a>) -> String {
        heap.1.to_string()
    }

    fn show_move(&self, _: &Heap<'a>, take: &Take<'a>) -> String {
        take.0.to_string()
    }

    fn read_move(&self, heap: &Heap<'a>, text: &str) -> Option<Take<'a>> {
        self.moves(heap).find(|take| text.parse() == Ok(*take.0))
    }

    fn picture(&self, position: &Position<Heap<'a>>) -> Option<Picture> {
        Picture::heaps([position.state().1.into()])
    }

    fn cells(&self, position: &Position<Heap<'a>>, take: &Take<'a>) -> Vec<usize> {
        vec![(position.state().1 - take.0) as usize]
    }

    fn details(&self, position: &Position<Heap<'a>>, _: Score) -> Vec<(&str, Score)> {
        vec![(self.name, position.state().1.into())]
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
