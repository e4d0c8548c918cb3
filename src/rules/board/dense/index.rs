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
use super::subsets::{Subsets, TABLED};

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
}

struct View<W> {
    /// For each plane, the position's own that is seen as that.
    planes: Vec<usize>,
    /// One for each symmetry, the identity too.
    images: Vec<ByteImages<W>>,
    /// By count and rank, a lead plane's class.
    classes: Vec<Option<Arc<[Class]>>>,
}

#[derive(Clone, Copy)]
struct Class {
    number: u32,
    /// A bit for each symmetry that gives the least image.
    symmetries: u64,
}

/// The digits of one slice.
pub(super) struct Digits<W> {
    lead: Digit,
    others: Vec<Digit>,
    leads: Arc<[W]>,
    classes: Vec<Arc<[Class]>>,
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
            let images =
                [&identity].into_iter().chain(symmetries).map(|it| ByteImages::new(&then(it)));
            View { planes, images: images.collect(), classes: vec![None; cells + 1] }
        };
        let mut views = vec![view((0..is_piece.len()).collect(), &identity)];
        views.extend(swap.map(|swap| view(swap.planes.clone(), &swap.cells)));
        let all = W::new(!u128::MAX.unbounded_shl(cells as u32));
        let leads = vec![None; cells + 1];
        Indexer { cells, all, is_piece, subsets: Subsets::new(cells), views, leads }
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
        let lead = leads.max_by_key(|it| it.radix).filter(|_| self.views[0].images.len() > 1);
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
        others.iter().for_each(|it| _ = self.subsets.table(it.count));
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
                Class { number, symmetries: (0..).zip(images.iter()).map(bit).sum() }
            };
            classes[lead.count].get_or_insert_with(|| sets.iter().map(class).collect()).clone()
        });
        Digits { lead, others, classes: classes.collect(), leads: leads.clone() }
    }

    /// The index of the position that has each `plane`, as the `view` sees it.
    #[inline(always)]
    pub fn index(&self, digits: &Digits<W>, view: usize, plane: impl Fn(usize) -> W) -> u64 {
        let Digits { lead, others, leads, classes } = digits;
        let rank = self.subsets.rank(plane(lead.planes[view]), lead.count, self.all);
        let Class { number, mut symmetries } = classes[view][rank as usize];
        let mut least = u64::MAX;
        while symmetries != 0 {
            let images = &self.views[view].images[symmetries.trailing_zeros() as usize];
            let mut index = u64::from(number);
            let mut free = self.all & !leads[number as usize];
            for digit in others {
                let set = images.of_few(plane(digit.planes[view]), digit.count);
                let among = if digit.is_piece { free } else { self.all };
                index = index * digit.radix + self.subsets.rank(set, digit.count, among);
                free = if digit.is_piece { free & !set } else { free };
            }
            least = least.min(index);
            symmetries &= symmetries - 1;
        }
        least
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
