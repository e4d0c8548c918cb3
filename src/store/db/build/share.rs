//! A worker's share of the layer being solved: each position's best offer, and the moves within the layer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::super::block::Worth;
use super::map::AHEAD;
use crate::base::bounds::worth;
use crate::base::cpu::prefetch;
use crate::base::error::OrRaise;
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Ledger, Store};
use crate::base::system::zeroed;
use crate::{Error, Score};

/// The words of an offer: a position's number with the remoteness, and the value.
pub(super) const OFFER: usize = 2;

/// Beside a position's number: the move stays in the layer, and has been counted among the open ones.
pub(super) const STAYS: u32 = 1 << 31;

/// A [`Worth`] in 32 bits: itself if it is small, or else its place in a [`Palette`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PackedWorth(pub u32);

impl PackedWorth {
    /// Stands for no worth at all.
    pub const NONE: PackedWorth = PackedWorth(u32::MAX);
}

/// The worths that are too large to be packed.
pub(super) struct Palette(Store<Worth>);

impl Palette {
    pub fn new(ledger: &Arc<Ledger>) -> Self {
        Palette(Store::new(ledger))
    }

    #[inline(always)]
    pub fn pack(&mut self, worth: Worth) -> PackedWorth {
        match i16::try_from(worth.value) {
            Ok(value) if worth.remoteness < 1 << 15 => {
                PackedWorth(u32::from(value as u16) << 16 | worth.remoteness << 1)
            }
            _ => {
                let place =
                    u32::try_from(2 * self.0.len() + 3).map_err(|_| Halt::MEMORY).or_raise() - 2;
                self.0.push(worth).or_raise();
                PackedWorth(place)
            }
        }
    }

    #[inline(always)]
    pub fn unpack(&self, PackedWorth(bits): PackedWorth) -> Worth {
        match bits & 1 {
            0 => {
                Worth { value: Score::from((bits >> 16) as i16), remoteness: (bits & 0xffff) >> 1 }
            }
            _ => self.0[bits as usize / 2],
        }
    }
}

pub(super) struct Share {
    pub best: Vec<PackedWorth>,
    pub palette: Palette,
    /// For each position, its moves that have not been offered; 0 once it is settled. It is
    /// empty if no move stays in the layer.
    pub open: Vec<u32>,
    /// Whether a sweep has settled it.
    pub is_done: Vec<bool>,
    /// Whether there has been one, so that the later layers have made their offers.
    pub is_swept: bool,
    /// The positions that are settled, and whose parents have yet to hear of it.
    pub settled: Vec<u32>,
    /// The positions that have been offered a win, by its turn.
    pub wins: BTreeMap<[u64; 2], Vec<u32>>,
    pub rewards: bool,
}

/// A move within the layer, at the owner of the position that it leads to.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub parent: u32,
    /// The parent's owner, doubled, plus 1 for an extra turn.
    pub from: u32,
}

/// The edges, in the order of the positions that they lead to.
pub(super) struct Parents {
    first: Vec<u32>,
    edges: Vec<Edge>,
    rewards: Vec<Score>,
    _lease: Lease,
}

impl Parents {
    /// Sorts the `edges` by the positions that they lead to, of which there are `count`.
    pub fn new(count: usize, edges: &[(u32, Edge)], rewards: &[Score], mut lease: Lease) -> Self {
        u32::try_from(edges.len()).map_err(|_| Halt::MEMORY).or_raise();
        lease.take(8 * (edges.len() + rewards.len())).or_raise();
        let mut parents = Parents {
            first: zeroed(count + 1),
            edges: zeroed(edges.len()),
            rewards: zeroed(rewards.len()),
            _lease: lease,
        };
        edges.iter().for_each(|&(child, _)| parents.first[child as usize] += 1);
        (1..parents.first.len()).for_each(|child| parents.first[child] += parents.first[child - 1]);
        for (place, &(child, edge)) in edges.iter().enumerate() {
            if let Some([(near, _), .., (far, _)]) = edges.get(place + AHEAD / 2..place + AHEAD) {
                prefetch(&parents.first[*far as usize]);
                prefetch(&parents.edges[parents.first[*near as usize] as usize - 1]);
            }
            parents.first[child as usize] -= 1;
            let slot = parents.first[child as usize] as usize;
            parents.edges[slot] = edge;
            rewards.get(place).inspect(|&&reward| parents.rewards[slot] = reward);
        }
        parents
    }

    /// Fetches the start of a position's edges, and the edges of one whose start was fetched before.
    #[inline(always)]
    pub fn prefetch(&self, far: u32, near: u32) {
        prefetch(&self.first[far as usize]);
        self.edges.get(self.first[near as usize] as usize).inspect(|&it| prefetch(it));
    }

    /// The slots of the edges that lead to a position.
    #[inline(always)]
    pub fn of(&self, child: usize) -> Range<usize> {
        self.first[child] as usize..self.first[child + 1] as usize
    }

    /// An edge, and its reward.
    #[inline(always)]
    pub fn get(&self, slot: usize) -> (Edge, Score) {
        (self.edges[slot], self.rewards.get(slot).copied().unwrap_or(0))
    }
}

/// When a win is settled, if nothing settles it before.
fn turn(win: Worth) -> [u64; 2] {
    [!(win.value as u64), win.remoteness.into()]
}

#[inline(always)]
pub(super) fn offer(words: &mut Vec<u64>, parent: u32, reward: Score, again: bool, child: Worth) {
    let value = worth(reward, again, child.value).unwrap_or_else(|_| Error::overflow().raise());
    words.extend([u64::from(child.remoteness + 1) << 32 | u64::from(parent), value as u64]);
}

impl Share {
    /// Each position that has been offered anything, with its best offer.
    pub fn worths(&self) -> impl Iterator<Item = (usize, Worth)> {
        let offered = self.best.iter().enumerate().filter(|it| *it.1 != PackedWorth::NONE);
        offered.map(|(position, &best)| (position, self.palette.unpack(best)))
    }

    /// Takes in offers. With `count` they are of moves within the layer, which are counted off.
    pub fn hear(&mut self, words: &[u64], count: bool) {
        let offers = words.as_chunks::<OFFER>().0;
        for (place, &[head, value]) in offers.iter().enumerate() {
            if let Some(later) = offers.get(place + AHEAD).filter(|_| count) {
                prefetch(&self.open[later[0] as u32 as usize]);
                prefetch(&self.best[later[0] as u32 as usize]);
            }
            let position = (head as u32 & !STAYS) as usize;
            let value = value as Score;
            if count && self.open[position] == 0 {
                continue;
            }
            // With rewards it only serves to get out of cycles, so it stays 0 where none is near.
            let remoteness = (head >> 32) as u32;
            let remoteness =
                if value == 0 || (self.rewards && remoteness == 1) { 0 } else { remoteness };
            let new = Worth { value, remoteness };
            let best = self.best[position];
            // A win is better sooner, and a loss later.
            let beats = |old: Worth| match value {
                _ if value != old.value => value > old.value,
                1.. => remoteness < old.remoteness,
                _ => remoteness > old.remoteness,
            };
            if best == PackedWorth::NONE || beats(self.palette.unpack(best)) {
                self.best[position] = self.palette.pack(new);
                if value > 0
                    && !self.rewards
                    && self.open.get(position).is_some_and(|&open| open > u32::from(count))
                {
                    self.wins.entry(turn(new)).or_default().push(position as u32);
                }
            }
            if count {
                self.open[position] -= 1;
                self.settled.extend((self.open[position] == 0).then_some(position as u32));
            } else if head as u32 & STAYS != 0 {
                self.open[position] -= 1;
            }
        }
    }
}
