//! A position's index among those with the same count in each plane. Databases store it, so a change
//! here is a change of their format.
//!
//! The index is a number with a digit for each plane. A piece's plane is ranked among the cells that
//! earlier ones have left free, and a marker's among all. The first digit is the class of one *lead*
//! plane under the symmetries, and the others are those of the mirror image that has the least lead.
//! Where several images have, the least index counts.

use std::sync::Arc;

use super::super::facts::symmetry::{ColourSwap, Permutation};
use super::super::key::ByteImages;
use super::super::state::{MOST_PLANES, Word};
use super::subsets::{Halves, Subsets, TABLED};
use crate::base::cpu::BitGatherer;
use crate::engine::model::Link;

pub(super) type Planes<W> = [W; MOST_PLANES];

/// How a position is seen: as it is, or with its colours swapped.
pub(super) const SWAPPED: usize = 1;

pub(super) struct Indexer<W> {
    cells: usize,
    all: W,
    is_piece: Vec<bool>,
    subsets: Subsets<W>,
    views: Vec<View<W>>,
    /// By count, the lead planes that are the least of their images.
    leads: Vec<Option<Arc<[W]>>>,
    /// By count too.
    halves: Vec<Option<Halves>>,
    /// Sets of symmetries, as bits. The first is empty.
    ties: Vec<u64>,
    gatherer: Option<BitGatherer>,
}

struct View<W> {
    /// For each plane, the position's own that is seen as that.
    planes: Vec<usize>,
    /// One for each symmetry, the identity too.
    images: Vec<ByteImages<W>>,
    /// The same for one cell, and for the four bytes of a small board.
    cells: Vec<[u8; 128]>,
    bytes: Vec<[[u32; 256]; 4]>,
    /// By count and rank, a lead plane's class.
    classes: Vec<Option<Arc<[Class]>>>,
}

#[derive(Clone, Copy)]
struct Class {
    number: u32,
    /// The first symmetry that gives the least image, and the place among the ties of any others.
    symmetry: u16,
    tie: u16,
}

/// The digits of one slice.
pub(super) struct Digits<W> {
    lead: Digit,
    others: Vec<Digit>,
    planes: [Vec<usize>; 2],
    leads: Arc<[W]>,
    classes: Vec<Arc<[Class]>>,
}

impl<W> Digits<W> {
    /// The planes whose sets an index is made of, as a view has them.
    pub fn planes(&self, view: usize) -> &[usize] {
        &self.planes[view]
    }
}

/// For each digit, that plane of some positions.
pub(super) type Sets<W> = [Vec<W>; MOST_PLANES + 1];

/// The mirror images that may have the least index: one for each position, and then the others.
#[derive(Default)]
pub(super) struct Images<W> {
    all: Vec<Image<W>>,
    /// The position of each of those others.
    ties: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Image<W> {
    /// The digits so far, and the cells that they leave.
    index: u64,
    free: W,
    symmetry: u32,
}

#[derive(Clone, Copy)]
struct Digit {
    /// By view.
    planes: [usize; 2],
    count: usize,
    radix: u64,
    is_piece: bool,
}

impl<W: Word> Indexer<W> {
    pub fn new(
        cells: usize,
        is_piece: Vec<bool>,
        symmetries: &[Permutation],
        swap: Option<&ColourSwap>,
    ) -> Self {
        let identity: Permutation = (0..cells).collect();
        let view = |planes: Vec<usize>, first: &Permutation| {
            let then =
                |symmetry: &Permutation| first.iter().map(|&it| symmetry[it]).collect::<Vec<_>>();
            let all: Vec<_> = [&identity].into_iter().chain(symmetries).map(then).collect();
            let images: Vec<_> = all.iter().map(|it| ByteImages::<W>::new(it)).collect();
            let one = |it: &Permutation| {
                std::array::from_fn(|cell| it.get(cell).map_or(0, |&it| it as u8))
            };
            let byte = |it: &ByteImages<W>, place: usize| {
                std::array::from_fn(|byte| {
                    it.of(W::new((byte as u128) << (8 * place))).cells() as u32
                })
            };
            let bytes =
                images.iter().map(|it| std::array::from_fn(|place| byte(it, place))).collect();
            View {
                planes,
                cells: all.iter().map(one).collect(),
                bytes,
                images,
                classes: vec![None; cells + 1],
            }
        };
        let mut views = vec![view((0..is_piece.len()).collect(), &identity)];
        views.extend(swap.map(|swap| view(swap.planes.clone(), &swap.cells)));
        let all = W::new(!u128::MAX.unbounded_shl(cells as u32));
        let leads = vec![None; cells + 1];
        let subsets = Subsets::new(cells);
        let halves = (0..=cells).map(|_| None).collect();
        Indexer {
            cells,
            all,
            is_piece,
            subsets,
            views,
            leads,
            halves,
            ties: vec![0],
            gatherer: BitGatherer::new(),
        }
    }

    /// The lead is the piece with the most placements that a table can hold, or else an empty plane.
    /// `None` if the pieces have no room on the board.
    fn digits_of(&self, counts: &[usize]) -> Option<(Digit, Vec<Digit>)> {
        counts.iter().all(|&it| it <= self.cells).then_some(())?;
        let digit = |plane: usize, free: usize| Digit {
            planes: [plane, self.views[self.views.len() - 1].planes[plane]],
            count: counts[plane],
            radix: self.subsets.choose(free, counts[plane]),
            is_piece: self.is_piece[plane],
        };
        let used = || (0..counts.len()).filter(|&it| counts[it] > 0);
        let leads =
            used().map(|it| digit(it, self.cells)).filter(|it| it.is_piece && it.radix <= TABLED);
        let none = Digit { planes: [0; 2], count: 0, radix: 1, is_piece: true };
        let lead = leads.rev().max_by_key(|it| it.radix).filter(|_| self.views[0].images.len() > 1);
        let lead = lead.unwrap_or(none);
        let mut free = self.cells - lead.count;
        let mut others = Vec::new();
        for plane in used().filter(|&it| lead.count == 0 || it != lead.planes[0]) {
            others.push(digit(plane, if self.is_piece[plane] { free } else { self.cells }));
            free = free.checked_sub(if self.is_piece[plane] { counts[plane] } else { 0 })?;
        }
        Some((lead, others))
    }

    /// How many indices a slice has. It saturates.
    pub fn size(&self, counts: &[usize]) -> Option<u64> {
        let (lead, others) = self.digits_of(counts)?;
        // By Burnside's lemma, the classes are the mean number of sets that a symmetry keeps.
        let images = &self.views[0].images;
        let kept: u64 = images.iter().map(|it| self.sets_kept(it, lead.count)).sum();
        Some(
            others
                .iter()
                .fold(kept / images.len() as u64, |size, it| size.saturating_mul(it.radix)),
        )
    }

    /// How many sets of k cells are unions of a symmetry's cycles.
    fn sets_kept(&self, images: &ByteImages<W>, k: usize) -> u64 {
        let mut ways = vec![0_u64; k + 1];
        ways[0] = 1;
        let mut left = self.all;
        while !left.is_empty() {
            let mut cell = left & !left.without_first();
            let mut length = 0;
            while !(left & cell).is_empty() {
                left = left & !cell;
                cell = images.of(cell);
                length += 1;
            }
            (length..=k).rev().for_each(|it| ways[it] = ways[it].saturating_add(ways[it - length]));
        }
        ways[k]
    }

    /// Makes the tables that a slice needs. It must have a size.
    pub fn digits(&mut self, counts: &[usize]) -> Digits<W> {
        let (lead, others) = self.digits_of(counts).expect("the slice has a size");
        for &Digit { count, .. } in others.iter().chain([&lead]) {
            self.subsets.table(count);
            if count > 1 && self.halves[count].is_none() {
                self.halves[count] = self.subsets.halves(count);
            }
        }
        let sets = self.subsets.table(lead.count).expect("a lead has a table");
        let images = &self.views[0].images;
        let is_least = |set: &W| images.iter().all(|it| it.of(*set) >= *set);
        let leads = self.leads[lead.count]
            .get_or_insert_with(|| sets.iter().copied().filter(is_least).collect());
        let classes = self.views.iter_mut().map(|View { images, classes, .. }| {
            let class = |&set: &W| {
                let least = images.iter().map(|it| it.of(set)).min().unwrap_or(set);
                let bit =
                    |(place, it): (u32, &ByteImages<W>)| u64::from(it.of(set) == least) << place;
                let number = leads.partition_point(|&it| it < least) as u32;
                let all: u64 = (0..).zip(images.iter()).map(bit).sum();
                let others = all & (all - 1);
                let tie = self.ties.iter().position(|&it| it == others).unwrap_or_else(|| {
                    self.ties.push(others);
                    self.ties.len() - 1
                });
                Class { number, symmetry: all.trailing_zeros() as u16, tie: tie as u16 }
            };
            classes[lead.count].get_or_insert_with(|| sets.iter().map(class).collect()).clone()
        });
        let planes = [0, 1]
            .map(|view| [&lead].into_iter().chain(&others).map(|it| it.planes[view]).collect());
        Digits { lead, others, planes, classes: classes.collect(), leads: leads.clone() }
    }

    /// Gives each link the index of its position, and uses up the positions' `sets`. It works digit by
    /// digit, so that each loop is short and does one thing.
    #[inline(always)]
    pub fn index(
        &self,
        digits: &Digits<W>,
        view: usize,
        sets: &mut Sets<W>,
        links: &mut [Link],
        images: &mut Images<W>,
    ) {
        let Digits { lead, others, leads, classes, .. } = digits;
        let (classes, leads) = (&classes[view][..], &leads[..]);
        let View { cells, bytes, images: tables, .. } = &self.views[view];
        let (all, gatherer) = (self.all, self.gatherer);
        let halves = self.halves[lead.count].as_ref().map(Halves::ranker);
        let Images { all: images, ties } = images;
        images.resize(links.len(), Image { index: 0, free: all, symmetry: 0 });
        ties.clear();
        for (place, &set) in sets[0].iter().enumerate() {
            let rank = match halves {
                _ if lead.count == 1 => set.below_first().count().into(),
                Some(rank) => rank(set.cells() as u32),
                None => self.subsets.rank(set, lead.count, all),
            };
            let Class { number, symmetry, tie } = classes[rank as usize];
            let image = Image {
                index: number.into(),
                free: all & !leads[number as usize],
                symmetry: symmetry.into(),
            };
            images[place] = image;
            let mut others = if tie == 0 { 0 } else { self.ties[usize::from(tie)] };
            while others != 0 {
                images.push(Image { symmetry: others.trailing_zeros(), ..image });
                ties.push(place as u32);
                others &= others - 1;
            }
        }
        sets[0].clear();
        for (sets, &Digit { count, radix, is_piece, .. }) in sets[1..].iter_mut().zip(others) {
            ties.iter().for_each(|&place| sets.push(sets[place as usize]));
            // A marker is ranked among all cells, and takes none.
            let shared = if is_piece { W::default() } else { all };
            macro_rules! each_image {
                (|$set:ident, $symmetry:ident, $among:ident| $image_and_rank:expr) => {
                    for (image, &$set) in images.iter_mut().zip(sets.iter()) {
                        let $symmetry = image.symmetry as usize;
                        let $among = image.free | shared;
                        let (own, rank): (W, u64) = $image_and_rank;
                        image.index = image.index * radix + rank;
                        image.free = image.free & (!own | shared);
                    }
                };
            }
            let (cells, bytes) = (&cells[..], &bytes[..]);
            match self.halves[count].as_ref().map(Halves::ranker).zip(gatherer) {
                _ if count == 1 => each_image!(|set, symmetry, among| {
                    let own = W::bit(
                        cells[symmetry][set.below_first().count() as usize % 128] % W::BITS as u8,
                    );
                    (own, (own.below_first() & among).count().into())
                }),
                Some((rank, gatherer)) => each_image!(|set, symmetry, among| {
                    let bytes = bytes[symmetry].iter().zip((set.cells() as u32).to_le_bytes());
                    let own = bytes.fold(0, |all, (table, byte)| all | table[usize::from(byte)]);
                    (W::new(own.into()), rank(gatherer.gather(own, among.cells() as u32)))
                }),
                None => each_image!(|set, symmetry, among| {
                    let own = tables[symmetry].of(set);
                    (own, self.subsets.rank(own, count, among))
                }),
            }
            sets.clear();
        }
        links.iter_mut().zip(images.iter()).for_each(|(link, image)| link.index = image.index);
        for (&place, image) in ties.iter().zip(&images[links.len()..]) {
            links[place as usize].index = image.index.min(links[place as usize].index);
        }
    }

    #[inline(always)]
    pub fn planes(&self, digits: &Digits<W>, mut index: u64) -> Planes<W> {
        let mut ranks = [0; MOST_PLANES];
        for (rank, digit) in ranks.iter_mut().zip(&digits.others).rev() {
            *rank = index % digit.radix;
            index /= digit.radix;
        }
        let mut planes = Planes::default();
        let mut taken = digits.leads[index as usize];
        planes[digits.lead.planes[0]] = taken;
        for (&rank, digit) in ranks.iter().zip(&digits.others) {
            let set = self.subsets.unrank(
                rank,
                digit.count,
                if digit.is_piece { taken } else { W::default() },
            );
            planes[digit.planes[0]] = set;
            taken = if digit.is_piece { taken | set } else { taken };
        }
        planes
    }
}
