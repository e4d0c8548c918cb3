//! Sorts the positions that a batch leads to by their slices, so that each slice's are indexed together.

use super::super::state::Word;
use super::columns::tuned;
use super::index::{Images, Sets};
use super::space::BoardSlices;
use crate::engine::model::{Link, Links};

pub(super) struct Sorter<W> {
    /// The first `used` are.
    bins: Vec<Bin<W>>,
    used: usize,
    /// For each slice and view, its bin counted from 1, or 0.
    places: Vec<u32>,
    images: Images<W>,
    /// The lanes that have the one link that is wanted of some slices.
    pub linked: u32,
}

/// The positions of one slice in one view: their sets, and their links, which have no index yet.
#[derive(Default)]
pub(super) struct Bin<W> {
    place: usize,
    pub sets: Sets<W>,
    pub links: Vec<Link>,
}

impl<W: Word> Sorter<W> {
    pub fn new(slices: usize) -> Self {
        Sorter {
            bins: Vec::new(),
            used: 0,
            places: vec![0; 2 * slices],
            images: Images::default(),
            linked: 0,
        }
    }

    #[inline(always)]
    pub fn bin(&mut self, slice: u32, view: usize) -> &mut Bin<W> {
        let place = 2 * slice as usize + view;
        if self.places[place] == 0 {
            self.used += 1;
            self.bins.resize_with(self.bins.len().max(self.used), Bin::default);
            self.bins[self.used - 1].place = place;
            self.places[place] = self.used as u32;
        }
        &mut self.bins[self.places[place] as usize - 1]
    }

    /// Gives all links their indices, and puts them in `found`. Those of the `spared` lanes are dropped.
    #[inline(never)]
    pub fn flush(&mut self, space: &BoardSlices<W>, spared: u32, found: &mut Links) {
        found.links.clear();
        found.runs.clear();
        tuned::<W>(
            #[inline(always)]
            || {
                for Bin { place, sets, links } in &mut self.bins[..std::mem::take(&mut self.used)] {
                    let digits = &space.slices[*place / 2].digits;
                    space.indexer.index(digits, *place % 2, sets, links, &mut self.images);
                    self.places[*place] = 0;
                    if spared != 0 {
                        links.retain(|link| spared >> link.lane & 1 == 0);
                    }
                    found.runs.push(links.len());
                    found.links.append(links);
                }
            },
        );
    }
}
